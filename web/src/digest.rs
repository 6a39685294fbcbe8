//! All that the page holds of a run. It stays small however large the run, so that taking it in never holds the page
//! still; rows, series and members stay here until a view asks for them.

use std::collections::BTreeSet;

use sampler_core::analysis::regions;
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::model::Given;
use sampler_core::model::recording::Repeat;
use sampler_core::present::caveats::Caveats;
use sampler_core::present::profiles;
use sampler_core::{Division, Summary};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::outline::Outline;
use crate::run::OpenRun;
use crate::tables::RunOverview;
use crate::{Result, to_js};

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
    /// The ways to split it, each with how many runs that makes.
    divisions: Vec<(Division, usize)>,
    caveats: Caveats,
    /// What its bundle says of it, which edits override.
    given: Given,
    /// How many segments it has before any are chosen.
    all_segments: usize,
    /// The names of the regions that are likely to be wanted, those that span the run first.
    likely_regions: Vec<String>,
    repeat: Option<Repeat>,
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

/// The heaviest regions of each table, which begin with those that span the run, and the marked windows.
fn likely_regions(summary: &Summary) -> Vec<String> {
    const MOST_OF_TABLE: usize = 20;
    const MOST: usize = 60;
    let mut names = Vec::new();
    for (_, table) in profiles::ranked(summary)
        .into_iter()
        .take(MOST / MOST_OF_TABLE)
    {
        let heaviest = regions::heaviest(&table.regions, MOST_OF_TABLE, u32::MAX);
        names.extend(heaviest.into_iter().map(|row| &table.regions[row].name));
    }
    let windows = summary.energy.iter().flat_map(|energy| &energy.windows);
    names.extend(windows.take(MOST_OF_TABLE).map(|window| &window.name));
    let mut seen = BTreeSet::new();
    names
        .into_iter()
        .filter(|name| seen.insert(*name))
        .cloned()
        .collect()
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
        to_js(&Digest {
            summary,
            overview: RunOverview::of(whole),
            tables: whole.tables().map(Outline::of).collect(),
            ranked_tables: with_rows(profiles::ranked(whole)),
            leading_table: with_rows(profiles::worth_showing(whole)).first().copied(),
            has_readings: whole.series.iter().any(|each| each.samples > 0),
            hosts: hosts.len(),
            divisions: self.run.divisions(),
            caveats: whole.caveats.clone(),
            given: self.whole.given(),
            all_segments: self.whole.segments().len(),
            likely_regions: likely_regions(whole),
            repeat: self.run.repeat().cloned(),
        })
    }

    /// The summary's `series`.
    #[wasm_bindgen(unchecked_return_type = "SeriesSummary[]")]
    pub fn series(&self) -> Result<JsValue> {
        to_js(&self.summary.series)
    }
}
