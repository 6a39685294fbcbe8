//! Readings for the timeline. Times are seconds from the run's origin, and a series is named by its place in the
//! summary.

use sampler_core::energy;
use sampler_core::series::{self, Series};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::{Result, to_js};

/// A run's series, and the time that the page counts from.
pub struct Timeline {
    series: Vec<Series>,
    origin: f64,
}

impl Timeline {
    fn pick(&self, indices: &[usize]) -> Vec<&Series> {
        indices.iter().filter_map(|&index| self.series.get(index)).collect()
    }
}

impl OpenRun {
    fn timeline(&self) -> &Timeline {
        self.timeline.get_or_init(|| {
            let series = series::of_run(&self.run, &self.options);
            let first_reading = || series::span(&series).map(|span| *span.start());
            Timeline { origin: energy::origin(&self.run).or_else(first_reading).unwrap_or(0.0), series }
        })
    }

    fn on_one_axis(&self, indices: &[usize], from: f64, to: f64, buckets: usize) -> (Vec<f64>, Vec<Vec<f64>>) {
        let timeline = self.timeline();
        series::on_one_axis(&timeline.pick(indices), timeline.origin + from..=timeline.origin + to, buckets)
    }
}

#[wasm_bindgen]
impl OpenRun {
    /// The origin in seconds since 1970, then the first and the last time of these series if they hold a reading.
    pub fn extent(&self, indices: &[usize]) -> Vec<f64> {
        let timeline = self.timeline();
        let ends = series::span(timeline.pick(indices)).map(|span| [*span.start(), *span.end()]);
        [timeline.origin].into_iter().chain(ends.into_iter().flatten().map(|end| end - timeline.origin)).collect()
    }

    /// Columns of equal length, end to end: times, then each series' values to draw at them.
    pub fn lines(&self, indices: &[usize], from: f64, to: f64, buckets: usize) -> Vec<f64> {
        let (times, columns) = self.on_one_axis(indices, from, to, buckets);
        let origin = self.timeline().origin;
        times.into_iter().map(|time| time - origin).chain(columns.into_iter().flatten()).collect()
    }

    /// Each series' greatest value in each bucket, end to end, for a heat map.
    pub fn peaks(&self, indices: &[usize], from: f64, to: f64, buckets: usize) -> Vec<f64> {
        let (times, columns) = self.on_one_axis(indices, from, to, buckets);
        let places = (times.len() / buckets.max(1)).max(1);
        let buckets = columns.iter().flat_map(|column| column.chunks(places));
        buckets.map(|bucket| bucket.iter().copied().fold(f64::NAN, f64::max)).collect()
    }

    /// Each series' reading under a cursor; NaN where it has none.
    pub fn near(&self, indices: &[usize], time: f64, reach: f64) -> Vec<f64> {
        let timeline = self.timeline();
        let reading = |series: &Series| series.reading_near(timeline.origin + time, reach);
        timeline.pick(indices).into_iter().map(|series| reading(series).map_or(f64::NAN, |(_, value)| value)).collect()
    }

    /// The energy of a span; null for a run that was not recorded.
    pub fn energy(&self, from: f64, to: f64) -> Result<JsValue> {
        to_js(&energy::between(&self.run, &self.options.model, from..=to))
    }
}
