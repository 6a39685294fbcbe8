//! Counts once what was given twice, as a bundle beside its journal or beside the logs that it was made from.

use super::segments::{Jobs, Place};
use crate::model::Document;
use crate::prelude::*;

/// Of the copies of a recording, keeps the one that holds most.
pub(super) fn drop_repeated_recordings(documents: Vec<Document>) -> Vec<Document> {
    let mut best = BTreeMap::new();
    for (index, document) in documents.iter().enumerate() {
        if let Some(recording) = &document.content.recording {
            let held = best
                .entry(recording.id())
                .or_insert((recording.progress(), index));
            if recording.progress() > held.0 {
                *held = (recording.progress(), index);
            }
        }
    }
    let best: BTreeSet<_> = best.into_values().map(|(_, index)| index).collect();
    let wanted = |(index, document): &(usize, Document)| {
        document.content.recording.is_none() || best.contains(index)
    };
    documents
        .into_iter()
        .enumerate()
        .filter(wanted)
        .map(|(_, document)| document)
        .collect()
}

/// Drops each table that has the rows, file name and place in its file of another in its segment.
pub(super) fn drop_repeated_tables(
    mut documents: Vec<Document>,
    jobs: Jobs,
) -> (Vec<Document>, Vec<Place>) {
    let places = jobs.places(&documents);
    // A copy that a recording collected goes first, since it knows its job. So does one that has more tables.
    let mut order: Vec<_> = (0..documents.len())
        .filter(|&index| !documents[index].is_empty())
        .collect();
    order.sort_by_key(|&index| {
        (
            places[index].job.is_none(),
            core::cmp::Reverse(documents[index].content.profiles.len()),
        )
    });

    let mut same_name: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut repeated_tables = vec![Vec::new(); documents.len()];
    let mut repeated_files = vec![false; documents.len()];
    for index in order {
        let (document, place) = (&documents[index], &places[index]);
        let earlier = same_name
            .entry((&place.folder, document.origin.file_name()))
            .or_default();
        let candidates = earlier
            .iter()
            .filter(|&&other| place.job.is_none() || places[other].job == place.job);
        let candidates: Vec<_> = candidates.map(|&other| &documents[other]).collect();
        repeated_tables[index] = (document.content.profiles.iter().enumerate())
            .map(|(nth, profile)| {
                candidates
                    .iter()
                    .any(|other| other.content.profiles.get(nth) == Some(profile))
            })
            .collect();
        repeated_files[index] = document.content.recording.is_none()
            && !repeated_tables[index].contains(&false)
            && candidates
                .iter()
                .any(|other| same_beside_tables(other, document));
        if document.content.recording.is_none() && !repeated_files[index] {
            earlier.push(index);
        }
    }
    for (document, repeated) in documents.iter_mut().zip(repeated_tables) {
        let tables = core::mem::take(&mut document.content.profiles)
            .into_iter()
            .zip(repeated);
        let unique = tables.filter(|(_, is_repeated)| !is_repeated);
        document.content.profiles = unique.map(|(table, _)| table).collect();
    }
    documents
        .into_iter()
        .zip(places)
        .zip(repeated_files)
        .filter(|(_, repeated)| !repeated)
        .map(|(kept, _)| kept)
        .unzip()
}

fn same_beside_tables(a: &Document, b: &Document) -> bool {
    a.content.metrics == b.content.metrics
        && a.content.member == b.content.member
        && a.content.graph == b.content.graph
}
