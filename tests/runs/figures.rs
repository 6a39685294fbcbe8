//! What a file says of its run's date, cores and length, however it was saved.

use std::process::Command;

use serde_json::{Value, json};

use crate::made_up::{Cime, esmf, esmf_with, fms, payu};
use crate::support::{self, program, run, run_in};
use crate::{assert_warns, csv_column, fields, folder, rows, show};

fn cime() -> String {
    Cime::cold("demo", 1, 7300.0).text()
}

fn days(text: &str) -> Value {
    show(&[("file", text)])["run"]["segments"][0]["simulated_days"].clone()
}

#[test]
fn a_run_and_its_segments_say_when_and_where_they_ran() {
    let summary = show(&[
        ("a", cime()),
        ("b", Cime::restart("demo", 2, 7300.0).text()),
    ]);
    let names = ["started", "case", "machine", "init_seconds"];
    assert_eq!(
        fields(&summary["run"], &names),
        json!(["2026-03-01T09:00:00", "demo", "hpc", 40.0])
    );
    assert_eq!(
        fields(&summary["run"]["segments"][1], &names),
        json!(["2026-03-02T09:00:00", "demo", "hpc", 20.0])
    );
    let undated = show(&[("a", esmf(100.0, 8))]);
    assert_eq!(
        fields(&undated["run"], &names),
        json!([null, null, null, 20.0])
    );
}

#[test]
fn each_region_has_its_path_in_json_and_csv() {
    let folder = folder(&[("a", esmf_with(100.0, 8, &[("say \"a, b\"", 8, 1.0, 1.0)]))]);
    let regions = &support::show(folder.path(), &[])["profiles"][0]["regions"];
    let wanted = json!([
        [["[ESMF]"]],
        [["[ESMF]", "[driver] RunPhase1"]],
        [["[ESMF]", "[driver] RunPhase1", "say \"a, b\""]],
        [["[ESMF]", "[driver] Init 1"]]
    ]);
    assert_eq!(rows(regions, &["path"]), wanted);
    let csv = run_in(&folder, &["show", "a", "--format", "csv"])
        .ok()
        .stdout;
    let path = |text: &String| json!([serde_json::from_str::<Value>(text).unwrap()]);
    let paths = csv_column(&csv, "path");
    assert_eq!(paths.iter().map(path).collect::<Value>(), wanted);
}

#[test]
fn cores_are_never_fewer_than_the_ranks_unless_the_user_says_so() {
    let folder = folder(&[("a", cime().replace("estimate : 64", "estimate : 16"))]);
    let cores = |flags| {
        fields(
            &support::show(folder.path(), flags)["run"],
            &["cores", "cores_from"],
        )
    };
    assert_eq!(cores(&[]), json!([64, "ranks"]));
    assert_eq!(cores(&["--cores", "32"]), json!([32, "option"]));
}

#[test]
fn the_um_counts_its_io_servers_and_threads_and_needs_no_timers() {
    let layout = "576 processors in atmosphere configuration 24 x 24\n\
        48 IO servers in configuration 8 x 6 are not included in stats\nNumber of OMP threads : 2\n";
    let elapsed = |rank| format!("{layout}PE      {rank}  Elapsed Wallclock Time:      1314.55\n");
    let summary = show(&[("pe0", elapsed(0)), ("pe1", elapsed(1))]);
    assert_eq!(
        fields(&summary["run"], &["seconds", "cores"]),
        json!([1314.55, 1248])
    );
    assert_eq!(summary["profiles"].as_array().unwrap().len(), 1);
}

#[test]
fn any_part_of_a_cime_file_that_has_its_rows_gives_its_figures() {
    let text = cime();
    for (first_word, cores) in [
        ("  Case", json!(64)),
        ("  stop", json!(64)),
        ("  component", json!(64)),
        ("    TOT", json!(null)),
    ] {
        let part = &text[text.find(first_word).unwrap()..];
        for saved in [
            part,
            part.trim_end(),
            part.trim_end_matches('\n'),
            &part.replace('\n', "\n> ")[..].replacen(' ', ">  ", 1),
        ] {
            let summary = show(&[("pasted", saved)]);
            assert_eq!(
                fields(
                    &summary["run"]["segments"][0],
                    &["seconds", "simulated_days", "cores", "complete"]
                ),
                json!([7300.0, 365.0, cores, true]),
                "{saved}"
            );
            assert_eq!(summary["warnings"], json!([]), "{saved}");
        }
    }
}

#[test]
fn a_cime_length_far_beyond_what_was_asked_for_is_not_believed() {
    let with = |stop: &str, length: &str| {
        cime()
            .replace("nyears, stop_n = 1", stop)
            .replace("365 days (365.0 for ocean)", length)
    };
    assert_eq!(
        days(&with("ndays, stop_n = 59", "354 days (354.0 for ocean)")),
        59.0
    );
    assert_eq!(
        days(&with("nmonths, stop_n = 2", "354 days (58.98 for ocean)")),
        59.0
    );
    assert_eq!(
        days(&with("ndays, stop_n = -999", "354 days (354.0 for ocean)")),
        354.0
    );
    let unknown = show(&[(
        "a",
        with("nmonths, stop_n = 2", "354 days (354.0 for ocean)"),
    )]);
    assert_eq!(unknown["throughput"], Value::Null);
    assert_warns(&unknown, "stop_n allows at most 62");
}

#[test]
fn a_payu_date_in_another_order_gives_no_length() {
    for (start, finish) in [
        ("01.01.1901", "31.01.1901"),
        ("01-01-1901", "31-01-1901"),
        ("01/01/1901", "01/31/1901"),
    ] {
        let text = payu(100.0)
            .replace("1901-01-01T00:00:00", start)
            .replace("1902-01-01T00:00:00", finish);
        assert_eq!(days(&text), Value::Null, "{finish}");
    }
}

#[test]
fn a_launchers_tag_within_a_line_costs_no_figure() {
    let text = esmf(100.0, 8);
    let clean = show(&[("a", &text)]);
    let row = text.find("  [ESMF]").unwrap();
    for (tag, later) in [
        ("[1,0]<stdout>:", "[1,0]<stdout>:"),
        (
            "Tue Mar  3 09:59:59 2026<stdout>:",
            "Tue Mar  3 10:00:00 2026<stdout>:",
        ),
    ] {
        for at in (row..text[row..].find('\n').unwrap() + row).step_by(7) {
            let cut = format!("{}{later}{}", &text[..at], &text[at..]);
            let tagged: String = cut.lines().map(|line| format!("{tag}{line}\n")).collect();
            assert_eq!(
                show(&[("a", &tagged)])["profiles"],
                clean["profiles"],
                "{tagged}"
            );
        }
    }
}

#[test]
fn the_first_weight_of_a_differential_profile_is_no_part_of_a_name() {
    let regions = |text| {
        rows(
            &show(&[("a", text)])["profiles"][0]["regions"],
            &["name", "mean", "self"],
        )
    };
    assert_eq!(
        regions("main;step;halo 40 55\nmain;step 12 20\n"),
        json!([
            ["main", 75.0, 0.0],
            ["step", 75.0, 20.0],
            ["halo", 55.0, 55.0]
        ])
    );
    assert_eq!(
        regions("main;thread 1 5\nmain;step 20\n"),
        json!([
            ["main", 25.0, 0.0],
            ["thread 1", 5.0, 5.0],
            ["step", 20.0, 20.0]
        ])
    );
}

#[test]
fn gptls_section_by_thread_is_no_part_of_the_tree() {
    let tree = "Stats for thread 0:\n             Called  Recurse Wallclock max       min\n  \
        whole           1    -      40.000    40.000    40.000\n";
    let by_thread = "Same stats sorted by timer for threaded regions:\n\
        Thd          Called  Recurse Wallclock max       min\n000 kernel      200    -      30.000     0.200     0.100\n";
    for between in ["", "\n", "Overhead sum =     0.001 wallclock seconds\n"] {
        let summary = show(&[("a", format!("{tree}{between}{by_thread}"))]);
        assert_eq!(
            rows(&summary["profiles"][0]["regions"], &["name"]),
            json!([["whole"]])
        );
        assert_eq!(summary["run"]["complete"], true);
    }
}

#[test]
fn a_sparse_member_of_a_pax_archive_keeps_its_name() {
    let Some(tar) = program("tar") else { return };
    let folder = folder(&[("model.out", "starting\n")]);
    let log = std::fs::OpenOptions::new()
        .write(true)
        .open(folder.path().join("model.out"))
        .unwrap();
    std::os::unix::fs::FileExt::write_all_at(&log, fms(100.0, 8).as_bytes(), 1 << 20).unwrap();
    let flags = ["--sparse", "--format=pax", "-cf", "a.tar", "model.out"];
    run(Command::new(tar).args(flags).current_dir(&folder)).ok();
    let tables = |name| {
        run_in(&folder, &["show", name, "--format", "json"])
            .ok()
            .json()["profiles"]
            .clone()
    };
    assert_eq!(tables("a.tar"), tables("model.out"));
}

#[test]
fn determineds_trials_need_no_header_and_a_missing_column_is_named() {
    let metrics =
        std::fs::read_to_string(support::in_repository("examples/determined/metrics.csv")).unwrap();
    let migrated = |trials: &str| {
        let folder = folder(&[
            ("metrics.csv", metrics.as_str()),
            ("trials.csv", trials),
            ("xy.csv", "7,9\n"),
        ]);
        run_in(&folder, &["export", ".", "--to", "determined"])
            .ok()
            .stdout
    };
    assert!(migrated("7,2\n").contains("\"trial_run_id\":2"));
    assert_eq!(migrated("7,2\n"), migrated("id,run_id\n7,2\n"));
    for (text, column) in [
        ("id,values,batches,labels\n1,{1},{0},{}\n", "`ts`"),
        ("id,state,hparams\n7,DONE,{}\n", "`run_id`"),
    ] {
        let folder = folder(&[("a.csv", text)]);
        run_in(&folder, &["show", "a.csv"]).refused(&["a.csv:1", column]);
    }
}

#[test]
fn no_name_becomes_a_link_in_markdown() {
    let names = [
        ("www.example.invalid", 8, 1.0, 1.0),
        ("https://example.invalid", 8, 1.0, 1.0),
        ("me@example.invalid", 8, 1.0, 1.0),
    ];
    let folder = folder(&[("a", esmf_with(100.0, 8, &names))]);
    let text = run_in(&folder, &["show", "a", "--format", "markdown"])
        .ok()
        .stdout;
    for escaped in ["www\\.example", "https\\://example", "me\\@<!-- -->example"] {
        assert!(text.contains(escaped), "{text}");
    }
}

#[test]
fn a_payu_files_whole_numbers_may_have_a_point() {
    let text = payu(100.0)
        .replace(": 96", ": 96.0")
        .replace("status\": 0", "status\": 1.0");
    assert_eq!(
        fields(&show(&[("a", text)])["run"], &["cores", "exit_status"]),
        json!([96, 1])
    );
}
