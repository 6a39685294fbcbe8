//! The rule of `--fail-over`, and what may never pass it.

use serde_json::json;

use crate::inputs::{Folder, Job, assert_says, cime, esmf, fms, gptl, region, steps};
use crate::support::assert_near;

fn run(solve: f64, io: f64) -> String {
    steps(4, &[("solve", solve), ("io", io)])
}

#[test]
fn the_run_fails_past_the_threshold_and_not_at_it() {
    let folder = Folder::with([
        ("base", run(98.0, 2.0)),
        ("at", run(102.9, 2.1)),
        ("past", run(103.0, 2.1)),
    ]);
    assert_eq!(
        folder.json("compare base at --fail-over 5%", 0)["verdict"],
        "ok"
    );
    let failed = folder.json("compare base past --fail-over 5%", 1);
    assert_eq!(
        (&failed["verdict"], &failed["seconds"]["verdict"]),
        (&json!("regression"), &json!("regression"))
    );
    assert_near(&failed["seconds"]["change"], 0.051, 1e-9);
    let table = folder.run("compare base past --fail-over 5%");
    assert!(
        table
            .stdout
            .contains("Failed the gate of 5%: wall time, 2 regions ("),
        "{}",
        table.stdout
    );
}

#[test]
fn without_a_gate_nothing_fails() {
    let result = Folder::with([("base", run(98.0, 2.0)), ("new", run(198.0, 2.0))])
        .json("compare base new", 0);
    assert_eq!(
        (&result["verdict"], &region(&result, "solve")["verdict"]),
        (&json!("ok"), &json!("slower"))
    );
}

#[test]
fn one_slow_baseline_does_not_widen_the_noise() {
    let files = [("a", 98.0), ("b", 99.0), ("slow", 138.0), ("new", 110.0)];
    let folder = Folder::with(files.map(|(name, solve)| (name, run(solve, 2.0))));
    let seconds = &folder.json("compare a slow b new --fail-over 5%", 1)["seconds"];
    assert_eq!(
        [&seconds["base"], &seconds["base_min"], &seconds["base_max"]],
        [101.0, 100.0, 140.0]
    );
}

#[test]
fn a_change_past_the_threshold_that_noise_could_explain_gets_no_verdict() {
    let files = [
        ("a", 90.0),
        ("b", 98.0),
        ("c", 106.0),
        ("near", 102.0),
        ("past", 107.0),
        ("far", 140.0),
    ];
    let folder = Folder::with(files.map(|(name, solve)| (name, run(solve, 2.0))));
    for (new, status, verdict) in [
        ("near", 0, "ok"),
        ("past", 2, "undecided"),
        ("far", 1, "regression"),
    ] {
        let result = folder.json(&format!("compare a b c {new} --fail-over 5%"), status);
        assert_eq!(
            [&result["verdict"], &result["seconds"]["verdict"]],
            [verdict; 2]
        );
    }
    let said = folder.run("compare a b c past --fail-over 5% --format csv");
    assert!(
        said.stderr.contains("no verdict") && said.stderr.contains("noise could explain"),
        "{said:?}"
    );
}

#[test]
fn a_candidate_that_lacks_a_real_part_of_the_run_gets_no_verdict() {
    let whole = esmf(&[
        ("[ESM] Run", 4, 80.0, 80.0),
        ("  solve", 4, 79.0, 79.0),
        ("[ESM] Init", 4, 16.0, 16.0),
        ("[ESM] Final", 4, 4.0, 4.0),
    ]);
    let first_lines = |lines: usize| whole.split_inclusive('\n').take(lines).collect::<String>();
    let folder = Folder::with([
        ("whole", whole.clone()),
        ("cut", first_lines(3)),
        ("short", first_lines(4)),
        // It is 8% slower, of which the lost row hides 4%.
        ("hidden", first_lines(4).replace("16.0000", "24.0000")),
        ("renamed", whole.replace("Init", "Start")),
    ]);
    let cut = folder.json("compare whole cut --fail-over 5%", 2);
    assert_eq!(cut["missing"]["largest"], "[ESM] Init");
    assert_near(&cut["missing"]["share"], 0.2, 1e-9);
    assert_eq!(
        folder.json("compare whole hidden --fail-over 10% --region solve", 0)["missing"],
        json!(null)
    );
    assert_ne!(
        folder.run("compare whole hidden --fail-over 5%").status,
        Some(0)
    );
    for passes in [
        "whole short --fail-over 5%",
        "whole renamed --fail-over 5%",
        "whole cut",
    ] {
        folder.json(&format!("compare {passes}"), 0);
    }
}

#[test]
fn the_gate_says_what_it_checked_and_that_no_energy_was() {
    let shared = |watts| {
        Job {
            cpu_watts: Some(watts),
            others: 8,
            ..Job::default()
        }
        .journal()
    };
    let folder = Folder::with([
        ("base", shared(100)),
        ("new", shared(113)),
        ("alone", Job::default().journal()),
    ]);
    assert_eq!(
        folder.json("compare base new --fail-over 5%", 0)["gated"],
        json!(["time"])
    );
    assert_eq!(
        folder.json("compare alone alone --fail-over 5%", 0)["gated"],
        json!(["time", "energy"])
    );
    let said = folder
        .run("compare base new --fail-over 5% --format markdown")
        .stdout;
    assert_says(
        &json!(said),
        &["It checked wall time.", "No energy was gated: CPU"],
    );
}

#[test]
fn a_small_region_is_only_slower_unless_it_is_named() {
    let folder = Folder::with([("base", run(98.0, 2.0)), ("new", run(98.0, 4.0))]);
    let io = region(&folder.json("compare base new --fail-over 5%", 0), "io").clone();
    assert_eq!(
        [&io["base"], &io["new"], &io["change"], &io["verdict"]],
        [&json!(2.0), &json!(4.0), &json!(1.0), &json!("slower")]
    );
    assert_eq!(
        region(
            &folder.json("compare base new --fail-over 5% --region io", 1),
            "io"
        )["verdict"],
        "regression"
    );
}

#[test]
fn a_large_region_fails_though_the_run_is_quicker() {
    let result = Folder::with([("base", run(50.0, 50.0)), ("new", run(56.0, 30.0))])
        .json("compare base new --fail-over 5%", 1);
    assert_says(&result["lead"], &["14.0% less time", "solve"]);
}

#[test]
fn regions_go_by_the_slowest_rank() {
    let skewed = |max| esmf(&[("[ESMF]", 4, 100.0, 100.0), ("  solve", 4, 60.0, max)]);
    let result = Folder::with([("base", skewed(62.0)), ("new", skewed(80.0))])
        .json("compare base new --fail-over 5%", 1);
    assert_eq!(region(&result, "solve")["new"], 80.0);
    assert_says(
        &result["lead"],
        &["solve fails the gate, 29.0% longer on its slowest rank"],
    );
}

#[test]
fn a_failed_or_incomplete_run_on_either_side_is_refused() {
    let whole = fms(2, &[("Total runtime", 10.0), ("Ocean", 5.0), ("Ice", 4.0)]);
    let folder = Folder::with([
        ("good", Job::default().journal()),
        (
            "failed",
            Job {
                status: Some(3),
                seconds: 2,
                ..Job::default()
            }
            .journal(),
        ),
        (
            "killed",
            Job {
                status: None,
                ..Job::default()
            }
            .journal(),
        ),
        (
            "cut.out",
            whole[..whole.find("Ice").unwrap() + 40].to_owned(),
        ),
        ("whole.out", whole),
    ]);
    folder
        .run("compare good failed --fail-over 5%")
        .refused(&["failed with status 3"]);
    folder
        .run("compare killed good --fail-over 5%")
        .refused(&["killed is incomplete"]);
    folder
        .run("compare whole.out cut.out --fail-over 5% --report out")
        .refused(&["cut.out is incomplete"]);
    assert!(folder.list("out").is_empty());
}

#[test]
fn runs_with_nothing_in_common_are_refused() {
    let folder = Folder::with([
        ("tree", run(98.0, 2.0)),
        ("other", esmf(&[("main", 4, 50.0, 50.0)])),
        ("clocks", fms(4, &[("Total runtime", 10.0)])),
        ("recorded", Job::default().journal()),
    ]);
    for paths in [
        "tree other",
        "tree clocks",
        "tree recorded",
        "tree other tree",
    ] {
        folder
            .run(&format!("compare {paths} --fail-over 5%"))
            .refused(&["nothing in common"]);
    }
}

#[test]
fn a_gate_that_could_never_fail_is_refused() {
    let folder = Folder::with([("base", gptl(8, 100.0)), ("new", gptl(8, 150.0))]);
    folder
        .run("compare base new --fail-over 5%")
        .refused(&["--region"]);
    let result = folder.json("compare base new --fail-over 5% --region LOOP", 1);
    assert_eq!(
        [&result["seconds"]["base"], &result["seconds"]["new"]],
        [100.0, 150.0]
    );
    assert_eq!(
        folder.json("compare base new", 0)["seconds"]["new"],
        json!(null)
    );
}

#[test]
fn start_up_outside_the_named_loop_is_not_gated() {
    let folder = Folder::with([
        ("base", gptl(8, 100.0)),
        ("new", gptl(8, 100.0).replace("900.000", "990.000")),
    ]);
    assert_eq!(
        region(
            &folder.json("compare base new --fail-over 5% --region LOOP", 0),
            "INIT"
        )["verdict"],
        "slower"
    );
}

#[test]
fn a_named_region_must_be_on_both_sides() {
    let folder = Folder::with([
        ("base", run(98.0, 2.0)),
        ("new", steps(4, &[("solve", 98.0)])),
    ]);
    folder
        .run("compare base new --fail-over 5% --region typo")
        .refused(&["`typo`", "--filter"]);
    folder
        .run("compare base new --fail-over 5% --region io")
        .refused(&["`io`", "one side"]);
}

#[test]
fn runs_of_different_length_are_compared_per_day() {
    let of = |days: u32, each: f64| {
        let total = f64::from(days) * each;
        cime(
            days,
            total,
            &[("ATM", 0, 8, 1, total * 0.9), ("OCN", 8, 2, 1, total * 0.5)],
        )
    };
    let folder = Folder::with([
        ("short", of(5, 20.0)),
        ("long", of(20, 20.0)),
        ("slow", of(2, 25.0)),
    ]);
    let same = folder.json("compare short long --fail-over 5%", 0);
    assert_eq!(
        (&same["per_simulated_day"], &region(&same, "ATM")["new"]),
        (&json!(true), &json!(18.0))
    );
    let slow = folder.json("compare long slow --fail-over 5%", 1);
    assert_says(&slow["lead"], &["25.0% longer per simulated day", "ATM"]);
    assert_near(
        &slow["throughput"]["sypd"]["new"],
        86_400.0 / 365.0 / 25.0,
        1e-9,
    );
    assert_near(
        &slow["throughput"]["chsy"]["new"],
        10.0 * 25.0 * 365.0 / 3600.0,
        1e-9,
    );
}

#[test]
fn lengths_can_be_given_and_are_asked_for_when_calls_differ() {
    let calls = |text: String, calls: &str| text.replace(" 1        ", &format!(" {calls:9}"));
    let folder = Folder::with([
        ("base", calls(run(98.0, 2.0), "24")),
        ("new", calls(run(196.0, 4.0), "48")),
    ]);
    assert_says(
        &folder.json("compare base new --fail-over 5%", 1)["warnings"],
        &["24 times", "--lengths"],
    );
    folder.json("compare base new --fail-over 5% --lengths 1d,2d", 0);
    folder
        .run("compare base new --lengths 1d,2d,3d")
        .refused(&["3 simulated lengths", "2 runs"]);
}

#[test]
fn bad_usage_is_refused() {
    let folder = Folder::with([("base", run(98.0, 2.0))]);
    folder.run("compare base").refused(&["two runs"]);
    folder.run("compare base missing").refused(&["missing"]);
    for threshold in ["5", "-5%", "NaN%", "%"] {
        folder
            .run(&format!("compare base base --fail-over={threshold}"))
            .refused(&["5%"]);
    }
}

#[test]
fn csv_has_the_run_and_every_region() {
    let folder = Folder::with([
        ("base", steps(4, &[("=sum", 10.0)])),
        ("new", steps(4, &[("=sum", 15.0)])),
    ]);
    let csv = folder.run("compare base new --format csv").ok().stdout;
    let wanted = [
        "kind,profile,path,occurrence,unit,base,base_min,base_max,new,change,verdict,change_low,change_high,new_min,new_max",
        "run,,time,,s,10,10,10,15,0.5,slower,,,15,15",
        "region,new,[ESMF],0,s,10,10,10,15,0.5,slower,,,15,15",
        "region,new,[ESMF] > =sum,0,s,10,10,10,15,0.5,slower,,,15,15",
    ];
    assert_eq!(csv.lines().collect::<Vec<_>>(), wanted);
}
