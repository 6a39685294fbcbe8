//! The core's wording of numbers and names, so that the page reads like the terminal.

use sampler_core::formats::read;
use sampler_core::present::region_tree::RegionFigure;
use sampler_core::present::table::Tone;
use sampler_core::present::{csv, profiles, text};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn count(value: f64) -> String {
    text::count(value as u64)
}

#[wasm_bindgen]
pub fn counted(value: f64, noun: &str) -> String {
    text::counted(value as u64, noun)
}

#[wasm_bindgen]
pub fn number(value: f64) -> String {
    text::number(value)
}

#[wasm_bindgen]
pub fn reading(value: f64, unit: &str) -> String {
    text::reading(value, unit)
}

#[wasm_bindgen(js_name = roundReading)]
pub fn round_reading(value: f64, unit: &str) -> String {
    text::round_reading(value, unit)
}

#[wasm_bindgen]
pub fn stopwatch(seconds: f64, step: f64, latest: f64) -> String {
    text::stopwatch(seconds, step, latest)
}

#[wasm_bindgen(js_name = wholePercent)]
pub fn whole_percent(share: f64) -> String {
    text::whole_percent(share)
}

/// A figure of a region, in a table of this unit and a row of this purity.
#[wasm_bindgen(js_name = regionFigure)]
pub fn region_figure(
    #[wasm_bindgen(unchecked_param_type = "RegionFigure")] figure: &str,
    value: f64,
    unit: &str,
    purity: Option<f64>,
) -> String {
    let figure = RegionFigure::named(figure);
    figure
        .map(|figure| figure.text(value, unit, purity))
        .unwrap_or_default()
}

/// How a region's balance is marked, if it is poor.
#[wasm_bindgen(js_name = balanceTone, unchecked_return_type = "\"caution\" | \"bad\" | undefined")]
pub fn balance_tone(balance: Option<f64>) -> Option<String> {
    match profiles::balance_tone(balance) {
        Tone::Bad => Some("bad".into()),
        Tone::Caution => Some("caution".into()),
        _ => None,
    }
}

/// What the mark of a bad balance means, or that of one that is only poor.
#[wasm_bindgen(js_name = balanceLabel)]
pub fn balance_label(bad: bool) -> String {
    let limit = if bad {
        profiles::BAD_BALANCE
    } else {
        profiles::POOR_BALANCE
    };
    format!("Balance under {}", text::whole_percent(limit))
}

#[wasm_bindgen]
pub fn duration(seconds: f64) -> String {
    text::duration(seconds)
}

#[wasm_bindgen]
pub fn percent(share: f64) -> String {
    text::percent(share)
}

#[wasm_bindgen]
pub fn printable(name: &str) -> String {
    text::printable(name).into_owned()
}

#[wasm_bindgen(js_name = firstFew)]
pub fn first_few(names: Vec<String>) -> String {
    text::first_few(names)
}

#[wasm_bindgen(js_name = csvField)]
pub fn csv_field(name: &str) -> String {
    csv::Writer::default().field(name).into_owned()
}

#[wasm_bindgen(js_name = knownFormats)]
pub fn known_formats() -> String {
    read::known_formats()
}

/// The caveats that go under a picture.
#[wasm_bindgen(js_name = caveatsInBrief)]
pub fn caveats_in_brief(caveats: Vec<String>) -> Vec<String> {
    sampler_core::present::caveats::in_brief(&caveats)
}

/// Whether a region of this purity has only a share of what it and others used together.
#[wasm_bindgen(js_name = isShared)]
pub fn is_shared(purity: Option<f64>) -> bool {
    RegionFigure::Joules.is_shared(purity)
}
