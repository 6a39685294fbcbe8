//! Makes runs of the parts of one: its segments, its nodes, or files that were taken to be of one job.

use serde::{Deserialize, Serialize};

use super::run_names::distinct_starts;
use crate::model::recording::{Entry, Start};
use crate::model::{Document, Placed, Run, Warning};
use crate::prelude::*;

/// A way to divide a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Division {
    /// Each job with its own files.
    Segment,
    /// Each node with its recordings, and the logs that they collected.
    Node,
    /// Each file of a run that was neither restarted nor recorded.
    File,
}

/// The files of a run, sorted into its parts.
#[derive(Default)]
struct Sorted<'a> {
    parts: Vec<(String, Vec<&'a Document>)>,
    /// Those of no part.
    rest: Vec<&'a Document>,
}

impl Run {
    /// The ways in which it has several parts, each with how many.
    pub fn divisions(&self) -> Vec<(Division, usize)> {
        let all = [Division::Segment, Division::Node, Division::File];
        let counts = all.map(|by| (by, self.sorted(by).parts.len()));
        counts.into_iter().filter(|&(_, parts)| parts > 1).collect()
    }

    /// A run for each part, and one for any other files that hold something. Also the warnings that are of none.
    pub fn divide(&self, by: Division) -> (Vec<Self>, Vec<Warning>) {
        let Sorted { mut parts, rest } = self.sorted(by);
        let (empty, others): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|document| document.is_empty());
        if !others.is_empty() {
            parts.push((format!("the rest of {}", self.name), others));
        }
        let mut runs = Vec::new();
        for (name, documents) in parts {
            let documents = documents
                .into_iter()
                .map(|document| set_apart(document, by));
            runs.extend(Self::assemble(&name, documents.collect()).split());
        }
        let warnings = empty
            .into_iter()
            .flat_map(|document| document.warnings.clone());
        (runs, warnings.collect())
    }

    fn sorted(&self, by: Division) -> Sorted<'_> {
        let (names, part_of): (Vec<String>, Vec<Option<usize>>) = match by {
            Division::Segment => self.by_segment(),
            Division::Node => self.by_node(),
            Division::File => self.by_file(),
        };
        let mut sorted = Sorted::default();
        sorted
            .parts
            .extend(names.into_iter().map(|name| (name, Vec::new())));
        for (placed, part) in self.files().zip(part_of) {
            match part {
                Some(part) => sorted.parts[part].1.push(&placed.document),
                None => sorted.rest.push(&placed.document),
            }
        }
        sorted
    }

    fn files(&self) -> impl Iterator<Item = &Placed> + Clone {
        self.placed.iter().filter(|placed| !placed.derived)
    }

    /// An attempt that made no segment goes with the segment of its number.
    fn by_segment(&self) -> (Vec<String>, Vec<Option<usize>>) {
        let numbers = self.segments.iter().map(|segment| segment.number);
        let by_number: BTreeMap<_, _> = numbers.zip(0..).collect();
        let part = |placed: &Placed| {
            placed
                .segment
                .or_else(|| by_number.get(&placed.number?).copied())
        };
        let names = self.segments.iter().map(|segment| segment.name.clone());
        (names.collect(), self.files().map(part).collect())
    }

    fn by_node(&self) -> (Vec<String>, Vec<Option<usize>>) {
        let recordings = self
            .files()
            .flat_map(|placed| &placed.document.content.recording);
        let hosts: BTreeSet<_> = recordings.clone().map(|own| &own.start.host).collect();
        let places: BTreeMap<_, _> = hosts.iter().copied().zip(0..).collect();
        let by_id: BTreeMap<_, _> = recordings
            .map(|own| (own.id(), places[&own.start.host]))
            .collect();
        let part = |Placed { document, .. }: &Placed| {
            let own = document.content.recording.as_ref().map(|own| own.id());
            by_id
                .get(own.or(document.origin.recorded_by.as_deref())?)
                .copied()
        };
        let names = hosts.iter().map(|host| format!("{} on {host}", self.name));
        (names.collect(), self.files().map(part).collect())
    }

    fn by_file(&self) -> (Vec<String>, Vec<Option<usize>>) {
        let is_recorded = self
            .documents()
            .any(|each| each.content.recording.is_some());
        if self.segments.len() > 1 || is_recorded {
            return (Vec::new(), Vec::new());
        }
        let mut places = Vec::new();
        let mut parts = Vec::new();
        for document in self.documents() {
            parts.push((!document.is_empty()).then_some(places.len()));
            places.extend((!document.is_empty()).then(|| document.origin.place()));
        }
        (distinct_starts(&places), parts)
    }
}

/// A copy without what made it a part of the whole.
fn set_apart(document: &Document, by: Division) -> Document {
    let mut document = document.clone();
    document.origin.run_name = None;
    if let Some(given) = &mut document.origin.given
        && by != Division::Segment
    {
        given.cores = None;
    }
    if let Some(recording) = &mut document.content.recording
        && by == Division::Node
    {
        let ranks = recording.processes.keys().flatten().count() as u32;
        leave_launch(&mut recording.start, ranks);
        if let Some(Entry::Start(start)) = recording.entries.first_mut() {
            leave_launch(start, ranks);
        }
    }
    document
}

/// A node by itself lacks no other, and has only its ranks' share of the cores.
fn leave_launch(start: &mut Start, recorded_ranks: u32) {
    let launch = &mut start.launch;
    let own_ranks = u64::from(launch.local_ranks.unwrap_or(recorded_ranks));
    let share = launch.cores.zip(launch.ranks).and_then(|(cores, ranks)| {
        let share = (u64::from(cores) * own_ranks).checked_div(ranks.into())?;
        u32::try_from(share).ok().filter(|&share| share > 0)
    });
    (launch.alone, launch.nodes, launch.cores) = (true, None, share);
}
