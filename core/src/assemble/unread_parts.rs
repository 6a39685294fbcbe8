//! Parts of a run that left only files of no known format. Each gets a warning.

use super::places::directory;
use crate::formats::{Folder, attempt_folder};
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Origin, Warning};
use crate::prelude::*;

/// A warning for each segment, task and cluster member that has only `unread` files beside these documents.
pub(crate) fn unread_parts(documents: &[Document], unread: &[Origin]) -> Vec<Document> {
    let found = documents.iter().filter(|document| !document.is_empty());
    let found: Vec<_> = found.collect();
    let mut parts = segments(&found, unread);
    parts.extend(tasks(&found, unread));
    parts.extend(members(&found, unread));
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
fn tasks(found: &[&Document], unread: &[Origin]) -> Vec<Document> {
    let submission = |origin: &'_ Origin| {
        let attempt = attempt_folder(&origin.path)?;
        Some((
            Folder::of(&origin.path)?,
            attempt.task.to_owned(),
            attempt.number,
        ))
    };
    let mut timed_tasks = BTreeSet::new();
    // The number of each task's last submission in each cycle, and whether it was read.
    let mut last = BTreeMap::new();
    for (folder, task, number) in found.iter().filter_map(|each| submission(&each.origin)) {
        timed_tasks.insert((folder.experiment.clone(), task.clone()));
        let latest = last.entry((folder, task)).or_insert((number, None));
        latest.0 = number.max(latest.0);
    }
    for file in unread {
        if let Some((folder, task, number)) = submission(file)
            && timed_tasks.contains(&(folder.experiment.clone(), task.clone()))
        {
            let latest = last.entry((folder, task)).or_insert((number, Some(file)));
            if number > latest.0 {
                *latest = (number, Some(file));
            }
        }
    }
    let mut parts = Vec::new();
    for file in last.into_values().filter_map(|(_, unread)| unread) {
        let (source, path) = (directory(&file.source), directory(&file.path));
        let folder = source.trim_end_matches('/').to_owned();
        parts.push(missing(
            source,
            path,
            AssemblingWarning::TaskWithoutTable { folder },
        ));
    }
    parts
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
