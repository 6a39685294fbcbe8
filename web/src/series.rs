//! Readings for the timeline. A series is named by its index in the summary. Those of one call belong to one trial,
//! or to none, and times are seconds from when it began.

use sampler_core::analysis::energy::{self, Hardware};
use sampler_core::analysis::series::{self, Series};
use sampler_core::present::charts::series_names::DeviceNames;
use sampler_core::present::charts::timeline::Origins;
use sampler_core::present::show;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::{Result, to_js};

/// A run's series with their readings, and the time that each counts from.
pub struct Timeline {
    series: Vec<Series>,
    origins: Origins,
}

impl OpenRun {
    /// These series, and the time that they count from.
    pub(crate) fn readings(&self, indices: &[usize]) -> (Vec<&Series>, f64) {
        let timeline = self.timeline.get_or_init(|| {
            let series = series::to_draw(&self.run, &self.options);
            let origins = Origins::of(&self.run, &series);
            Timeline { series, origins }
        });
        let chosen: Vec<_> = indices
            .iter()
            .filter_map(|&index| timeline.series.get(index))
            .collect();
        let origin = chosen
            .first()
            .map_or(0.0, |first| timeline.origins.of_series(first));
        (chosen, origin)
    }
}

#[wasm_bindgen]
impl OpenRun {
    /// The time that these series count from, in seconds since 1970, and then that of their last reading.
    pub fn extent(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] indices: &[usize],
    ) -> Vec<f64> {
        let (series, origin) = self.readings(indices);
        let last = series::span(series).map_or(0.0, |span| span.end() - origin);
        vec![origin, last]
    }

    /// Columns of equal length, end to end: times, then each series' values to draw at them.
    pub fn lines(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] indices: &[usize],
        from: f64,
        to: f64,
        buckets: usize,
    ) -> Vec<f64> {
        let (series, origin) = self.readings(indices);
        let (times, columns) = series::on_one_axis(&series, origin + from..=origin + to, buckets);
        let times = times.into_iter().map(|time| time - origin);
        times.chain(columns.into_iter().flatten()).collect()
    }

    /// Each series' reading under a cursor; NaN where it has none.
    pub fn near(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[]")] indices: &[usize],
        time: f64,
        reach: f64,
    ) -> Vec<f64> {
        let (series, origin) = self.readings(indices);
        let readings = series
            .iter()
            .map(|each| each.reading_near(origin + time, reach));
        readings
            .map(|reading| reading.map_or(f64::NAN, |(_, value)| value))
            .collect()
    }

    /// The energy of a span, of one host or device if they are given; null for a run that was not recorded.
    #[wasm_bindgen(unchecked_return_type = "Fact | null")]
    pub fn energy(
        &self,
        from: f64,
        to: f64,
        host: Option<String>,
        device: Option<String>,
    ) -> Result<JsValue> {
        let mut hardware = Hardware::default();
        (hardware.host, hardware.device) = (host.as_deref(), device.as_deref());
        let span = energy::between(&self.run, &self.options.model, from..=to, hardware);
        let whole = self.summary.energy.as_ref();
        let names = DeviceNames::of(whole);
        let name = hardware.device.map(|device| names.name(device));
        to_js(
            &span
                .zip(whole)
                .map(|(span, whole)| show::energy::span_fact(&span, whole, name)),
        )
    }

    /// What each of these devices is called.
    #[wasm_bindgen(js_name = deviceNames)]
    pub fn device_names(&self, devices: Vec<String>) -> Vec<String> {
        let names = DeviceNames::of(self.summary.energy.as_ref());
        devices
            .iter()
            .map(|device| names.name(device).to_owned())
            .collect()
    }

    /// The name and the span of each recorded segment.
    #[wasm_bindgen(js_name = recordedSegments, unchecked_return_type = "[name: string, span: [number, number]][]")]
    pub fn recorded_segments(&self) -> Result<JsValue> {
        to_js(&energy::recorded_segments(&self.run))
    }
}
