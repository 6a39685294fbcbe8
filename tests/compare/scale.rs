//! Speed-up, efficiency, and what limits them.

use serde_json::{Value, json};

use crate::inputs::{Folder, assert_says, cime, each, esmf, gptl, region, steps};
use crate::support::assert_near;

/// A fifth of the time on one core is serial.
fn study() -> Folder {
    Folder::with([1, 2, 4, 8].map(|cores| {
        (
            format!("n{cores}"),
            steps(cores, &[("solve", 80.0 / f64::from(cores)), ("io", 20.0)]),
        )
    }))
}

#[track_caller]
fn assert_all_near(found: &Value, wanted: &[f64]) {
    assert_eq!(found.as_array().unwrap().len(), wanted.len(), "{found}");
    wanted
        .iter()
        .enumerate()
        .for_each(|(index, &wanted)| assert_near(&found[index], wanted, 1e-4));
}

#[test]
fn strong_scaling_is_against_the_fewest_cores_in_any_order() {
    let result = study().json("scale n8 n1 n4 n2 --simulated 1y", 0);
    assert_eq!(
        each(&result["runs"], "name"),
        json!(["n1", "n2", "n4", "n8"])
    );
    assert_all_near(
        &each(&result["runs"], "speedup"),
        &[1.0, 100.0 / 60.0, 2.5, 100.0 / 30.0],
    );
    assert_all_near(
        &each(&result["runs"], "efficiency"),
        &[1.0, 0.8333, 0.625, 0.4167],
    );
    assert_all_near(
        &each(&result["runs"], "sypd"),
        &[864.0, 1440.0, 2160.0, 2880.0],
    );
    assert_near(&result["runs"][3]["chsy"], 8.0 * 30.0 / 3600.0, 1e-12);
    assert_eq!(result["runs"][0]["joules"], json!(null));
    assert_all_near(
        &each(&study().json("scale n2 n8", 0)["runs"], "efficiency"),
        &[1.0, 0.5],
    );
}

#[test]
fn the_serial_fraction_and_the_region_behind_it_are_found() {
    let result = study().json("scale n1 n2 n4 n8", 0);
    assert_near(&result["amdahl"]["serial_fraction"], 0.2, 1e-9);
    assert_near(&result["amdahl"]["worst_error"], 0.0, 1e-9);
    assert_eq!(
        result["findings"][0],
        "First to stop scaling, with a speed-up below 70% of the run's ideal on 2 cores: io."
    );
    assert_all_near(&region(&result, "solve")["efficiency"], &[1.0; 4]);
    assert_eq!(region(&result, "io")["lost_seconds"], 17.5);
}

#[test]
fn the_largest_efficient_count_follows_the_target_and_is_never_beyond_the_runs() {
    let folder = study();
    let largest =
        |target: &str| folder.json(&format!("scale n1 n2 n4 n8 --efficiency {target}"), 0);
    assert_eq!(
        ["90%", "70%", "62.5%", "40%"].map(|target| largest(target)["efficient_cores"].clone()),
        [1, 2, 4, 8]
    );
    assert_says(&largest("40%")["lead"], &["more cores were not tried"]);
    assert_says(
        &folder.json("scale n1 n2", 0)["findings"],
        &["Two core counts cannot show whether the law holds"],
    );
}

#[test]
fn runs_that_beat_the_ideal_or_slow_down_get_no_serial_fraction() {
    let folder = Folder::with(
        [("n1", 1, 100.0), ("cached", 2, 40.0), ("worse", 2, 130.0)]
            .map(|(name, cores, time)| (name, steps(cores, &[("all", time)]))),
    );
    let (quick, slow) = (
        folder.json("scale n1 cached", 0),
        folder.json("scale n1 worse", 0),
    );
    assert_eq!([&quick["amdahl"], &slow["amdahl"]], [&json!(null); 2]);
    assert_says(&quick["findings"], &["beat the ideal"]);
    assert_says(&slow["findings"], &["quickest on 1 core"]);
}

#[test]
fn a_parent_is_passed_over_for_the_child_that_stops_scaling() {
    let run = |cores: u32| {
        let ocean = 60.0 / f64::from(cores) + 10.0;
        let all = ocean + 30.0 / f64::from(cores);
        esmf(&[
            ("[ESMF]", cores, all, all),
            ("  ocean", cores, ocean, ocean),
            ("    halo", cores, 10.0, 10.0),
        ])
    };
    let result = Folder::with([("a", run(1)), ("b", run(10))]).json("scale a b", 0);
    assert_eq!(
        result["findings"][0],
        "First to stop scaling, with a speed-up below 70% of the run's ideal on 10 cores: halo."
    );
}

#[test]
fn weak_scaling_expects_an_unchanged_time() {
    let folder = Folder::with([(1, 0.0), (8, 25.0)].map(|(cores, halo)| {
        (
            format!("n{cores}"),
            steps(cores, &[("solve", 90.0), ("halo", 10.0 + halo)]),
        )
    }));
    let result = folder.json("scale n1 n8 --weak", 0);
    assert_all_near(&each(&result["runs"], "efficiency"), &[1.0, 0.8]);
    assert_all_near(&region(&result, "halo")["efficiency"], &[1.0, 10.0 / 35.0]);
    assert_eq!(result["amdahl"], json!(null));
}

#[test]
fn repeats_give_a_median_and_a_range() {
    let files = [
        ("a", 1, 100.0),
        ("b", 2, 50.0),
        ("c", 2, 80.0),
        ("d", 2, 62.5),
    ];
    let result =
        Folder::with(files.map(|(name, cores, time)| (name, steps(cores, &[("all", time)]))))
            .json("scale a b c d", 0);
    let run = &result["runs"][1];
    assert_eq!(
        [&run["seconds"], &run["time_range"], &run["efficiency"]],
        [&json!(62.5), &json!([50.0, 80.0]), &json!(0.8)]
    );
    assert_eq!(run["names"], json!(["b", "c", "d"]));
}

#[test]
fn runs_of_different_length_are_scaled_per_day() {
    let run = |days, cores, time| {
        cime(
            days,
            time,
            &[
                ("ATM", 0, cores, 1, time * 0.8),
                ("OCN", 0, cores, 1, time * 0.2),
            ],
        )
    };
    let result =
        Folder::with([("a", run(2, 8, 200.0)), ("b", run(10, 16, 625.0))]).json("scale a b", 0);
    assert_eq!(
        (
            each(&result["runs"], "seconds"),
            each(&result["runs"], "time")
        ),
        (json!([200.0, 625.0]), json!([100.0, 62.5]))
    );
    assert_all_near(&each(&result["runs"], "efficiency"), &[1.0, 0.8]);
    assert_all_near(&region(&result, "ATM")["efficiency"], &[1.0, 0.8]);
}

#[test]
fn a_gptl_study_needs_its_region_and_leaves_start_up_out() {
    let folder = Folder::with([("a", gptl(8, 100.0)), ("b", gptl(16, 60.0))]);
    folder.run("scale a b").refused(&["--region"]);
    folder.run("scale a b --region typo").refused(&["`typo`"]);
    let result = folder.json("scale a b --region LOOP --simulated 0.5d", 0);
    assert_all_near(&each(&result["runs"], "sdpd"), &[432.0, 720.0]);
    assert_eq!(
        result["findings"][0],
        "First to stop scaling, with a speed-up below 70% of the run's ideal on 16 cores: a:sum."
    );
}

#[test]
fn cores_can_be_given_and_must_differ() {
    let folder = study();
    assert_eq!(
        each(
            &folder.json("scale n2 n1 --cores 256,128", 0)["runs"],
            "cores"
        ),
        json!([128, 256])
    );
    folder
        .run("scale n1 n2 n4 --cores 1,2")
        .refused(&["2 core counts", "3 runs"]);
    folder
        .run("scale n2 n2")
        .refused(&["same number of cores", "--cores"]);
    folder.run("scale n1 n2 --efficiency 0.7").refused(&["70%"]);
}

#[test]
fn csv_has_a_row_for_each_count_or_each_region() {
    let csv = |flags: &str| {
        study()
            .run(&format!("scale n1 n4 --format csv{flags}"))
            .ok()
            .stdout
    };
    assert_eq!(
        csv("").lines().nth(2),
        Some("n4,4,1,40,40,,,2.5,0.625,,,,,,0.044444444444444446,,")
    );
    assert_eq!(
        csv(" --all").lines().nth(2),
        Some("n4,[ESMF] > io,0,4,20,1,0.25,")
    );
}

#[test]
fn throughput_follows_from_the_median_time() {
    let runs = [("a", 8, 100.0), ("b", 8, 120.0), ("c", 16, 60.0)];
    let logs = runs.map(|(name, cores, seconds)| (name, steps(cores, &[("TOT", seconds)])));
    let folder = Folder::with(logs);
    let row = &folder.json("scale a b c --lengths 10d,20d,10d", 0)["runs"][0];
    let sypd = 86_400.0 / 365.0 / 8.0;
    let figures = json!(["time", "seconds", "sypd", "sdpd", "chsy"].map(|field| &row[field]));
    assert_all_near(
        &figures,
        &[8.0, 120.0, sypd, 10_800.0, 8.0 * 8.0 * 365.0 / 3600.0],
    );
    assert_near(
        &folder.json("compare a b c --lengths 10d,20d,10d", 0)["throughput"]["sypd"]["base"],
        sypd,
        1e-9,
    );
}

#[test]
fn a_component_is_judged_by_its_own_ranks() {
    let run = |all: u32, ocean: u32, seconds: f64| {
        let total = 50_000.0 / f64::from(all);
        esmf(&[
            ("[ESMF]", all, total, total),
            ("  OCN", ocean, seconds, seconds),
            ("  io", 1, 40.0, 40.0),
        ])
    };
    let folder = Folder::with([("a", run(100, 10, 400.0)), ("b", run(200, 40, 125.0))]);
    let named = folder.json("scale a b --region OCN", 0);
    assert_eq!(each(&named["runs"], "cores"), json!([10, 40]));
    assert_near(&named["runs"][1]["efficiency"], 0.8, 1e-9);
    assert_says(&named["lead"], &["On 40 cores OCN is"]);
    assert_eq!(each(&named["regions"], "label"), json!(["OCN"]));

    let whole = folder.json("scale a b", 0);
    assert_near(&region(&whole, "OCN")["efficiency"][1], 0.8, 1e-9);
    // A region that keeps its one rank loses none of its efficiency, and still holds the run back.
    let io = region(&whole, "io");
    assert_eq!(
        (&io["efficiency"][1], &io["limits"]),
        (&json!(1.0), &json!(true))
    );
    folder
        .run("scale a b --region io")
        .refused(&["same number of ranks", "--cores"]);
}
