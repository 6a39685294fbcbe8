//! The exports for speedscope and Perfetto. `tests/browser` also loads them in speedscope itself.

use serde_json::{Value, json};

use crate::inputs::{Folder, Job, assert_says, each, esmf, fms};
use crate::support::assert_near;

fn export(log: String, to: &str) -> Value {
    Folder::with([("log", log)])
        .run(&format!("export log --to {to}"))
        .ok()
        .json()
}

fn side_by_side() -> String {
    esmf(&[
        ("all", 4, 10.0, 10.0),
        ("  \"atm\"", 3, 9.0, 9.0),
        ("    halo", 3, 2.0, 2.0),
        ("  ocn", 1, 8.0, 8.0),
        ("    halo", 1, 8.001, 8.001),
    ])
}

fn overlapping_windows() -> String {
    Job {
        windows: vec![
            ("outer", 0, 10),
            ("inner", 2, 4),
            ("inner", 4, 6),
            ("late", 8, 15),
        ],
        ..Job::default()
    }
    .journal()
}

fn events<'a>(trace: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    trace["traceEvents"]
        .as_array()
        .unwrap()
        .iter()
        .filter(move |event| event["ph"] == kind)
}

#[test]
fn speedscope_gets_own_rank_seconds_that_are_never_negative() {
    let file = export(side_by_side(), "speedscope");
    assert_eq!(
        each(&file["shared"]["frames"], "name"),
        json!(["all", "\"atm\"", "halo", "ocn"])
    );
    let profile = &file["profiles"][0];
    assert_eq!(
        profile["samples"],
        json!([[0], [0, 1], [0, 1, 2], [0, 3, 2]])
    );
    for (index, weight) in [5.0, 21.0, 6.0, 8.0].into_iter().enumerate() {
        assert_near(&profile["weights"][index], weight, 1e-9);
    }
    assert_near(&profile["endValue"], 40.0, 1e-9);
}

#[test]
fn speedscope_is_given_no_tree_where_there_is_none() {
    let profile = &export(
        fms(4, &[("Total runtime", 10.0), ("Ocean", 7.0)]),
        "speedscope",
    )["profiles"][0];
    assert_eq!(
        (&profile["samples"], &profile["weights"]),
        (&json!([[0], [1]]), &json!([10.0, 7.0]))
    );
    assert_says(&profile["name"], &["do not add up"]);
}

#[test]
fn a_run_with_nothing_for_speedscope_is_refused_and_leaves_no_file() {
    let folder = Folder::with([("log", Job::default().journal())]);
    folder
        .run("export log --to speedscope -o out.json")
        .refused(&["no timed regions or windows"]);
    assert_eq!(folder.list("."), ["log"]);
}

#[test]
fn windows_that_overlap_go_to_lanes_in_which_they_nest() {
    let file = export(overlapping_windows(), "speedscope");
    let lane = |index: usize| each(&file["profiles"][index]["events"], "type");
    assert_eq!(
        (lane(0), lane(1)),
        (json!(["O", "O", "C", "O", "C", "C"]), json!(["O", "C"]))
    );

    let trace = export(overlapping_windows(), "trace");
    let slices: Value = events(&trace, "X")
        .map(|each| json!([each["tid"], each["name"], each["ts"], each["dur"]]))
        .collect();
    let wanted = json!([
        [1, "outer", 0, 10_000_000],
        [1, "inner", 2_000_000, 2_000_000],
        [1, "inner", 4_000_000, 2_000_000],
        [2, "late", 8_000_000, 7_000_000],
    ]);
    assert_eq!(slices, wanted);
    assert_near(
        &events(&trace, "X").last().unwrap()["args"]["joules"],
        700.0,
        1e-6,
    );
}

#[test]
fn a_trace_has_a_counter_for_each_series_under_its_host() {
    let trace = export(Job::default().journal(), "trace");
    let power: Vec<_> = events(&trace, "C")
        .filter(|event| event["name"] == "cpu_power (W)")
        .collect();
    // A counter holds until its next event, so each mean stands at the start of its interval.
    assert_eq!((power.len(), &power[19]["ts"]), (20, &json!(19_000_000)));
    assert_near(&power[0]["args"]["value"], 100.0, 1e-6);
    assert!(
        events(&trace, "M")
            .any(|event| event["pid"] == power[0]["pid"] && event["args"]["name"] == "n1")
    );
}

#[test]
fn a_trace_nests_regions_within_the_runs_length() {
    let trace = export(side_by_side(), "trace");
    let slices: Value = events(&trace, "X")
        .map(|each| json!([each["ts"], each["dur"]]))
        .collect();
    assert_eq!(
        slices,
        json!([
            [0, 10_000_000],
            [0, 6_750_000],
            [0, 1_500_000],
            [6_750_000, 2_000_000],
            [6_750_000, 2_000_000]
        ])
    );
    assert_says(
        &events(&trace, "M").next().unwrap()["args"]["name"],
        &["not a timeline"],
    );
}
