//! What the rank that samples the node does: read the sensors on time and at marks, and keep the journal.

use sampler_core::model::recording::{Entry, Exit};

use super::journal::Journal;
use super::mark_reader::MarkReader;
use super::rank::Rank;
use super::ranks::Ranks;
use super::rendezvous::{Event, new_lines};
use crate::clock::{self, SECOND};
use crate::marks::Progress;
use crate::schedule::{Occasion, Schedule};
use crate::sensors::Sensors;

/// Readings are held no longer than this, so a kill loses little.
const FLUSH_INTERVAL: u64 = SECOND;
/// A reading that comes this long after a mark is not that mark's.
const MAX_MARK_DELAY: u64 = SECOND / 4;

/// What ranks have announced that the journal does not hold yet.
#[derive(Default)]
struct News {
    has_new_devices: bool,
    exits: Vec<Exit>,
}

pub(super) struct Sampling<'a> {
    rank: &'a Rank,
    journal: Journal,
    sensors: Sensors,
    ranks: Ranks<'a>,
    marks: MarkReader<'a>,
    schedule: Schedule,
    /// How many bytes of events this thread has read.
    events_read: u64,
    /// How far the journal's writers have read, this one and those before it.
    written: Progress,
    poll_interval: u64,
    /// When the last row was read; none before the first, and while no rank is running.
    last_row: Option<u64>,
    /// When the oldest unwritten row was read.
    unflushed: Option<u64>,
}

impl<'a> Sampling<'a> {
    pub(super) fn take_over(rank: &'a Rank, journal: Journal) -> Self {
        let sensors = Sensors::discover(&rank.job.roots);
        let written = Progress::read(&rank.rendezvous.progress);
        Self {
            rank,
            journal,
            poll_interval: sensors.poll_interval(),
            sensors,
            ranks: Ranks::take_over(&rank.rendezvous.seen, written.events > 0),
            marks: MarkReader::new(&rank.rendezvous, written.marks),
            schedule: Schedule::of(&rank.job),
            // Who the ranks are must be learnt from the beginning.
            events_read: 0,
            written,
            last_row: None,
            unflushed: None,
        }
    }

    fn now(&self) -> u64 {
        clock::monotonic().saturating_sub(self.rank.plan.zero)
    }

    /// Deals with what ranks have announced and what the job has marked.
    pub(super) fn catch_up(&mut self) {
        let news = self.read_events();
        let was_running = self.last_row.is_some() || !news.exits.is_empty();
        let is_running = self.ranks.any_running();
        if (is_running || was_running) && self.last_row.is_none() {
            self.sensors.begin_job(self.rank.plan.bundle.parent());
        }
        if is_running && self.last_row.is_none() {
            self.read_row(Occasion::Edge);
        } else if is_running && news.has_new_devices {
            self.read_row(Occasion::Mark);
        }
        let (marks, warnings) = self.marks.read(self.now());
        if was_running || is_running {
            self.set_marks(marks);
            self.add_all(warnings);
        }
        if was_running && !is_running {
            self.read_row(Occasion::Edge);
            self.add_late_readings();
            self.last_row = None;
        } else if news.exits.iter().any(|exit| exit.status != Some(0)) {
            // The launcher may now kill every other rank, long before the next sample.
            self.read_row(Occasion::Mark);
        }
        self.add_all(news.exits.into_iter().map(Entry::Exit));
        self.publish_progress();
    }

    fn read_events(&mut self) -> News {
        let mut news = News::default();
        let mut offset = self.events_read;
        for line in new_lines(&self.rank.rendezvous.events, &mut self.events_read).lines() {
            let is_news = offset >= self.written.events;
            offset += line.len() as u64 + 1;
            match serde_json::from_str(line) {
                Ok(Event::Joined(member, _)) => {
                    news.has_new_devices |= self.sensors.claim(&member.devices);
                    if is_news {
                        self.journal.add(&Entry::Joined {
                            rank: member.rank,
                            gpus: member.devices.gpus(),
                        });
                    }
                    self.ranks.join(member);
                }
                Ok(Event::Ended(mut exit, used)) => {
                    self.ranks.end(&mut exit, used);
                    if is_news {
                        news.exits.push(exit);
                    }
                }
                Ok(Event::Warning(warning)) if is_news => {
                    self.journal.add(&Entry::Warning(warning));
                }
                _ => {}
            }
        }
        news
    }

    /// Lets the ranks and the marks that are waiting go on.
    fn publish_progress(&mut self) {
        let read = Progress {
            marks: self.marks.offset,
            events: self.events_read,
        };
        if read == self.written {
            return;
        }
        // A rank waits to know that its news is safe, but a mark only for its reading, and not for a disk as well.
        if read.events != self.written.events {
            self.flush();
        }
        self.written = read;
        let _ = read.write(&self.rank.rendezvous.progress);
        self.flush();
    }

    /// Marks that arrived together share one reading. Late ones get a row with no readings, so that they are known
    /// to be estimates.
    fn set_marks(&mut self, marks: Vec<Entry>) {
        if marks.is_empty() {
            return;
        }
        if let Some(time) = self.time_if_late(marks.len()) {
            self.journal.add_row(time, true, &[], true);
            self.add_all(marks);
            self.read_row(Occasion::Mark);
        } else {
            self.read_row(Occasion::Mark);
            self.add_all(marks);
        }
    }

    /// When the last of these marks was set, if this thread was stopped or held up while they waited.
    fn time_if_late(&self, marks: usize) -> Option<u64> {
        let age = self.marks.age_of_last();
        let now = self.now();
        // The file's time tells only of the last mark.
        let has_overslept = marks > 1 && now > self.schedule.due + MAX_MARK_DELAY;
        (age > MAX_MARK_DELAY || has_overslept)
            .then(|| now.saturating_sub(age).max(self.last_row.unwrap_or(now)))
    }

    /// Samples, polls and writes if it is time to. Returns the monotonic time at which there is more to do, if any.
    pub(super) fn do_what_is_due(&mut self) -> Option<u64> {
        let last_row = self.last_row?;
        let now = self.now();
        if now >= self.schedule.due {
            self.read_row(Occasion::Sample);
        } else if now >= last_row + self.poll_interval {
            self.read_row(Occasion::Poll);
        }
        let next_poll = self.last_row.unwrap_or(now) + self.poll_interval;
        let next = self.schedule.due.min(next_poll);
        if self
            .unflushed
            .is_some_and(|oldest| next > oldest + FLUSH_INTERVAL)
        {
            let reports = self.ranks.progress_reports(now);
            self.add_all(reports.into_iter().map(Entry::Exit));
            self.flush();
        }
        Some(self.rank.plan.zero + next)
    }

    fn read_row(&mut self, occasion: Occasion) {
        let is_sample = occasion.is_sample();
        let is_needed = occasion.is_needed();
        let used = self.ranks.used(is_needed);
        self.sensors.survey(self.ranks.pids());
        let mut entries = self.ranks.new_processes();
        // Looking at the processes takes a while, and the time is that of the counters.
        let time = self.now();
        let values = self.sensors.read(is_sample, used, &mut entries);
        for entry in entries {
            add(&mut self.journal, self.rank, &entry);
        }
        self.journal.add_row(time, !is_sample, values, is_needed);
        self.last_row = Some(time);
        self.unflushed.get_or_insert(time);
        if is_sample {
            self.schedule.advance(time);
        }
    }

    /// Adds what comes only after a wait, at the time of the last row, so that the run is no longer for it.
    fn add_late_readings(&mut self) {
        let mut entries = Vec::new();
        let values = self.sensors.read_late(&mut entries);
        if let Some(time) = self.last_row.filter(|_| values.iter().any(Option::is_some)) {
            for entry in &entries {
                add(&mut self.journal, self.rank, entry);
            }
            self.journal.add_row(time, true, values, true);
        }
    }

    fn add_all(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            add(&mut self.journal, self.rank, &entry);
        }
    }

    fn flush(&mut self) {
        self.journal.flush();
        self.unflushed = None;
    }

    /// Stops sampling. The last rank also accounts for those whose `record` was killed.
    pub(super) fn finish(mut self, is_last: bool) -> Journal {
        if is_last {
            if self.ranks.any_running() {
                self.read_row(Occasion::Edge);
                self.add_all(self.ranks.unended().into_iter().map(Entry::Exit));
            }
            let warnings = self.marks.finish();
            self.add_all(warnings);
        }
        self.flush();
        self.journal
    }
}

/// A warning is said as well as stored.
fn add(journal: &mut Journal, rank: &Rank, entry: &Entry) {
    if let Entry::Warning(warning) = entry {
        rank.say_stored(warning);
    }
    journal.add(entry);
}
