//! Marked windows are compared and gated as regions are, and in joules too.

use serde_json::json;

use crate::inputs::{Folder, Job, assert_says, region};
use crate::support::assert_near;

/// A job of 20 s that loads, and then trains until its end.
fn job(loaded: u64) -> Job {
    Job {
        windows: vec![("load", 0, loaded), ("epoch", loaded, 20)],
        ..Job::default()
    }
}

#[test]
fn a_slower_window_fails_though_the_run_is_no_slower() {
    let folder = Folder::with([("base", job(10).journal()), ("new", job(8).journal())]);
    let result = folder.json("compare base new --fail-over 5%", 1);
    let epoch = region(&result, "epoch");
    assert_eq!(
        (&epoch["window"], &epoch["verdict"]),
        (&json!(true), &json!("regression"))
    );
    assert_near(&epoch["change"], 0.2, 1e-9);
    assert_says(&result["lead"], &["epoch"]);
    let windows = result["energy"]["windows"].as_array().unwrap();
    let joules = &windows
        .iter()
        .find(|window| window["name"] == "epoch")
        .unwrap()["gated"];
    assert_near(&joules["base"], 1000.0, 1e-6);
    assert_near(&joules["new"], 1200.0, 1e-6);
    // It adds a tenth of the run, so a wider gate takes it only by name.
    folder.json("compare base new --fail-over 15%", 0);
    folder.json("compare base new --fail-over 15% --region epoch", 1);
}

#[test]
fn a_windows_energy_fails_by_itself() {
    // 9% longer at 9% more power is 19% more energy, and neither the run's energy nor the window's time is past 10%.
    let base = Job {
        seconds: 12,
        windows: vec![("epoch", 0, 11)],
        ..Job::default()
    };
    let new = Job {
        cpu_watts: Some(109),
        windows: vec![("epoch", 0, 12)],
        ..base.clone()
    };
    let folder = Folder::with([("base", base.journal()), ("new", new.journal())]);
    let ran = folder.run("compare base new --fail-over 10%");
    assert_eq!(ran.status, Some(1));
    assert!(
        ran.stdout
            .contains("Failed the gate of 10%: the energy of 1 window (epoch)."),
        "{ran:?}"
    );
}

#[test]
fn a_candidate_that_lost_its_marks_gets_no_verdict() {
    let folder = Folder::with([
        ("base", job(10).journal()),
        ("new", Job::default().journal()),
    ]);
    assert_eq!(
        folder.json("compare base new --fail-over 5%", 2)["verdict"],
        "undecided"
    );
}

#[test]
fn a_window_can_give_a_runs_time() {
    let shown = Folder::with([("run", job(8).journal())]).json("show run --region epoch", 0);
    assert_eq!(shown["run"]["seconds"], 12.0);
}
