//! Folders, restarts and duplicates.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{assert_near, run, run_in, show, write};
use crate::{column, gzip, log_text};

fn payu_job(seconds: f64, status: i32, hour: u32) -> String {
    json!({
        "scheduler_job_id": format!("{hour}.pbs"),
        "timings": { "payu_start_time": format!("2026-01-01T{hour:02}:00:00"), "payu_model_run_duration_seconds": seconds },
        "model_start_time": "0001-01-01T00:00:00", "model_finish_time": "0002-01-01T00:00:00", "model_calendar": "noleap",
        "payu_run_status": status,
    })
    .to_string()
}

/// A payu experiment whose segment N ran for 200 + N seconds.
pub fn experiment(root: &Path, segments: u32) {
    for number in 0..segments {
        let output = root.join(format!("archive/output{number:03}"));
        write(
            &output,
            "ESMF_Profile.summary",
            log_text("esmf-repeated-name.summary"),
        );
        write(&output, "model.out", log_text("fms-same-grain-nested.out"));
        write(
            &output,
            "ice/ice_diag.d.gz",
            gzip(log_text("cice-one-line-timers.log")),
        );
        write(
            &output,
            "ocean/ocean.nc",
            b"CDF\x02Timer   1:     Total      20.00 seconds\n",
        );
        write(
            root,
            &format!("archive/payu_jobs/{number}/run/1.json"),
            payu_job(200.0 + f64::from(number), 0, 5),
        );
    }
}

#[test]
fn twenty_segments_give_a_line_each_and_each_profile_added_up() {
    let folder = tempfile::tempdir().unwrap();
    experiment(folder.path(), 20);
    let summary = show(folder.path(), &[]);
    assert_eq!(
        (&summary["run"]["seconds"], &summary["run"]["seconds_from"]),
        (&json!(4190.0), &json!("payu"))
    );
    assert_eq!(summary["run"]["segments"][7]["name"], "output007");
    assert_eq!(summary["profiles"].as_array().unwrap().len(), 80);
    assert_eq!(
        column(&summary["totals"], "format"),
        json!(["esmf-summary", "cice", "fms", "payu"])
    );
    assert_eq!(
        column(&summary["totals"][0]["regions"], "mean"),
        json!([1000.0, 800.0, 80.0, 900.0, 180.0])
    );
    assert_near(
        &summary["throughput"]["sypd"],
        20.0 * 86_400.0 / 4190.0,
        1e-9,
    );
    assert_eq!(summary["warnings"], json!([]));

    let table = run_in(&folder, &["show", "."]).ok().stdout;
    assert_eq!(table.matches("output0").count(), 20, "{table}");
    assert_eq!(table.matches("Total runtime").count(), 1, "{table}");
}

#[test]
fn segments_are_selected_by_number_with_both_ends() {
    let folder = tempfile::tempdir().unwrap();
    experiment(folder.path(), 5);
    let seconds = |range| {
        column(
            &show(folder.path(), &["--segments", range])["run"]["segments"],
            "seconds",
        )
    };
    assert_eq!(seconds("1..3"), json!([201.0, 202.0, 203.0]));
    assert_eq!(seconds("0,3.."), json!([200.0, 203.0, 204.0]));
    assert_eq!(
        column(
            &show(folder.path(), &["--segments", "4"])["profiles"],
            "segment"
        ),
        json!([0, 0, 0, 0])
    );
    run_in(&folder, &["show", ".", "--segments", "9"]).refused(&["0 to 4"]);
}

#[test]
fn a_segment_takes_its_last_successful_job() {
    let folder = tempfile::tempdir().unwrap();
    experiment(folder.path(), 2);
    write(
        &folder,
        "archive/payu_jobs/1/run/0.json",
        payu_job(210.0, 0, 6),
    );
    write(
        &folder,
        "archive/payu_jobs/1/run/2.json",
        payu_job(9.0, 1, 7),
    );
    write(
        &folder,
        "archive/payu_jobs/2/run/3.json",
        payu_job(9.0, 1, 8),
    );
    let summary = show(folder.path(), &[]);
    assert_eq!(
        column(&summary["run"]["segments"], "seconds"),
        json!([200.0, 210.0])
    );
    assert_eq!(summary["warnings"].as_array().unwrap().len(), 3);
    // The last job failed, and nothing made it good.
    assert_eq!(summary["run"]["complete"], false);
    assert_eq!(
        show(folder.path(), &["--segments", "0..1"])["throughput"]["simulated_days"],
        730.0
    );
}

#[test]
fn costs_use_each_segments_own_cores() {
    let folder = tempfile::tempdir().unwrap();
    experiment(folder.path(), 2);
    write(
        &folder,
        "archive/output001/ESMF_Profile.summary",
        log_text("esmf-repeated-name.summary").replace("8      8 ", "16     16"),
    );
    let summary = show(folder.path(), &[]);
    assert_near(
        &summary["throughput"]["chsy"],
        (8.0 * 200.0 + 16.0 * 201.0) / 3600.0 / 2.0,
        1e-9,
    );
    assert_near(
        &summary["totals"][0]["regions"][1]["share"],
        480.0 / 1200.0,
        1e-9,
    );
}

#[test]
fn a_bundle_beside_its_logs_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    experiment(folder.path(), 3);
    let before = show(folder.path(), &[]);
    run_in(
        &folder,
        &["export", "archive", "--to", "bundle", "-o", "all.json"],
    )
    .ok();
    run_in(
        folder.path().join("archive/output001"),
        &["export", ".", "--to", "bundle", "-o", "own.json"],
    )
    .ok();
    let after = show(folder.path(), &[]);
    assert_eq!(after["profiles"].as_array().unwrap().len(), 12);
    assert_eq!(
        (&after["run"], &after["totals"], &after["warnings"]),
        (&before["run"], &before["totals"], &json!([]))
    );
}

#[test]
fn equal_tables_of_two_ranks_both_count() {
    let folder = tempfile::tempdir().unwrap();
    let tree = log_text("gptl-tree-cpu-columns.txt");
    write(&folder, "timing.0", &tree);
    write(&folder, "timing.1", &tree);
    assert_eq!(
        column(&show(folder.path(), &[])["profiles"], "rank"),
        json!([0, 1])
    );
}

#[test]
fn each_cime_file_is_a_segment_with_the_files_of_its_job() {
    let folder = tempfile::tempdir().unwrap();
    for job in ["999.260301-101500", "1000.260302-101500"] {
        write(
            &folder,
            &format!("cesm_timing.demo.{job}"),
            log_text("cime.txt").replace("501.260301-101500", job),
        );
        write(
            &folder,
            &format!("cesm_timing_stats.{job}"),
            log_text("gptl-cime-dialect.txt"),
        );
    }
    let summary = show(folder.path(), &[]);
    assert_eq!(
        (
            &summary["run"]["seconds"],
            &summary["throughput"]["simulated_days"]
        ),
        (&json!(1200.0), &json!(10.0))
    );
    assert_eq!(
        column(&summary["run"]["segments"], "name"),
        json!([
            "cesm_timing.demo.999.260301-101500",
            "cesm_timing.demo.1000.260302-101500"
        ])
    );
    assert_eq!(column(&summary["profiles"], "segment"), json!([1, 0, 1, 0]));
}

#[test]
fn each_cylc_cycle_is_a_segment_and_its_latest_submission_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    for cycle in ["9", "10"] {
        write(
            &folder,
            &format!("log/job/{cycle}/atmos/02/job.out"),
            log_text("um7.out"),
        );
        symlink(
            "02",
            folder.path().join(format!("log/job/{cycle}/atmos/NN")),
        )
        .unwrap();
    }
    write(
        &folder,
        "log/job/9/atmos/01/job.out",
        log_text("fms-job-killed.out"),
    );
    write(
        &folder,
        "log/scheduler/01-start-01.log",
        log_text("cylc8-clock-change.log"),
    );
    let summary = show(folder.path(), &[]);
    assert_eq!(
        column(&summary["run"]["segments"], "name"),
        json!(["9", "10"])
    );
    assert_eq!(summary["run"]["seconds"], 241.0);
    assert_eq!(
        summary["profiles"][0]["source"],
        "log/job/10/atmos/02/job.out"
    );
    assert_eq!(
        column(&summary["profiles"], "segment"),
        json!([1, null, 0, null])
    );
    assert_eq!(summary["run"]["complete"], true);
}

#[test]
fn links_pipes_and_bad_files_do_not_stop_a_search() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("run");
    write(
        &folder,
        "elsewhere/ice.log",
        log_text("cice-one-line-timers.log"),
    );
    write(&folder, "neighbour/um.out", log_text("um7.out"));
    write(&root, "._ice.log", log_text("um7.out"));
    write(
        &root,
        "empty-table.out",
        log_text("refused/fms-table-is-elsewhere.out"),
    );
    for (target, name) in [
        ("../elsewhere", "archive"),
        (".", "loop"),
        ("..", "up"),
        ("self", "self"),
        ("gone", "dangling"),
    ] {
        symlink(target, root.join(name)).unwrap();
    }
    run(Command::new("mkfifo").arg(root.join("pipe"))).ok();
    let summary = show(&root, &[]);
    assert_eq!(
        column(&summary["profiles"], "source"),
        json!(["archive/ice.log"])
    );
    let warnings: Vec<_> = summary["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();
    assert!(
        matches!(warnings[..], [only] if only.starts_with("empty-table.out:2:")),
        "{warnings:?}"
    );
}

#[test]
fn a_segment_or_a_member_with_nothing_readable_is_missed() {
    let folder = tempfile::tempdir().unwrap();
    experiment(folder.path(), 2);
    write(
        &folder,
        "archive/output002/model.out",
        "Segmentation fault\n",
    );
    write(
        &folder,
        "archive/output001/more.out.xz",
        b"\xfd7zXZ\0\0\x04",
    );
    let summary = show(folder.path(), &[]);
    assert_eq!(
        (&summary["run"]["seconds"], &summary["run"]["complete"]),
        (&json!(401.0), &json!(false))
    );
    let warnings = summary["warnings"].to_string();
    assert!(
        warnings.contains("archive/output002: this segment has no")
            && warnings.contains("more.out.xz"),
        "{warnings}"
    );
    let first = show(folder.path(), &["--segments", "0"]);
    assert_eq!(
        (&first["run"]["complete"], &first["warnings"]),
        (&json!(true), &json!([]))
    );

    write(
        &folder,
        "hydro/worker0.stdout",
        "CPU: Total 0.5000%, User 0.4000%, System 0.1000%\n",
    );
    write(&folder, "hydro/worker1.stdout", "started\n");
    assert!(
        show(folder.path().join("hydro"), &[])["warnings"]
            .to_string()
            .contains("worker1.stdout: this member printed no CPU line")
    );
}

#[test]
fn segments_may_be_links_or_archives() {
    let folder = tempfile::tempdir().unwrap();
    let log = log_text("cice-one-line-timers.log");
    write(&folder, "a/ice.log", &log);
    write(&folder, "store/b.log", &log);
    symlink("a", folder.path().join("output000")).unwrap();
    std::fs::create_dir(folder.path().join("output001")).unwrap();
    symlink("../store/b.log", folder.path().join("output001/ice.log")).unwrap();
    write(
        &folder,
        "output002.tar.gz",
        gzip(crate::support::tar(&[("./ice.log", log.as_bytes())])),
    );
    let summary = show(folder.path(), &[]);
    assert_eq!(
        column(&summary["profiles"], "source"),
        json!([
            "output000/ice.log",
            "output001/ice.log",
            "output002.tar.gz/ice.log"
        ])
    );
    assert_eq!(summary["run"]["seconds"], 60.0);
}

#[test]
fn pet_files_of_runs_of_different_sizes_are_not_mixed() {
    let folder = tempfile::tempdir().unwrap();
    let table = |seconds: f64| {
        format!(
            "Region Count Total (s) Self (s) Mean (s) Min (s) Max (s)\n  all 1{}\n",
            format!(" {seconds:.4}").repeat(5)
        )
    };
    for (pet, seconds) in [
        ("00", 200.0),
        ("01", 201.0),
        ("02", 205.0),
        ("0", 100.0),
        ("1", 101.0),
    ] {
        write(&folder, &format!("ESMF_Profile.{pet}"), table(seconds));
    }
    let runs = &show(folder.path(), &[])["runs"];
    assert_eq!(column(runs, "seconds"), json!([101.0, 205.0]));
    assert_eq!(column(runs, "cores"), json!([2, 3]));
}
