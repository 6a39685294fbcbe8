//! Segments that crashed, are missing, have not ended, or go on in another log.

use std::process::Command;

use serde_json::{Value, json};

use crate::made_up::{Cime, cylc_log, fms, ice, payu};
use crate::support::{self, assert_near, program, run};
use crate::{assert_warns, fields, folder, rows, show};

const CRASH: &str = "Segmentation fault\n";

fn outcome(summary: &Value) -> Value {
    fields(&summary["run"], &["seconds", "complete"])
}

#[test]
fn a_cycle_whose_last_submission_crashed_makes_the_run_incomplete() {
    let table = fms(100.0, 8);
    let good = [
        ("log/job/0/install/01/job.out", "done\n"),
        ("log/job/1/model/01/job.out", CRASH),
        ("log/job/1/model/02/job.out", &table),
        ("log/job/1/plot/01/job.out", "done\n"),
        ("log/job/3/model/01/job.out", &table),
    ];
    assert_eq!(outcome(&show(&good)), json!([200.0, true]));
    for crashed in [
        &[("log/job/2/model/01/job.out", CRASH)][..],
        &[
            ("log/job/2/model/01/job.out", &table),
            ("log/job/2/model/02/job.out", CRASH),
        ],
    ] {
        let folder = folder(&[&good, crashed].concat());
        let summary = support::show(folder.path(), &[]);
        assert_eq!(outcome(&summary), json!([200.0, false]));
        assert_warns(&summary, "this task's last submission has no timing table");
        assert_eq!(
            rows(&summary["run"]["segments"], &["name", "number"]),
            json!([["1", 0], ["3", 2]])
        );
        let others = support::show(folder.path(), &["--segments", "0,2"]);
        assert_eq!(outcome(&others), json!([200.0, true]));
    }
}

#[test]
fn a_cycle_whose_task_is_queued_or_running_is_not_yet_a_segment() {
    let (table, other) = (fms(100.0, 8), fms(101.0, 8));
    let outcome_with = |status: &str, more: &[(&str, &str)]| {
        let files = [
            ("log/job/1/model/01/job.out", &table[..]),
            ("log/job/2/model/01/job.out", &other),
            ("log/job/2/model/02/job.status", status),
        ];
        let summary = show(&[&files, more].concat());
        (outcome(&summary), summary["warnings"].to_string())
    };
    let queued = "CYLC_JOB_RUNNER_NAME=pbs\nCYLC_JOB_ID=7.pbs\n";
    let running =
        "CYLC_BATCH_SYS_NAME=slurm\nCYLC_JOB_PID=9\nCYLC_JOB_INIT_TIME=2026-03-01T00:00:00Z\n";
    for status in [queued, running] {
        let (outcome, warnings) = outcome_with(status, &[]);
        assert_eq!(outcome, json!([100.0, true]));
        assert!(warnings.contains("its cycle is not yet a segment"));
        let later = [("log/job/3/model/01/job.out", &table[..])];
        assert_eq!(outcome_with(status, &later).0, json!([200.0, false]));
    }
    for ending in [
        "CYLC_JOB_EXIT=ERR",
        "CYLC_JOB_RUNNER_EXIT_POLLED=2026-03-01T01:00:00Z",
    ] {
        let ended = format!("{queued}{ending}\n");
        assert_eq!(outcome_with(&ended, &[]).0, json!([100.0, false]));
    }
}

#[test]
fn a_stale_table_in_a_segments_folder_never_gives_its_time() {
    let (stale, own) = (fms(1200.0, 8), fms(1000.0, 8));
    let first = ("output000/ocean.out", fms(900.0, 8));
    let two_files = vec![
        ("output001/ocean.out", own.clone()),
        ("output001/ocean.out.old", stale.clone()),
    ];
    let appended = vec![("output001/ocean.out", format!("{stale}{own}"))];
    for rivals in [two_files, appended] {
        let alone = &show(&rivals)["runs"];
        assert_eq!(alone.as_array().unwrap().len(), 2);

        let mut files = [&rivals[..], std::slice::from_ref(&first)].concat();
        let undecided = show(&files);
        assert_eq!(outcome(&undecided), json!([900.0, false]));
        assert_warns(&undecided, "nothing tells which job made it");

        files.push(("payu_jobs/0/run/1.json", payu(910.0)));
        files.push(("payu_jobs/1/run/2.json", payu(1010.0)));
        let decided = show(&files);
        assert_eq!(outcome(&decided), json!([1920.0, true]));
        let mut totals = decided["totals"].as_array().unwrap().iter();
        let added = totals.find(|table| table["format"] == "fms").unwrap();
        assert_eq!(added["regions"][0]["max"], 1900.0);
    }
}

#[test]
fn an_empty_or_a_missing_output_folder_makes_the_run_incomplete() {
    let table = fms(100.0, 8);
    let gap = folder(&[("output001/out", &table), ("output004/out", &table)]);
    let summary = support::show(gap.path(), &[]);
    assert_eq!(outcome(&summary), json!([200.0, false]));
    assert_warns(&summary, "segments 2 to 3 are missing");
    let chosen = support::show(gap.path(), &["--segments", "1,4"]);
    assert_eq!(
        (outcome(&chosen), &chosen["warnings"]),
        (json!([200.0, true]), &json!([]))
    );

    for (segments, is_complete) in [("1,4", true), ("1,3..4", false)] {
        let words = ["export", ".", "--to", "bundle", "--segments", segments];
        let bundle = support::run_in(gap.path(), &words).ok().stdout;
        let saved = folder(&[("saved.json", &bundle)]);
        let summary = support::show(saved.path().join("saved.json"), &[]);
        assert_eq!(outcome(&summary), json!([200.0, is_complete]));
    }

    let last_is_empty = folder(&[("run/output001/out", &table)]);
    let root = last_is_empty.path();
    std::fs::create_dir(root.join("run/output002")).unwrap();
    assert_eq!(
        outcome(&support::show(root.join("run"), &[])),
        json!([100.0, false])
    );
    let Some(tar) = program("tar") else { return };
    run(Command::new(tar)
        .args(["cf", "run.tar", "run"])
        .current_dir(root))
    .ok();
    assert_eq!(
        outcome(&support::show(root.join("run.tar"), &[])),
        json!([100.0, false])
    );
}

#[test]
fn folders_that_only_look_like_segments_spoil_no_run() {
    let summary = show(&[
        ("model.out", fms(100.0, 8)),
        ("fields/output001/t.nc", "CDF\u{1}".into()),
    ]);
    assert_eq!(outcome(&summary), json!([100.0, true]));
}

#[test]
fn a_job_that_is_queued_or_running_is_not_yet_a_segment() {
    let queued = json!({ "scheduler_job_id": "3.pbs", "stage": "queued" });
    let running = json!({
        "scheduler_job_id": "3.pbs", "stage": "model-run", "timings": { "payu_setup_duration_seconds": 11.0 },
    });
    for report in [queued.to_string(), running.to_string()] {
        let summary = show(&[
            ("payu_jobs/0/run/1.json", payu(3500.0)),
            ("payu_jobs/1/run/2.json", payu(3700.0)),
            ("payu_jobs/2/run/3.json", report.clone()),
            ("payu_jobs/2/run/3.json.lock", String::new()),
        ]);
        assert_eq!(outcome(&summary), json!([7200.0, true]));
        assert_near(&summary["throughput"]["sypd"], 24.0, 1e-9);
        assert_eq!(summary["warnings"].as_array().unwrap().len(), 1);
        assert_warns(&summary, "payu job 2 has not ended");

        let alone = show(&[("3.json", report)]);
        assert_eq!(outcome(&alone), json!([null, false]));
        assert_warns(&alone, "has not ended");
    }
}

#[test]
fn the_throughput_is_that_of_the_segments_whose_length_is_known() {
    let from_cold = payu(9999.0).replace("model_start_time", "other");
    let summary = show(&[
        ("payu_jobs/0/run/1.json", from_cold),
        ("payu_jobs/1/run/2.json", payu(3600.0)),
    ]);
    assert_eq!(summary["run"]["seconds"], 13_599.0);
    assert_eq!(
        fields(
            &summary["throughput"],
            &["segments", "simulated_days", "sypd", "chsy"]
        ),
        json!([[1], 365.0, 24.0, 96.0])
    );
    assert_warns(&summary, "the throughput leaves out output000");
}

#[test]
fn a_workflows_starts_add_up_and_its_rollovers_continue_them() {
    let first = ("01-start-01.log", cylc_log(1, 1, [0, 2], false));
    let rolled_over = ("02-start-01.log", cylc_log(1, 2, [3, 5], true));
    let restart = ("03-restart-02.log", cylc_log(2, 1, [10, 13], true));
    let copy = ("copy", first.1.clone());
    let whole = show(&[first.clone(), rolled_over.clone(), restart, copy]);
    assert_eq!(outcome(&whole), json!([28_800.0, true]));
    assert_eq!(
        fields(&whole["run"], &["case", "started"]),
        json!(["demo/run1", "2026-03-01T00:00:00Z"])
    );
    assert_eq!(whole["warnings"], json!([]));

    assert_eq!(outcome(&show(&[first])), json!([7200.0, false]));
    let alone = show(&[rolled_over]);
    assert_eq!(outcome(&alone), json!([7200.0, false]));
    assert_warns(&alone, "goes on from an earlier one");
}

#[test]
fn a_file_in_a_tasks_working_folder_is_of_its_cycle() {
    let working = [
        ("work/1/model/out", fms(100.0, 8)),
        ("work/2/model/deep/out", fms(110.0, 8)),
    ];
    let log = [(
        "log/scheduler/01-start-01.log",
        cylc_log(1, 1, [0, 2], true),
    )];
    let summary = show(&[&working[..], &log].concat());
    assert_eq!(
        fields(&summary["run"], &["case", "seconds"]),
        json!(["demo/run1", 210.0])
    );
    assert_eq!(
        rows(&show(&working)["runs"], &["seconds"]),
        json!([[100.0], [110.0]])
    );
}

#[test]
fn a_jobs_file_that_ends_before_its_rows_makes_the_run_incomplete() {
    let cut = Cime::restart("demo", 2, 600.0).text();
    let summary = show(&[
        ("a", &Cime::cold("demo", 1, 600.0).text()[..]),
        ("b", &cut[..400]),
    ]);
    assert_eq!(
        fields(&summary["run"], &["seconds", "complete"]),
        json!([null, false])
    );
    assert_warns(&summary, "it ends before its Run Time rows");
}

#[test]
fn every_run_in_an_archive_that_is_cut_short_is_incomplete() {
    let (a, b) = (fms(100.0, 8), fms(200.0, 8));
    let archive = support::tar(&[("a/out", a.as_bytes()), ("b/out", b.as_bytes())]);
    let folder = folder(&[("other", fms(300.0, 8))]);
    support::write(&folder, "cut.tar", &archive[..archive.len() - 1024]);
    let runs = &support::show(folder.path(), &[])["runs"];
    assert_eq!(
        rows(runs, &["seconds", "complete"]),
        json!([[100.0, false], [200.0, false], [300.0, true]])
    );
}

#[test]
fn a_stale_table_is_left_out_though_it_is_appended_to_or_alone_of_its_kind() {
    let summary = show(&[
        ("payu_jobs/0/run/1.json", payu(910.0)),
        ("payu_jobs/1/run/2.json", payu(1010.0)),
        ("output000/ice.log", ice(900.0)),
        ("output001/ice.log", ice(500.0) + &ice(1000.0)),
        ("output000/ocean.out", fms(900.0, 8)),
        ("output001/ocean.out", fms(150.0, 8)),
    ]);
    let totals = summary["totals"].as_array().unwrap().iter();
    let added = totals.map(|table| {
        json!([
            table["format"],
            table["segments"],
            table["regions"][0]["max"]
        ])
    });
    let added: Vec<_> = added.filter(|table| table[0] != "payu").collect();
    assert_eq!(
        added,
        [json!(["cice", 2, 1900.0]), json!(["fms", 1, 900.0])]
    );
}

#[test]
fn a_task_that_failed_after_its_table_makes_the_run_incomplete() {
    for (exit, complete) in [("SUCCEEDED", true), ("ERR", false)] {
        let summary = show(&[
            ("log/job/1/model/01/job.out", fms(100.0, 8)),
            (
                "log/job/1/model/01/job.status",
                format!("CYLC_JOB_RUNNER_NAME=pbs\nCYLC_JOB_EXIT={exit}\n"),
            ),
        ]);
        assert_eq!(outcome(&summary), json!([100.0, complete]));
    }
}
