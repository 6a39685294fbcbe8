//! Several runs side by side: what `sampler compare`, `trend`, `scale` and `layout` print.

use std::rc::Rc;

use sampler_core::Run;
use sampler_core::model::Given;
use sampler_core::present::charts::{self, Chart};
use sampler_core::present::layout::Paste;
use sampler_core::present::table::{Tone, View};
use sampler_core::present::{Comparison, Layout, Scaling, Trend};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::table::ShownTable;
use crate::{Result, from_js, page_options, to_js};

/// The runs to study, in the order of the command line's paths.
#[wasm_bindgen]
#[derive(Default)]
pub struct Study {
    runs: Vec<Rc<Run>>,
}

/// What the page shows of a comparison.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownComparison {
    title: String,
    lead: String,
    warnings: Vec<String>,
    /// What the gate made of it, if one was set.
    gate: Option<(String, Tone)>,
    run: Option<ShownTable>,
    windows: Option<ShownTable>,
    energy: Option<ShownTable>,
    causes: Option<ShownTable>,
    waiting: Option<ShownTable>,
    regions: Vec<ShownTable>,
    charts: Vec<Chart>,
}

/// What the page shows of a trend.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownTrend {
    title: String,
    lead: String,
    warnings: Vec<String>,
    /// What the gate made of it, if one was set.
    gate: Option<(String, Tone)>,
    steps: Option<ShownTable>,
    runs: Option<ShownTable>,
    charts: Vec<Chart>,
}

/// What the page shows of a scaling study.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownScaling {
    title: &'static str,
    lead: String,
    warnings: Vec<String>,
    findings: Vec<String>,
    tables: Vec<ShownTable>,
    charts: Vec<Chart>,
}

/// What the page shows of advice on a layout.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownLayout {
    title: &'static str,
    lead: String,
    warnings: Vec<String>,
    findings: Vec<String>,
    basis: Vec<String>,
    /// Each component and its ranks.
    ranks: Vec<(String, u32)>,
    tables: Vec<ShownTable>,
    paste: Vec<Paste>,
    charts: Vec<Chart>,
}

#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Each run brings its own edits.
    pub fn add(&mut self, open: &OpenRun) {
        let mut run = Rc::clone(&open.run);
        let given = open.options.given();
        if given != Given::default() {
            Rc::make_mut(&mut run).give(&given);
        }
        self.runs.push(run);
    }

    #[wasm_bindgen(unchecked_return_type = "ShownComparison")]
    pub fn compare(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
        #[wasm_bindgen(unchecked_param_type = "CompareSettings")] settings: JsValue,
    ) -> Result<JsValue> {
        let result = Comparison::of(&self.runs(), &page_options(options)?, &from_js(settings)?)?;
        let regions = result.region_tables(View::Page);
        to_js(&ShownComparison {
            title: result.title(),
            gate: result.gate(),
            run: ShownTable::of(result.run_table(View::Page)),
            windows: result.windows_table(View::Page).and_then(ShownTable::of),
            energy: result
                .region_energy_table(View::Page)
                .and_then(ShownTable::of),
            causes: result.causes_table(View::Page).and_then(ShownTable::of),
            waiting: result.waiting_table(View::Page).and_then(ShownTable::of),
            regions: regions.into_iter().filter_map(ShownTable::of).collect(),
            charts: Vec::from_iter(charts::region_changes(&result)),
            lead: result.lead,
            warnings: result.warnings,
        })
    }

    #[wasm_bindgen(unchecked_return_type = "ShownTrend")]
    pub fn trend(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
        #[wasm_bindgen(unchecked_param_type = "TrendSettings")] settings: JsValue,
    ) -> Result<JsValue> {
        let result = Trend::of(&self.runs(), &page_options(options)?, &from_js(settings)?)?;
        to_js(&ShownTrend {
            title: result.title(),
            gate: result.gate(),
            steps: ShownTable::of(result.steps_table(View::Page)),
            runs: ShownTable::of(result.runs_table(View::Page)),
            charts: charts::of_trend(&result),
            lead: result.lead,
            warnings: result.warnings,
        })
    }

    #[wasm_bindgen(unchecked_return_type = "ShownScaling")]
    pub fn scale(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
        #[wasm_bindgen(unchecked_param_type = "ScaleSettings")] settings: JsValue,
    ) -> Result<JsValue> {
        let result = Scaling::of(&self.runs(), &page_options(options)?, &from_js(settings)?)?;
        let tables = result
            .configurations()
            .flat_map(|each| each.tables(View::Page));
        let mut findings = result.findings.clone();
        for other in &result.others {
            findings.push(other.lead.clone());
            findings.extend_from_slice(&other.findings);
        }
        to_js(&ShownScaling {
            title: result.title(),
            tables: tables.filter_map(ShownTable::of).collect(),
            charts: charts::of_scaling(&result),
            lead: result.lead,
            findings,
            warnings: result.warnings,
        })
    }

    #[wasm_bindgen(unchecked_return_type = "ShownLayout")]
    pub fn layout(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
        #[wasm_bindgen(unchecked_param_type = "LayoutSettings")] settings: JsValue,
    ) -> Result<JsValue> {
        let result = Layout::of(&self.runs(), &page_options(options)?, &from_js(settings)?)?;
        let tables = [result.components_table(), result.plans_table(View::Page)];
        let components = result.plan.components.iter();
        to_js(&ShownLayout {
            title: result.title(),
            ranks: components
                .map(|each| (each.name.clone(), each.ranks))
                .collect(),
            tables: tables.into_iter().filter_map(ShownTable::of).collect(),
            charts: charts::of_layout(&result),
            lead: result.lead,
            findings: result.findings,
            basis: result.basis,
            paste: result.paste,
            warnings: result.warnings,
        })
    }

    fn runs(&self) -> Vec<&Run> {
        self.runs.iter().map(|run| &**run).collect()
    }
}
