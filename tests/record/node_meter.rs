//! A node's components never add up to more than its own meter read.

use serde_json::{Value, json};

use crate::host::{Host, assert_joules, assert_says, component, find};
use crate::stored::{Stored, system};
use crate::support::assert_near;

/// Ten seconds in which the job used 100 s of CPU time, and each of Cray's counters rose by so many joules.
fn node(rises: &[(&str, i64)]) -> Value {
    let cray =
        |(name, _): &(&str, i64)| json!({"quantity": "energy", "source": "cray", "device": name});
    let channels: Vec<Value> = rises.iter().map(cray).chain([system("job_cpu")]).collect();
    let last: Vec<i64> = rises
        .iter()
        .map(|(_, joules)| *joules)
        .chain([100_000_000])
        .collect();
    Stored::new(&channels)
        .row(0.0, &vec![0; last.len()])
        .row(10.0, &last)
        .summary(&[])
}

#[test]
fn an_apu_holds_its_cpu_in_a_stored_recording_too() {
    let summary = node(&[
        ("energy", 1440),
        ("accel0_energy", 500),
        ("accel1_energy", 400),
    ]);
    assert_eq!(summary["energy"]["joules"], 900.0);
    assert_says(
        &component(&summary, "cpu")["reason"],
        "covers the whole APU",
    );
}

#[test]
fn an_apu_counts_whatever_gpus_the_job_is_given() {
    let host = Host::with_package();
    for name in ["energy", "accel0_energy"] {
        host.put(&format!("sys/cray/pm_counters/{name}"), 1000);
    }
    let script = "add cpu 90000000; cd sys/cray/pm_counters; add energy 300; add accel0_energy 200";
    let summary = host.summary_of(host.recorder(&[], script).env("CUDA_VISIBLE_DEVICES", ""));
    assert_eq!(summary["energy"]["joules"], 200.0);
}

#[test]
fn a_model_gets_only_the_room_that_is_left() {
    let roomy = node(&[("energy", 1000), ("accel_energy", 500)]);
    assert_joules(&roomy, "cpu", 400.0);
    let tight = node(&[("energy", 600), ("accel_energy", 500)]);
    assert_joules(&tight, "cpu", 100.0);
    assert_joules(&tight, "gpu", 500.0);
    assert_says(&component(&tight, "cpu")["reason"], "scaled down");
    assert_near(
        &find(&tight["series"], "name", "cpu_power_modelled")["mean"],
        10.0,
        1e-6,
    );
}

#[test]
fn counters_that_disagree_a_little_are_scaled_and_a_meter_far_too_low_is_left_out() {
    let with = |meter| {
        node(&[
            ("energy", meter),
            ("cpu_energy", 200),
            ("accel0_energy", 800),
        ])
    };
    let scaled = with(900);
    assert_joules(&scaled, "cpu", 180.0);
    assert!(scaled["energy"]["joules"].as_f64().unwrap() <= 900.0);
    assert_eq!(
        find(&scaled["energy"]["devices"], "device", "cpu_energy")["joules"],
        200.0
    );
    assert_says(&scaled["warnings"], "scaled down");

    let broken = with(90);
    assert_eq!(broken["energy"]["joules"], 1000.0);
    assert!(broken["energy"]["node_joules"].is_null());
    assert_says(&broken["warnings"], "is left out");
}
