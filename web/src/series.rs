//! Readings for the timeline. A series is named by its place in the summary. Those of one call belong to one trial,
//! or to none, and times are seconds from when it began.

use std::collections::BTreeMap;

use sampler_core::analysis::energy;
use sampler_core::analysis::series::{self, Series};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::{Result, to_js};

/// A run's series, and when each trial began in seconds since 1970.
pub struct Timeline {
    series: Vec<Series>,
    origins: BTreeMap<Option<i64>, f64>,
}

impl OpenRun {
    /// These series, and the time that they count from.
    fn pick(&self, indices: &[usize]) -> (Vec<&Series>, f64) {
        let timeline = self.timeline.get_or_init(|| {
            let series = series::of_run(&self.run, &self.options);
            let mut origins = BTreeMap::new();
            for (each, &first) in series
                .iter()
                .filter_map(|each| Some((each, each.times().first()?)))
            {
                origins
                    .entry(each.key().trial)
                    .and_modify(|origin| *origin = first.min(*origin))
                    .or_insert(first);
            }
            origins.extend(energy::origin(&self.run).map(|origin| (None, origin)));
            Timeline { series, origins }
        });
        let picked: Vec<_> = indices
            .iter()
            .filter_map(|&index| timeline.series.get(index))
            .collect();
        let origin = picked
            .first()
            .and_then(|series| timeline.origins.get(&series.key().trial));
        (picked, origin.copied().unwrap_or(0.0))
    }
}

#[wasm_bindgen]
impl OpenRun {
    /// The time that these series count from, in seconds since 1970, and then that of their last reading.
    pub fn extent(&self, indices: &[usize]) -> Vec<f64> {
        let (series, origin) = self.pick(indices);
        vec![
            origin,
            series::span(series).map_or(0.0, |span| span.end() - origin),
        ]
    }

    /// Columns of equal length, end to end: times, then each series' values to draw at them.
    pub fn lines(&self, indices: &[usize], from: f64, to: f64, buckets: usize) -> Vec<f64> {
        let (series, origin) = self.pick(indices);
        let (times, columns) = series::on_one_axis(&series, origin + from..=origin + to, buckets);
        times
            .into_iter()
            .map(|time| time - origin)
            .chain(columns.into_iter().flatten())
            .collect()
    }

    /// Each series' greatest value in each bucket, end to end, for a heat map.
    pub fn peaks(&self, indices: &[usize], from: f64, to: f64, buckets: usize) -> Vec<f64> {
        let lines = self.lines(indices, from, to, buckets);
        let places = (lines.len() / (indices.len() + 1) / buckets.max(1)).max(1);
        lines
            .chunks(places)
            .skip(buckets)
            .map(|bucket| bucket.iter().copied().fold(f64::NAN, f64::max))
            .collect()
    }

    /// Each series' reading under a cursor; NaN where it has none.
    pub fn near(&self, indices: &[usize], time: f64, reach: f64) -> Vec<f64> {
        let (series, origin) = self.pick(indices);
        series
            .iter()
            .map(|each| {
                each.reading_near(origin + time, reach)
                    .map_or(f64::NAN, |(_, value)| value)
            })
            .collect()
    }

    /// The energy of a span; null for a run that was not recorded.
    pub fn energy(&self, from: f64, to: f64) -> Result<JsValue> {
        to_js(&energy::between(&self.run, &self.options.model, from..=to))
    }
}
