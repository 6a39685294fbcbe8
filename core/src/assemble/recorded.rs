//! Which job each recording is of, and which of those jobs may follow one another.

use super::duplicates::TableKey;
use super::evidence::{can_be_one_job, is_evidence};
use super::launches;
use super::places::directory;
use crate::model::recording::Recording;
use crate::model::{Document, Profile};
use crate::prelude::*;

/// A recorded job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Recorded {
    /// Only the jobs of one sequence can be the segments of one run.
    pub sequence: usize,
    /// Its place in that sequence, from the earliest.
    pub position: usize,
    /// It is one of several repeats, and so a run by itself.
    pub is_repeat: bool,
}

/// The tables that each recording collected, by its id.
type Logs<'a> = BTreeMap<&'a str, Vec<&'a Profile>>;

/// The job of each recording, by its id.
pub(super) fn jobs(documents: &[Document]) -> BTreeMap<String, Recorded> {
    let mut all = Vec::new();
    let mut logs: Logs<'_> = BTreeMap::new();
    for document in documents {
        let recording = document.content.recording.as_ref();
        all.extend(recording.map(|recording| (folder(document), recording)));
        if let Some(id) = &document.origin.recorded_by {
            let tables = document.content.profiles.iter();
            logs.entry(id)
                .or_default()
                .extend(tables.filter(|table| is_evidence(table)));
        }
    }
    let mut jobs = BTreeMap::new();
    let (repeats, others): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|(_, recording)| recording.start.repeat.is_some());
    let mut sequences = sequences(&others, &logs);
    sequences.extend(repeats.into_iter().map(|(_, recording)| vec![recording]));
    for (sequence, recordings) in sequences.into_iter().enumerate() {
        for (position, members) in launches::jobs(&recordings).into_iter().enumerate() {
            for member in members {
                let id = recordings[member].id().to_owned();
                let is_repeat = recordings[member].start.repeat.is_some();
                jobs.insert(
                    id,
                    Recorded {
                        sequence,
                        position,
                        is_repeat,
                    },
                );
            }
        }
    }
    jobs
}

/// The folder that a recording was written to.
fn folder(document: &Document) -> String {
    match &document.origin.bundle {
        Some(bundle) if !document.origin.path.contains('/') => directory(bundle).to_owned(),
        _ => directory(&document.origin.place()).to_owned(),
    }
}

/// One sequence of them all. But if recordings that overlap in time are in different folders, are not of one job of a
/// scheduler, and have tables that cannot be of one job, there is one for each folder.
fn sequences<'a>(all: &[(String, &'a Recording)], logs: &Logs<'_>) -> Vec<Vec<&'a Recording>> {
    let recordings: Vec<_> = all.iter().map(|&(_, recording)| recording).collect();
    let are_side_by_side = |overlapping: Vec<usize>| {
        let mut first_of_kind = BTreeMap::new();
        for (folder, recording) in overlapping.into_iter().map(|index| &all[index]) {
            let job = &recording.start.launch.job;
            for &table in logs.get(recording.id()).into_iter().flatten() {
                let (other_folder, other_job, other) = *first_of_kind
                    .entry(table.format)
                    .or_insert((folder, job, table));
                if folder != other_folder
                    && (job != other_job || job.is_none())
                    && TableKey::of(table) != TableKey::of(other)
                    && !can_be_one_job(table, other, false)
                {
                    return true;
                }
            }
        }
        false
    };
    if !launches::jobs(&recordings)
        .into_iter()
        .any(are_side_by_side)
    {
        return vec![recordings];
    }
    let mut folders_of_jobs = BTreeMap::new();
    let mut by_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (own, recording) in all {
        // The nodes of one job may each have written to a folder of their own.
        let folder = match &recording.start.launch.job {
            Some(job) => *folders_of_jobs.entry(job).or_insert(own),
            None => own,
        };
        by_folder.entry(folder).or_default().push(*recording);
    }
    by_folder.into_values().collect()
}
