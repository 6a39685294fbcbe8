//! Reads the sensors into a meter's open windows and its log.

use std::collections::BTreeMap;
use std::time::Duration;

use sampler_core::formats::recording::RecordingBuilder;
use sampler_core::model::recording::{ChunkBuilder, Entry, Start};

use super::in_process::Family;
use super::log::{Journal, Log};
use crate::clock::{self, SECOND};
use crate::schedule::Occasion;
use crate::sensors::{DeviceLists, Sensors, Used};
use crate::{Error, Roots, Settings};

/// Often enough to integrate the power of a GPU that has no energy counter.
const INTERVAL: u64 = SECOND / 10;
/// Between windows' ends, child processes are looked at no more often than this.
const WALK_INTERVAL: u64 = SECOND * 95 / 100;
/// A sensor that keeps failing must not fill the memory of a program that never asks.
const MOST_WARNINGS: usize = 100;

pub(super) struct Readings {
    sensors: Sensors,
    settings: Settings,
    family: Family,
    /// What the family had used when the meter began, and since then.
    used_before: Used,
    used: Used,
    /// What a new window must be told of the channels.
    declaration: Vec<Entry>,
    /// A recording for each open window, so that memory is freed as each ends.
    open: BTreeMap<u64, RecordingBuilder>,
    next_id: u64,
    log: Option<Log>,
    warnings: Vec<String>,
    poll_interval: u64,
    /// On the monotonic clock.
    last_row: u64,
    walk_due: u64,
}

impl Readings {
    pub(super) fn new(settings: Settings, roots: &Roots) -> Result<Self, Error> {
        settings.check().map_err(Error::Invalid)?;
        let mut sensors = Sensors::discover(roots);
        sensors.claim(&DeviceLists::of_this_process());
        let mut family = Family::new();
        Ok(Self {
            poll_interval: sensors.poll_interval(),
            sensors,
            settings,
            used_before: family.used(false),
            used: Used::default(),
            family,
            declaration: Vec::new(),
            open: BTreeMap::new(),
            next_id: 0,
            log: None,
            warnings: Vec::new(),
            last_row: 0,
            walk_due: 0,
        })
    }

    /// From now on every reading goes into this log too.
    pub(super) fn keep(&mut self, log: Log) {
        self.log = Some(log);
        self.read_row(Occasion::Edge);
    }

    /// Opens a window, and returns its id.
    pub(super) fn begin(&mut self, label: &str) -> u64 {
        let mut start = Start::default();
        start.name = label.to_owned();
        start.settings = self.settings.clone();
        let mut window = RecordingBuilder::live(start);
        add_all(&mut window, &self.declaration);
        self.next_id += 1;
        self.open.insert(self.next_id, window);
        self.read_row(Occasion::Mark);
        if let Some(log) = &mut self.log {
            log.add(&Entry::Begin(label.to_owned()));
        }
        self.next_id
    }

    /// None if the window has ended already.
    pub(super) fn end(&mut self, id: u64) -> Option<RecordingBuilder> {
        self.open.get(&id)?;
        self.read_row(Occasion::Mark);
        let window = self.open.remove(&id)?;
        if let Some(log) = &mut self.log {
            log.add(&Entry::End(window.start().name.clone()));
        }
        Some(window)
    }

    /// The log until now, of work that has ended if it has a status.
    pub(super) fn journal(&mut self, status: Option<i32>) -> Result<Journal, Error> {
        self.read_row(Occasion::Edge);
        let log = self.log.as_mut().ok_or(Error::NoRun)?;
        Ok(log.copy(self.last_row, status, self.used))
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Samples or polls if it is time to, and says how long there is until it next may be.
    pub(super) fn do_what_is_due(&mut self) -> Duration {
        let (now, cpu_before) = (clock::monotonic(), clock::thread_cpu());
        let poll_interval = match self.log {
            Some(_) => self.poll_interval,
            None => self.poll_interval.min(INTERVAL),
        };
        let sample_due = |log: &Option<Log>| log.as_ref().map_or(u64::MAX, Log::sample_due);
        if now >= sample_due(&self.log) {
            self.read_row(Occasion::Sample);
        } else if self.log.is_none() && self.open.is_empty() {
            return Duration::from_micros(poll_interval);
        } else if now >= self.last_row + poll_interval {
            self.read_row(Occasion::Poll);
        }
        if let Some(log) = &mut self.log {
            log.sampler_cpu_us += clock::thread_cpu() - cpu_before;
        }
        let next = sample_due(&self.log).min(self.last_row + poll_interval);
        Duration::from_micros(next.saturating_sub(clock::monotonic()))
    }

    /// What the family has used, if that is needed, or cheap, or it is time to look again.
    fn look_at_family(&mut self, occasion: Occasion) -> Option<Used> {
        let is_needed = occasion.is_needed();
        let now = clock::monotonic();
        if !is_needed && now < self.walk_due && self.family.has_descendants() {
            return None;
        }
        self.walk_due = now + WALK_INTERVAL;
        let with_memory = occasion.is_sample();
        self.used = self.family.used(with_memory).since(self.used_before);
        Some(self.used)
    }

    fn read_row(&mut self, occasion: Occasion) {
        let is_sample = occasion.is_sample();
        let used = self.look_at_family(occasion);
        self.sensors.survey(self.family.pids());
        let time = clock::monotonic();
        self.last_row = time;
        let mut entries = Vec::new();
        let values = self.sensors.read(is_sample, used, &mut entries);
        if let Some(log) = &mut self.log {
            entries.iter().for_each(|entry| log.add(entry));
            log.add_row(time, is_sample, values);
        }
        let mut rows = ChunkBuilder::default();
        entries.extend(rows.push(time, true, values).map(Entry::Chunk));
        entries.extend(rows.take().map(Entry::Chunk));

        for entry in entries.extract_if(.., |entry| matches!(entry, Entry::Warning(_))) {
            if let Entry::Warning(text) = entry
                && self.warnings.len() < MOST_WARNINGS
            {
                self.warnings.push(text);
            }
        }
        if entries
            .iter()
            .any(|entry| matches!(entry, Entry::Channels(_)))
        {
            self.declaration.clear();
            self.sensors.declare(&mut self.declaration);
            self.poll_interval = self.sensors.poll_interval();
        }
        for window in self.open.values_mut() {
            add_all(window, &entries);
        }
    }
}

fn add_all(window: &mut RecordingBuilder, entries: &[Entry]) {
    for entry in entries {
        // Only a damaged file's entries are refused, and these were made just now.
        let _ = window.add(entry.clone());
    }
}
