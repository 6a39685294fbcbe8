//! The runs of a history: those that were given, or the segments of the only one.

use alloc::borrow::Cow;

use crate::model::warning::AssemblingWarning;
use crate::model::{Placed, Run, Segment, Warning};
use crate::prelude::*;

/// A segment is made a run only while it is looked at, so that a long history is not held twice.
pub(super) enum Members<'a> {
    Runs(&'a [&'a Run]),
    /// A run, and the files of each of its segments.
    Segments(&'a Run, Vec<Vec<&'a Placed>>),
}

impl<'a> Members<'a> {
    pub fn of(runs: &'a [&'a Run]) -> Self {
        let [run] = runs else {
            return Self::Runs(runs);
        };
        let mut files = vec![Vec::new(); run.segments.len()];
        for placed in &run.placed {
            if let Some(segment) = placed.segment {
                files[segment].push(placed);
            }
        }
        Self::Segments(run, files)
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Runs(runs) => runs.len(),
            Self::Segments(_, files) => files.len(),
        }
    }

    pub fn get(&self, index: usize) -> Cow<'a, Run> {
        let (run, files) = match self {
            Self::Runs(runs) => return Cow::Borrowed(runs[index]),
            Self::Segments(run, files) => (run, files),
        };
        let segment: Segment = run.segments[index].clone();
        let as_only = |&placed: &&Placed| Placed {
            segment: Some(0),
            ..placed.clone()
        };
        Cow::Owned(Run {
            name: segment.name.clone(),
            segments: vec![segment],
            placed: files[index].iter().map(as_only).collect(),
            gaps: Vec::new(),
            warnings: Vec::new(),
            runs: Vec::new(),
        })
    }

    /// The name of the run whose segments they are.
    pub fn whole(&self) -> Option<&'a str> {
        match self {
            Self::Runs(_) => None,
            Self::Segments(run, _) => Some(&run.name),
        }
    }

    /// The warnings that are of no one member.
    pub fn shared_warnings(&self) -> Vec<Warning> {
        let Self::Segments(run, _) = self else {
            return Vec::new();
        };
        let untied = run.placed.iter().filter(|placed| placed.segment.is_none());
        let mut warnings: Vec<_> = untied
            .flat_map(|placed| placed.document.warnings.clone())
            .collect();
        warnings.extend_from_slice(&run.warnings);
        let gaps = run
            .gaps
            .iter()
            .cloned()
            .map(AssemblingWarning::SegmentsMissing);
        warnings.extend(gaps.map(Warning::Assembling));
        warnings
    }

    /// Whether something after the last member was lost, as a segment that crashed is.
    pub fn lacks_its_end(&self) -> bool {
        let Self::Segments(run, _) = self else {
            return false;
        };
        let last = run.segments.last().map(|segment| segment.number);
        let mut lost = run
            .placed
            .iter()
            .filter(|placed| placed.segment.is_none() && placed.document.cut_short);
        lost.any(|placed| placed.number.is_none() || placed.number > last)
    }
}
