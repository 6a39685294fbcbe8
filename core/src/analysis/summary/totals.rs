//! Each table of a restarted run, added up over its segments.

use super::profiles::{FileTable, ProfileSummary, file_tables};
use super::{RunSummary, attributed};
use crate::analysis::energy::Energy;
use crate::analysis::regions;
use crate::model::warning::TotalsWarning;
use crate::model::{Format, Profile, Run, Spans, Warning};
use crate::prelude::*;

/// The summary's `totals`: each table added up over the segments that have it.
pub(super) fn summarise(
    run: &Run,
    extent: &RunSummary,
    profiles: &[ProfileSummary],
    energy: Option<&Energy>,
    warnings: &mut Vec<Warning>,
) -> Vec<ProfileSummary> {
    if run.segments.len() < 2 {
        return Vec::new();
    }
    let mut totals = Vec::new();
    for tables in counterparts(run) {
        let Some(mut total) = add_up(&tables, extent) else {
            continue;
        };
        let of_segments: Vec<_> = tables.iter().map(|table| &profiles[table.index]).collect();
        attributed::add_to_sum(&mut total, &of_segments, energy);
        if total.segments < run.segments.len() {
            warnings.push(Warning::Totals(TotalsWarning::MissingFromSegments {
                source: total.source.clone(),
                format: total.format,
                found: total.segments,
                segments: run.segments.len(),
            }));
        }
        totals.push(total);
    }
    totals
}

fn add_up(tables: &[FileTable<'_>], extent: &RunSummary) -> Option<ProfileSummary> {
    let FileTable {
        placed,
        profile: first,
        ..
    } = *tables.first()?;
    let profiles = || tables.iter().map(|table| table.profile);
    let rows: Vec<_> = profiles().map(|profile| &profile.regions[..]).collect();
    let mut sum = Profile::new(first.format);
    sum.regions = regions::add_up(&rows);
    sum.facts.seconds = profiles().map(|profile| profile.facts.seconds).sum();
    sum.facts.rank = first.facts.rank;
    sum.facts.lacks_ranks = profiles().any(|profile| profile.facts.lacks_ranks);
    if profiles().all(|profile| profile.label == first.label) {
        sum.label.clone_from(&first.label);
    }
    if profiles().all(|profile| profile.facts.layout == first.facts.layout) {
        sum.facts.layout.clone_from(&first.facts.layout);
    }
    let seconds = tables
        .iter()
        .map(|table| extent.segments[table.placed.segment?].seconds)
        .sum();
    let file_names = tables
        .iter()
        .map(|table| table.placed.document.origin.file_name());
    Some(ProfileSummary {
        source: shared_name(file_names),
        segment: None,
        overall: true,
        segments: tables.len(),
        parts: tables.iter().map(|table| table.index).collect(),
        ..ProfileSummary::new(placed, &sum, seconds)
    })
}

/// Groups the tables that are the same one in different segments.
fn counterparts(run: &Run) -> Vec<Vec<FileTable<'_>>> {
    let mut tables = file_tables(run);
    tables.retain(|table| table.counts && table.placed.segment.is_some());
    let ambiguous = formats_of_several_files(&tables);
    let mut groups: Vec<Vec<_>> = Vec::new();
    let mut group_indices = BTreeMap::new();
    let mut seen_in_segment = BTreeMap::new();
    for table in tables {
        let format = table.profile.format;
        // File names carry job ids and dates, so they are only consulted where they must be, and without digits.
        let source = &table.placed.document.origin.source;
        let name = ambiguous
            .contains(&format)
            .then(|| source.replace(|c: char| c.is_ascii_digit(), ""));
        let is_on_gpus = table.profile.spans.iter().any(Spans::is_on_gpus);
        let key = (
            format,
            name,
            table.nth,
            table.profile.facts.rank,
            is_on_gpus,
        );
        // Tables that a segment has several of, with one key, are paired in order.
        let seen = seen_in_segment
            .entry((key.clone(), table.placed.segment))
            .or_insert(0_usize);
        *seen += 1;
        let index = *group_indices.entry((key, *seen)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(table);
    }
    groups
}

/// The formats of which some segment has more than one file.
fn formats_of_several_files(tables: &[FileTable<'_>]) -> BTreeSet<Format> {
    let mut files: BTreeMap<_, usize> = BTreeMap::new();
    for table in tables.iter().filter(|table| table.nth == 0) {
        *files
            .entry((table.profile.format, table.placed.segment))
            .or_default() += 1;
    }
    files.retain(|_, count| *count > 1);
    files.into_keys().map(|(format, _)| format).collect()
}

/// The one name, or a pattern for all: the parts between dots that they share at each end.
fn shared_name<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: BTreeSet<Vec<_>> = names.map(|name| name.split('.').collect()).collect();
    let Some(first) = names.first() else {
        return String::new();
    };
    if names.len() == 1 {
        return first.join(".");
    }
    let start = (0..first.len())
        .take_while(|&at| names.iter().all(|name| name.get(at) == first.get(at)))
        .count();
    let ends_so = |at: &usize| {
        names
            .iter()
            .all(|name| name[start..].ends_with(&first[*at..]))
    };
    let end = (start..first.len()).find(ends_so).unwrap_or(first.len());
    [&first[..start], &["*"], &first[end..]].concat().join(".")
}
