//! The tables of Determined's profiler: `trial_profiler_metrics`, and `trials` beside it.
//!
//! Readings are held as the table has them, 32-bit and in the old profiler's units, so that the migration can still
//! be made from a bundle. They come into base units when they become series.

mod entry;
mod series;
mod timing;
mod totals;
mod track;
mod units;

use serde::{Deserialize, Serialize};

pub(crate) use self::entry::{Entry, Float4};
pub(crate) use self::series::series;
pub(crate) use self::track::{Reading, Track};
pub(crate) use self::units::{migrated_name, profiler_group};
use crate::Document;
use crate::formats::read::Keep;
use crate::prelude::*;

/// The migration keeps the first of every so many readings of a row.
const MIGRATION_STEP: usize = 10;

/// Determined's `metricType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    System,
    Timing,
    /// `MISC`, or none.
    Other,
}

/// What names the series that a row belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Labels {
    pub trial: Option<i32>,
    pub agent: Option<String>,
    pub kind: Kind,
    pub name: String,
    pub gpu: Option<String>,
    /// A master of 0.30 or later sent it. Such a master reads `system_metrics`, where units may be old or new.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub from_new_master: bool,
}

/// The rows of `trial_profiler_metrics` and `trials` that one file holds. Their order makes no difference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    tracks: BTreeMap<Labels, Track>,
    /// Each trial's `run_id`.
    restarts: BTreeMap<i32, i32>,
}

impl Metrics {
    /// Adds a row of `trial_profiler_metrics`.
    pub(crate) fn add_row(
        &mut self,
        labels: Labels,
        readings: impl Iterator<Item = Reading>,
        keep: Keep,
    ) {
        let track = self.tracks.entry(labels).or_default();
        for (position, reading) in readings.enumerate() {
            track.add(reading, position.is_multiple_of(MIGRATION_STEP), keep);
        }
    }

    /// Adds a row of `trials`.
    pub(crate) fn add_trial(&mut self, trial: i32, run_id: i32) {
        note_restart(&mut self.restarts, trial, run_id);
    }
}

/// `run_id` counts restarts, so of two exports the later has the greater.
fn note_restart(restarts: &mut BTreeMap<i32, i32>, trial: i32, run_id: i32) {
    let known = restarts.entry(trial).or_insert(run_id);
    *known = run_id.max(*known);
}

/// The rows of all of a run's files.
#[derive(Default)]
pub(crate) struct Tables<'a> {
    /// The parts of each series, with the file of each.
    pub tracks: BTreeMap<&'a Labels, Vec<(&'a Document, &'a Track)>>,
    pub restarts: BTreeMap<i32, i32>,
}

impl<'a> Tables<'a> {
    /// A series that two files both hold, as two forms of one export do, counts once.
    pub(crate) fn of(documents: impl IntoIterator<Item = &'a Document>) -> Self {
        let mut tables = Self::default();
        for document in documents {
            let Some(metrics) = &document.metrics else {
                continue;
            };
            for (labels, track) in &metrics.tracks {
                let parts = tables.tracks.entry(labels).or_default();
                if parts.iter().all(|(_, other)| *other != track) {
                    parts.push((document, track));
                }
            }
            metrics
                .restarts
                .iter()
                .for_each(|(&trial, &run_id)| note_restart(&mut tables.restarts, trial, run_id));
        }
        tables
    }

    /// A warning for each pair of files that may repeat some of one another's rows.
    pub(crate) fn overlaps(&self) -> impl Iterator<Item = String> {
        let mut files = BTreeMap::new();
        for (labels, parts) in &self.tracks {
            let mut parts = parts.clone();
            parts.sort_by_key(|(_, track)| track.span);
            for pair in parts.windows(2) {
                let ((first, earlier), (second, later)) = (pair[0], pair[1]);
                if earlier
                    .span
                    .zip(later.span)
                    .is_some_and(|((_, end), (start, _))| start <= end)
                {
                    files
                        .entry((&first.source, &second.source))
                        .or_insert(&labels.name);
                }
            }
        }
        files.into_iter().map(|((first, second), name)| {
            format!(
                "{first} and {second} hold different readings of {name} for the same time; \
                 if they are two exports of one table, read only the later, or rows count twice"
            )
        })
    }
}

/// What is worked out from all these files together: each trial's timing rows as a profile, and warnings.
pub(crate) fn timing_documents(documents: &[&Document]) -> Vec<Document> {
    let tables = Tables::of(documents.iter().copied());
    let mut derived = timing::documents(&tables);
    let mut warnings: Vec<_> = tables
        .overlaps()
        .chain(series::unknown_units(&tables))
        .collect();
    if tables.tracks.is_empty() && !tables.restarts.is_empty() {
        warnings.push("a table of trials holds no readings; give the export of trial_profiler_metrics with it".into());
    }
    derived.extend(
        warnings
            .into_iter()
            .map(|warning| Document::unreadable("", warning)),
    );
    derived
}
