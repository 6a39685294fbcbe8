//! All that the page holds of a run. It stays small however large the run, so that taking it in never holds the page
//! still; rows, series and members stay here until a view asks for them.

use std::collections::BTreeSet;

use sampler_core::Summary;
use sampler_core::analysis::clusters::Cluster;
use sampler_core::analysis::series::{self, Pooled, SeriesSummary};
use sampler_core::present::{FrontEnd, sources};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::rows::Outline;
use crate::run::OpenRun;
use crate::{Result, split, to_js};

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    /// With no rows, one series for each metric, and only the busiest member of each cluster.
    summary: Summary,
    tables: Vec<Outline>,
    cluster_sizes: Vec<usize>,
    /// How many hosts have series.
    hosts: usize,
    time_from: Option<&'static str>,
    cores_from: Option<&'static str>,
    /// How many runs a split by file would make, and one by folder.
    files: usize,
    folders: usize,
}

/// A copy of all but the rows, which may be millions.
fn without_rows(summary: &mut Summary) -> Summary {
    let tables = summary
        .figures
        .totals
        .iter_mut()
        .chain(&mut summary.figures.profiles);
    let rows: Vec<_> = tables
        .map(|table| std::mem::take(&mut table.regions))
        .collect();
    let copy = summary.clone();
    summary
        .figures
        .totals
        .iter_mut()
        .chain(&mut summary.figures.profiles)
        .zip(rows)
        .for_each(|(table, rows)| table.regions = rows);
    copy
}

fn one_for_each_metric(all: &[SeriesSummary]) -> Vec<SeriesSummary> {
    let repeats_node_power =
        |each: &Pooled| each.devices > 0 && each.summary.key.group.as_deref() == Some("power");
    series::pooled(all)
        .into_iter()
        .filter(|each| !repeats_node_power(each))
        .map(|each| each.summary)
        .collect()
}

#[wasm_bindgen]
impl OpenRun {
    pub fn digest(&mut self) -> Result<JsValue> {
        let mut summary = without_rows(&mut self.summary);
        summary.series = one_for_each_metric(&summary.series);
        for Cluster {
            members, busiest, ..
        } in &mut summary.clusters
        {
            members.retain(|member| Some(member.index) == *busiest);
        }
        let whole = &self.summary;
        let parts = |by_folder| split::parts(&self.found, by_folder, "").len();
        to_js(&Digest {
            summary,
            tables: whole
                .totals
                .iter()
                .chain(&whole.profiles)
                .map(Outline::of)
                .collect(),
            cluster_sizes: whole
                .clusters
                .iter()
                .map(|cluster| cluster.members.len())
                .collect(),
            hosts: whole
                .series
                .iter()
                .filter_map(|each| each.key.host.as_deref())
                .collect::<BTreeSet<_>>()
                .len(),
            time_from: whole
                .run
                .seconds_from
                .map(|source| sources::of_time(source, FrontEnd::Page)),
            cores_from: whole
                .run
                .cores_from
                .map(|source| sources::of_cores(source, FrontEnd::Page)),
            files: parts(false),
            folders: parts(true),
        })
    }

    /// The summary's `series`.
    pub fn series(&self) -> Result<JsValue> {
        to_js(&self.summary.series)
    }

    /// A cluster with all its members, and each operator's least and greatest count among them.
    pub fn cluster(&self, index: usize) -> Result<JsValue> {
        let ranges = |cluster: &Cluster| {
            cluster
                .operators
                .iter()
                .map(|each| cluster.count_range(each))
                .collect()
        };
        let cluster = self.summary.clusters.get(index);
        to_js(&cluster.map(|cluster| -> (_, Vec<_>) { (cluster, ranges(cluster)) }))
    }
}
