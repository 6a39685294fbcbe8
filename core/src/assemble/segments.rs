//! Decides which files belong to which job of a restarted run.

use super::{launches, retries};
use crate::formats::Folder;
use crate::model::format::Segments;
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Profile, Segment};
use crate::prelude::*;

/// What ties a file to a segment.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub folder: Option<Folder>,
    /// The recorded job that it is part of, counted from the earliest.
    pub job: Option<usize>,
}

/// The job of each recording, by its id.
pub(super) struct Jobs(BTreeMap<String, usize>);

impl Jobs {
    pub(super) fn of(documents: &[Document]) -> Self {
        let recordings: Vec<_> = documents
            .iter()
            .filter_map(|document| document.content.recording.as_ref())
            .collect();
        let mut jobs = BTreeMap::new();
        for (job, members) in launches::jobs(&recordings).into_iter().enumerate() {
            jobs.extend(
                members
                    .into_iter()
                    .map(|member| (recordings[member].id().to_owned(), job)),
            );
        }
        Self(jobs)
    }

    pub(super) fn places(&self, documents: &[Document]) -> Vec<Place> {
        let place = |document: &Document| {
            let id = document
                .content
                .recording
                .as_ref()
                .map(|recording| recording.id())
                .or(document.origin.recorded_by.as_deref());
            Place {
                folder: Folder::of(&document.origin.path),
                job: id.and_then(|id| self.0.get(id)).copied(),
            }
        };
        let mut places: Vec<_> = documents.iter().map(place).collect();
        if !holds_several_experiments(documents, &places) {
            // One experiment is reached by several paths when its bundles were made elsewhere.
            for folder in places.iter_mut().filter_map(|place| place.folder.as_mut()) {
                folder.experiment.clear();
            }
        }
        places
    }
}

/// Whether two folders of one number have files of one name that differ.
fn holds_several_experiments(documents: &[Document], places: &[Place]) -> bool {
    let mut seen = BTreeMap::new();
    for (document, place) in documents.iter().zip(places) {
        let Some(folder) = &place.folder else {
            continue;
        };
        if document.content.profiles.is_empty() {
            continue;
        }
        let (experiment, first) = seen
            .entry((&folder.job, document.origin.file_name()))
            .or_insert((&folder.experiment, document));
        if **experiment != folder.experiment && first.content.profiles != document.content.profiles
        {
            return true;
        }
    }
    false
}

/// What makes a segment within a folder. Their order is the segments' order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Whole,
    Job(usize),
    /// A file that is a job of its own: when the job started, and the index of its document.
    File(i64, usize),
}

type Key = (Option<Folder>, Part);

/// A document's first table whose format takes this part in segments.
pub(super) fn table(document: &Document, role: Segments) -> Option<&Profile> {
    document
        .content
        .profiles
        .iter()
        .find(|profile| profile.format.spec().segments == role)
}

/// The run's segments, and each document's index among them.
pub(super) fn sort(
    run_name: &str,
    documents: &[Document],
    mut places: Vec<Place>,
    warnings: &mut Vec<AssemblingWarning>,
) -> (Vec<Segment>, Vec<Option<usize>>) {
    let left_out = retries::superseded(documents, &places, warnings);
    let counted: Vec<_> = (0..documents.len())
        .filter(|at| !documents[*at].is_empty() && !left_out.contains(at))
        .collect();
    share_folders(&mut places, &counted);

    let mut by_folder: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for &index in &counted {
        by_folder
            .entry(&places[index].folder)
            .or_default()
            .push(index);
    }
    let mut members: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
    for (&folder, indices) in &by_folder {
        for (index, part) in parts(documents, &places, indices) {
            // Beside numbered folders, a stray table is no job of its own.
            if folder.is_some() || part != Part::Whole || by_folder.len() == 1 {
                members
                    .entry((folder.clone(), part))
                    .or_default()
                    .push(index);
            }
        }
    }
    warn_of_doubtful_sums(&members, warnings);
    warn_of_copies(documents, &members, warnings);

    let mut segments = Vec::new();
    let mut indices = vec![None; documents.len()];
    for (position, (key, list)) in members.iter().enumerate() {
        for &index in list {
            indices[index] = Some(position);
        }
        let number = key
            .0
            .as_ref()
            .and_then(|folder| folder.job.number())
            .unwrap_or(position as u32);
        let own_file = || {
            list.iter()
                .map(|&index| &documents[index])
                .find(|document| document.content.recording.is_some())
        };
        let name = match key {
            (Some(folder), _) => folder.name(),
            _ if members.len() == 1 => run_name.to_owned(),
            (None, Part::File(_, index)) => documents[*index].origin.file_name().to_owned(),
            (None, _) => own_file()
                .map_or(run_name, |file| file.origin.file_name())
                .to_owned(),
        };
        segments.push(Segment { name, number });
    }
    if segments.is_empty() {
        segments.push(Segment {
            name: run_name.to_owned(),
            number: 0,
        });
    }
    (segments, indices)
}

/// Puts all of a recorded job's files in one folder, and everything in the same one if the run has only one.
fn share_folders(places: &mut [Place], counted: &[usize]) {
    let mut of_job = BTreeMap::new();
    for place in places.iter() {
        if let (Some(job), Some(folder)) = (place.job, &place.folder) {
            of_job.entry(job).or_insert_with(|| folder.clone());
        }
    }
    for place in places.iter_mut() {
        if let Some(job) = place.job {
            place.folder = of_job.get(&job).cloned();
        }
    }
    let folders: BTreeSet<_> = counted
        .iter()
        .filter_map(|&index| places[index].folder.clone())
        .collect();
    if folders.len() == 1 {
        for place in places {
            place.folder = folders.first().cloned();
        }
    }
}

/// Divides one folder's files among its recorded jobs and the files that are each a job. A file that fits none is left out.
fn parts(documents: &[Document], places: &[Place], indices: &[usize]) -> Vec<(usize, Part)> {
    let jobs: BTreeSet<_> = indices
        .iter()
        .filter_map(|&index| places[index].job)
        .collect();
    // The job files that no recording collected, each with its job's id.
    let mut job_files = BTreeMap::new();
    let mut has_recorded_job_file = false;
    for &index in indices {
        let Some(Profile { facts, .. }) = table(&documents[index], Segments::OnePerFile) else {
            continue;
        };
        if places[index].job.is_some() {
            has_recorded_job_file = true;
        } else {
            let part = Part::File(facts.started.unwrap_or(0.0) as i64, index);
            job_files.insert(index, (part, facts.job.as_deref()));
        }
    }
    if jobs.len() <= 1 && job_files.len() + usize::from(has_recorded_job_file) <= 1 {
        let only = match (jobs.first(), job_files.values().next()) {
            (Some(&job), _) => Part::Job(job),
            (None, Some(&(part, _))) => part,
            (None, None) => Part::Whole,
        };
        return indices.iter().map(|&index| (index, only)).collect();
    }
    let part = |index: usize| {
        if let Some(job) = places[index].job {
            return Some(Part::Job(job));
        }
        let path = &documents[index].origin.path;
        let is_named = |(_, id): &&(Part, Option<&str>)| id.is_some_and(|id| path.contains(id));
        let own = job_files.get(&index);
        own.or_else(|| job_files.values().find(is_named))
            .map(|&(part, _)| part)
    };
    indices
        .iter()
        .filter_map(|&index| Some((index, part(index)?)))
        .collect()
}

fn warn_of_doubtful_sums(
    members: &BTreeMap<Key, Vec<usize>>,
    warnings: &mut Vec<AssemblingWarning>,
) {
    let experiments: BTreeSet<_> = members
        .keys()
        .filter_map(|(folder, _)| Some(&folder.as_ref()?.experiment))
        .collect();
    if experiments.len() > 1 {
        warnings.push(AssemblingWarning::SeveralExperiments(experiments.len()));
    }
    if !experiments.is_empty() && members.keys().any(|(folder, _)| folder.is_none()) {
        warnings.push(AssemblingWarning::SegmentOutsideFolders);
    }
}

/// One id is one job, but a copy under another name is not taken for a duplicate.
fn warn_of_copies(
    documents: &[Document],
    members: &BTreeMap<Key, Vec<usize>>,
    warnings: &mut Vec<AssemblingWarning>,
) {
    let mut jobs = BTreeMap::new();
    for (_, part) in members.keys() {
        if let Part::File(_, index) = *part
            && let Some(job) = table(&documents[index], Segments::OnePerFile)
                .and_then(|profile| profile.facts.job.as_ref())
        {
            let file = &documents[index].origin.source;
            let earlier = jobs.insert(job, file);
            if let Some(first) = earlier {
                warnings.push(AssemblingWarning::SameJobTwice {
                    first: first.clone(),
                    second: file.clone(),
                    job: job.clone(),
                });
            }
        }
    }
}
