//! Timing logs, folders and archives, through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod archives;
mod battery;
mod compressions;
mod figures;
mod folders;
mod links;
mod more_models;
mod private_paths;
mod saved_forms;
mod showing;
#[path = "../support/mod.rs"]
mod support;
mod writing;

use std::path::PathBuf;

use serde_json::Value;
use support::gzip;

/// Every log among the fixtures that can be read.
fn logs() -> Vec<PathBuf> {
    let mut logs = support::files_under(&support::fixture("logs"));
    logs.retain(|path| !path.iter().any(|name| name == "refused"));
    assert!(logs.len() > 20);
    logs
}

fn log(name: &str) -> PathBuf {
    support::fixture("logs").join(name)
}

fn log_text(name: &str) -> String {
    std::fs::read_to_string(log(name)).unwrap()
}

/// The summary of a file with this content.
#[track_caller]
fn show_content(content: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    support::write(&folder, "input", content);
    support::run_in(
        &folder,
        &[&["show", "input", "--format", "json"], flags].concat(),
    )
    .ok()
    .json()
}

/// One field of each item of a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

/// A summary without what depends on line numbers.
fn without_lines(mut summary: Value) -> Value {
    for profile in summary["profiles"].as_array_mut().unwrap() {
        for region in profile["regions"].as_array_mut().unwrap() {
            region["line"] = Value::Null;
        }
    }
    summary["warnings"] = summary["warnings"].as_array().unwrap().len().into();
    summary
}
