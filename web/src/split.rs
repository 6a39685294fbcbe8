//! Divides files that were opened together into runs of their own.

use std::collections::BTreeMap;

use sampler_core::load::run_name;
use sampler_core::model::Document;

/// A document, with the path that the user knows it by.
#[derive(Clone)]
pub struct Found {
    pub document: Document,
    place: String,
}

impl Found {
    /// Places each dropped file's documents. A bundle is one file to its user, unless it is all that was opened.
    pub fn place(mut by_file: Vec<(String, Vec<Document>)>) -> Vec<Self> {
        by_file.retain(|(_, documents)| !documents.is_empty());
        let alone = by_file.len() == 1;
        let mut all = Vec::new();
        for (file, documents) in by_file {
            let recorded = documents
                .iter()
                .filter(|document| document.content.recording.is_some())
                .count();
            all.extend(documents.into_iter().map(|document| {
                let is_member = document
                    .origin
                    .path
                    .strip_prefix(&file)
                    .is_some_and(|rest| rest.starts_with('/'));
                // A job's recording and the logs that it wrote belong together.
                let apart = recorded != 1 && (alone || is_member);
                Self {
                    place: if apart {
                        document.origin.path.clone()
                    } else {
                        file.clone()
                    },
                    document,
                }
            }));
        }
        all
    }
}

/// A copy of the files if a split would make several parts of them; else none.
pub fn if_divisible(found: &[Found]) -> Vec<Found> {
    if parts(found, false, "").len() > 1 {
        found.to_vec()
    } else {
        Vec::new()
    }
}

/// Each part's name and files: one part for each file, or for each folder or archive at the first level where paths
/// differ. Files beside those folders make a part called `rest`.
pub fn parts<'a>(
    found: &'a [Found],
    by_folder: bool,
    rest: &'a str,
) -> Vec<(&'a str, Vec<&'a Found>)> {
    let (useful, unreadable): (Vec<_>, Vec<_>) =
        found.iter().partition(|each| !each.document.is_empty());
    let Some(first) = useful.first() else {
        return Vec::new();
    };
    let mut folders = first
        .place
        .rmatch_indices('/')
        .map(|(slash, _)| &first.place[..=slash]);
    let shared = folders
        .find(|folder| useful.iter().all(|each| each.place.starts_with(folder)))
        .unwrap_or_default();
    let part_of = |each: &'a Found| {
        let path = each
            .place
            .strip_prefix(shared)
            .unwrap_or(&each.place)
            .trim_start_matches('/');
        if by_folder {
            path.split_once('/').map_or(rest, |(folder, _)| folder)
        } else {
            path
        }
    };

    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &each in &useful {
        parts.entry(part_of(each)).or_default().push(each);
    }
    // A warning with no part of its own to go to must still be seen.
    for each in unreadable {
        let part = Some(part_of(each))
            .filter(|part| parts.contains_key(part))
            .unwrap_or(part_of(first));
        parts.entry(part).or_default().push(each);
    }
    parts
        .into_iter()
        .map(|(name, files)| (run_name(name), files))
        .collect()
}
