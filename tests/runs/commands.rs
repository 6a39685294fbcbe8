//! What each command does with a path that holds several runs.

use serde_json::json;
use tempfile::TempDir;

use crate::made_up::{Cime, fms};
use crate::support::{run_in, write};
use crate::{assert_warns, csv_column, folder, rows};

fn cases() -> TempDir {
    folder(&[
        ("timing/1", Cime::cold("f09.wet", 1, 3600.0).text()),
        ("timing/2", Cime::restart("f09.wet", 2, 3600.0).text()),
        ("timing/3", Cime::cold("f09.dry", 3, 4320.0).text()),
    ])
}

#[test]
fn show_gives_a_line_for_each_and_run_picks_one() {
    let folder = cases();
    let show = |flags: &[&str]| run_in(&folder, &[&["show", "timing"], flags].concat());
    let text = show(&[]).ok().stdout;
    assert!(
        text.contains("2 runs") && text.contains("--run NAME") && !text.contains("TOT"),
        "{text}"
    );
    for name in ["f09.dry", "dry"] {
        let picked = show(&["--run", name, "--format", "json"]).ok().json();
        assert_eq!(
            json!([
                picked["run"]["name"],
                picked["throughput"]["sypd"],
                picked["runs"]
            ]),
            json!(["f09.dry", 20.0, []])
        );
    }
    show(&["--run", "f09"]).refused(&["fits several runs: f09.wet and f09.dry"]);
    show(&["--run", "f19"]).refused(&["no run named `f19`", "f09.wet and f09.dry"]);
    run_in(&folder, &["show", "timing/3", "--run", "wet"]).refused(&["no run named `wet`"]);
}

#[test]
fn csv_has_the_runs_and_any_other_table_says_whose_each_row_is() {
    let folder = cases();
    let column = |flags: &[&str], name: &str| {
        let csv = run_in(
            &folder,
            &[&["show", "timing", "--format", "csv"], flags].concat(),
        )
        .ok()
        .stdout;
        csv_column(&csv, name)
    };
    assert_eq!(column(&[], "sypd"), ["24", "20"]);
    assert_eq!(
        column(&["--table", "segments"], "run"),
        ["f09.wet", "f09.wet", "f09.dry"]
    );
    assert_eq!(
        column(&["--table", "regions", "--filter", "TOT"], "run"),
        ["f09.wet", "f09.wet", "f09.dry"]
    );
}

#[test]
fn a_report_lists_and_draws_them() {
    let folder = cases();
    run_in(&folder, &["report", "timing", "--svg", "-o", "out"]).ok();
    let read = |name: &str| std::fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert!(read("report.md").contains("| f09.dry |"));
    assert!(read("runs.svg").contains("20.0 SYPD on 64 cores"));
}

#[test]
fn compare_and_scale_take_all_of_a_paths_runs() {
    let folder = folder(&[
        ("runs/n128.out", fms(55.0, 128)),
        ("runs/n64.out", fms(100.0, 64)),
        ("runs/n32.out", fms(200.0, 32)),
        ("new.out", fms(300.0, 64)),
    ]);
    write(&folder, "runs/damaged.json", "{\"payu_");
    let result = |args: &[&str]| {
        run_in(&folder, &[args, &["--format", "json"]].concat())
            .ok()
            .json()
    };
    let scaling = result(&["scale", "runs"]);
    assert_eq!(
        rows(&scaling["runs"], &["cores"]),
        json!([[32], [64], [128]])
    );
    assert_warns(&scaling, "damaged.json");
    assert_eq!(
        rows(&result(&["compare", "runs", "new.out"])["runs"], &["name"]),
        json!([["n32.out"], ["n64.out"], ["n128.out"], ["new.out"]])
    );
    assert_eq!(
        result(&["compare", "runs", "new.out", "--run", "n64"])["seconds"]["change"],
        2.0
    );
    run_in(&folder, &["compare", "new.out", "runs"]).refused(&["pick one with --run", "--run"]);
}

#[test]
fn a_bundle_of_several_runs_holds_them_all() {
    let folder = folder(&[("a/out", fms(100.0, 8)), ("b/out", fms(200.0, 8))]);
    for name in ["a", "b"] {
        run_in(
            folder.path().join(name),
            &[
                "export",
                ".",
                "--to",
                "bundle",
                "-o",
                &format!("../{name}.json"),
            ],
        )
        .ok();
    }
    run_in(
        &folder,
        &[
            "export", "a.json", "b.json", "--to", "bundle", "-o", "all.json",
        ],
    )
    .ok();
    let summary = run_in(&folder, &["show", "all.json", "--format", "json"])
        .ok()
        .json();
    assert_eq!(
        rows(&summary["runs"], &["seconds"]),
        json!([[100.0], [200.0]])
    );
    run_in(&folder, &["export", "all.json", "--to", "dot"]).refused(&["takes one run", "--run"]);
}

#[test]
fn a_recording_stays_with_its_segments_logs_through_a_bundle() {
    let recording = std::fs::read_to_string(crate::support::in_repository(
        "examples/recording/train.json",
    ))
    .unwrap();
    let folder = folder(&[
        ("all/a/archive/output000/run.json", recording),
        ("all/a/archive/output000/out", fms(60.0, 8)),
        ("all/b/archive/output000/out", fms(500.0, 8)),
    ]);
    for (path, bundle) in [("all/a", "a.json"), ("all", "all.json")] {
        run_in(&folder, &["export", path, "--to", "bundle", "-o", bundle]).ok();
        let tables = |path| {
            rows(
                &run_in(&folder, &["show", path, "--format", "json"])
                    .ok()
                    .json()["profiles"],
                &["source", "run"],
            )
        };
        assert_eq!(tables(bundle), tables(path));
    }
    let summary = run_in(&folder, &["show", "all.json", "--format", "json"])
        .ok()
        .json();
    assert_eq!(
        rows(&summary["runs"], &["seconds"]),
        json!([[61.5], [500.0]])
    );
}
