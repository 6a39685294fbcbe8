//! `sampler trend`: steps and their causes, outliers, the order of runs, and the gate.

use serde_json::{Value, json};

use crate::inputs::{Folder, Job, assert_says, cime, each, fms, steps};
use crate::support::assert_near;

/// Less than 1% of noise, the same every time.
fn wobble(run: usize) -> f64 {
    [0.3, -0.5, 0.1, 0.7, -0.2, -0.6, 0.4][run % 7]
}

/// Runs in the folder `runs`, each of about 100 s plus what its `solve` gains.
fn history(gains: &[f64]) -> Vec<(String, String)> {
    let run = |(index, gain): (usize, &f64)| {
        let regions = [
            ("io", 30.0 + wobble(index)),
            ("solve", 70.0 + gain + index as f64 * 1e-4),
        ];
        (format!("runs/{index:02}"), steps(4, &regions))
    };
    gains.iter().enumerate().map(run).collect()
}

fn trend_of(gains: &[&[f64]], flags: &str, status: i32) -> Value {
    Folder::with(history(&gains.concat())).json(format!("trend runs {flags}").trim(), status)
}

#[test]
fn a_step_has_its_first_run_its_size_and_its_cause() {
    let result = trend_of(
        &[&[0.0; 5], &[40.0], &[0.0; 4], &[10.0; 8]],
        "--fail-over 5%",
        1,
    );
    assert_eq!(
        (each(&result["steps"], "at"), &result["outliers"]),
        (json!([10]), &json!([5]))
    );
    assert_near(&result["steps"][0]["change"], 0.1, 0.005);
    assert_eq!(result["steps"][0]["cause"], json!(["[ESMF]", "solve"]));
    assert_eq!(
        (&result["drift"], &result["verdict"]),
        (&json!(null), &json!("regression"))
    );
    assert_says(
        &result["lead"],
        &["rose by", "at 10, through solve", "05 is an outlier"],
    );
}

#[test]
fn a_few_slow_runs_that_pass_are_outliers() {
    for slow in 1..=4 {
        let result = trend_of(
            &[&[0.0; 9], &vec![20.0; slow], &[0.0; 9]],
            "--fail-over 5%",
            0,
        );
        assert_eq!(result["steps"], json!([]));
        assert_eq!(result["outliers"], json!(Vec::from_iter(9..9 + slow)));
    }
}

#[test]
fn the_gate_sets_the_latest_level_against_the_first() {
    let mended = trend_of(&[&[0.0; 8], &[20.0; 8], &[0.0; 8]], "--fail-over 5%", 0);
    assert_eq!(each(&mended["steps"], "at"), json!([8, 16]));
    trend_of(&[&[0.0; 8], &[4.0; 8], &[8.0; 8]], "--fail-over 5%", 1);
    let creeping: Vec<_> = (0..40).map(|run| f64::from(run) * 0.2).collect();
    let drifted = trend_of(&[&creeping], "--fail-over 5%", 1);
    assert_eq!(drifted["steps"], json!([]));
    assert_near(&drifted["drift"], 0.078, 0.01);

    let once = trend_of(&[&[0.0; 8], &[20.0]], "--fail-over 5%", 0);
    assert_says(&once["lead"], &["too early to say"]);
    trend_of(&[&[0.0; 8], &[20.0; 2]], "--fail-over 5%", 1);
    // They are slow, but at no one level.
    trend_of(&[&[0.0; 8], &[20.0, 50.0]], "--fail-over 5%", 2);
    trend_of(&[&[0.0, 20.0]], "--fail-over 5%", 2);
}

#[test]
fn a_named_region_is_followed_in_place_of_the_run() {
    let gains: [&[f64]; 2] = [&[0.0; 6], &[10.0; 6]];
    assert_eq!(
        trend_of(&gains, "--region io --fail-over 5%", 0)["steps"],
        json!([])
    );
    assert_near(
        &trend_of(&gains, "--region solve", 0)["steps"][0]["change"],
        1.0 / 7.0,
        0.001,
    );
    let folder = Folder::with(history(&[0.0; 3]));
    folder
        .run("trend runs --region solver")
        .refused(&["no region named `solver`", "solve"]);
    folder.run("trend runs/00").refused(&["two runs or more"]);
}

#[test]
fn runs_of_different_length_are_followed_per_simulated_day() {
    let run = |index: usize| {
        let days = [5, 10][index % 2];
        let seconds =
            f64::from(days) * (100.0 + wobble(index) + if index < 6 { 0.0 } else { 20.0 });
        (
            format!("{index:02}"),
            cime(
                days,
                seconds,
                &[("ATM", 0, 8, 1, seconds - 9.0), ("OCN", 8, 4, 1, 50.0)],
            ),
        )
    };
    let files: Vec<_> = (0..12).map(run).collect();
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    let result = Folder::with(files.clone()).json(&format!("trend {}", names.join(" ")), 0);
    assert_eq!(result["per_simulated_day"], true);
    assert_near(&result["runs"][1]["seconds"], 99.5, 1e-9);
    assert_near(&result["runs"][1]["sypd"], 86_400.0 / 365.0 / 99.5, 1e-9);
    assert_eq!(
        (
            each(&result["steps"], "at"),
            each(&result["steps"], "cause")
        ),
        (json!([6]), json!([["ATM"]]))
    );
}

/// A recording of its own launch, `night` days after the first.
fn recorded(night: u64, job: Job) -> String {
    let start = 1_800_000_000_000_000 + night * 86_400_000_000;
    let host = format!("n{night}");
    Job { host, ..job }
        .journal()
        .replace("1800000000000000", &start.to_string())
}

#[test]
fn recordings_go_by_their_dates_and_their_energy_is_followed_and_gated() {
    let night = |night: u64| {
        let cpu_watts = Some(if night < 4 { 100 } else { 115 });
        (
            format!("r{}", 9 - night),
            recorded(
                night,
                Job {
                    cpu_watts,
                    ..Job::default()
                },
            ),
        )
    };
    let folder = Folder::with((0..8).map(night));
    let result = folder.json(
        "trend r2 r3 r4 r5 r6 r7 r8 r9 --fail-over 5% --report out",
        1,
    );
    assert_eq!(
        each(&result["runs"], "joules"),
        json!([[2000.0; 4], [2300.0; 4]].concat())
    );
    assert_eq!(
        (&result["steps"], each(&result["energy"]["steps"], "at")),
        (&json!([]), json!([4]))
    );
    assert_eq!(result["energy"]["gated"], json!(["CPU"]));
    assert_eq!(folder.list("out"), ["energy.png", "report.md", "trend.png"]);
}

#[test]
fn a_failed_run_is_left_out_and_a_failed_latest_one_gets_no_verdict() {
    let night = |night: u64| {
        let job = match night {
            2 | 6 => Job {
                seconds: 3,
                status: Some(1),
                ..Job::default()
            },
            _ => Job::default(),
        };
        (format!("r{night}"), recorded(night, job))
    };
    let folder = Folder::with((0..7).map(night));
    let result = folder.json("trend r0 r1 r2 r3 r4 r5 --fail-over 5%", 0);
    assert_eq!(
        each(&result["runs"], "seconds"),
        json!([20.0, 20.0, null, 20.0, 20.0, 20.0])
    );
    assert_says(&result["lead"], &["Left out (failed or incomplete): r2"]);
    folder.json("trend r0 r1 r2 r3 r4 r5 r6 --fail-over 5%", 2);
}

#[test]
fn a_run_that_is_timed_in_another_way_makes_no_step() {
    let mut files = history(&[0.0; 6]);
    files.extend((6..8).map(|index| {
        (
            format!("runs/{index:02}"),
            fms(4, &[("Total runtime", 300.0 * f64::from(index))]),
        )
    }));
    let result = Folder::with(files).json("trend runs", 0);
    assert_eq!(
        (&result["steps"], &result["runs"][7]["left_out"]),
        (&json!([]), &json!("other_source"))
    );
}

#[test]
fn one_run_stands_for_its_segments_and_its_report_has_their_plot() {
    let runs = history(&[[0.0; 5], [10.0; 5]].concat())
        .into_iter()
        .enumerate();
    let folder =
        Folder::with(runs.map(|(index, (_, text))| (format!("exp/output{index:03}/out"), text)));
    let result = folder.json("trend exp", 0);
    assert_eq!(
        (&result["segments_of"], &result["runs"][5]["name"]),
        (&json!("exp"), &json!("output005"))
    );
    assert_eq!(each(&result["steps"], "at"), json!([5]));
    folder.run("report exp -o out --svg").ok();
    assert!(
        folder
            .text("out/trend.svg")
            .contains("output005, through solve")
    );

    let csv = folder.run("trend exp --format csv").ok().stdout;
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(
        lines[0],
        "index,name,started,seconds,level,cores,simulated_days,sypd,chsy,joules,modelled,step,cause,outlier,left_out"
    );
    assert!(
        lines.len() == 11 && lines[6].contains("[ESMF] > solve,false"),
        "{csv}"
    );
}

#[test]
fn a_short_history_that_has_risen_never_passes() {
    for gains in [&[0.0, 10.0, 20.0, 30.0][..], &[0.0, 20.0, 21.0, 20.5]] {
        trend_of(&[gains], "--fail-over 5%", 2);
    }
    trend_of(&[&[0.0], &[20.0; 12]], "--fail-over 5%", 2);
    let steady = trend_of(&[&[0.0, 4.0, 8.0, 12.0, 16.0, 20.0]], "--fail-over 5%", 1);
    assert_near(&steady["drift"], 0.2, 0.02);
}

#[test]
fn a_night_that_left_no_table_is_named_and_the_latest_gets_no_verdict() {
    let with_crash = |night: &str| {
        let mut files = history(&[0.0; 8]);
        files.retain(|(name, _)| name != night);
        files.extend([night, "runs/notes"].map(|name| (name.to_owned(), "FATAL\n".to_owned())));
        files.push(("base".into(), steps(4, &[("io", 30.0), ("solve", 70.0)])));
        Folder::with(files)
    };
    let earlier = with_crash("runs/03");
    assert_says(
        &earlier.json("trend runs --fail-over 5%", 0)["warnings"],
        &["03: named like"],
    );
    earlier.json("compare runs base --fail-over 5%", 0);
    earlier
        .run("compare base --new runs --fail-over 5%")
        .refused(&["03", "no verdict"]);
    let latest = with_crash("runs/08");
    latest.json("trend runs --fail-over 5%", 2);
    latest.json("compare runs base --fail-over 5%", 0);
    latest
        .run("compare runs --fail-over 5%")
        .refused(&["08", "no verdict"]);
}

#[test]
fn a_folder_of_recordings_is_followed_night_by_night_beside_repeats() {
    let night = |night: u64| {
        let job = Job {
            seconds: if night < 4 { 20 } else { 30 },
            ..Job::default()
        };
        let name = format!(r#""name":"night{night}""#);
        let name = match night {
            1 | 2 => format!(r#"{name},"repeat":{{"series":"s","number":{night}}}"#),
            _ => name,
        };
        (
            format!("h/{night}/n1.json"),
            recorded(night, job).replace(r#""name":"job""#, &name),
        )
    };
    let result = Folder::with((0..8).map(night)).json("trend h --fail-over 5%", 1);
    assert_says(&result["lead"], &["rose by 50.0% at night4"]);
}
