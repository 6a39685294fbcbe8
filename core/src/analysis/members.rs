//! The runs of a history: those that were given, or the segments of the only one.

use alloc::borrow::Cow;

use crate::model::warning::AssemblingWarning;
use crate::model::{Placed, Run, Segment, Warning};
use crate::prelude::*;

pub(crate) struct Members<'a> {
    members: Vec<Member<'a>>,
    /// The run that stands for its segments.
    divided: Option<&'a Run>,
    is_all_divided: bool,
}

/// A segment is made a run only while it is looked at, so that a long history is not held twice.
enum Member<'a> {
    Run(&'a Run),
    Segment(Segment, Vec<&'a Placed>),
}

impl<'a> Members<'a> {
    /// Repeats are runs of their own, so a folder's other recordings still stand for themselves beside them.
    pub fn of(runs: &[&'a Run]) -> Self {
        let mut others = runs
            .iter()
            .filter(|run| runs.len() == 1 || !run.is_repeat());
        let divided = others.next().copied().filter(|_| others.next().is_none());
        let mut members = Vec::new();
        for &run in runs {
            if divided.is_some_and(|divided| core::ptr::eq(divided, run)) {
                members.extend(segments(run));
            } else {
                members.push(Member::Run(run));
            }
        }
        Self {
            members,
            divided,
            is_all_divided: runs.len() == 1,
        }
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    pub fn get(&self, index: usize) -> Cow<'a, Run> {
        let (segment, files) = match &self.members[index] {
            Member::Run(run) => return Cow::Borrowed(run),
            Member::Segment(segment, files) => (segment, files),
        };
        let as_only = |&placed: &&Placed| Placed {
            segment: Some(0),
            ..placed.clone()
        };
        Cow::Owned(Run {
            name: segment.name.clone(),
            segments: vec![segment.clone()],
            placed: files.iter().map(as_only).collect(),
            gaps: Vec::new(),
            warnings: Vec::new(),
            runs: Vec::new(),
        })
    }

    /// The name of the run whose segments they all are.
    pub fn whole(&self) -> Option<&'a str> {
        self.divided.filter(|_| self.is_all_divided).map(Run::name)
    }

    /// The warnings that are of no one member.
    pub fn shared_warnings(&self) -> Vec<Warning> {
        let Some(run) = self.divided else {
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

    /// Whether something after the last segment was lost, as one that crashed is.
    pub fn lacks_its_end(&self) -> bool {
        let Some(run) = self.divided else {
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

/// Segments that were each recorded under a name of their own go by those.
fn segments(run: &Run) -> impl Iterator<Item = Member<'_>> {
    let mut files = vec![Vec::new(); run.segments.len()];
    for placed in &run.placed {
        if let Some(segment) = placed.segment {
            files[segment].push(placed);
        }
    }
    let mut segments = run.segments.clone();
    let recordings = run.recordings();
    let names = recordings
        .iter()
        .filter_map(|own| Some(&own.first()?.start.name));
    if segments.len() > 1 && BTreeSet::from_iter(names.clone()).len() == segments.len() {
        for (segment, name) in segments.iter_mut().zip(names) {
            segment.name.clone_from(name);
        }
    }
    segments
        .into_iter()
        .zip(files)
        .map(|(segment, files)| Member::Segment(segment, files))
}
