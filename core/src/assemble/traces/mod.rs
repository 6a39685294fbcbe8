//! What time stamps add to the joining of files: they tell which job a trace is of.

mod combine;
mod processes;

use core::ops::Range;

pub(super) use self::combine::combine;
pub(super) use self::processes::match_with_processes;
use super::places::directory;
use crate::model::recording::Recording;
use crate::model::spans::short_host;
use crate::model::warning::AssemblingWarning;
use crate::model::{Clock, Document, Placed, Spans, Warning};
use crate::prelude::*;

/// The times of day of two nodes differ by less than this.
const SKEW_US: u64 = 2_000_000;

fn spans_of(document: &Document) -> Option<&Spans> {
    document.content.profiles.first()?.spans.first()
}

fn overlap(a: &Range<u64>, b: &Range<u64>, slack: u64) -> bool {
    a.start <= b.end.saturating_add(slack) && b.start <= a.end.saturating_add(slack)
}

/// Whether nothing shows that two ranks ran at different times.
fn ran_together(a: &Spans, b: &Spans) -> bool {
    let hosts = a.host.as_deref().zip(b.host.as_deref());
    let is_one_host = hosts.is_some_and(|(a, b)| short_host(a) == short_host(b));
    // A killed rank's trace ends earlier than the rank did, so only its start is known.
    let extent = |spans: &Spans| {
        let own = spans.extent_us();
        own.start..own.end + if spans.cut_short { SKEW_US } else { 0 }
    };
    match (a.clock, b.clock) {
        (Clock::Unknown, _) | (_, Clock::Unknown) => true,
        (one, other) if one != other => false,
        _ if is_one_host => overlap(&extent(a), &extent(b), 0),
        (Clock::Wall, _) => overlap(&extent(a), &extent(b), SKEW_US),
        (Clock::Monotonic, _) => {
            let lengths = [a, b].map(|spans| spans.length_ns as f64 / 1e9);
            a.cut_short || b.cut_short || !super::evidence::are_far_apart(lengths[0], lengths[1])
        }
    }
}

/// Empties a file, and returns its name.
fn leave_out(document: &mut Document) -> String {
    document.content.profiles.clear();
    document.warnings.clear();
    document.origin.source.clone()
}

/// A job writes over the files of its own ranks, and leaves those of any higher ones that an earlier job had.
pub(super) fn leave_out_earlier_ranks(documents: &mut [Document]) {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, document) in documents.iter().enumerate() {
        if let Some(spans) = spans_of(document)
            && let Some(rank) = spans.rank
            && document.content.profiles[0].format.combines_ranks()
        {
            let folder = directory(&document.origin.place()).to_owned();
            folders
                .entry(folder)
                .or_default()
                .push((rank, index, spans));
        }
    }
    let mut stale = Vec::new();
    for mut ranks in folders.into_values() {
        ranks.sort_by_key(|&(rank, index, _)| (rank, index));
        // Files that were renamed to lie side by side are of several runs, and none is a leftover.
        if ranks.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            continue;
        }
        let (_, _, lowest) = ranks[0];
        let others = ranks
            .iter()
            .filter(|(_, _, spans)| !ran_together(lowest, spans));
        stale.push(Vec::from_iter(others.map(|&(_, index, _)| index)));
    }
    for indices in stale {
        let files = Vec::from_iter(
            indices
                .iter()
                .map(|&index| leave_out(&mut documents[index])),
        );
        if let Some(&first) = indices.first() {
            let warning = AssemblingWarning::RanksOfEarlierJob { files };
            documents[first].warnings.push(Warning::Assembling(warning));
        }
    }
}

/// Puts each trace that has the time of day in the recorded segment that it was taken in, and leaves it out of any other.
pub(super) fn match_with_recordings(placed: &mut [Placed], warnings: &mut Vec<AssemblingWarning>) {
    let mut recorded: BTreeMap<usize, Range<u64>> = BTreeMap::new();
    for each in placed.iter() {
        if let (Some(segment), Some(recording)) = (each.segment, &each.document.content.recording) {
            let own = extent_us(recording);
            let all = recorded.entry(segment).or_insert(own.clone());
            *all = all.start.min(own.start)..all.end.max(own.end);
        }
    }
    let mut files = Vec::new();
    for each in placed {
        let spans = spans_of(&each.document).filter(|spans| spans.clock == Clock::Wall);
        let Some(own) = spans.map(Spans::extent_us) else {
            continue;
        };
        // What a recording collected is its job's, whatever became of the clock.
        if each.document.origin.recorded_by.is_some() {
            continue;
        }
        match each.segment {
            None if each.number.is_none() => {
                let mut segments = recorded.iter();
                let found = segments.find(|(_, job)| overlap(job, &own, 0));
                each.segment = found.map(|(&segment, _)| segment);
            }
            Some(segment)
                if recorded
                    .get(&segment)
                    .is_some_and(|job| !overlap(job, &own, 0)) =>
            {
                files.push(leave_out(&mut each.document));
            }
            _ => {}
        }
    }
    if !files.is_empty() {
        warnings.push(AssemblingWarning::TracesOfAnotherTime { files });
    }
}

/// When a recording ran. One that was cut short may have been of a job that went on.
fn extent_us(recording: &Recording) -> Range<u64> {
    let start = recording.start.unix_us;
    if recording.finished {
        start..start + recording.span().end as u64
    } else {
        start..u64::MAX
    }
}
