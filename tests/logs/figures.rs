//! Figures that were worked out apart from the program.

use serde_json::{Value, json};

use crate::support::{assert_near, run, run_in, sampler, show, write};
use crate::{column, log, log_text, show_content};

fn regions(name: &str, flags: &[&str]) -> Value {
    show(log(name), flags)["profiles"][0]["regions"].clone()
}

fn named<'a>(regions: &'a Value, name: &str) -> &'a Value {
    regions
        .as_array()
        .unwrap()
        .iter()
        .find(|region| region["name"] == name)
        .unwrap()
}

#[test]
fn esmf_names_may_end_in_a_number() {
    let summary = show(log("esmf-column-added.summary"), &[]);
    let regions = &summary["profiles"][0]["regions"];
    assert_eq!(
        column(regions, "name"),
        json!(["[drv] Init 1", "[drv] RunPhase1", "[ATM] RunPhase1"])
    );
    assert_eq!(column(regions, "calls"), json!([1, 1, 24]));
    assert_eq!(
        (&summary["run"]["seconds"], &summary["run"]["cores"]),
        (&json!(55.0), &json!(8))
    );
}

#[test]
fn shares_and_self_time_are_of_rank_seconds() {
    let regions = regions("esmf-repeated-name.summary", &[]);
    assert_eq!(
        column(&regions, "share"),
        json!([1.0, 0.6, 0.06, 0.225, 0.045])
    );
    assert_near(&regions[0]["self"], (400.0 - 240.0 - 90.0) / 8.0, 1e-9);
}

#[test]
fn the_flat_view_weights_means_by_calls_and_counts_recursion_once() {
    let flat = regions("esmf-banner.summary", &["--flat"]);
    let fields = |name, fields: &[&str]| {
        fields
            .iter()
            .map(|field| named(&flat, name)[field].clone())
            .collect::<Value>()
    };
    let halo = fields(
        "halo",
        &[
            "calls", "mean", "total", "min", "min_rank", "max", "max_rank", "merged", "balance",
        ],
    );
    assert_eq!(halo, json!([40, 5.0, 8.0, 1.0, 2, 9.0, 1, 2, null]));
    assert_eq!(
        fields("solve", &["mean", "total", "share"]),
        json!([40.0, 60.0, 0.6])
    );
    assert_eq!(
        fields("write", &["calls", "mean", "total"]),
        json!([null, null, 5.0])
    );
    assert_eq!(
        fields("output", &["calls", "mean", "total", "balance"]),
        json!([null, 10.0, 10.0, 0.5])
    );
}

#[test]
fn the_flat_view_keeps_different_rank_counts_apart() {
    assert_eq!(
        column(&regions("esmf-repeated-name.summary", &["--flat"]), "total"),
        json!([50.0, 40.0, 4.0, 45.0, 9.0])
    );
}

#[test]
fn a_damaged_row_keeps_its_children_from_the_row_above() {
    let summary = show_content(
        log_text("esmf-repeated-name.summary").replacen("12       45.0000", "12       4S.0000", 1),
        &[],
    );
    let regions = &summary["profiles"][0]["regions"];
    assert_eq!(column(regions, "depth"), json!([0, 1, 2, 1, 2]));
    assert_eq!(
        (&regions[3]["name"], &regions[3]["mean"]),
        (&json!("[OCN] RunPhase1"), &Value::Null)
    );
    assert!(
        summary["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("input:5: this row")
    );
    assert_eq!(regions[0]["self"], Value::Null);
}

#[test]
fn pet_tables_combine_into_esmfs_own_summary() {
    let summary = show(log("esmf-toy"), &[]);
    let profiles = summary["profiles"].as_array().unwrap();
    let (own, combined) = (
        profiles[0]["regions"].as_array().unwrap(),
        profiles[5]["regions"].as_array().unwrap(),
    );
    assert_eq!(own.len(), combined.len());
    for (own, combined) in own.iter().zip(combined) {
        for field in ["name", "depth", "calls", "ranks"] {
            assert_eq!(own[field], combined[field], "{field} of {own}");
        }
        for field in ["mean", "min", "max"] {
            assert_near(&combined[field], own[field].as_f64().unwrap(), 1.01e-4);
        }
        assert_eq!(
            combined["rank_times"].as_array().unwrap().len() as u64,
            own["ranks"].as_u64().unwrap()
        );
    }
    assert_eq!(named(&profiles[5]["regions"], "dynamics 3D")["max_rank"], 3);
}

#[test]
fn pet_logs_that_hold_several_runs_combine_run_by_run() {
    let folder = tempfile::tempdir().unwrap();
    for pet in 0..4 {
        let later = log_text(&format!("esmf-toy/PET{pet}.ESMF_LogFile"));
        let earlier = if pet < 2 {
            later.replace("20261225", "20261224")
        } else {
            String::new()
        };
        write(&folder, &format!("PET{pet}.ESMF_LogFile"), earlier + &later);
    }
    let runs = &show(folder.path(), &[])["runs"];
    assert_eq!(column(runs, "cores"), json!([2, 4]));
    let later = show(folder.path(), &["--run", runs[1]["name"].as_str().unwrap()]);
    assert_eq!(later["profiles"][4]["label"], "4 PETs combined");
}

#[test]
fn fms_numbers_that_touch_are_split_and_stars_are_unknown() {
    let regions = regions("fms-overflow-stars.out", &[]);
    assert_eq!(column(&regions, "calls"), json!([1, 10, 1, 10]));
    assert_eq!(
        column(&regions, "max"),
        json!([1_234_567.5, 1_200_000.0, null, 900.0])
    );
}

#[test]
fn fms_clocks_are_no_tree() {
    let regions = regions("fms-same-grain-nested.out", &[]);
    assert_eq!(column(&regions, "depth"), json!([0, 0, 0, 0]));
    assert_eq!(column(&regions, "self"), json!([null, null, null, null]));
}

#[test]
fn fms_tables_printed_at_once_keep_their_own_rows() {
    let summary = show(log("fms-two-components-at-once.out"), &[]);
    assert_eq!(
        column(&summary["profiles"][0]["regions"], "name"),
        json!(["Total runtime", "Atmosphere", "Land"])
    );
    assert_eq!(
        column(&summary["profiles"][1]["regions"], "name"),
        json!(["Total runtime", "Ocean"])
    );
    assert_eq!(summary["run"]["seconds"], Value::Null);
}

#[test]
fn cice_statistics_are_those_by_task() {
    assert_eq!(
        column(&regions("cice-stats-over-many-lines.log", &[]), "mean"),
        json!([20.0, 2.0, 5.0, 9.0])
    );
    assert_eq!(
        column(&regions("cice-one-line-timers.log", &[]), "mean"),
        json!([null, null, null])
    );
    let touching = show_content(
        "Timer   1: waiting_o12345678.25 seconds\nTimer   2:   Bound 2*********** seconds\n",
        &[],
    );
    assert_eq!(
        column(&touching["profiles"][0]["regions"], "name"),
        json!(["waiting_o", "Bound 2"])
    );
    assert_eq!(
        column(&touching["profiles"][0]["regions"], "max"),
        json!([12_345_678.25, null])
    );
}

#[test]
fn um_gives_the_inclusive_wallclock_table_and_the_elapsed_time() {
    let summary = show(log("um7.out"), &[]);
    assert_eq!(
        column(&summary["profiles"][0]["regions"], "max"),
        json!([66.0, 31.0])
    );
    assert_eq!(
        (&summary["run"]["seconds"], &summary["run"]["cores"]),
        (&json!(120.5), &json!(48))
    );
}

#[test]
fn gptl_has_no_run_time_but_the_couplers_until_a_region_is_named() {
    let coupled = &show(log("gptl-cime-dialect.txt"), &[])["run"];
    assert_eq!(
        json!([coupled["seconds"], coupled["seconds_from"]]),
        json!([101.5, "gptl-summary"])
    );
    let summary = show_content(
        log_text("gptl-cime-dialect.txt").replace("CPL:RUN_LOOP", "main"),
        &[],
    );
    assert_eq!(summary["run"]["seconds"], Value::Null);
    let warning = summary["warnings"][0].as_str().unwrap();
    assert!(warning.contains("--region, such as `main`"), "{warning}");
    let summary = show(
        log("gptl-cime-dialect.txt"),
        &["--region", "CPL:RUN_LOOP", "--simulated", "12h"],
    );
    assert_near(&summary["throughput"]["sdpd"], 0.5 * 86_400.0 / 101.5, 1e-9);
    run(sampler()
        .arg("show")
        .arg(log("gptl-cime-dialect.txt"))
        .args(["--region", "RUN"]))
    .refused(&["no region named `RUN`", "such as `CPL:RUN_LOOP`"]);
}

#[test]
fn gptl_names_may_look_like_figures() {
    let regions = regions("gptl-tree-cpu-columns.txt", &[]);
    assert_eq!(column(&regions, "name"), json!(["total", "49", "step 1"]));
    assert_eq!(column(&regions, "max"), json!([10.0, 4.0, 0.005]));
}

#[test]
fn cime_throughput_uses_the_costed_cores() {
    let throughput = &show(log("cime.txt"), &[])["throughput"];
    assert_near(&throughput["sypd"], 86_400.0 * 5.0 / 365.0 / 600.0, 1e-9);
    assert_near(
        &throughput["chsy"],
        256.0 * 600.0 / 3600.0 * 365.0 / 5.0,
        1e-9,
    );
}

#[test]
fn cimes_run_length_is_corrected_only_where_it_dropped_a_fraction() {
    for (stop, length, days, warnings) in [
        ("ndays, stop_n = 2", "1 days (1.9988 for ocean)", 2.0, 1),
        ("nsteps, stop_n = 96", "1 days (1.9988 for ocean)", 2.0, 1),
        ("nhours, stop_n = 12", "0 days (0.4997 for ocean)", 0.5, 1),
        ("nyears, stop_n = 1", "364 days (0 for ocean)", 365.0, 1),
        (
            "ndays, stop_n = 1",
            "0.99999993 days (0.99999993 for ocean)",
            1.0,
            0,
        ),
        ("ndays, stop_n = 30", "5 days (4 for ocean)", 5.0, 0),
    ] {
        let text = log_text("cime.txt")
            .replace("ndays, stop_n = 5", stop)
            .replace("5 days (4.958333 for ocean)", length);
        let summary = show_content(text, &[]);
        assert_eq!(summary["throughput"]["simulated_days"], days, "{length}");
        assert_eq!(
            summary["warnings"].as_array().unwrap().len(),
            warnings,
            "{length}"
        );
    }
}

#[test]
fn payu_gives_the_model_run_and_a_failed_job_no_throughput() {
    let summary = show(log("payu-job.json"), &[]);
    assert_eq!(
        summary["run"]["seconds"],
        named(
            &summary["profiles"][0]["regions"],
            "payu_model_run_duration_seconds"
        )["max"]
    );
    assert_eq!(summary["throughput"]["simulated_days"], 30.0);
    let failed = show_content(
        log_text("payu-job.json").replace("\"payu_run_status\": 0", "\"payu_run_status\": 1"),
        &[],
    );
    assert_eq!(
        (&failed["run"]["exit_status"], &failed["throughput"]),
        (&json!(1), &Value::Null)
    );
}

#[test]
fn cylc_times_respect_their_offsets() {
    let seconds = [
        "cylc7.log",
        "cylc8-clock-change.log",
        "cylc-slash-dates.log",
    ]
    .map(|name| show(log(name), &[])["run"]["seconds"].clone());
    assert_eq!(seconds, [7200.0, 3600.0, 1230.0]);
}

#[test]
fn a_file_of_no_use_is_refused_with_its_name_and_the_formats() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "empty", "");
    write(
        &folder,
        "binary",
        (0..=255).cycle().take(9000).collect::<Vec<u8>>(),
    );
    write(
        &folder,
        "prose",
        "Timer settings were read.\nThe total time was 3 hours\n",
    );
    write(&folder, "folder/prose", "nothing here\n");
    for (name, cause) in [
        ("missing", "no such file"),
        ("empty", "is empty"),
        ("binary", "binary file"),
        ("prose", "no timing table"),
        ("folder", "none of the files"),
    ] {
        run_in(&folder, &["show", name]).refused(&[
            &format!("{name}: "),
            cause,
            "ESMF",
            "FMS",
            "CIME",
        ]);
    }
    run_in(log("refused"), &["show", "fms-table-is-elsewhere.out"])
        .refused(&["fms-table-is-elsewhere.out:2:", "table is empty"]);
    run_in(log("refused"), &["show", "esmf-badly-nested.ESMF_LogFile"]).refused(&[
        "LogFile:1:",
        "not properly nested",
        "demo_step",
    ]);
}
