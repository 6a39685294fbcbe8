//! What the rank that samples the node does: read the sensors on time and at marks, and keep the journal.

use sampler_core::model::recording::Entry;

use super::Rank;
use super::journal::Journal;
use super::ranks::Ranks;
use super::rendezvous::{Event, Rendezvous, new_lines};
use super::schedule::Schedule;

use crate::clock::{self, SECOND};
use crate::marks::{self, Edge, Progress};
use crate::sensors::Sensors;

/// Readings are held no longer than this, so a kill loses little.
const FLUSH_INTERVAL: u64 = SECOND;
/// A reading that comes this long after a mark is not that mark's.
const LATE: u64 = SECOND / 4;

/// Why a row is read.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Sample,
    /// The first sample or the last.
    Edge,
    Mark,
    /// To see a counter's wrap.
    Poll,
}

pub(super) struct Sampling<'a> {
    rendezvous: &'a Rendezvous,
    zero: u64,
    warn: fn(&str),
    journal: Journal,
    sensors: Sensors,
    ranks: Ranks,
    schedule: Schedule,
    /// How far this thread has read, and how far the journal's writers have.
    read: Progress,
    written: Progress,
    poll_interval: u64,
    /// When the last row was read; none before the first, and while no rank is running.
    last_row: Option<u64>,
    /// When the oldest unwritten row was read.
    unflushed: Option<u64>,
    has_warned_of_marks: bool,
}

impl<'a> Sampling<'a> {
    pub(super) fn take_over(rank: &'a Rank, journal: Journal) -> Self {
        let Rank {
            job,
            rendezvous,
            plan,
            ..
        } = rank;
        let (sensors, written) = (
            Sensors::discover(&job.roots),
            Progress::read(&rendezvous.progress),
        );
        Self {
            rendezvous,
            zero: plan.zero,
            warn: rank.tell,
            journal,
            poll_interval: sensors.poll_interval(),
            sensors,
            ranks: Ranks::last_seen(&rendezvous.seen),
            schedule: Schedule::new(job.interval),
            // Who the ranks are must be learnt from the beginning.
            read: Progress {
                events: 0,
                ..written
            },
            written,
            last_row: None,
            unflushed: None,
            has_warned_of_marks: false,
        }
    }

    fn now(&self) -> u64 {
        clock::monotonic().saturating_sub(self.zero)
    }

    /// Deals with what ranks have announced and what the job has marked.
    pub(super) fn catch_up(&mut self) {
        let (mut offset, mut was_running) = (self.read.events, self.last_row.is_some());
        let (mut has_new_gpus, mut has_failed, mut ended) = (false, false, Vec::new());
        for line in new_lines(&self.rendezvous.events, &mut self.read.events).lines() {
            let is_news = offset >= self.written.events;
            offset += line.len() as u64 + 1;
            match serde_json::from_str(line) {
                Ok(Event::Joined(member, _)) => {
                    has_new_gpus |= self.sensors.claim_gpus(member.gpus.as_deref());
                    if is_news {
                        self.journal.add(&Entry::Joined { rank: member.rank });
                    }
                    self.ranks.join(member);
                }
                Ok(Event::Ended(exit, used)) => {
                    was_running |= is_news;
                    has_failed |= is_news && exit.status != Some(0);
                    self.ranks.end(exit.rank, used);
                    ended.extend(is_news.then_some(Entry::Exit(exit)));
                }
                Ok(Event::Warning(warning)) if is_news => {
                    self.journal.add(&Entry::Warning(warning))
                }
                _ => {}
            }
        }
        if self.ranks.any_running() && self.last_row.is_none() {
            self.read_row(Occasion::Edge);
        } else if self.ranks.any_running() && has_new_gpus {
            self.read_row(Occasion::Mark);
        }
        let marks = new_lines(&self.rendezvous.marks, &mut self.read.marks);
        if was_running || self.ranks.any_running() {
            self.set_marks(&marks);
        }
        if was_running && !self.ranks.any_running() {
            self.read_row(Occasion::Edge);
            self.last_row = None;
        } else if has_failed {
            // The launcher may now kill every other rank, long before the next sample.
            self.read_row(Occasion::Mark);
        }
        ended.iter().for_each(|exit| self.journal.add(exit));
        if self.read != self.written {
            // A rank waits to know that its news is safe, but a mark only for its reading, and not for a disk as well.
            if self.read.events != self.written.events {
                self.flush();
            }
            self.written = self.read;
            let _ = self.written.write(&self.rendezvous.progress);
            self.flush();
        }
    }

    /// Marks that arrived together share one reading. Late ones get a row with no readings, so that they are known
    /// to be estimates.
    fn set_marks(&mut self, lines: &str) {
        let lines: Vec<_> = lines
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        if lines.is_empty() {
            return;
        }
        let late = self.time_if_late(lines.len());
        match late {
            Some(time) => self.journal.add_row(time, true, &[], true),
            None => self.read_row(Occasion::Mark),
        }
        for line in lines {
            match marks::parse(line) {
                Some((Edge::Begin, name)) => self.journal.add(&Entry::Begin(name.to_owned())),
                Some((Edge::End, name)) => self.journal.add(&Entry::End(name.to_owned())),
                None if !std::mem::replace(&mut self.has_warned_of_marks, true) => {
                    let line: String = line.chars().take(60).collect();
                    self.note(Entry::Warning(format!(
                        "a mark is `begin NAME` or `end NAME`, so `{line}` is left out"
                    )));
                }
                None => {}
            }
        }
        if late.is_some() {
            self.read_row(Occasion::Mark);
        }
    }

    /// When the last of these marks was set, if this thread was stopped or held up while they waited.
    fn time_if_late(&self, marks: usize) -> Option<u64> {
        let written = self
            .rendezvous
            .marks
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok();
        let age = written
            .and_then(|time| time.elapsed().ok())
            .map_or(0, |age| age.as_micros() as u64);
        let now = self.now();
        // The file's time tells only of the last mark.
        let has_overslept = marks > 1 && now > self.schedule.due + LATE;
        (age > LATE || has_overslept)
            .then(|| now.saturating_sub(age).max(self.last_row.unwrap_or(now)))
    }

    /// Samples, polls and writes if it is time to. Returns the monotonic time at which there is more to do.
    pub(super) fn do_what_is_due(&mut self) -> u64 {
        let Some(last_row) = self.last_row else {
            return u64::MAX;
        };
        let now = self.now();
        if now >= self.schedule.due {
            self.read_row(Occasion::Sample);
        } else if now >= last_row + self.poll_interval {
            self.read_row(Occasion::Poll);
        }
        let next = self
            .schedule
            .due
            .min(self.last_row.unwrap_or(now) + self.poll_interval);
        if self
            .unflushed
            .is_some_and(|oldest| next > oldest + FLUSH_INTERVAL)
        {
            self.ranks
                .progress_reports(now)
                .for_each(|report| self.journal.add(&Entry::Exit(report)));
            self.flush();
        }
        self.zero + next
    }

    fn read_row(&mut self, occasion: Occasion) {
        let (time, is_sample) = (
            self.now(),
            matches!(occasion, Occasion::Sample | Occasion::Edge),
        );
        let is_needed = matches!(occasion, Occasion::Edge | Occasion::Mark);
        let used = self.ranks.used(is_needed, &self.rendezvous.seen);
        let mut entries = Vec::new();
        let values = self.sensors.read(is_sample, used, &mut entries);
        for entry in entries {
            note(&mut self.journal, self.warn, entry);
        }
        self.journal.add_row(time, !is_sample, values, is_needed);
        self.last_row = Some(time);
        self.unflushed.get_or_insert(time);
        if is_sample {
            self.schedule.advance(time);
        }
    }

    fn note(&mut self, entry: Entry) {
        note(&mut self.journal, self.warn, entry);
    }

    fn flush(&mut self) {
        self.journal.flush();
        self.unflushed = None;
    }

    /// Ends this rank's turn. The last rank also accounts for those whose `record` was killed.
    pub(super) fn finish(mut self, is_last: bool) -> Journal {
        if is_last && self.ranks.any_running() {
            self.read_row(Occasion::Edge);
            self.ranks
                .unended()
                .for_each(|report| self.journal.add(&Entry::Exit(report)));
        }
        self.flush();
        self.journal
    }
}

fn note(journal: &mut Journal, warn: fn(&str), entry: Entry) {
    if let Entry::Warning(warning) = &entry {
        warn(warning);
    }
    journal.add(&entry);
}
