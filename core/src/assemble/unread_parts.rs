//! Parts of a run that left only files of no known format. Each gets a warning.

use crate::formats::Folder;
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Warning};
use crate::prelude::*;

/// A warning for each segment and each cluster member that has only `foreign` files beside these documents.
pub(crate) fn unread_parts(documents: &[Document], foreign: &[String]) -> Vec<Document> {
    let found = || documents.iter().filter(|document| !document.is_empty());
    let mut seen: BTreeSet<_> = found()
        .filter_map(|document| Some(Folder::of(&document.origin.path)?.job))
        .collect();
    let mut parts = Vec::new();
    for folder in foreign.iter().filter_map(|file| Folder::of(file)) {
        if folder.job.number().is_none() || seen.contains(&folder.job) {
            continue;
        }
        let source = format!("{}/", folder.name());
        let warning = AssemblingWarning::SegmentWithoutTable {
            folder: folder.name(),
        };
        parts.push(Document {
            cut_short: true,
            ..Document::of_warning(&source, Warning::Assembling(warning))
        });
        seen.insert(folder.job);
    }

    let members = found().filter(|document| document.content.member.is_some());
    let clusters: BTreeSet<_> = members
        .map(|document| unnumbered(&document.origin.source))
        .collect();
    let stems: BTreeSet<_> = found()
        .map(|document| stem(&document.origin.source))
        .collect();
    for file in foreign {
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
