//! Which components set a coupled model's pace.

use serde_json::{Value, json};

use crate::inputs::{Folder, assert_says, cime, coupled, each, esmf, steps};
use crate::support::assert_near;

fn balance(log: String) -> Value {
    Folder::with([("log", log)]).json("show log", 0)["coupling"].clone()
}

#[test]
fn the_longest_component_can_be_the_one_that_waits() {
    let found = balance(coupled(600.0, 198.0, 700.0));
    assert_eq!(
        (&found["bottleneck"], &found["basis"]),
        (&json!(["ATM", "ICE"]), &json!("connectors"))
    );
    assert_says(
        &found["lead"],
        &[
            "in turn on shared ranks",
            "OCN has the largest time, yet it waits",
        ],
    );
    assert_says(
        &found["evidence"],
        &["OCN has 4 ranks of its own", "[MED-TO-OCN] RunPhase1"],
    );
    assert_eq!(each(&found["components"], "ranks"), json!([4, 12, 8, 12]));
    assert_eq!(found["components"][0]["waiting_seconds"], 100.0);
    assert_near(&found["waiting_core_hours"], 4.0 * 100.0 / 3600.0, 1e-9);
    let table = Folder::with([("log", coupled(600.0, 198.0, 700.0))])
        .run("show log --flat")
        .ok()
        .stdout;
    assert!(
        table.contains("ATM and ICE are the bottleneck") && table.contains("0.111 core-hours"),
        "{table}"
    );
}

#[test]
fn a_slow_ocean_sets_the_pace_and_a_close_race_names_both_sides() {
    let found = balance(coupled(600.0, 198.0, 1000.0));
    assert_eq!(found["bottleneck"], json!(["OCN"]));
    assert_near(&found["waiting_core_hours"], 12.0 * 200.0 / 3600.0, 1e-9);
    assert_eq!(
        balance(coupled(600.0, 198.0, 805.0))["bottleneck"],
        json!(["OCN", "ATM", "ICE"])
    );
}

#[test]
fn without_a_layout_or_connectors_no_bottleneck_is_named() {
    let found = balance(esmf(&[
        ("[ESM] Run", 16, 100.0, 100.0),
        ("  [ATM] Run", 12, 60.0, 60.0),
        ("  [OCN] Run", 4, 90.0, 90.0),
    ]));
    assert_eq!(
        [
            &found["bottleneck"],
            &found["basis"],
            &found["waiting_core_hours"]
        ],
        [&json!([]), &json!(null), &json!(null)]
    );
    assert_eq!(each(&found["components"], "seconds"), json!([90.0, 60.0]));
}

#[test]
fn components_that_may_share_ranks_unseen_leave_the_bottleneck_open() {
    let found = balance(esmf(&[
        ("[ESM] Run", 16, 100.0, 100.0),
        ("  [MED] Run", 12, 60.0, 60.0),
        ("  [OCN] Run", 4, 50.0, 50.0),
        ("  [WAV] Run", 4, 48.0, 48.0),
        ("  [OCN-TO-MED] Run", 16, 15.0, 20.0),
        ("  [WAV-TO-MED] Run", 16, 15.0, 20.0),
    ]));
    assert_eq!(found["bottleneck"], json!([]));
}

#[test]
fn under_a_mediator_on_every_pet_only_the_counts_can_show_who_takes_turns() {
    let with = |atm: u32, ice: u32| {
        balance(esmf(&[
            ("[ESM] Run", 16, 80.0, 80.0),
            ("  [MED] Run", 16, 2.0, 2.0),
            ("  [OCN] Run", 4, 70.0, 70.0),
            ("  [ATM] Run", atm, 60.0, 60.0),
            ("  [ICE] Run", ice, 18.0, 18.0),
            ("  [MED-TO-OCN] Run", 16, 2.0, 8.0),
        ]))
    };
    assert_eq!(with(12, 8)["bottleneck"], json!(["ATM", "ICE"]));
    assert_eq!(with(8, 4)["bottleneck"], json!([]));
}

#[test]
fn connectors_that_show_no_wait_are_no_evidence() {
    let rows = [
        ("[ESM] Run", 16, 100.0),
        ("  [ATM] Run", 12, 50.0),
        ("  [OCN] Run", 4, 90.0),
        ("  [ATM-TO-OCN] Run", 16, 0.1),
    ];
    assert_eq!(
        balance(esmf(
            &rows.map(|(name, pets, time)| (name, pets, time, time))
        ))["bottleneck"],
        json!([])
    );
}

#[test]
fn components_on_every_pet_are_a_known_layout() {
    let found = balance(steps(
        4,
        &[("[ATM] RunPhase1", 95.0), ("[OCN] RunPhase1", 5.0)],
    ));
    assert_eq!(
        (&found["bottleneck"], &found["basis"]),
        (&json!(["ATM"]), &json!("layout"))
    );
}

#[test]
fn components_that_wait_for_each_other_have_no_one_bottleneck() {
    let found = balance(cime(
        1,
        100.0,
        &[("ATM", 0, 8, 1, 50.0), ("OCN", 8, 8, 1, 48.0)],
    ));
    assert_eq!(found["bottleneck"], json!([]));
    assert_says(&found["lead"], &["wait for each other"]);
}

#[test]
fn cimes_layout_says_who_takes_turns() {
    let layout = [
        ("ATM", 0, 12, 1, 70.0),
        ("LND", 0, 4, 1, 10.0),
        ("ICE", 4, 8, 1, 28.0),
        ("OCN", 12, 4, 1, 80.0),
    ];
    let found = balance(cime(1, 100.0, &layout));
    assert_eq!(
        (&found["bottleneck"], &found["basis"]),
        (&json!(["ATM", "ICE"]), &json!("layout"))
    );
    assert_eq!(
        each(&found["components"], "waiting_seconds"),
        json!([20.0, 2.0, 2.0, 20.0])
    );
    assert_near(
        &found["waiting_core_hours"],
        (4.0 * 20.0 + 8.0 * 2.0 + 4.0 * 20.0) / 3600.0,
        1e-9,
    );
    assert_eq!(
        found["components"][1]["place"],
        json!({ "offset": 0, "span": 12, "start": 28.0 })
    );
}

#[test]
fn strides_can_keep_overlapping_ranges_apart() {
    let found = balance(cime(
        1,
        100.0,
        &[("ATM", 0, 8, 2, 60.0), ("OCN", 1, 8, 2, 95.0)],
    ));
    assert_eq!(found["bottleneck"], json!(["OCN"]));
}

#[test]
fn a_program_that_is_not_coupled_has_no_balance() {
    assert_eq!(
        balance(steps(4, &[("[ATM] RunPhase1", 9.0), ("io", 1.0)])),
        json!(null)
    );
}
