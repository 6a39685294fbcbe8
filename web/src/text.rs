//! The core's wording of numbers and names, so that the page reads like the terminal.

use sampler_core::formats::read;
use sampler_core::present::{csv, text};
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
pub fn quantity(value: f64, unit: &str) -> String {
    text::quantity(value, unit)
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

#[wasm_bindgen(js_name = csvField)]
pub fn csv_field(name: &str) -> String {
    csv::Writer::default().field(name).into_owned()
}

#[wasm_bindgen(js_name = knownFormats)]
pub fn known_formats() -> String {
    read::known_formats()
}
