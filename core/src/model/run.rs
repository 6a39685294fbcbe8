//! The files of one run, sorted into its segments.

use core::cmp::Reverse;
use core::ops::RangeInclusive;

use super::{Document, Facts, Given, Identity, Profile, Warning};
use crate::model::recording::{Recording, Repeat, Watch};
use crate::prelude::*;

/// One job of a run that may have been restarted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// Its folder, file or recording.
    pub name: String,
    /// What selects it: the number of its `outputNNN` folder, else its position from 0.
    pub number: u32,
}

/// A document's place in its run.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub document: Document,
    /// An index into the run's segments; none if it belongs to no one of them.
    pub segment: Option<usize>,
    /// The number that selects its folder, whether or not that is a segment.
    pub number: Option<u32>,
    /// Worked out from other documents, and so never stored.
    pub derived: bool,
}

impl Placed {
    /// A file that is of no one segment.
    pub(crate) fn new(document: Document) -> Self {
        Self {
            document,
            segment: None,
            number: None,
            derived: false,
        }
    }

    pub(crate) fn derived(document: Document, segment: Option<usize>) -> Self {
        Self {
            segment,
            derived: true,
            ..Self::new(document)
        }
    }
}

/// Everything known of one run, or of the several that some files hold. [`Run::assemble`] makes it.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) name: String,
    pub(crate) segments: Vec<Segment>,
    pub(crate) placed: Vec<Placed>,
    /// The numbers of the segments that are missing from its sequence.
    pub(crate) gaps: Vec<RangeInclusive<u32>>,
    pub(crate) warnings: Vec<Warning>,
    /// The runs that it stands for, if there are several. It then has no segments, and holds only warnings itself.
    pub(crate) runs: Vec<Run>,
}

impl Run {
    /// The run's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its experiment, if its files state one.
    pub fn case(&self) -> Option<String> {
        self.identity().case
    }

    /// What was said of it when its bundles were written. The first to say a thing is believed.
    pub fn given(&self) -> Given {
        given_in(self.documents())
    }

    /// Says these things of it, as a bundle that was written with them would.
    pub fn give(&mut self, given: &Given) {
        for Placed { document, .. } in &mut self.placed {
            let stored = document.origin.given.get_or_insert_default();
            **stored = given.over(stored);
        }
    }

    /// Which repeat it is, if `record --repeat` made it.
    pub fn repeat(&self) -> Option<&Repeat> {
        let mut recordings = self.documents().flat_map(|each| &each.content.recording);
        recordings.find_map(|recording| recording.start.repeat.as_ref())
    }

    /// Whether `record --repeat` made it.
    pub fn is_repeat(&self) -> bool {
        self.repeat().is_some()
    }

    /// Gives the run another name.
    pub fn rename(&mut self, name: &str) {
        if let [only] = &mut self.segments[..]
            && only.name == self.name
        {
            name.clone_into(&mut only.name);
        }
        name.clone_into(&mut self.name);
    }

    /// The runs that it stands for, if there are several; else none.
    pub fn runs(&self) -> &[Self] {
        &self.runs
    }

    /// Its segments in order. One run always has at least one, and several have none.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The files that it was assembled from, without duplicates.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        let placed = self.runs.iter().chain([self]).flat_map(|run| &run.placed);
        let files = placed.filter(|placed| !placed.derived);
        files.map(|placed| &placed.document)
    }

    /// The recordings of each segment: one for each node, or for each process that sampled it.
    pub fn recordings(&self) -> Vec<Vec<&Recording>> {
        let mut by_segment = vec![Vec::new(); self.segments.len()];
        for placed in &self.placed {
            if let Some(list) = placed
                .segment
                .and_then(|segment| by_segment.get_mut(segment))
            {
                list.extend(&placed.document.content.recording);
            }
        }
        by_segment.extend(self.runs.iter().flat_map(Self::recordings));
        by_segment
    }

    /// What the files of its first segment say of it.
    pub(crate) fn identity(&self) -> Identity {
        let first = self
            .placed
            .iter()
            .filter(|placed| placed.segment == Some(0));
        let mut identity = identity_of(first.map(|placed| &placed.document));
        // A workflow's own log is of no one segment.
        let mut cases = self
            .profiles()
            .flat_map(|(_, table)| &table.facts.identity.case);
        identity.case = identity.case.or_else(|| cases.next().cloned());
        identity
    }

    /// What the first of its tables to state it says.
    pub(crate) fn stated<'a, T>(&'a self, fact: impl Fn(&'a Facts) -> Option<T>) -> Option<T> {
        self.profiles().find_map(|(_, table)| fact(&table.facts))
    }

    /// Every table, with the place of its file.
    pub(crate) fn profiles(&self) -> impl Iterator<Item = (&Placed, &Profile)> {
        self.placed.iter().flat_map(|placed| {
            placed
                .document
                .content
                .profiles
                .iter()
                .map(move |profile| (placed, profile))
        })
    }
}

pub(crate) fn given_in<'a>(documents: impl Iterator<Item = &'a Document>) -> Given {
    let stored = documents.filter_map(|document| document.origin.given.as_deref());
    stored.fold(Given::default(), |first, later| first.over(later))
}

/// The case, the machine and the start of a job, each from the best of its files that states it.
pub(crate) fn identity_of<'a>(documents: impl Iterator<Item = &'a Document>) -> Identity {
    let mut tables = Vec::new();
    let mut recorded = Vec::new();
    for Document { content, .. } in documents {
        tables.extend(&content.profiles);
        let starts = content.recording.iter().map(|own| &own.start);
        recorded.extend(starts.map(|start| (start.unix_us, start.watch != Watch::Imported)));
    }
    tables.sort_by_key(|table| Reverse(table.format.timer().map(|timer| timer.priority)));
    let stated = || tables.iter().map(|table| &table.facts.identity);
    let recorded = recorded
        .into_iter()
        .min()
        .map(|(micros, is_utc)| (micros as f64 / 1e6, is_utc));
    let mut dated = tables
        .iter()
        .filter_map(|table| Some((table.started()?, table.facts.identity.is_utc)));
    let (started, is_utc) = match recorded {
        Some((_, true)) => recorded.unzip(),
        // Another tool's log may have begun long before the job.
        _ => dated.next().or(recorded).unzip(),
    };
    Identity {
        case: stated().find_map(|identity| identity.case.clone()),
        machine: stated().find_map(|identity| identity.machine.clone()),
        started,
        is_utc: is_utc.unwrap_or(false),
        ..Identity::default()
    }
}
