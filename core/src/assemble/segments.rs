//! Decides which files belong to which job of a restarted run.

use super::attempts;
use super::launches;
use crate::formats::Folder;
use crate::model::format::Segments;
use crate::prelude::*;
use crate::{Document, Profile, Segment};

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
            places
                .iter_mut()
                .filter_map(|place| place.folder.as_mut())
                .for_each(|folder| folder.experiment.clear());
        }
        places
    }
}

/// Whether two folders of one number have files of one name that differ.
fn holds_several_experiments(documents: &[Document], places: &[Place]) -> bool {
    let mut seen = BTreeMap::new();
    documents.iter().zip(places).any(|(document, place)| {
        let Some(folder) = place
            .folder
            .as_ref()
            .filter(|_| !document.content.profiles.is_empty())
        else {
            return false;
        };
        let (experiment, first) = seen
            .entry((&folder.job, document.origin.file_name()))
            .or_insert((&folder.experiment, document));
        **experiment != folder.experiment && first.content.profiles != document.content.profiles
    })
}

/// What makes a segment within a folder. Their order is the segments' order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Whole,
    Job(usize),
    /// When a CIME file's job started, and the index of its document.
    Cime(i64, usize),
}

type Key = (Option<Folder>, Part);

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
    warnings: &mut Vec<String>,
) -> (Vec<Segment>, Vec<Option<usize>>) {
    let left_out = attempts::superseded(documents, &places, warnings);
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
        list.iter()
            .for_each(|&index| indices[index] = Some(position));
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
            (None, Part::Cime(_, index)) => documents[*index].origin.file_name().to_owned(),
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
        places
            .iter_mut()
            .for_each(|place| place.folder = folders.first().cloned());
    }
}

/// Divides one folder's files among its recorded jobs and CIME files. A file that fits none is left out.
fn parts(documents: &[Document], places: &[Place], indices: &[usize]) -> Vec<(usize, Part)> {
    let jobs: BTreeSet<_> = indices
        .iter()
        .filter_map(|&index| places[index].job)
        .collect();
    let is_lone_cime = |index: usize| {
        places[index].job.is_none() && table(&documents[index], Segments::OnePerFile).is_some()
    };
    let of_cime = |index: usize| {
        let started = table(&documents[index], Segments::OnePerFile)
            .and_then(|profile| profile.facts.started);
        Part::Cime(started.unwrap_or(0.0) as i64, index)
    };
    let lone_cime: Vec<_> = indices
        .iter()
        .copied()
        .filter(|&index| is_lone_cime(index))
        .collect();
    let recorded_cime = indices.iter().any(|&index| {
        !is_lone_cime(index) && table(&documents[index], Segments::OnePerFile).is_some()
    });
    if jobs.len() <= 1 && lone_cime.len() + usize::from(recorded_cime) <= 1 {
        let only = jobs
            .first()
            .map(|&job| Part::Job(job))
            .or(lone_cime.first().map(|&index| of_cime(index)));
        return indices
            .iter()
            .map(|&index| (index, only.unwrap_or(Part::Whole)))
            .collect();
    }
    // CIME ends the names of all of a job's files with the job's LID.
    let lids = lone_cime.iter().filter_map(|&cime| {
        Some((
            table(&documents[cime], Segments::OnePerFile)?
                .facts
                .job
                .as_deref()?,
            cime,
        ))
    });
    let lids: Vec<_> = lids.collect();
    let part = |index: usize| match places[index].job {
        Some(job) => Some(Part::Job(job)),
        None if is_lone_cime(index) => Some(of_cime(index)),
        None => lids
            .iter()
            .find(|(lid, _)| documents[index].origin.path.contains(lid))
            .map(|&(_, cime)| of_cime(cime)),
    };
    indices
        .iter()
        .filter_map(|&index| Some((index, part(index)?)))
        .collect()
}

fn warn_of_doubtful_sums(members: &BTreeMap<Key, Vec<usize>>, warnings: &mut Vec<String>) {
    let experiments: BTreeSet<_> = members
        .keys()
        .filter_map(|(folder, _)| Some(&folder.as_ref()?.experiment))
        .collect();
    if experiments.len() > 1 {
        let count = experiments.len();
        warnings.push(format!(
            "{count} experiments are added up here as one run; give them to `compare` to set them side by side"
        ));
    }
    if !experiments.is_empty() && members.keys().any(|(folder, _)| folder.is_none()) {
        let advice = "if it covers the same jobs as they do, time is counted twice: read it alone";
        warnings.push(format!(
            "a recording or CIME file outside the segments' folders counts as one more segment; {advice}"
        ));
    }
}

/// One `LID` is one job, but a copy under another name is no duplicate by the rules.
fn warn_of_copies(
    documents: &[Document],
    members: &BTreeMap<Key, Vec<usize>>,
    warnings: &mut Vec<String>,
) {
    let mut jobs = BTreeMap::new();
    for (_, part) in members.keys() {
        if let Part::Cime(_, index) = *part
            && let Some(job) = table(&documents[index], Segments::OnePerFile)
                .and_then(|profile| profile.facts.job.as_ref())
            && let Some(first) = jobs.insert(job, &documents[index].origin.source)
        {
            let second = &documents[index].origin.source;
            warnings.push(format!(
                "{first} and {second} are both of job {job}, which thus counts twice; read only one of them"
            ));
        }
    }
}
