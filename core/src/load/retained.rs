//! Whether one file can replace another with nothing lost.

use crate::model::{Content, Document};
use crate::prelude::*;

/// Whether `new` holds every recording of `old`, and at least as much of each.
pub fn has_recordings_of(new: &[Document], old: &[Document]) -> bool {
    let mut held = BTreeMap::new();
    for recording in new.iter().flat_map(|each| &each.content.recording) {
        held.insert(recording.id(), recording.progress());
    }
    let mut recordings = old.iter().flat_map(|each| &each.content.recording);
    recordings.all(|recording| held.get(recording.id()) >= Some(&recording.progress()))
}

/// Whether `new` holds everything else of `old`, in files of the same names.
pub fn has_contents_of(new: &[Document], old: &[Document]) -> bool {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for document in new {
        let namesakes = by_name.entry(document.origin.file_name()).or_default();
        namesakes.push(&document.content);
    }
    let mut old = old.iter().filter(|document| !document.is_empty());
    old.all(|document| {
        let mut namesakes = by_name
            .get(document.origin.file_name())
            .into_iter()
            .flatten();
        namesakes.any(|content| includes(content, &document.content))
    })
}

fn includes(new: &Content, old: &Content) -> bool {
    old.profiles.iter().all(|each| new.profiles.contains(each))
        && (old.metrics.is_none() || new.metrics == old.metrics)
        && (old.member.is_none() || new.member == old.member)
        && (old.graph.is_none() || new.graph == old.graph)
}
