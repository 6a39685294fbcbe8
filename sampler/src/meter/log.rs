//! A meter's readings, kept in memory as the text of a journal.

use std::time::Duration;

use sampler_core::Run;
use sampler_core::load;
use sampler_core::model::Keep;
use sampler_core::model::recording::{ChunkBuilder, Entry, Exit, JOURNAL_HEADER};

use super::in_process;
use crate::header::{CHUNK_ROWS, push_line};
use crate::schedule::Schedule;
use crate::sensors::Used;
use crate::{Error, Roots, Settings, start};

/// What messages call the readings, since they are in no file.
const SOURCE: &str = "meter";

pub(super) struct Log {
    name: String,
    /// The monotonic clock at time 0.
    zero: u64,
    text: Vec<u8>,
    rows: ChunkBuilder,
    schedule: Schedule,
    /// The CPU time of the meter's own thread.
    pub sampler_cpu_us: u64,
}

/// A copy of a log.
pub(super) struct Journal {
    name: String,
    text: Vec<u8>,
}

impl Log {
    pub(super) fn begin(
        name: &str,
        settings: &Settings,
        roots: &Roots,
        interval: Option<Duration>,
    ) -> Result<Self, Error> {
        let within = in_process::enclosing_recordings();
        let mut start = start::now(name.to_owned(), settings, roots)?;
        start.within = within;
        let mut log = Self {
            name: name.to_owned(),
            zero: start.monotonic_us,
            text: format!("{JOURNAL_HEADER}\n").into_bytes(),
            rows: ChunkBuilder::default(),
            schedule: Schedule::new(interval),
            sampler_cpu_us: 0,
        };
        log.add(&Entry::Start(Box::new(start)));
        log.add(&Entry::Joined {
            rank: None,
            gpus: None,
        });
        Ok(log)
    }

    /// On the monotonic clock.
    pub(super) fn sample_due(&self) -> u64 {
        self.zero + self.schedule.due
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        self.end_chunk();
        push_line(&mut self.text, entry);
    }

    /// `time` is on the monotonic clock.
    pub(super) fn add_row(&mut self, time: u64, is_sample: bool, values: &[Option<u64>]) {
        let time = time - self.zero;
        if let Some(chunk) = self.rows.push(time, !is_sample, values) {
            push_line(&mut self.text, &Entry::Chunk(chunk));
        }
        if self.rows.rows() >= CHUNK_ROWS {
            self.end_chunk();
        }
        if is_sample {
            self.schedule.advance(time);
        }
    }

    fn end_chunk(&mut self) {
        if let Some(chunk) = self.rows.take() {
            push_line(&mut self.text, &Entry::Chunk(chunk));
        }
    }

    /// A copy at this time of the monotonic clock. Without a status, the work goes on.
    pub(super) fn copy(&mut self, time: u64, status: Option<i32>, used: Used) -> Journal {
        self.end_chunk();
        let mut exit = Exit::default();
        exit.status = status;
        exit.elapsed_us = time - self.zero;
        exit.sampler_cpu_us = self.sampler_cpu_us;
        used.store_in(&mut exit);
        let mut text = self.text.clone();
        push_line(&mut text, &Entry::Exit(exit));
        if status.is_some() {
            push_line(&mut text, &Entry::Finished {});
        }
        let name = self.name.clone();
        Journal { name, text }
    }
}

impl Journal {
    pub(super) fn read(self) -> Result<Run, Error> {
        let documents = load::read(SOURCE, SOURCE, &self.text[..], Keep::Readings);
        let documents = documents.map_err(|error| Error::Invalid(error.to_string()))?;
        let mut run = Run::assemble(&self.name, documents);
        run.rename(&self.name);
        Ok(run)
    }
}
