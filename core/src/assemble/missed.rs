//! Parts of a run that left only files of no known format. They must not vanish from it unremarked.

use crate::Document;
use crate::formats::Folder;
use crate::prelude::*;

/// A warning for each segment and each cluster member that has only `foreign` files beside these documents.
pub(crate) fn missed(documents: &[Document], foreign: &[String]) -> Vec<Document> {
    let found = || documents.iter().filter(|document| !document.is_empty());
    let mut seen: BTreeSet<_> = found()
        .filter_map(|document| Some(Folder::of(&document.origin.path)?.job))
        .collect();
    let folders = foreign.iter().filter_map(|file| Folder::of(file));
    let segments =
        folders.filter(|folder| folder.job.number().is_some() && seen.insert(folder.job.clone()));
    let segments = segments.map(|folder| {
        let name = folder.name();
        let warning = format!(
            "{name}: this segment has no timing table, so the run's figures lack it; --segments can leave it out"
        );
        Document { cut_short: true, ..Document::unreadable(&format!("{name}/"), warning) }
    });

    let clusters: BTreeSet<_> = found()
        .filter(|document| document.content.member.is_some())
        .map(|document| unnumbered(&document.origin.source))
        .collect();
    let stems: BTreeSet<_> = found()
        .map(|document| stem(&document.origin.source))
        .collect();
    let members = foreign
        .iter()
        .filter(|file| clusters.contains(&unnumbered(file)) && !stems.contains(stem(file)));
    let members = members.map(|file| {
        Document::unreadable(
            file,
            format!("{file}: this member printed no CPU line, and is left out of its cluster"),
        )
    });
    segments.chain(members).collect()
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
