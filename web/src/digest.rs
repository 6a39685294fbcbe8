//! All that the page holds of a run. It stays small however large the run, so that taking it in never holds the page
//! still; rows, series and members stay here until a view asks for them.

use std::collections::BTreeSet;

use sampler_core::Summary;
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::present::profiles;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::outline::Outline;
use crate::run::OpenRun;
use crate::tables::RunOverview;
use crate::{Result, split, to_js};

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    /// Without rows, series or the members of clusters.
    summary: Summary,
    overview: RunOverview,
    tables: Vec<Outline>,
    /// The tables that stand for the whole run and have rows, the most informative first.
    ranked_tables: Vec<usize>,
    /// The table to show first.
    leading_table: Option<usize>,
    /// Whether any series has a reading.
    has_readings: bool,
    /// How many hosts have series.
    hosts: usize,
    /// How many runs a split by file would make, and one by folder.
    files: usize,
    folders: usize,
}

/// A copy of all but the rows, which may be millions.
fn without_rows(summary: &mut Summary) -> Summary {
    let figures = &mut summary.figures;
    let mut rows = Vec::new();
    for table in figures.totals.iter_mut().chain(&mut figures.profiles) {
        rows.push(std::mem::take(&mut table.regions));
    }
    let copy = summary.clone();
    let figures = &mut summary.figures;
    for (table, rows) in figures
        .totals
        .iter_mut()
        .chain(&mut figures.profiles)
        .zip(rows)
    {
        table.regions = rows;
    }
    copy
}

/// The indices of those of the tables that have rows.
fn with_rows(tables: Vec<(usize, &ProfileSummary)>) -> Vec<usize> {
    let tables = tables
        .into_iter()
        .filter(|(_, table)| !table.regions.is_empty());
    tables.map(|(index, _)| index).collect()
}

#[wasm_bindgen]
impl OpenRun {
    #[wasm_bindgen(unchecked_return_type = "Digest")]
    pub fn digest(&mut self) -> Result<JsValue> {
        let mut summary = without_rows(&mut self.summary);
        summary.series.clear();
        for cluster in &mut summary.clusters {
            cluster.members.clear();
        }
        let whole = &self.summary;
        let hosts: BTreeSet<_> = whole
            .series
            .iter()
            .filter_map(|each| each.key.host.as_ref())
            .collect();
        let parts = |by_folder| split::parts(&self.found, by_folder, "").len();
        to_js(&Digest {
            summary,
            overview: RunOverview::of(whole),
            tables: whole.tables().map(Outline::of).collect(),
            ranked_tables: with_rows(profiles::ranked(whole)),
            leading_table: with_rows(profiles::worth_showing(whole)).first().copied(),
            has_readings: whole.series.iter().any(|each| each.samples > 0),
            hosts: hosts.len(),
            files: parts(false),
            folders: parts(true),
        })
    }

    /// The summary's `series`.
    #[wasm_bindgen(unchecked_return_type = "SeriesSummary[]")]
    pub fn series(&self) -> Result<JsValue> {
        to_js(&self.summary.series)
    }
}
