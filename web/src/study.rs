//! Several runs side by side: what `sampler compare` and `sampler scale` print.

use std::rc::Rc;

use sampler_core::Run;
use sampler_core::present::Comparison;
use sampler_core::present::Scaling;
use sampler_core::present::charts::{self, Chart};
use sampler_core::present::{FrontEnd, sources};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::{Result, from_js, page_options, to_js};

/// The page is sent no more regions than this. Those that matter most come first.
const MOST_REGIONS: usize = 10_000;

/// The runs to study, in the order of the command line's paths.
#[wasm_bindgen]
#[derive(Default)]
pub struct Study {
    runs: Vec<Rc<Run>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome<T> {
    result: T,
    time_from: Option<&'static str>,
    regions_left_out: usize,
    charts: Vec<Chart>,
}

fn cut<T>(regions: &mut Vec<T>) -> usize {
    regions.drain(regions.len().min(MOST_REGIONS)..).len()
}

#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, run: &OpenRun) {
        self.runs.push(Rc::clone(&run.run));
    }

    pub fn compare(&self, options: JsValue, settings: JsValue) -> Result<JsValue> {
        let mut result =
            Comparison::of(&self.runs(), &page_options(options)?, &from_js(settings)?)?;
        let charts = Vec::from_iter(charts::region_changes(&result));
        let (time_from, regions_left_out) = (
            result
                .seconds_from
                .map(|source| sources::of_time(source, FrontEnd::Page)),
            cut(&mut result.figures.regions),
        );
        to_js(&Outcome {
            result,
            time_from,
            regions_left_out,
            charts,
        })
    }

    pub fn scale(&self, options: JsValue, settings: JsValue) -> Result<JsValue> {
        let mut result = Scaling::of(&self.runs(), &page_options(options)?, &from_js(settings)?)?;
        let charts = charts::of_scaling(&result);
        let (time_from, regions_left_out) = (
            Some(sources::of_time(result.seconds_from, FrontEnd::Page)),
            cut(&mut result.figures.regions),
        );
        to_js(&Outcome {
            result,
            time_from,
            regions_left_out,
            charts,
        })
    }

    fn runs(&self) -> Vec<&Run> {
        self.runs.iter().map(|run| &**run).collect()
    }
}
