//! Parts of a run that left only files of no known format. Each gets a warning.

use super::evidence::is_evidence;
use super::places::directory;
use super::run_names::with_numbers_aligned;
use crate::formats::{Folder, attempt_folder};
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Origin, Profile, Warning};
use crate::prelude::*;

/// A warning for each segment, task and cluster member that has only `unread` files beside these documents.
///
/// `not_ended` are those of the unread files which say that their job is queued or running.
pub(crate) fn unread_parts(
    documents: &[Document],
    unread: &[Origin],
    not_ended: &[Origin],
) -> Vec<Document> {
    let found = documents.iter().filter(|document| !document.is_empty());
    let found: Vec<_> = found.collect();
    let mut parts = segments(&found, unread);
    parts.extend(tasks(&found, unread, not_ended));
    parts.extend(members(&found, unread));
    parts.extend(runs(&found, unread));
    parts
}

/// Stands for a folder without which its run is incomplete.
fn missing(source: &str, path: &str, warning: AssemblingWarning) -> Document {
    let mut document = Document::of_warning(source, Warning::Assembling(warning));
    path.clone_into(&mut document.origin.path);
    document.cut_short = true;
    document
}

/// The numbered folders that hold nothing.
fn segments(found: &[&Document], unread: &[Origin]) -> Vec<Document> {
    let folders = found
        .iter()
        .filter_map(|each| Folder::of(&each.origin.path));
    let mut seen: BTreeSet<_> = folders.collect();
    let mut parts = Vec::new();
    for file in unread {
        if let Some(folder) = Folder::of(&file.path)
            && folder.job.number().is_some()
            && seen.insert(folder.clone())
        {
            let name = Folder::of(&file.source).as_ref().unwrap_or(&folder).name();
            let (source, path) = (format!("{name}/"), format!("{}/", folder.name()));
            let warning = AssemblingWarning::SegmentWithoutTable { folder: name };
            parts.push(missing(&source, &path, warning));
        }
    }
    parts
}

/// The last submissions that hold nothing, of the tasks that print a table in some cycle or submission.
fn tasks(found: &[&Document], unread: &[Origin], not_ended: &[Origin]) -> Vec<Document> {
    let submission = |origin: &'_ Origin| {
        let attempt = attempt_folder(&origin.path)?;
        Some((
            Folder::of(&origin.path)?,
            attempt.task.to_owned(),
            attempt.number,
        ))
    };
    // The last cycle in which each task printed a table.
    let mut timed_tasks = BTreeMap::new();
    // The number of each task's last submission in each cycle, and whether it was read.
    let mut last = BTreeMap::new();
    for (folder, task, number) in found.iter().filter_map(|each| submission(&each.origin)) {
        let cycle = timed_tasks.entry((folder.experiment.clone(), task.clone()));
        let cycle = cycle.or_insert_with(|| folder.job.clone());
        *cycle = folder.job.clone().max(cycle.clone());
        let latest = last.entry((folder, task)).or_insert((number, None));
        latest.0 = number.max(latest.0);
    }
    for file in unread {
        if let Some((folder, task, number)) = submission(file)
            && timed_tasks.contains_key(&(folder.experiment.clone(), task.clone()))
        {
            let latest = last.entry((folder, task)).or_insert((number, Some(file)));
            if number > latest.0 {
                *latest = (number, Some(file));
            }
        }
    }
    let not_ended: BTreeSet<_> = not_ended.iter().map(|file| directory(&file.path)).collect();
    let mut parts = Vec::new();
    for ((cycle, task), (_, unread)) in last {
        let Some(file) = unread else { continue };
        let (source, path) = (directory(&file.source), directory(&file.path));
        let folder = source.trim_end_matches('/').to_owned();
        // A job before one that has ended leaves a gap, whatever its status says.
        let is_latest = timed_tasks.get(&(cycle.experiment, task)) <= Some(&cycle.job);
        if is_latest && not_ended.contains(path) {
            let mut part = missing(source, path, AssemblingWarning::TaskNotEnded { folder });
            part.cut_short = false;
            parts.push(part);
        } else {
            let warning = AssemblingWarning::TaskWithoutTable { folder };
            parts.push(missing(source, path, warning));
        }
    }
    parts
}

/// The files that hold nothing, but whose paths differ only in their digits from those of several that each time a run.
fn runs(found: &[&Document], unread: &[Origin]) -> Option<Document> {
    let shape = |origin: &Origin| origin.path.replace(|c: char| c.is_ascii_digit(), "");
    let times_a_run = |table: &Profile| is_evidence(table) && table.facts.rank.is_none();
    // For each shape, how many files have it and the last of their paths.
    let mut by_shape: BTreeMap<_, (usize, String)> = BTreeMap::new();
    for Document {
        origin, content, ..
    } in found
    {
        if content.profiles.iter().any(times_a_run) && Folder::of(&origin.path).is_none() {
            let (count, last) = by_shape.entry(shape(origin)).or_default();
            *count += 1;
            *last = with_numbers_aligned(&origin.path).max(core::mem::take(last));
        }
    }
    let (mut files, mut is_latest) = (Vec::new(), false);
    for file in unread {
        if let Some((2.., last)) = by_shape.get(&shape(file)) {
            files.push(file.source.clone());
            is_latest |= with_numbers_aligned(&file.path) > *last;
        }
    }
    let first = files.first()?.clone();
    let warning = AssemblingWarning::RunsWithoutTable { files, is_latest };
    Some(Document::of_warning(&first, Warning::Assembling(warning)))
}

/// Marks as cut short the tables beside these status files, whose tasks failed after printing them.
pub(crate) fn mark_failed_tasks(documents: &mut [Document], failed: &[Origin]) {
    let folders: BTreeSet<_> = failed.iter().map(|file| directory(&file.path)).collect();
    for document in documents.iter_mut().filter(|document| !document.is_empty()) {
        let Origin { path, source, .. } = &document.origin;
        if attempt_folder(path).is_some() && folders.contains(directory(path)) {
            let warning = AssemblingWarning::TaskFailed {
                file: source.clone(),
            };
            document.warnings.push(Warning::Assembling(warning));
            for table in &mut document.content.profiles {
                table.facts.cut_short = true;
            }
        }
    }
}

/// The files that are named like the outputs of a cluster's members, but have none of their lines.
fn members(found: &[&Document], unread: &[Origin]) -> Vec<Document> {
    let mut parts = Vec::new();
    let members = found
        .iter()
        .filter(|document| document.content.member.is_some());
    let clusters: BTreeSet<_> = members
        .map(|document| unnumbered(&document.origin.source))
        .collect();
    let stems: BTreeSet<_> = found
        .iter()
        .map(|document| stem(&document.origin.source))
        .collect();
    for file in unread.iter().map(|origin| &origin.source) {
        if clusters.contains(&unnumbered(file)) && !stems.contains(stem(file)) {
            let warning = AssemblingWarning::MemberWithoutOutput { file: file.clone() };
            parts.push(Document::of_warning(file, Warning::Assembling(warning)));
        }
    }
    parts
}

/// A path up to the first dot of its file's name.
fn stem(path: &str) -> &str {
    let start = path.rfind('/').map_or(0, |slash| slash + 1);
    path[start..]
        .find('.')
        .map_or(path, |dot| &path[..start + dot])
}

/// What stands before and after the number in a name such as `worker2.stdout`.
fn unnumbered(path: &str) -> (&str, &str) {
    let stem = stem(path);
    (
        stem.trim_end_matches(|c: char| c.is_ascii_digit()),
        &path[stem.len()..],
    )
}
