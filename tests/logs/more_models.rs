//! The figures of ICON, NEMO, MPAS, WRF and AMReX that no snapshot shows.

use serde_json::{Value, json};

use crate::support::{assert_near, run_in, show, write};
use crate::{log, log_text, show_content};

#[track_caller]
fn region<'a>(summary: &'a Value, name: &str) -> &'a Value {
    let tables = summary["profiles"].as_array().unwrap().iter();
    let mut rows = tables
        .filter(|table| table["overall"] == true)
        .flat_map(|table| table["regions"].as_array().unwrap());
    rows.find(|row| row["name"] == name).unwrap()
}

#[test]
fn each_gives_its_time_its_cores_and_its_simulated_length() {
    for (name, seconds, cores, hours) in [
        ("icon.txt", 180.0, 8, 6.0),
        // Its calendar has no 29 February.
        ("mpas.out", 100.0, 16, 2.0),
        ("wrf.rsl.error.0000", 24.0, 12, 0.2),
        ("nemo4.timing.output", 201.0, 2, 48.0),
    ] {
        let summary = show(log(name), &[]);
        assert_eq!(
            (&summary["run"]["seconds"], &summary["run"]["cores"]),
            (&json!(seconds), &json!(cores)),
            "{name}"
        );
        assert_near(&summary["throughput"]["simulated_days"], hours / 24.0, 1e-9);
    }
}

#[test]
fn icons_shares_are_of_its_total_alone() {
    let summary = show(log("icon.txt"), &[]);
    assert_eq!(region(&summary, "total")["share"], 1.0);
    assert_near(&region(&summary, "nh_solve")["share"], 90.0 / 179.8, 1e-9);
    assert_eq!(summary["run"]["init_seconds"], 41.0);
}

#[test]
fn a_slower_start_up_is_not_blamed_for_icons_total() {
    let folder = tempfile::tempdir().unwrap();
    let text = log_text("icon.txt");
    let slower = [
        ("179.500", "199.500"),
        ("180.000", "200.000"),
        ("179.800", "199.800"),
        ("160.000", "180.000"),
        ("171.000", "191.000"),
        ("166.000", "186.000"),
        ("80.000 ", "100.000"),
        ("96.000 ", "116.000"),
        ("90.000 ", "110.000"),
        ("41.000 ", "141.000"),
        ("40.500 ", "140.500"),
    ];
    write(&folder, "a", &text);
    write(
        &folder,
        "b",
        slower.iter().fold(text, |text, (from, to)| {
            text.replace(&format!(" {from}"), &format!(" {to}"))
        }),
    );
    let comparison = run_in(&folder, &["compare", "a", "b", "--format", "json"])
        .ok()
        .json();
    let lead = comparison["lead"].as_str().unwrap();
    assert!(
        lead.contains("nh_solve") && !lead.contains("model_init"),
        "{lead}"
    );
}

#[test]
fn own_times_come_from_the_tables_that_give_them() {
    assert_eq!(
        region(&show(log("amrex.txt"), &[]), "Evolve()")["self"],
        3.0
    );
    assert_eq!(
        region(&show(log("nemo5.timing.output"), &[]), "step")["self"],
        1.0
    );
    let text = run_in(log(""), &["show", "nemo4.timing.output"])
        .ok()
        .stdout;
    assert!(text.contains("leaves out the timers within it"), "{text}");
}

#[test]
fn wrfs_two_files_count_once_and_its_other_ranks_are_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let text = log_text("wrf.rsl.error.0000");
    write(&folder, "rsl.error.0000", &text);
    write(&folder, "rsl.out.0000", format!("more output\n{text}"));
    write(
        &folder,
        "rsl.error.0001",
        " Ntasks in X  3 , ntasks in Y  4\nwrf: SUCCESS COMPLETE WRF\n",
    );
    let summary = show(folder.path(), &[]);
    assert_eq!(
        (&summary["run"]["seconds"], &summary["warnings"]),
        (&json!(24.0), &json!([]))
    );
    assert_eq!(summary["profiles"].as_array().unwrap().len(), 1);
    run_in(&folder, &["show", "rsl.error.0001"]).refused(&["rsl.error.0000"]);
}

#[test]
fn a_log_that_stops_early_has_no_throughput_or_says_what_is_missing() {
    let before = |name: &str, end: &str| log_text(name).split_once(end).unwrap().0.to_owned();
    for (name, end) in [
        ("wrf.rsl.error.0000", "wrf: SUCCESS"),
        ("icon.txt", " exch_data"),
        ("nemo4.timing.output", " Total   "),
        ("amrex.txt", "REG::"),
    ] {
        let summary = show_content(before(name, end), &["--simulated", "1d"]);
        assert_eq!(
            (&summary["run"]["complete"], &summary["throughput"]),
            (&json!(false), &json!(null)),
            "{name}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, end) in [
        ("mpas.out", "    timer_name"),
        ("icon.txt", " Timer report"),
        ("nemo4.timing.output", " Total timing"),
    ] {
        write(&folder, "log", before(name, end));
        run_in(&folder, &["show", "log"]).refused(&["when a run ends"]);
    }
}

#[test]
fn jobs_that_append_to_one_log_are_runs_and_a_flush_is_not() {
    for (name, time, other) in [
        ("icon.txt", "180.000", "181.000"),
        ("mpas.out", "100.00000", "150.00000"),
        ("wrf.rsl.error.0000", "12.00000", "13.00000"),
        ("nemo4.timing.output", "201.000", "301.000"),
        ("amrex.txt", "... 52\n", "... 53\n"),
    ] {
        let text = log_text(name);
        let runs = &show_content(text.clone() + &text.replace(time, other), &[])["runs"];
        assert_eq!(runs.as_array().unwrap().len(), 2, "{name}");
        assert_eq!(
            runs[0]["simulated_days"], runs[1]["simulated_days"],
            "{name}"
        );
    }
    let text = log_text("amrex.txt");
    let later = text
        .split_once('\n')
        .unwrap()
        .1
        .replace("... 52\n", "... 80\n");
    assert_eq!(show_content(text + &later, &[])["run"]["seconds"], 80.0);
}

#[test]
fn throughput_warns_of_a_long_start_up_and_of_threads() {
    let warnings = |summary: Value| summary["warnings"].to_string();
    let mpas = warnings(show(log("mpas.out"), &[]));
    assert!(
        mpas.contains("12%") && mpas.contains("0.224 SYPD"),
        "{mpas}"
    );
    assert_eq!(
        warnings(show(log("mpas.out"), &["--region", "time integration"])),
        "[]"
    );

    let folder = tempfile::tempdir().unwrap();
    let tiles = "WRF NUMBER OF TILES FROM OMP_GET_MAX_THREADS =   4\nWRF V4.5";
    let wrf = write(
        &folder,
        "rsl",
        log_text("wrf.rsl.error.0000").replace("WRF V4.5", tiles),
    );
    assert!(warnings(show(&wrf, &[])).contains("4 threads"));
    assert_eq!(warnings(show(&wrf, &["--cores", "48"])), "[]");
}

#[test]
fn ranks_with_threads_have_no_cost_until_their_cores_are_given() {
    let folder = tempfile::tempdir().unwrap();
    let tiles = "WRF NUMBER OF TILES FROM OMP_GET_MAX_THREADS =   4\nWRF V4.5";
    let threaded = log_text("wrf.rsl.error.0000").replace("WRF V4.5", tiles);
    let wrf = write(&folder, "threaded", threaded);
    write(&folder, "plain", log_text("wrf.rsl.error.0000"));

    let throughput = show(&wrf, &[])["throughput"].clone();
    assert!(throughput["chsy"].is_null());
    let expected = 48.0 * 24.0 / throughput["sypd"].as_f64().unwrap();
    let chsy = show(&wrf, &["--cores", "48"])["throughput"]["chsy"].as_f64();
    assert!((chsy.unwrap() / expected - 1.0).abs() < 1e-9);

    run_in(&folder, &["scale", "plain", "threaded"]).refused(&["4 threads", "--cores"]);
    run_in(&folder, &["scale", "plain", "threaded", "--cores", "12,48"]).ok();
}

#[test]
fn nemos_exclusive_times_are_not_set_against_its_inclusive_ones() {
    run_in(
        log(""),
        &["compare", "nemo4.timing.output", "nemo5.timing.output"],
    )
    .refused(&["nemo4.timing.output leave out"]);
}

#[test]
fn a_log_without_its_beginning_has_no_simulated_time() {
    for (name, from) in [
        ("icon.txt", " Time step:       25"),
        ("mpas.out", " Begin timestep 2024-02-28_23:30"),
    ] {
        let text = log_text(name);
        let summary = show_content(&text[text.find(from).unwrap()..], &[]);
        assert!(summary["run"]["seconds"].is_number(), "{name}");
        assert_eq!(summary["throughput"], json!(null), "{name}");
    }
}
