//! Tests of traces and of joules for each region, on made-up files whose truth is known.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod chrome;
mod energy;
mod esmf;
mod gpus;
mod made_up;
mod outputs;
mod processes;
mod simulations;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;

/// The one table of a summary that has this label, or no label.
#[track_caller]
fn table<'a>(summary: &'a Value, label: Option<&str>) -> &'a Value {
    let mut tables = summary["profiles"].as_array().unwrap().iter();
    let found = tables.find(|table| table["label"].as_str() == label);
    found.unwrap_or_else(|| panic!("no table {label:?} in {summary}"))
}

/// The region of a table whose names, joined by `/`, are `path`.
#[track_caller]
fn region<'a>(table: &'a Value, path: &str) -> &'a Value {
    let path = Value::from_iter(path.split('/'));
    let mut regions = table["regions"].as_array().unwrap().iter();
    let found = regions.find(|region| region["path"] == path);
    found.unwrap_or_else(|| panic!("no region {path} in {table}"))
}

#[track_caller]
fn assert_warns(summary: &Value, words: &str) {
    let warnings = summary["warnings"].to_string();
    assert!(warnings.contains(words), "{warnings}");
}

/// A region must be resolved, and within 1% of these joules.
#[track_caller]
fn assert_measured(region: &Value, joules: f64) {
    assert_eq!(region["resolved"], true, "{region}");
    assert_close(&region["joules"], joules, 0.01);
}

/// The top of a table and the rest must add up to these joules.
#[track_caller]
fn assert_adds_up(table: &Value, joules: f64) {
    let rows = table["regions"].as_array().unwrap().iter();
    let top = rows.filter(|row| row["depth"] == 0);
    let whole = &table["attributed"];
    let parts = top
        .map(|row| &row["joules"])
        .chain([&whole["outside_joules"], &whole["untraced_joules"]]);
    let sum: f64 = parts.filter_map(Value::as_f64).sum();
    assert_close(&whole["joules"], sum, 1e-9);
    assert_close(&whole["joules"], joules, 1e-6);
}

/// The tolerance is a part of what is wanted.
#[track_caller]
fn assert_close(found: &Value, wanted: f64, tolerance: f64) {
    support::assert_near(found, wanted, wanted.abs() * tolerance);
}
