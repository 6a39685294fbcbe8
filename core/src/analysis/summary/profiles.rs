//! A run's tables with their derived figures, one by one and added over segments.

use serde::Serialize;

use super::RunSummary;
use super::segment::total_seconds;
use crate::analysis::regions::{self, Row};
use crate::formats::Folder;
use crate::model::format::Segments;
use crate::model::warning::TotalsWarning;
use crate::model::{ComponentLayout, Format, Placed, Profile, Region, Run, Warning};
use crate::prelude::*;

/// One table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ProfileSummary {
    /// Its file; for a sum, the name that its files share.
    pub source: String,
    /// An index into the run's segments; none for a sum, or a table that belongs to no one segment.
    pub segment: Option<usize>,
    /// The kind of table.
    pub format: Format,
    /// `s` or `samples`.
    pub unit: &'static str,
    /// What tells it from the other tables of its file.
    pub label: Option<String>,
    /// Whether the regions nest.
    pub tree: bool,
    /// Whether it stands for the whole run, rather than being part of another table.
    pub overall: bool,
    /// The one rank that it is about.
    pub rank: Option<u32>,
    /// How many segments it covers.
    pub segments: usize,
    /// Where each component ran, from a CIME file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<ComponentLayout>,
    /// The rows in file order.
    pub regions: Vec<Row>,
}

impl ProfileSummary {
    /// Its file, with its label if it has one.
    pub fn title(&self) -> String {
        self.label.as_ref().map_or_else(
            || self.source.clone(),
            |label| format!("{} ({label})", self.source),
        )
    }

    fn new(placed: &Placed, profile: &Profile, run_seconds: Option<f64>) -> Self {
        let tree = profile.format.is_tree();
        Self {
            source: placed.document.origin.source.clone(),
            segment: placed.segment,
            format: profile.format,
            unit: profile.format.unit(),
            label: profile.label.clone(),
            tree,
            overall: false,
            rank: profile.facts.rank,
            segments: usize::from(placed.segment.is_some()),
            layout: profile.facts.layout.clone(),
            regions: if tree {
                regions::tree_rows(&profile.regions)
            } else {
                regions::list_rows(
                    &profile.regions,
                    total_seconds(profile, Region::typical, run_seconds),
                )
            },
        }
    }
}

/// The tables that are worth showing, with the place of each among those of its format in its file. A single PET's
/// table is not, once it is part of one across ranks.
fn with_standing(run: &Run) -> Vec<(&Placed, &Profile, usize, bool)> {
    let combined: BTreeSet<_> = run
        .profiles()
        .filter(|(placed, profile)| placed.derived && profile.format.combines_ranks())
        .map(|(placed, profile)| (placed.segment, profile.format))
        .collect();
    let mut tables = Vec::new();
    for placed in &run.placed {
        let mut seen = BTreeMap::new();
        for profile in &placed.document.content.profiles {
            let nth = seen.entry(profile.format).or_insert(0);
            let absorbed = !placed.derived && combined.contains(&(placed.segment, profile.format));
            let superseded = placed.segment.is_none()
                && (profile.format.spec().segments == Segments::Attempt
                    || Folder::of(&placed.document.origin.path).is_some());
            tables.push((placed, profile, *nth, !absorbed && !superseded));
            *nth += 1;
        }
    }
    tables
}

/// Its own label, or its place if its file has several of its format.
fn label(placed: &Placed, profile: &Profile, nth: usize) -> Option<String> {
    let has_siblings = || {
        nth > 0
            || placed
                .document
                .content
                .profiles
                .iter()
                .filter(|each| each.format == profile.format)
                .nth(1)
                .is_some()
    };
    profile
        .label
        .clone()
        .or_else(|| has_siblings().then(|| format!("table {}", nth + 1)))
}

pub(super) fn each(run: &Run, extent: &RunSummary) -> Vec<ProfileSummary> {
    let summary = |(placed, profile, nth, stands): (&Placed, &Profile, usize, bool)| {
        let seconds = placed
            .segment
            .and_then(|segment| extent.segments[segment].seconds);
        let summed = placed.segment.is_some() && run.segments.len() > 1;
        ProfileSummary {
            overall: stands && !summed,
            label: label(placed, profile, nth),
            ..ProfileSummary::new(placed, profile, seconds)
        }
    };
    with_standing(run).into_iter().map(summary).collect()
}

/// Each table added up over the segments that have it.
pub(super) fn totals(
    run: &Run,
    extent: &RunSummary,
    warnings: &mut Vec<Warning>,
) -> Vec<ProfileSummary> {
    if run.segments.len() < 2 {
        return Vec::new();
    }
    let sum = |tables: Vec<(&Placed, &Profile)>| {
        let &(placed, first) = tables.first()?;
        let same = |same: fn(&Profile, &Profile) -> bool| {
            tables.iter().all(|(_, profile)| same(profile, first))
        };
        let mut profile = Profile::new(first.format);
        profile.regions = regions::add_up(
            &tables
                .iter()
                .map(|(_, profile)| &profile.regions[..])
                .collect::<Vec<_>>(),
        );
        profile.facts.seconds = tables
            .iter()
            .map(|(_, profile)| profile.facts.seconds)
            .sum();
        profile.facts.rank = first.facts.rank;
        profile.label = first
            .label
            .clone()
            .filter(|_| same(|a, b| a.label == b.label));
        if same(|a, b| a.facts.layout == b.facts.layout) {
            profile.facts.layout.clone_from(&first.facts.layout);
        }
        let seconds = tables
            .iter()
            .map(|(placed, _)| extent.segments[placed.segment?].seconds)
            .sum();
        let source = shared_name(
            tables
                .iter()
                .map(|(placed, _)| placed.document.origin.file_name()),
        );
        if tables.len() < run.segments.len() {
            warnings.push(Warning::Totals(TotalsWarning::MissingFromSegments {
                source: source.clone(),
                format: first.format,
                found: tables.len(),
                segments: run.segments.len(),
            }));
        }
        let segments = tables.len();
        Some(ProfileSummary {
            source,
            segment: None,
            overall: true,
            segments,
            ..ProfileSummary::new(placed, &profile, seconds)
        })
    };
    counterparts(run).into_iter().filter_map(sum).collect()
}

/// Groups the tables that are the same one in different segments.
fn counterparts(run: &Run) -> Vec<Vec<(&Placed, &Profile)>> {
    let mut tables = with_standing(run);
    tables.retain(|(placed, .., stands)| *stands && placed.segment.is_some());
    // File names carry job ids and dates, so they are only consulted where a segment has several of a format.
    let mut files: BTreeMap<_, usize> = BTreeMap::new();
    for (placed, profile, ..) in tables.iter().filter(|(_, _, nth, _)| *nth == 0) {
        *files.entry((profile.format, placed.segment)).or_default() += 1;
    }
    let ambiguous: BTreeSet<_> = files
        .into_iter()
        .filter(|(_, count)| *count > 1)
        .map(|((format, _), _)| format)
        .collect();

    let mut groups: Vec<Vec<_>> = Vec::new();
    let (mut indices, mut taken) = (BTreeMap::new(), BTreeMap::new());
    for (placed, profile, nth, _) in tables {
        let name = ambiguous.contains(&profile.format).then(|| {
            placed
                .document
                .origin
                .source
                .replace(|c: char| c.is_ascii_digit(), "")
        });
        let kind = (profile.format, name, nth, profile.facts.rank);
        let turn = taken
            .entry((kind.clone(), placed.segment))
            .and_modify(|turn| *turn += 1)
            .or_insert(0_usize);
        let index = *indices.entry((kind, *turn)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push((placed, profile));
    }
    groups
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
