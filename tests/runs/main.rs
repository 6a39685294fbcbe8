//! Which files are one run, through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bottleneck;
mod commands;
mod figures;
mod job_records;
mod joining;
mod made_up;
mod properties;
mod segments;
mod stored;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use tempfile::TempDir;

/// A folder with these files in it.
fn folder<T: AsRef<str>>(files: &[(&str, T)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        support::write(&folder, name, text.as_ref());
    }
    folder
}

fn show<T: AsRef<str>>(files: &[(&str, T)]) -> Value {
    support::show(folder(files).path(), &[])
}

/// These fields of an object.
fn fields(object: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| object[name].clone()).collect()
}

/// These fields of each item of a list.
fn rows(list: &Value, names: &[&str]) -> Value {
    let items = list.as_array().unwrap().iter();
    items.map(|item| fields(item, names)).collect()
}

/// The fields under one heading of a CSV table.
fn csv_column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let headers = reader.headers().unwrap();
    let column = headers.iter().position(|own| own == name).unwrap();
    Vec::from_iter(reader.records().map(|row| row.unwrap()[column].to_owned()))
}

#[track_caller]
fn assert_warns(summary: &Value, words: &str) {
    let warnings = summary["warnings"].to_string();
    assert!(warnings.contains(words), "`{words}` is not in {warnings}");
}
