//! Determined's tables, folded stacks and Hydro deployments, through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod folded;
mod graphs;
mod hydro;
mod migration;
mod postgres;
mod properties;
mod readings;
mod recordings;
mod rows;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Ran;
use tempfile::TempDir;

/// A scratch folder that holds these files.
fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        support::write(&folder, name, content);
    }
    folder
}

/// Runs the binary in a scratch folder that holds these files.
fn run_on(files: &[(&str, &str)], args: &[&str]) -> Ran {
    support::run_in(folder_of(files).path(), args)
}

/// The summary of these files together.
#[track_caller]
fn summary_of(files: &[(&str, &str)]) -> Value {
    support::show(folder_of(files).path(), &[])
}

fn fixture_text(path: &str) -> String {
    std::fs::read_to_string(support::fixture(path)).unwrap()
}

/// The one element of a list that has all these fields.
#[track_caller]
fn find(list: &Value, fields: Value) -> &Value {
    let has_fields = |item: &&Value| {
        fields
            .as_object()
            .unwrap()
            .iter()
            .all(|(key, value)| item[key] == *value)
    };
    let found: Vec<_> = list.as_array().unwrap().iter().filter(has_fields).collect();
    assert_eq!(found.len(), 1, "{fields} in {list}");
    found[0]
}

#[track_caller]
fn assert_warns(summary: &Value, words: &str) {
    let warnings = summary["warnings"].as_array().unwrap();
    assert!(
        warnings
            .iter()
            .any(|warning| warning.as_str().unwrap().contains(words)),
        "`{words}` is not in {warnings:?}"
    );
}
