//! A run that the page has open.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use sampler_core::clusters::Cluster;
use sampler_core::series::{self, Pooled, SeriesSummary};
use sampler_core::summary::{ProfileSummary, Source};
use sampler_core::{Options, Run, Summary, bundle};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsError, JsValue};

use crate::rows::Outline;
use crate::series::Timeline;
use crate::split::{self, Found};
use crate::{Result, from_js, to_js};

/// A run, with the figures that follow from its options.
#[wasm_bindgen]
pub struct OpenRun {
    pub(crate) run: Rc<Run>,
    pub(crate) options: Options,
    pub(crate) summary: Summary,
    flat: OnceCell<Summary>,
    pub(crate) timeline: OnceCell<Timeline>,
    /// Its files before duplicates were dropped, where there are several to split it into.
    found: Vec<Found>,
}

/// All that the page holds of a run. Rows and readings stay here until a view asks for them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Digest {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    summary: JsValue,
    tables: Vec<Outline>,
    /// One row for each metric.
    pooled: Vec<SeriesSummary>,
    /// For each operator of each cluster, its least and greatest count among the members.
    count_ranges: Vec<Vec<Option<(u64, u64)>>>,
    time_from: Option<&'static str>,
    cores_from: Option<&'static str>,
    /// How many runs a split by file would make, and one by folder.
    files: usize,
    folders: usize,
}

impl OpenRun {
    pub(crate) fn assemble(name: &str, found: Vec<Found>) -> Result<Self> {
        let kept = if split::parts(&found, false, name).len() > 1 { found.clone() } else { Vec::new() };
        let run = Rc::new(Run::assemble(name, found.into_iter().map(|each| each.document).collect()));
        let options = Options::default();
        let summary = Summary::of(&run, &options)?;
        Ok(Self { run, options, summary, flat: OnceCell::new(), timeline: OnceCell::new(), found: kept })
    }

    /// A table by its place among the sums over segments and then the profiles.
    pub(crate) fn table(&self, index: usize, flat: bool) -> Result<&ProfileSummary> {
        if flat && self.flat.get().is_none() {
            let mut options = self.options.clone();
            options.flat = true;
            let summary = Summary::of(&self.run, &options)?;
            self.flat.get_or_init(|| summary);
        }
        let summary = self.flat.get().filter(|_| flat).unwrap_or(&self.summary);
        summary.totals.iter().chain(&summary.profiles).nth(index).ok_or_else(|| JsError::new("there is no such table"))
    }
}

#[wasm_bindgen]
impl OpenRun {
    pub fn digest(&mut self) -> Result<JsValue> {
        let Summary { totals, profiles, .. } = &mut self.summary;
        let tables = totals.iter().chain(&*profiles).map(Outline::of).collect();
        let rows: Vec<_> = totals.iter_mut().chain(profiles).map(|table| std::mem::take(&mut table.regions)).collect();
        let without_rows = self.summary();
        let Summary { totals, profiles, run, series, clusters, .. } = &mut self.summary;
        totals.iter_mut().chain(profiles).zip(rows).for_each(|(table, rows)| table.regions = rows);
        let parts = |by_folder| split::parts(&self.found, by_folder, "").len();
        let count_ranges = |cluster: &Cluster| cluster.operators.iter().map(|each| cluster.count_range(each)).collect();
        let repeats_node_power = |each: &Pooled| each.devices > 0 && each.summary.key.group.as_deref() == Some("power");
        to_js(&Digest {
            summary: without_rows?,
            tables,
            pooled: series::pooled(series)
                .into_iter()
                .filter(|each| !repeats_node_power(each))
                .map(|each| each.summary)
                .collect(),
            count_ranges: clusters.iter().map(count_ranges).collect(),
            time_from: run.seconds_from.map(Source::of_time),
            cores_from: run.cores_from.map(Source::of_cores),
            files: parts(false),
            folders: parts(true),
        })
    }

    /// What `sampler show --format json` prints.
    pub fn summary(&self) -> Result<JsValue> {
        to_js(&self.summary)
    }

    /// Takes the command line's `--cores`, `--simulated` and the like. After an error nothing has changed.
    pub fn configure(&mut self, options: JsValue) -> Result<()> {
        let options = from_js(options)?;
        self.summary = Summary::of(&self.run, &options)?;
        (self.options, self.flat, self.timeline) = (options, OnceCell::new(), OnceCell::new());
        Ok(())
    }

    pub fn rename(&mut self, name: &str) -> Result<()> {
        if name != self.run.name() {
            Rc::make_mut(&mut self.run).rename(name);
            self.summary = Summary::of(&self.run, &self.options)?;
        }
        Ok(())
    }

    pub fn split(&self, by_folder: bool) -> Result<Vec<OpenRun>> {
        let own = |(name, files): (&str, Vec<&Found>)| {
            let files = files.into_iter().cloned().map(|mut each| {
                // Every part of a bundle would otherwise take the bundle's name.
                each.document.run_name = None;
                each
            });
            Self::assemble(name, files.collect())
        };
        split::parts(&self.found, by_folder, self.run.name()).into_iter().map(own).collect()
    }

    /// Calls `take` with each piece of the run's bundle, since the whole may be longer than a string can be.
    pub fn bundle(&self, take: &js_sys::Function) -> Result<()> {
        let mut pieces = Pieces { text: String::new(), take };
        bundle::write(&self.run, &mut pieces)?;
        Ok(pieces.flush()?)
    }
}

struct Pieces<'a> {
    text: String,
    take: &'a js_sys::Function,
}

impl Pieces<'_> {
    fn flush(&mut self) -> fmt::Result {
        let piece = js_sys::Uint8Array::from(std::mem::take(&mut self.text).as_bytes());
        self.take.call1(&JsValue::NULL, &piece).map(drop).map_err(|_| fmt::Error)
    }
}

impl fmt::Write for Pieces<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() > 1 << 20 { self.flush() } else { Ok(()) }
    }
}
