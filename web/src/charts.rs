//! A run's charts for the page, as `present::charts` makes them.

use js_sys::Float64Array;
use sampler_core::present::charts::flame_layout::{self, Measure};
use sampler_core::present::charts::heat_map::{self, HeatMap};
use sampler_core::present::charts::lanes::{self, LaneView};
use sampler_core::present::charts::{self, series_names, timeline};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::{Result, object, to_js};

const LANE_LEVELS: u32 = 6;

/// The values go as a typed array, which passes between threads without being copied.
fn heat_map_to_js(map: Option<HeatMap>) -> Result<JsValue> {
    let Some(map) = map else {
        return Ok(JsValue::NULL);
    };
    let values = Float64Array::from(&map.values[..]);
    object([("map", to_js(&map)?), ("values", values.into())])
}

#[wasm_bindgen]
impl OpenRun {
    /// Energy by component.
    #[wasm_bindgen(js_name = energyChart, unchecked_return_type = "Chart | null")]
    pub fn energy_chart(&self) -> Result<JsValue> {
        to_js(&charts::energy(&self.summary))
    }

    /// A coupled model's components, by ranks and time.
    #[wasm_bindgen(js_name = layoutChart, unchecked_return_type = "Chart | null")]
    pub fn layout_chart(&self) -> Result<JsValue> {
        to_js(&charts::layout(&self.summary))
    }

    /// The flame graph that the row `root` fills, or the whole table.
    #[wasm_bindgen(unchecked_return_type = "ZoomedFlame")]
    pub fn flame(&self, table: usize, by_energy: bool, root: Option<usize>) -> Result<JsValue> {
        let measure = if by_energy {
            Measure::Energy
        } else {
            Measure::Time
        };
        to_js(&flame_layout::zoomed(
            self.table(table, false)?,
            measure,
            root,
        ))
    }

    /// The regions of each kind of trace over a span of the timeline, on one host if it is given.
    #[wasm_bindgen(unchecked_return_type = "Lanes[]")]
    pub fn lanes(
        &self,
        from: f64,
        to: f64,
        columns: usize,
        has_ranks: bool,
        host: Option<String>,
    ) -> Result<JsValue> {
        let mut view = LaneView::default();
        (view.span, view.columns, view.levels) = (from..to, columns, LANE_LEVELS);
        (view.has_ranks, view.host) = (has_ranks, host.as_deref());
        to_js(&lanes::of_run(&self.run, &view))
    }

    /// The tracks of a timeline of these series.
    #[wasm_bindgen(unchecked_return_type = "Track[]")]
    pub fn tracks(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] series: &[usize],
    ) -> Result<JsValue> {
        to_js(&timeline::tracks(&self.summary, series))
    }

    /// These series by what they measure.
    #[wasm_bindgen(unchecked_return_type = "SeriesGroup[]")]
    pub fn quantities(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] series: &[usize],
    ) -> Result<JsValue> {
        to_js(&timeline::quantities(&self.summary.series, series))
    }

    /// The CPU use of a cluster's members.
    #[wasm_bindgen(js_name = membersHeatMap, unchecked_return_type = "FilledHeatMap | null")]
    pub fn members_heat_map(&self, cluster: usize) -> Result<JsValue> {
        let cluster = self.summary.clusters.get(cluster);
        heat_map_to_js(cluster.and_then(heat_map::of_members))
    }

    /// Each rank's time in a table's largest regions.
    #[wasm_bindgen(js_name = ranksHeatMap, unchecked_return_type = "FilledHeatMap")]
    pub fn ranks_heat_map(&self, table: usize) -> Result<JsValue> {
        heat_map_to_js(Some(heat_map::of_ranks(self.table(table, false)?)))
    }

    /// The series of one quantity over time, a row for each.
    #[wasm_bindgen(js_name = nodesHeatMap, unchecked_return_type = "FilledHeatMap | null")]
    pub fn nodes_heat_map(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] series: &[usize],
    ) -> Result<JsValue> {
        let (members, origin) = self.readings(series);
        heat_map_to_js(heat_map::of_nodes(&members, origin))
    }
}

/// A device's or a host's name as charts show it.
#[wasm_bindgen(js_name = shortId)]
pub fn short_id(name: &str) -> String {
    series_names::short_id(name).to_owned()
}

/// A round number as it is written at a tick.
#[wasm_bindgen(js_name = tickLabel)]
pub fn tick_label(value: f64) -> String {
    charts::tick_label(value)
}
