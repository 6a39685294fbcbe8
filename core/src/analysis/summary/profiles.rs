//! A run's tables with their derived figures.

use alloc::sync::Arc;

use serde::Serialize;

use super::{RunSummary, attributed};
use crate::analysis::attribution::TableEnergy;
use crate::analysis::regions::{self, Row};
use crate::model::format::Segments;
use crate::model::{ComponentLayout, Format, Placed, Profile, Region, Run, Spans, Warning};
use crate::prelude::*;

/// One table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ProfileSummary {
    /// Its file; for a sum, the name that its files share.
    pub source: String,
    /// An index into `runs`, where the files hold several.
    pub run: Option<usize>,
    /// An index into its run's segments; none for a sum, or a table that belongs to no one segment.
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
    /// The energy that its regions share, where a recording covers their time stamps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attributed: Option<TableEnergy>,
    /// It combines some of a job's ranks, and not all.
    #[serde(skip)]
    pub(crate) lacks_ranks: bool,
    /// For a sum over segments, the places among its run's `profiles` of the tables that it adds up.
    #[serde(skip)]
    pub parts: Vec<usize>,
    /// In the flat view of a table with joules, its rows as they were. Only a tree divides energy into parts.
    #[serde(skip)]
    pub(crate) unmerged: Option<Vec<Row>>,
    /// The rows in file order.
    #[serde(serialize_with = "regions::serialize_with_paths")]
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Vec<regions::RowWithPath<'static>>")
    )]
    pub regions: Vec<Row>,
}

impl ProfileSummary {
    /// Whether it is a list whose times each leave out the timers within them.
    pub(crate) fn has_exclusive_times(&self) -> bool {
        let is_own = |row: &Row| row.self_time.is_some() && row.self_time == row.mean;
        !self.tree && self.regions.iter().all(is_own)
    }

    /// Its file, with its label if it has one.
    pub fn title(&self) -> String {
        self.label.as_ref().map_or_else(
            || self.source.clone(),
            |label| format!("{} ({label})", self.source),
        )
    }

    pub(super) fn new(placed: &Placed, profile: &Profile, run_seconds: Option<f64>) -> Self {
        let tree = profile.format.is_tree();
        Self {
            source: placed.document.origin.source.clone(),
            run: None,
            segment: placed.segment,
            format: profile.format,
            unit: profile.format.unit(),
            label: profile.label.clone(),
            tree,
            overall: false,
            rank: profile.facts.rank,
            segments: usize::from(placed.segment.is_some()),
            layout: profile.facts.layout.clone(),
            attributed: None,
            parts: Vec::new(),
            unmerged: None,
            lacks_ranks: profile.facts.lacks_ranks,
            regions: if tree {
                regions::tree_rows(&profile.regions, profile.format.total_row())
            } else {
                regions::list_rows(
                    &profile.regions,
                    profile.total_seconds(Region::typical, run_seconds),
                )
            },
        }
    }
}

/// One table of one of a run's files.
#[derive(Clone, Copy)]
pub(crate) struct FileTable<'a> {
    /// Its place among the run's.
    pub index: usize,
    pub placed: &'a Placed,
    pub profile: &'a Profile,
    /// Its place among the tables of its format in its file, from 0.
    pub nth: usize,
    /// False for one rank's table that is part of one across ranks, for a superseded attempt's, and for one that is an aside.
    pub counts: bool,
    /// Its spans are also in a table across ranks.
    pub is_in_combined: bool,
}

/// Every table of a run, in file order. One rank's trace is left out where a table across ranks has all that it does.
pub(crate) fn file_tables(run: &Run) -> Vec<FileTable<'_>> {
    let derived = run.profiles().filter(|(placed, _)| placed.derived);
    let in_combined: BTreeSet<_> = (derived.flat_map(|(_, table)| &table.spans))
        .map(|spans| Arc::as_ptr(&spans.threads))
        .collect();
    let combined: BTreeSet<_> = run
        .profiles()
        .filter(|(placed, profile)| {
            placed.derived && profile.format.combines_ranks() && profile.spans.is_empty()
        })
        .map(|(placed, profile)| (placed.segment, profile.format))
        .collect();
    let mut tables = Vec::new();
    for placed in &run.placed {
        let mut seen = BTreeMap::new();
        let has_own_table =
            (placed.document.content.profiles.iter()).any(|table| !table.facts.is_aside);
        for profile in &placed.document.content.profiles {
            let is_combined = |spans: &Spans| in_combined.contains(&Arc::as_ptr(&spans.threads));
            let is_in_combined = !placed.derived && profile.spans.iter().any(is_combined);
            // A rank's stack samples also tell what the busiest rank did.
            if is_in_combined && !profile.format.counts_samples() {
                continue;
            }
            let nth = seen
                .entry((profile.format, profile.facts.is_aside))
                .or_insert(0);
            let absorbed = !placed.derived && combined.contains(&(placed.segment, profile.format));
            let superseded = placed.segment.is_none()
                && (profile.format.spec().segments == Segments::Attempt || placed.number.is_some());
            tables.push(FileTable {
                index: tables.len(),
                placed,
                profile,
                nth: *nth,
                counts: !(absorbed || superseded || (profile.facts.is_aside && has_own_table)),
                is_in_combined,
            });
            *nth += 1;
        }
    }
    tables
}

impl FileTable<'_> {
    /// Its own label, or its place if its file has several of its format.
    fn label(self) -> Option<String> {
        if self.profile.label.is_some() || !self.profile.spans.is_empty() {
            return self.profile.label.clone();
        }
        let in_file = self.placed.document.content.profiles.iter();
        let mut of_format =
            in_file.filter(|each| each.format == self.profile.format && !each.facts.is_aside);
        let is_one_of_several = self.nth > 0 || of_format.nth(1).is_some();
        is_one_of_several.then(|| format!("table {}", self.nth + 1))
    }
}

/// The summary's `profiles`: one for each of the [`file_tables`].
pub(super) fn each(
    run: &Run,
    extent: &RunSummary,
    warnings: &mut Vec<Warning>,
) -> Vec<ProfileSummary> {
    let recordings = run.recordings();
    let mut summaries = Vec::new();
    for table in file_tables(run) {
        let segment = table.placed.segment;
        let seconds = segment.and_then(|segment| extent.segments[segment].seconds);
        let is_summed = segment.is_some() && run.segments.len() > 1;
        let mut summary = ProfileSummary {
            overall: table.counts && !is_summed,
            label: table.label(),
            ..ProfileSummary::new(table.placed, table.profile, seconds)
        };
        attributed::add_to_table(&mut summary, table, &recordings, warnings);
        summaries.push(summary);
    }
    summaries
}
