//! Which energy is compared, and which may fail a gate.

use serde_json::{Value, json};

use crate::inputs::{Folder, Job, assert_says, each};
use crate::support::assert_near;

fn gate(base: &Job, new: &Job, status: i32) -> Value {
    Folder::with([("base", base.journal()), ("new", new.journal())])
        .json("compare base new --fail-over 5%", status)
}

#[test]
fn measured_energy_fails_though_the_time_is_the_same() {
    let result = gate(
        &Job::default(),
        &Job {
            cpu_watts: Some(120),
            ..Job::default()
        },
        1,
    );
    assert_near(&result["energy"]["gated"]["base"], 2000.0, 1e-6);
    assert_near(&result["energy"]["gated"]["new"], 2400.0, 1e-6);
    assert_says(
        &result["lead"],
        &["same time", "Measured energy rose by 20.0%"],
    );
}

#[test]
fn a_shared_nodes_energy_is_shown_but_only_the_jobs_own_is_gated() {
    let base = Job {
        gpu_watts: Some(200),
        ..Job::default()
    };
    let crowded = Job {
        cpu_watts: Some(300),
        others: 12,
        ..base.clone()
    };
    let result = gate(&base, &crowded, 0);
    assert_near(&result["energy"]["joules"]["new"], 10_000.0, 1e-6);
    assert_eq!(
        each(&result["energy"]["components"], "gated"),
        json!([false, true])
    );
    assert_says(
        &result["energy"]["components"][0]["reason"],
        &["shared node"],
    );
    gate(
        &base,
        &Job {
            gpu_watts: Some(220),
            ..crowded
        },
        1,
    );
}

#[test]
fn modelled_against_measured_energy_gets_a_warning_and_no_verdict() {
    let result = gate(
        &Job {
            cpu_watts: None,
            ..Job::default()
        },
        &Job::default(),
        0,
    );
    assert_says(
        &result["warnings"],
        &["CPU energy is measured in one run and modelled in another"],
    );
    assert_eq!(
        (
            &result["energy"]["comparable"],
            &result["energy"]["gated"]["new"]
        ),
        (&json!(false), &json!(null))
    );
    assert_eq!(result["energy"]["joules"]["change"], json!(null));
    assert!(!result["lead"].as_str().unwrap().contains("nergy"));
}

#[test]
fn scale_names_the_count_that_uses_least_energy() {
    let job = |cores, seconds, watts| {
        Job {
            cores,
            seconds,
            cpu_watts: watts,
            ..Job::default()
        }
        .journal()
    };
    let folder = Folder::with([
        ("n1", job(1, 40, Some(60))),
        ("n2", job(2, 22, Some(80))),
        ("n4", job(4, 16, Some(130))),
        ("unmetered", job(8, 12, None)),
    ]);
    let result = folder.json("scale n1 n2 n4 --simulated 1y", 0);
    assert_eq!(result["least_energy_cores"], 2);
    assert_near(&result["runs"][1]["joules"], 1760.0, 1e-6);
    assert_near(&result["runs"][1]["jpsy"], 1760.0, 1e-6);
    assert_eq!(
        folder.json("scale n1 n2 n4 --weak", 0)["least_energy_cores"],
        4
    );
    let mixed = folder.json("scale n1 n2 unmetered", 0);
    assert_eq!(mixed["least_energy_cores"], json!(null));
    assert_says(&mixed["warnings"], &["not measured or modelled alike"]);
}

#[test]
fn energy_is_called_modelled_or_partly_modelled_as_it_is() {
    let lead = |gpu_watts| {
        let base = Job {
            cpu_watts: None,
            gpu_watts,
            ..Job::default()
        };
        let new = Job {
            seconds: 30,
            ..base.clone()
        };
        let folder = Folder::with([("base", base.journal()), ("new", new.journal())]);
        folder.json("compare base new", 0)["lead"].clone()
    };
    assert_says(&lead(None), &["Modelled energy rose by 50.0%"]);
    assert_says(&lead(Some(200)), &["Partly modelled energy rose by 50.0%"]);
}
