//! What ties each file to a job before its tables are looked at: a workflow's folder, a recording, or a job's id.

use super::experiments;
use super::recorded::{self, Recorded};
use crate::formats::Folder;
use crate::model::format::Segments;
use crate::model::{Document, Profile};
use crate::prelude::*;

/// An id has at most this many parts between dots, as in `123.server.260301-101500`.
const MOST_PARTS_IN_ID: usize = 6;

/// A file, with what ties it to a job.
pub(super) struct File {
    pub document: Document,
    /// Its path, with its bundle as a folder.
    pub place: String,
    pub folder: Option<Folder>,
    /// Which experiment its folder is of. It means nothing without a folder.
    pub experiment: usize,
    /// The recorded job that it is part of.
    pub recorded: Option<Recorded>,
    /// The id of a job that another file stands for, if its path has one.
    pub job_id: Option<String>,
}

impl File {
    pub fn tables(&self) -> &[Profile] {
        &self.document.content.profiles
    }

    /// Its first table whose format takes this part in segments.
    pub fn table(&self, role: Segments) -> Option<&Profile> {
        let mut tables = self.tables().iter();
        tables.find(|table| table.format.spec().segments == role)
    }

    /// The length of its recording, if that went on to the job's end.
    pub fn recorded_seconds(&self) -> Option<f64> {
        let recording = self.document.content.recording.as_ref();
        let span = recording.filter(|own| own.finished)?.span();
        Some((span.end - span.start) as f64 / 1e6)
    }

    /// The folder of its place, with a `/` at its end; empty at the top.
    pub fn directory(&self) -> &str {
        directory(&self.place)
    }
}

/// A path up to and with its last `/`.
pub(super) fn directory(path: &str) -> &str {
    path.rfind('/').map_or("", |slash| &path[..=slash])
}

/// A directory and each one above it, up to the empty one.
pub(super) fn upward(directory: &str) -> impl Iterator<Item = &str> {
    let slashes = directory.rmatch_indices('/');
    slashes.map(|(slash, _)| &directory[..=slash]).chain([""])
}

pub(super) fn locate(documents: Vec<Document>) -> Vec<File> {
    let jobs = recorded::jobs(&documents);
    let ids: BTreeSet<_> = documents.iter().flat_map(stated_ids).cloned().collect();
    let mut files = Vec::new();
    for document in documents {
        let states_its_own = stated_ids(&document).next().is_some();
        let own_id = document.content.recording.as_ref().map(|own| own.id());
        let id = own_id.or(document.origin.recorded_by.as_deref());
        let recorded = id.and_then(|id| jobs.get(id)).copied();
        let is_repeat = recorded.is_some_and(|job| job.is_repeat);
        files.push(File {
            place: document.origin.place(),
            folder: Folder::of(&document.origin.path).filter(|_| !is_repeat),
            experiment: 0,
            recorded,
            job_id: id_in_path(&document.origin.path, &ids).filter(|_| !states_its_own),
            document,
        });
    }
    adopt_working_files(&mut files);
    experiments::identify(&mut files);
    share_folders(&mut files);
    files
}

/// The ids of the jobs that a file stands for.
fn stated_ids(document: &Document) -> impl Iterator<Item = &String> {
    let tables = document.content.profiles.iter();
    let of_jobs = tables.filter(|table| table.format.spec().segments == Segments::OnePerFile);
    of_jobs.flat_map(|table| &table.facts.identity.job)
}

/// The one of these ids that stands in a path, between dots or slashes.
fn id_in_path(path: &str, ids: &BTreeSet<String>) -> Option<String> {
    let marks = path.match_indices(['.', '/']).map(|(at, _)| at);
    let ends: Vec<_> = marks.chain([path.len()]).collect();
    let mut start = 0;
    for (part, &end_of_part) in ends.iter().enumerate() {
        let mut candidates = ends[part..].iter().take(MOST_PARTS_IN_ID);
        if let Some(id) = candidates.find_map(|&end| ids.get(&path[start..end])) {
            return Some(id.clone());
        }
        start = end_of_part + 1;
    }
    None
}

/// Puts each file in a task's working folder with that task's logs, if a file shows the workflow to be there.
fn adopt_working_files(files: &mut [File]) {
    let mut workflows = BTreeSet::new();
    for file in files.iter() {
        let origin = &file.document.origin;
        if let Some(folder) = &file.folder {
            workflows.insert(folder.experiment.clone());
        } else if file.table(Segments::SpansAll).is_some() {
            let above = upward(directory(&origin.path));
            workflows.extend(above.map(|folder| folder.trim_end_matches('/').to_owned()));
        }
    }
    for file in files.iter_mut().filter(|file| file.folder.is_none()) {
        let folder_of = |path: &str| {
            Folder::of_working_file(path).filter(|folder| workflows.contains(&folder.experiment))
        };
        let origin = &mut file.document.origin;
        // A bundle in a working folder is there with all its files.
        if origin.bundle.as_deref().and_then(folder_of).is_some() {
            origin.path = origin.place();
            origin.bundle = None;
        }
        file.folder = folder_of(&origin.path);
    }
}

/// Puts all of a recorded job's files in one folder, if any of them is in one.
fn share_folders(files: &mut [File]) {
    let mut of_job = BTreeMap::new();
    for file in files.iter() {
        if let (Some(job), Some(folder)) = (file.recorded, &file.folder) {
            of_job
                .entry(job)
                .or_insert_with(|| (folder.clone(), file.experiment));
        }
    }
    for file in files {
        if let Some((folder, experiment)) = file.recorded.and_then(|job| of_job.get(&job)) {
            file.folder = Some(folder.clone());
            file.experiment = *experiment;
        }
    }
}
