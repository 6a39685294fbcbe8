//! The regions to suggest where the user must name one.

use crate::model::Region;
use crate::prelude::*;

const MOST_SUGGESTED: usize = 3;
/// A region that is shorter than this part of the longest does not span the run.
const LEAST_PART: f64 = 0.5;

/// The longest of the first run's regions that every run has, other than start-up.
pub(crate) fn likely_spans(runs: &[Vec<&Region>]) -> Vec<String> {
    let Some((first, others)) = runs.split_first() else {
        return Vec::new();
    };
    let names = |regions: &Vec<&'_ Region>| -> BTreeSet<String> {
        regions.iter().map(|region| region.name.clone()).collect()
    };
    let others: Vec<_> = others.iter().map(names).collect();
    let mut found = longest_first(first, |name| {
        !name.to_lowercase().contains("init") && others.iter().all(|names| names.contains(name))
    });
    let longest = found.first().map_or(0.0, |&(seconds, _)| seconds);
    found.retain(|&(seconds, _)| seconds >= longest * LEAST_PART);
    first_names(found)
}

/// The longest regions whose names hold this text, in any case; else the [`likely_spans`].
pub(crate) fn meant_by(text: &str, regions: Vec<&Region>) -> Vec<String> {
    let text = text.to_lowercase();
    let similar = longest_first(&regions, |name| name.to_lowercase().contains(&text));
    if similar.is_empty() {
        likely_spans(&[regions])
    } else {
        first_names(similar)
    }
}

fn longest_first<'a>(
    regions: &[&'a Region],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(f64, &'a str)> {
    let mut found = Vec::new();
    for region in regions.iter().filter(|region| is_wanted(&region.name)) {
        let seconds = region.typical().filter(|&seconds| seconds > 0.0);
        found.extend(seconds.map(|seconds| (seconds, region.name.as_str())));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

fn first_names(found: Vec<(f64, &str)>) -> Vec<String> {
    let mut names = Vec::new();
    for (_, name) in found {
        if names.len() < MOST_SUGGESTED && !names.iter().any(|other| other == name) {
            names.push(name.to_owned());
        }
    }
    names
}
