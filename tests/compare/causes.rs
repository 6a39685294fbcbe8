//! What a comparison blames.

use serde_json::{Value, json};

use crate::inputs::{Folder, Job, assert_says, cime, coupled, each, esmf, fms, region, steps};
use crate::support::assert_near;

fn compare(base: String, new: String) -> Value {
    Folder::with([("base", base), ("new", new)]).json("compare base new", 0)
}

#[test]
fn the_cause_is_the_region_whose_own_time_grew() {
    let run = |halo: f64| {
        let (ocean, all) = (50.0 + halo, 90.0 + halo);
        esmf(&[
            ("[ESMF]", 4, all, all),
            ("  [OCN] Run", 4, ocean, ocean),
            ("    halo", 4, halo, halo),
            ("  io", 4, 40.0, 40.0),
        ])
    };
    let result = compare(run(10.0), run(30.0));
    assert_eq!(
        result["lead"],
        "new took 20.0% longer than base (2 min 0 s against 100 s). \
         The main cause is halo in [OCN] Run: +20.0 s, or 100% of the time added."
    );
    assert_eq!(
        each(&result["causes"]["regions"], "rank_seconds"),
        json!([80.0])
    );
    assert_says(
        &compare(run(30.0), run(10.0))["lead"],
        &["less time", "halo", "the time saved"],
    );
}

#[test]
fn a_timer_that_was_added_or_removed_is_no_cause() {
    let run = |io: f64, inner: &[&'static str]| {
        let mut rows = vec![
            ("[ESMF]", 4, 60.0 + io, 60.0 + io),
            ("  ocean", 4, 60.0, 60.0),
        ];
        rows.extend(inner.iter().map(|&name| (name, 4, 25.1, 25.1)));
        rows.push(("  io", 4, io, io));
        esmf(&rows)
    };
    let inner = ["    halo", "    tracers"];
    for (before, after) in [(&inner[..], &[][..]), (&[], &inner)] {
        let result = compare(run(40.0, before), run(50.0, after));
        assert_eq!(each(&result["causes"]["regions"], "label"), json!(["io"]));
        assert_says(&result["lead"], &["io: +10.0 s, or 100%"]);
    }
}

#[test]
fn a_region_that_grew_is_not_called_the_cause_of_a_quicker_run() {
    let run = |ocean: f64, io: f64| {
        let all = ocean + io;
        esmf(&[
            ("[ESMF]", 4, all, all),
            ("  ocean", 4, ocean, ocean),
            ("  io", 4, io, io),
        ])
    };
    let folder = Folder::with([("base", run(60.0, 40.0)), ("new", run(30.0, 60.0))]);
    assert_eq!(
        folder.json("compare base new --fail-over 5%", 1)["lead"],
        "new took 10.0% less time than base (90.0 s against 100 s). \
         Some regions grew all the same, and most of all io: +20.0 s, or 100% of the time added."
    );
}

#[test]
fn the_connector_that_waits_is_not_the_culprit() {
    let result = compare(coupled(60.0, 18.0, 80.0), coupled(60.0, 18.0, 100.0));
    assert_eq!(
        each(&result["causes"]["waiting"], "label"),
        json!(["[OCN-TO-MED] RunPhase1"])
    );
    assert_near(&result["causes"]["waiting"][0]["rank_seconds"], 240.0, 1e-6);
    assert_says(
        &result["lead"],
        &[
            "spread",
            "tracers",
            "barotropic",
            "100% of it is within [OCN] RunPhase1",
        ],
    );
    assert!(!result["lead"].as_str().unwrap().contains("-TO-"));
}

#[test]
fn causes_are_weighed_by_their_ranks() {
    let run = |wide: f64, narrow: f64| {
        cime(
            1,
            100.0 + wide,
            &[
                ("ATM", 0, 64, 1, 90.0 + wide),
                ("WAV", 64, 2, 1, 20.0 + narrow),
            ],
        )
    };
    assert_eq!(
        each(
            &compare(run(0.0, 0.0), run(5.0, 40.0))["causes"]["regions"],
            "label"
        ),
        json!(["ATM", "WAV"])
    );
}

#[test]
fn a_spread_change_names_three() {
    let run = |more: f64| {
        steps(
            2,
            &[
                ("a", 9.0 + more * 4.0),
                ("b", 9.0 + more * 3.0),
                ("c", 9.0 + more * 2.0),
                ("d", 9.0 + more),
            ],
        )
    };
    assert_says(
        &compare(run(0.0), run(1.0))["lead"],
        &["spread", "a (40%), b (30%) and c (20%)."],
    );
}

#[test]
fn a_renamed_region_is_listed_but_not_blamed() {
    let result = compare(
        steps(2, &[("old", 50.0), ("io", 10.0)]),
        steps(2, &[("fresh", 50.0), ("io", 20.0)]),
    );
    assert_says(&result["lead"], &["cause is io"]);
    let figures = |name| {
        ["base", "new", "change", "verdict"].map(|field| region(&result, name)[field].clone())
    };
    assert_eq!(json!(figures("old")), json!([50.0, null, null, "vanished"]));
    assert_eq!(
        json!(figures("fresh")),
        json!([null, 50.0, null, "appeared"])
    );
}

#[test]
fn a_new_region_can_be_the_cause() {
    let result = compare(
        steps(2, &[("solve", 50.0)]),
        steps(2, &[("solve", 50.0), ("debug dump", 9.0)]),
    );
    assert_says(&result["lead"], &["debug dump, which is new"]);
}

#[test]
fn of_overlapping_timers_the_narrowest_that_explains_half_is_named() {
    let run = |more: f64| {
        let clocks = [
            ("Total runtime", 100.0 + more),
            ("Main loop", 95.0 + more),
            ("Ocean", 70.0 + more),
        ];
        fms(
            4,
            &[
                &clocks[..],
                &[("Ocean dynamics", 30.0 + more * 0.9), ("Ice", 20.0)],
            ]
            .concat(),
        )
    };
    assert_says(
        &compare(run(0.0), run(20.0))["lead"],
        &["cause is Ocean dynamics", "90%"],
    );
}

#[test]
fn more_cores_get_a_warning_and_do_not_pass_for_more_work() {
    let result = compare(
        steps(4, &[("solve", 80.0), ("io", 20.0)]),
        steps(8, &[("solve", 45.0), ("io", 20.0)]),
    );
    assert_says(&result["warnings"], &["different core counts (4 and 8)"]);
    assert_says(&result["lead"], &["8 cores against 4", "cause is solve"]);
}

#[test]
fn noise_is_not_blamed_for_a_change_outside_the_regions() {
    let job = |seconds| {
        Job {
            seconds,
            ..Job::default()
        }
        .journal()
    };
    let folder = Folder::with([
        ("base/journal", job(20)),
        ("base/log", steps(2, &[("solve", 15.0)])),
        ("new/journal", job(30)),
        ("new/log", steps(2, &[("solve", 15.01)])),
    ]);
    let lead = &folder.json("compare base new", 0)["lead"];
    assert_says(lead, &["50.0% longer", "outside the timed regions"]);
    assert!(!lead.as_str().unwrap().contains("solve"));
}

#[test]
fn noise_is_not_blamed_for_a_change_in_waiting() {
    let run = |work: f64, wait: f64| steps(2, &[("[ATM] Run", work), ("[ATM-TO-OCN] Run", wait)]);
    assert_says(
        &compare(run(50.0, 5.0), run(50.01, 25.0))["lead"],
        &["the change is in waiting, in [ATM-TO-OCN] Run (+20.0 s)"],
    );
}

#[test]
fn equal_runs_have_no_cause() {
    let result = compare(coupled(60.0, 18.0, 70.0), coupled(60.0, 18.0, 70.0));
    assert_eq!(
        (&result["lead"], &result["causes"]),
        (
            &json!("new took the same time as base (80.0 s)."),
            &json!(null)
        )
    );
}

#[test]
fn new_and_vanished_regions_have_their_own_seconds() {
    let causes =
        |result: Value| ["label", "seconds"].map(|field| each(&result["causes"]["regions"], field));
    let renamed = compare(
        steps(8, &[("a", 50.0), ("b", 40.0)]),
        steps(8, &[("a", 50.0), ("b2", 41.0), ("c", 20.0)]),
    );
    assert_eq!(causes(renamed), [json!(["c"]), json!([20.0])]);
    let replaced = compare(
        steps(8, &[("atm", 60.0), ("ocn", 30.0)]),
        steps(8, &[("other", 40.0)]),
    );
    assert_eq!(
        causes(replaced),
        [json!(["atm", "ocn"]), json!([-60.0, -30.0])]
    );
}

#[test]
fn a_region_under_a_new_parent_changes_by_its_difference() {
    let rows = [
        ("[ESMF]", 90.0),
        ("  step", 90.0),
        ("    a", 50.0),
        ("    b", 40.0),
    ];
    let result = compare(
        steps(2, &[("a", 50.0), ("b", 30.0)]),
        esmf(&rows.map(|(name, time)| (name, 2, time, time))),
    );
    assert_says(&result["lead"], &["cause is b: +10.0 s, or 100%"]);
}

#[test]
fn one_core_is_singular() {
    assert_says(
        &compare(steps(2, &[("a", 5.0)]), steps(1, &[("a", 9.0)]))["lead"],
        &["with 1 core against 2"],
    );
}

#[test]
fn neither_the_lead_nor_a_table_names_a_cause_for_noise() {
    let run = |solve| steps(2, &[("solve", solve), ("io", 10.0)]);
    let folder = Folder::with([
        ("a", run(90.0)),
        ("b", run(92.0)),
        ("within", run(91.5)),
        ("beyond", run(120.0)),
    ]);
    let names_a_cause = |candidate: &str| {
        let text = folder.run(&format!("compare a b {candidate}")).ok().stdout;
        [
            text.contains("of the time"),
            text.contains("Where time was added"),
        ]
    };
    assert_eq!(names_a_cause("within"), [false, false]);
    assert_eq!(names_a_cause("beyond"), [true, true]);
}

#[test]
fn a_region_that_was_renamed_and_changed_counts_by_the_difference() {
    let base = steps(4, &[("dynamics", 50.0), ("radiation", 30.0)]);
    let new = steps(4, &[("dynamics", 60.0), ("rrtmgp", 34.0)]);
    let result = Folder::with([("base", base), ("new", new)]).json("compare base new", 0);
    let causes = &result["causes"]["regions"];
    assert_eq!(each(causes, "label"), json!(["dynamics", "rrtmgp"]));
    assert_near(&causes[1]["seconds"], 4.0, 1e-9);
}

#[test]
fn the_timer_that_is_the_runs_time_is_not_its_cause() {
    let job = |model: u32, setup: u32| {
        let timings = json!({
            "payu_model_run_duration_seconds": model,
            "payu_setup_duration_seconds": setup,
        });
        json!({ "timings": timings, "payu_run_status": 0 }).to_string()
    };
    let log = || esmf(&[("all", 4, 100.0, 100.0), ("  ocean", 4, 40.0, 40.0)]);
    let folder = Folder::with([
        ("usual/output000/log", log()),
        ("usual/payu_jobs/0/run/1.json", job(110, 5)),
        ("late/output000/log", log()),
        ("late/payu_jobs/0/run/2.json", job(140, 30)),
    ]);
    let lead = folder.json("compare usual late", 0)["lead"].to_string();
    assert!(lead.contains("lies outside the timed regions"), "{lead}");
}
