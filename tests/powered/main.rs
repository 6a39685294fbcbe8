//! Real programs that sleep or advance made-up counters by known laws, so that their figures have a known truth.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../nodes/cluster.rs"]
mod cluster;
mod esmf;
#[path = "../record/host.rs"]
mod host;
mod nuopc;
mod perf;
mod pytorch;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use serde_json::Value;

/// Resolved regions must be this near the truth.
const TOLERANCE: f64 = 0.05;

/// These programs keep time by the clock, so each has the machine to itself.
fn alone() -> MutexGuard<'static, ()> {
    static MACHINE: Mutex<()> = Mutex::new(());
    MACHINE
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// The Python of one of the environments that `scripts/install-tools` makes.
fn python(environment: &str) -> Option<PathBuf> {
    let python = support::cache().join(environment).join("bin/python");
    if !python.exists() {
        support::skip(environment);
        return None;
    }
    Some(python)
}

/// The table that has joules, whose parts must add up to all that was measured.
#[track_caller]
fn attributed(summary: &Value) -> &Value {
    let mut tables = summary["profiles"].as_array().unwrap().iter();
    let table = tables.find(|table| table["attributed"].is_object());
    let regions = &table.unwrap_or_else(|| panic!("{}", summary["warnings"]))["regions"];
    let rows = || regions.as_array().unwrap().iter();
    let sum = |field: &str, deepest: u64| -> f64 {
        let chosen = rows().filter(|row| row["depth"].as_u64() <= Some(deepest));
        chosen.filter_map(|row| row[field].as_f64()).sum()
    };
    let energy = &summary["energy"];
    let rest = energy["unattributed_joules"].as_f64().unwrap();
    support::assert_near(&energy["measured_joules"], sum("joules", 0) + rest, 1e-6);
    support::assert_near(
        &energy["measured_joules"],
        sum("self_joules", u64::MAX) + rest,
        1e-6,
    );
    regions
}

#[track_caller]
fn assert_resolved(regions: &Value, name: &str, truth: f64, tolerance: f64) {
    let region = host::find(regions, "name", name);
    let error = region["joules"].as_f64().unwrap() / truth - 1.0;
    println!("{name}: {:+.1}%", error * 100.0);
    assert!(
        region["resolved"] == true && error.abs() <= tolerance,
        "{truth} J: {region}"
    );
}

#[track_caller]
fn assert_shared(regions: &Value, names: &[&str]) {
    for name in names {
        let region = host::find(regions, "name", name);
        assert!(
            region["resolved"] == false && region["watts"].is_null(),
            "{region}"
        );
    }
}

/// What a program that uses ESMF is linked with.
const ESMF_LIBRARIES: [&str; 6] = [
    "-Wl,--no-as-needed",
    "-lesmf",
    "-lpioc",
    "-lnetcdff",
    "-lnetcdf",
    "-lmpi",
];
