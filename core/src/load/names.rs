//! What files and runs are called.

use std::path::{Path, PathBuf};

use super::{Files, Named};
use crate::formats::Folder;
use crate::formats::read::archive_stem;
use crate::model::without_compression;
use crate::prelude::*;
use crate::present::text::counted;

/// How much of the path that a user gave goes into the names of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// All of it, for what is only printed to that user.
    AsGiven,
    /// None of the folders above what was named, for what is saved and passed on. See [`short_names`].
    WithoutParents,
}

/// What stands for each named path in the names of its files.
pub(super) fn labels<F>(named: &[Named<F>], naming: Naming) -> Vec<String> {
    if naming == Naming::AsGiven {
        let label = |item: &Named<F>| match item.path.trim_end_matches('/') {
            "." => String::new(),
            "" => "/".to_owned(),
            path => path.to_owned(),
        };
        return named.iter().map(label).collect();
    }
    let parts = named.iter().map(|item| {
        let files = item.entries.iter().map(|entry| entry.name.as_str());
        Parts::of(&item.path, files)
    });
    shorten(&parts.collect::<Vec<_>>())
}

/// A name for each path that tells nothing of the folders above it.
///
/// A folder that ties it to a segment, such as `output003`, is kept. Paths in different folders stay apart: those that
/// lead down from the working folder keep the folders in which they differ, and others get `folder1`, `folder2` and so on.
pub fn short_names(paths: &[&str]) -> Vec<String> {
    let parts = paths.iter().map(|path| Parts::of(path, [""]));
    shorten(&parts.collect::<Vec<_>>())
}

/// Names that tell these paths apart, for runs that would otherwise share one.
pub fn distinct_names(paths: &[PathBuf], naming: Naming) -> Vec<String> {
    if naming == Naming::WithoutParents {
        let texts: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        return short_names(&texts.iter().map(|text| &**text).collect::<Vec<_>>());
    }
    let is_above_all = |folder: &&Path| {
        paths
            .iter()
            .all(|path| path.starts_with(folder) && path != folder)
    };
    let shared = paths
        .first()
        .and_then(|first| first.ancestors().find(is_above_all));
    let name = |path: &PathBuf| {
        let below = shared.and_then(|folder| path.strip_prefix(folder).ok());
        below.unwrap_or(path).to_string_lossy().into_owned()
    };
    paths.iter().map(name).collect()
}

/// Whether a path is absolute or leads up.
pub fn leaves_working_folder(path: &str) -> bool {
    path.starts_with('/') || path.split('/').any(|name| name == "..")
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() || folder.ends_with('/') {
        format!("{folder}{name}")
    } else {
        format!("{folder}/{name}")
    }
}

/// A path, divided around the folders that tie it to a segment.
pub(super) struct Parts<'a> {
    above: Vec<&'a str>,
    segment: Vec<&'a str>,
    between: Vec<&'a str>,
    /// Empty for `.` and `..`.
    name: &'a str,
    leaves_working_folder: bool,
}

impl<'a> Parts<'a> {
    /// `files` are the paths below `path`. A segment's folders may begin above it and end among those, as Cylc's can.
    pub(super) fn of<'b>(path: &'a str, files: impl IntoIterator<Item = &'b str>) -> Self {
        let mut above: Vec<_> = path.split('/').collect();
        above.retain(|name| !matches!(*name, "" | "."));
        let name = above.pop_if(|name| *name != "..").unwrap_or_default();
        let segment = files.into_iter().find_map(|file| {
            let mut folders: Vec<&str> = above.clone();
            folders.push(name);
            folders.extend(file.split('/'));
            folders.pop();
            let mut starts = (0..above.len()).rev();
            starts.find_map(|at| Some(at..at + Folder::depth(&folders[at..])?))
        });
        let segment = segment.unwrap_or(above.len()..above.len());
        let between = above.split_off(segment.end.min(above.len()));
        let segment = above.split_off(segment.start);
        if path.starts_with('/') {
            above.insert(0, "/");
        }
        Self {
            above,
            segment,
            between,
            name,
            leaves_working_folder: leaves_working_folder(path),
        }
    }
}

pub(super) fn shorten(paths: &[Parts<'_>]) -> Vec<String> {
    let hide = paths.iter().any(|path| path.leaves_working_folder);
    let in_segments = paths.iter().filter(|path| !path.segment.is_empty());
    let above = tell_apart(paths.iter().map(|path| &path.above[..]), hide);
    let between = tell_apart(in_segments.map(|path| &path.between[..]), hide);
    let mut names = Vec::new();
    for path in paths {
        let mut parts = Vec::from_iter(above.get(&path.above[..]).map(String::as_str));
        parts.extend(&path.segment);
        parts.extend(between.get(&path.between[..]).map(String::as_str));
        parts.push(path.name);
        parts.retain(|part| !part.is_empty());
        names.push(parts.join("/"));
    }
    names
}

/// The least text that tells each of these folders from the others, which is numbers if their names are to be hidden.
fn tell_apart<'a>(
    folders: impl Iterator<Item = &'a [&'a str]>,
    hide: bool,
) -> BTreeMap<&'a [&'a str], String> {
    let folders: BTreeSet<_> = folders.collect();
    let (Some(first), Some(last)) = (folders.first(), folders.last()) else {
        return BTreeMap::new();
    };
    let shared = first.iter().zip(*last).take_while(|(a, b)| a == b).count();
    // Zeros in front keep the numbers in the folders' order.
    let width = folders.len().to_string().len();
    let mut texts = BTreeMap::new();
    let differing = folders.iter().filter(|folder| folder.len() > shared);
    for (number, &folder) in (1..).zip(differing) {
        let text = if hide {
            format!("folder{number:0width$}")
        } else {
            folder[shared..].join("/")
        };
        texts.insert(folder, text);
    }
    texts
}

/// What a run that is read from one file is called: the file's name without the endings of its packing.
pub fn run_name(file_name: &str) -> &str {
    archive_stem(file_name).unwrap_or(without_compression(file_name))
}

/// The one path's own name. Several are called after the folder that holds them all, or else after the first.
pub(super) fn of_run(files: &impl Files, naming: Naming) -> String {
    let own_name = |path: &Path| match path.file_name() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => files
            .folder_name(&path.to_string_lossy())
            .unwrap_or_else(|| "run".to_owned()),
    };
    let paths = files.named().iter().map(|item| Path::new(&item.path));
    match &paths.collect::<Vec<_>>()[..] {
        [] => String::new(),
        [first, others @ ..] if naming == Naming::AsGiven || others.is_empty() => {
            let holds_all = |folder: &&Path| others.iter().all(|path| path.starts_with(folder));
            let shared = first.ancestors().find(holds_all).unwrap_or(first);
            run_name(&own_name(shared)).to_owned()
        }
        [first, others @ ..] => {
            let others = counted(others.len() as u64, "other");
            format!("{} and {others}", own_name(first))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_names_keep_segments_and_differences_but_no_other_folder() {
        for (paths, wanted) in [
            ("/home/alice/o.out", "o.out"),
            ("home/alice/a.out ./home/alice/b.out", "a.out b.out"),
            ("runs/old/o.out runs/new/o.out", "old/o.out new/o.out"),
            ("/bob/o.out /alice/o.out", "folder2/o.out folder1/o.out"),
            ("../alice/o.out o.out", "folder1/o.out o.out"),
            ("/alice/output003/mine/o.out", "output003/o.out"),
            ("/alice/log/job/9/atmos/01/out", "job/9/atmos/01/out"),
            ("/job/alice/o.out", "o.out"),
            (
                "/e/output000/a/o /e/output000/b/o /e/output001",
                "output000/folder1/o output000/folder2/o output001",
            ),
        ] {
            let paths: std::vec::Vec<_> = paths.split(' ').collect();
            assert_eq!(super::short_names(&paths).join(" "), wanted);
        }
    }
}
