//! The sampler's side of the marks file: the marks that have come, and those that were lost.

use std::mem::{Discriminant, discriminant};

use sampler_core::model::recording::Entry;

use super::rendezvous::{Rendezvous, is_removed, new_lines};
use super::warning::Warning;
use crate::clock::SECOND;
use crate::marks::{self, Edge, Trouble};

/// How much of a malformed line a warning quotes.
const MAX_QUOTED_CHARS: usize = 60;

pub(super) struct MarkReader<'a> {
    rendezvous: &'a Rendezvous,
    /// How many bytes of the file have been read.
    pub offset: u64,
    /// Each kind of warning is given once.
    given: Vec<Discriminant<Warning>>,
}

impl<'a> MarkReader<'a> {
    pub(super) fn new(rendezvous: &'a Rendezvous, offset: u64) -> Self {
        Self {
            rendezvous,
            offset,
            given: Vec::new(),
        }
    }

    /// The entries for the marks that have been set since the last call, and for any warning. `now` is the time in the
    /// recording.
    pub(super) fn read(&mut self, now: u64) -> (Vec<Entry>, Vec<Entry>) {
        let mut marks = Vec::new();
        let mut warnings = Vec::new();
        for line in new_lines(&self.rendezvous.marks, &mut self.offset).lines() {
            match marks::parse(line) {
                Some((Edge::Begin, name)) => marks.push(Entry::Begin(name.to_owned())),
                Some((Edge::End, name)) => marks.push(Entry::End(name.to_owned())),
                None if line.trim().is_empty() => {}
                None => {
                    let line = line.chars().take(MAX_QUOTED_CHARS).collect();
                    warnings.extend(self.once(Warning::MalformedMark { line }));
                }
            }
        }
        if is_removed(&self.rendezvous.marks) {
            let seconds = now as f64 / SECOND as f64;
            warnings.extend(self.once(Warning::MarksFileRemoved { seconds }));
        }
        (marks, warnings)
    }

    /// The warnings for what is still wrong when the job has ended.
    pub(super) fn finish(&mut self) -> Vec<Entry> {
        let mut warnings = Vec::new();
        let metadata = self.rendezvous.marks.metadata();
        let unread = metadata.is_ok_and(|metadata| metadata.len() > self.offset);
        // Whole lines are those of a daemon that has outlived the job.
        if unread && new_lines(&self.rendezvous.marks, &mut self.offset).is_empty() {
            warnings.extend(self.once(Warning::UnfinishedMark));
        }
        if Trouble::read(&self.rendezvous.progress).write_failed {
            warnings.extend(self.once(Warning::MarkNotWritten));
        }
        warnings
    }

    /// How many microseconds ago the last mark was set.
    pub(super) fn age_of_last(&self) -> u64 {
        let metadata = self.rendezvous.marks.metadata();
        let written = metadata.and_then(|metadata| metadata.modified());
        let age = written.ok().and_then(|time| time.elapsed().ok());
        age.map_or(0, |age| age.as_micros() as u64)
    }

    fn once(&mut self, warning: Warning) -> Option<Entry> {
        if self.given.contains(&discriminant(&warning)) {
            return None;
        }
        self.given.push(discriminant(&warning));
        Some(Entry::Warning(warning.to_string()))
    }
}
