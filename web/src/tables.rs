//! A run's facts and tables for the page, as `present::show` makes them.

use std::slice;

use sampler_core::Summary;
use sampler_core::present::show::{
    attribution, clusters, components, energy, highlights, overview, series, usage, windows,
};
use sampler_core::present::table::View;
use sampler_core::present::{Fact, FrontEnd};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::table::ShownTable;
use crate::{Result, to_js};

/// What the overview says of a run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RunOverview {
    /// Its segments, formats and hosts, in a line.
    about: String,
    /// What went wrong with it.
    problem: Option<String>,
    facts: Vec<Fact>,
    /// A coupled model's bottleneck.
    lead: Option<String>,
    energy: Option<ShownTable>,
    /// The figures that are not added to the energy's total.
    beside_energy: Vec<Fact>,
    /// Where the energy went, by each table that has joules.
    attribution: Vec<ShownTable>,
    clusters: Option<ShownTable>,
    components: Option<ShownTable>,
    segments: Option<ShownTable>,
    nodes: Option<ShownTable>,
    usage: Option<ShownTable>,
    devices: Option<ShownTable>,
    series: Option<ShownTable>,
}

impl RunOverview {
    pub fn of(summary: &Summary) -> Self {
        let recorded = summary.energy.as_ref();
        Self {
            about: overview::about(summary),
            problem: overview::problem(&summary.run),
            facts: overview::facts(summary, FrontEnd::Page),
            lead: summary
                .coupling
                .as_ref()
                .map(|coupling| coupling.lead.clone()),
            energy: ShownTable::of(energy::components(summary, View::Page)),
            beside_energy: recorded.map(energy::facts_beside_total).unwrap_or_default(),
            attribution: attribution::tables(summary, View::Page)
                .into_iter()
                .filter_map(ShownTable::of)
                .collect(),
            clusters: ShownTable::of(clusters::overview(&summary.clusters, View::Page)),
            components: ShownTable::of(components::table(summary)),
            segments: overview::segments_if_several(&summary.run, View::Page)
                .and_then(ShownTable::of),
            nodes: recorded
                .and_then(|each| energy::nodes_if_several(each, View::Page))
                .and_then(ShownTable::of),
            usage: ShownTable::of(usage::table(summary)),
            devices: recorded
                .and_then(|each| ShownTable::of(energy::devices(&each.devices, View::Page))),
            series: ShownTable::of(series::for_reading(summary, View::Page)),
        }
    }
}

/// The regions of one table that stand out.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HighlightTables {
    top: Option<ShownTable>,
    imbalance: Option<ShownTable>,
}

/// One cluster.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClusterTables {
    facts: Vec<Fact>,
    operators: Option<ShownTable>,
    members: Option<ShownTable>,
}

#[wasm_bindgen]
impl OpenRun {
    /// The regions of a table that take most time, and those with the worst load imbalance.
    #[wasm_bindgen(unchecked_return_type = "HighlightTables")]
    pub fn highlights(&self, table: usize) -> Result<JsValue> {
        let profiles = [(table, self.table(table, false)?)];
        to_js(&HighlightTables {
            top: ShownTable::of(highlights::top(&profiles, View::Page)),
            imbalance: ShownTable::of(highlights::imbalance(&profiles, View::Page)),
        })
    }

    /// A cluster's members, and what the busiest was busy with.
    #[wasm_bindgen(unchecked_return_type = "ClusterTables | null")]
    pub fn cluster(&self, index: usize) -> Result<JsValue> {
        to_js(&self.summary.clusters.get(index).map(|cluster| {
            let alone = slice::from_ref(cluster);
            ClusterTables {
                facts: clusters::facts(cluster),
                operators: ShownTable::of(clusters::operators(alone, View::Page)),
                members: ShownTable::of(clusters::members(&self.summary, alone, View::Page)),
            }
        }))
    }

    /// The total of each marked window if any came more than once, and each occurrence.
    #[wasm_bindgen(js_name = windowTables, unchecked_return_type = "ShownTable[]")]
    pub fn window_tables(&self) -> Result<JsValue> {
        let energy = self.summary.energy.as_ref();
        let recurs =
            energy.is_some_and(|energy| energy.windows.iter().any(|window| window.calls > 1));
        let totals = recurs.then(|| windows::totals(energy, View::Page));
        let tables = totals
            .into_iter()
            .chain([windows::occurrences(energy, View::Page)]);
        to_js(&Vec::from_iter(tables.filter_map(ShownTable::of)))
    }

    /// These series, each in four figures.
    #[wasm_bindgen(js_name = seriesTable, unchecked_return_type = "ShownTable | null")]
    pub fn series_table(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] series: &[usize],
    ) -> Result<JsValue> {
        let chosen = series
            .iter()
            .filter_map(|&index| self.summary.series.get(index));
        to_js(&ShownTable::of(series::each(
            &self.summary,
            chosen,
            View::Page,
        )))
    }
}
