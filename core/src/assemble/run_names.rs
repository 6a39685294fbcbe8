//! What each of several runs is called, and their order.

use super::places::{directory, upward};
use crate::formats::Folder;
use crate::model::{Document, Run};
use crate::prelude::*;

/// The name that these documents' bundles agree on.
pub(super) fn stored(documents: &[Document]) -> Option<&str> {
    let origins = documents.iter().map(|document| &document.origin);
    let mut names = origins.filter_map(|origin| origin.run_name.as_deref());
    let first = names.next()?;
    names.all(|name| name == first).then_some(first)
}

/// Calls each by its case, else by its recording's name, else by its path, whichever first tells it from the others.
///
/// They go by date if all have one, and else by name.
pub(super) fn name_and_sort(runs: &mut [Run]) {
    sort_if_dated(runs);
    let cases = unique(runs.iter().map(|run| run.identity().case).collect());
    let recorded = unique(runs.iter().map(recorded_name).collect());
    let paths = distinct_starts(&runs.iter().map(leading_path).collect::<Vec<_>>());
    let mut names = Vec::new();
    for ((case, recorded), path) in cases.into_iter().zip(recorded).zip(paths) {
        names.push(case.or(recorded).unwrap_or(path));
    }
    // The runs that one file holds are numbered by date, or else in its order.
    let counts = counts(names.iter());
    let mut seen = BTreeMap::new();
    for (run, name) in runs.iter_mut().zip(&names) {
        let nth = seen.entry(name).or_insert(0);
        *nth += 1;
        if counts[name] > 1 {
            run.rename(&format!("{name}#{nth}"));
        } else {
            run.rename(name);
        }
    }

    runs.sort_by_cached_key(|run| with_numbers_aligned(&run.name));
    sort_if_dated(runs);
}

fn sort_if_dated(runs: &mut [Run]) {
    if runs.iter().all(|run| run.identity().started.is_some()) {
        runs.sort_by_cached_key(|run| run.identity().started.map(|started| (started * 1e3) as i64));
    }
}

/// The name given to `record`, unless the recording is of one segment of an experiment. A scheduler's job has its id.
fn recorded_name(run: &Run) -> Option<String> {
    if run.profiles().all(|(_, table)| table.is_allocation())
        && let Some(job) = run.stated(|facts| facts.identity.job.as_ref())
    {
        return Some(format!("job {job}"));
    }
    let mut documents = run.documents();
    let first = documents.find(|document| document.content.recording.is_some())?;
    let start = &first.content.recording.as_ref()?.start;
    match &start.repeat {
        Some(repeat) => Some(format!("{}#{}", start.name, repeat.number)),
        None => Folder::of(&first.origin.path)
            .is_none()
            .then(|| start.name.clone()),
    }
}

fn counts<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// Without the names that occur twice.
fn unique(names: Vec<Option<String>>) -> Vec<Option<String>> {
    let counts = counts(names.iter());
    let once = |name: &Option<String>| name.clone().filter(|_| counts[name] == 1);
    names.iter().map(once).collect()
}

/// The path of its experiment, or of the file that best times its first segment.
fn leading_path(run: &Run) -> String {
    let with_content = run
        .placed
        .iter()
        .filter(|placed| !placed.derived && !placed.document.is_empty());
    let leading = with_content.min_by_key(|placed| {
        let content = &placed.document.content;
        let timers = content
            .profiles
            .iter()
            .filter_map(|table| table.format.timer());
        let priority = timers.map(|timer| timer.priority).max();
        let quality = core::cmp::Reverse((content.recording.is_some(), priority));
        (placed.segment != Some(0), quality)
    });
    let Some(origin) = leading.map(|placed| &placed.document.origin) else {
        return run.name.clone();
    };
    if let Some(bundle) = origin.bundle.as_ref().filter(|_| run.is_repeat()) {
        return bundle.clone();
    }
    let place = origin.place();
    match Folder::of(&place) {
        Some(folder) if !folder.experiment.is_empty() => folder.experiment,
        _ => place,
    }
}

/// For each path, the fewest names below the folder that holds them all with which no other path begins.
pub(super) fn distinct_starts(paths: &[String]) -> Vec<String> {
    let holds_all = |folder: &&str| paths.iter().all(|path| path.starts_with(folder));
    let first = paths.first().map_or("", |first| directory(first));
    let shared = upward(first).find(holds_all).unwrap_or_default();
    fn starts(path: &str) -> impl Iterator<Item = &str> {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        folders.filter(|folder| !folder.is_empty()).chain([path])
    }
    let rests = || paths.iter().map(|path| &path[shared.len()..]);
    let counts = counts(rests().flat_map(starts));
    let shortest = |path| {
        starts(path)
            .find(|start| counts[start] == 1)
            .unwrap_or(path)
    };
    rests().map(|path| shortest(path).to_owned()).collect()
}

/// Pads each number, so that `n64` sorts before `n128`.
pub(super) fn with_numbers_aligned(name: &str) -> String {
    let mut aligned = String::new();
    let characters: Vec<_> = name.chars().collect();
    for piece in characters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        let piece = String::from_iter(piece);
        if piece.starts_with(|c: char| c.is_ascii_digit()) {
            aligned += &format!("{piece:0>20}");
        } else {
            aligned += &piece;
        }
    }
    aligned
}
