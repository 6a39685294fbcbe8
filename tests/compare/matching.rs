//! Regions are matched by path and tables by content, whatever their order and their files' names.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::inputs::{Folder, Job, assert_says, each, esmf, fms, region, steps};

/// A parent's own time and its children's, in quarters of a second so that sums are exact in any order.
type Family = (u8, Vec<u8>);

/// Siblings are put in the order of their `keys`.
fn summary(families: &[Family], keys: &[u8]) -> String {
    let in_order = |count: usize, offset: usize| {
        let mut indices: Vec<_> = (0..count).collect();
        indices.sort_by_key(|index| keys[(index + offset) % keys.len()]);
        indices
    };
    let time = |(own, children): &Family| {
        children
            .iter()
            .chain([own])
            .map(|&part| f64::from(part) / 4.0)
            .sum::<f64>()
    };
    let mut rows = vec![("[ESMF]".to_owned(), families.iter().map(time).sum())];
    for parent in in_order(families.len(), 0) {
        rows.push((format!("  parent {parent}"), time(&families[parent])));
        let children = &families[parent].1;
        let child = |child: usize| {
            (
                format!("    child {child}"),
                f64::from(children[child]) / 4.0,
            )
        };
        rows.extend(in_order(children.len(), parent + 1).into_iter().map(child));
    }
    esmf(
        &rows
            .iter()
            .map(|(name, time)| (name.as_str(), 4, *time, *time))
            .collect::<Vec<_>>(),
    )
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn row_order_changes_no_comparison(
        runs in prop::collection::vec(prop::collection::vec((1..12_u8, prop::collection::vec(0..12_u8, 0..4)), 1..5), 2..4),
        keys in prop::collection::vec(prop::collection::vec(any::<u8>(), 8), 3),
    ) {
        let names = &["a", "b", "c"][..runs.len()];
        let results = |keys: &[Vec<u8>]| {
            let folder = Folder::with(names.iter().zip(&runs).zip(keys).map(|((name, run), keys)| (name, summary(run, keys))));
            let compared = folder.run(&format!("compare {} --fail-over 5% --format json", names.join(" ")));
            let cores = ["1", "2", "4"][..runs.len()].join(",");
            let scaled = folder.json(&format!("scale {} --cores {cores}", names.join(" ")), 0);
            (compared.status, compared.json(), scaled)
        };
        prop_assert_eq!(results(&vec![vec![0]; 3]), results(&keys));
    }
}

#[test]
fn namesakes_under_different_parents_stay_apart() {
    let run = |first: (&str, f64), second: (&str, f64)| {
        let family = |(parent, halo)| [(parent, 2, 40.0, 40.0), ("  halo", 2, halo, halo)];
        esmf(&[family(first), family(second)].concat())
    };
    let folder = Folder::with([
        ("base", run(("ocn", 5.0), ("ice", 20.0))),
        ("new", run(("ice", 20.0), ("ocn", 6.0))),
    ]);
    let first = &folder.json("compare base new", 0)["regions"][0];
    assert_eq!(
        [&first["path"], &first["base"], &first["new"]],
        [&json!(["ocn", "halo"]), &json!(5.0), &json!(6.0)]
    );
}

#[test]
fn repeated_names_are_matched_in_turn() {
    let run = |second| {
        fms(
            2,
            &[
                ("Total runtime", 50.0),
                ("cut name", 5.0),
                ("cut name", second),
            ],
        )
    };
    let result = Folder::with([("base", run(9.0)), ("new", run(12.0))]).json("compare base new", 0);
    assert_eq!(
        [
            &result["regions"][0]["occurrence"],
            &result["regions"][0]["base"]
        ],
        [&json!(1), &json!(9.0)]
    );
}

#[test]
fn tables_are_paired_by_content_when_names_and_order_differ() {
    let ocean = |time| {
        fms(
            2,
            &[
                ("Total runtime", 50.0),
                ("Ocean", time),
                ("Ocean dynamics", 9.0),
            ],
        )
    };
    let air = fms(
        6,
        &[
            ("Total runtime", 70.0),
            ("FV dy-core", 40.0),
            ("Physics", 20.0),
        ],
    );
    let folder = Folder::with([
        ("base/job.101.out", ocean(30.0) + &air),
        ("base/profile.101", steps(8, &[("all", 70.0)])),
        ("new/slurm-7.log", air + &ocean(40.0)),
        ("new/ESMF_Profile.summary", steps(8, &[("all", 70.0)])),
    ]);
    let result = folder.json("compare base new", 0);
    assert_eq!(region(&result, "Ocean")["base"], 30.0);
    let verdicts = each(&result["regions"], "verdict");
    assert_eq!(
        verdicts,
        json!(["slower", "ok", "ok", "ok", "ok", "ok", "ok", "ok"])
    );
}

#[test]
fn time_comes_from_a_source_that_every_run_has() {
    let folder = Folder::with([
        ("base/profile", steps(2, &[("all", 10.0)])),
        ("new/profile", steps(2, &[("all", 10.0)])),
        ("new/journal", Job::default().journal()),
        ("new/ocean.out", fms(2, &[("Total runtime", 9.0)])),
    ]);
    let result = folder.json("compare base new --fail-over 5%", 0);
    assert_eq!(
        (&result["seconds_from"], &result["seconds"]["new"]),
        (&json!("esmf-summary"), &json!(10.0))
    );
    assert_says(
        &result["warnings"],
        &[
            "only the candidate has the table ocean.out",
            "energy is not compared",
        ],
    );
}

#[test]
fn runs_with_one_file_name_are_told_apart_by_their_folders() {
    let folder = Folder::with(
        ["runs/a/profile", "runs/b/profile"].map(|name| (name, steps(2, &[("all", 10.0)]))),
    );
    let result = folder.json("compare runs/a/profile runs/b/profile", 0);
    assert_eq!(
        each(&result["runs"], "name"),
        json!(["a/profile", "b/profile"])
    );
}

#[test]
fn regions_still_match_when_an_ancestor_is_renamed_added_or_removed() {
    // `wait` is under both phases, so only its neighbours tell which is which.
    let tree = |run: &[&str], init: &str, solve: f64| {
        let mut rows = Vec::new();
        for (depth, name) in run.iter().enumerate() {
            rows.push((format!("{}{name}", "  ".repeat(depth)), solve + 10.0));
        }
        let indent = "  ".repeat(run.len());
        for (name, seconds) in [("wait", 10.0), ("solve", solve), ("  halo", 5.0)] {
            rows.push((format!("{indent}{name}"), seconds));
        }
        rows.extend([
            (init.to_owned(), 9.0),
            ("  wait".to_owned(), 3.0),
            ("  read".to_owned(), 6.0),
        ]);
        esmf(&Vec::from_iter(
            rows.iter()
                .map(|(name, time)| (name.as_str(), 4, *time, *time)),
        ))
    };
    let folder = Folder::with([
        ("base", tree(&["main", "loop"], "init", 50.0)),
        ("renamed", tree(&["driver", "steps"], "start", 60.0)),
        ("added", tree(&["main", "wrapper", "loop"], "init", 60.0)),
        ("removed", tree(&["main"], "start", 60.0)),
    ]);
    for new in ["renamed", "added", "removed"] {
        let result = folder.json(&format!("compare base base {new} --fail-over 5%"), 1);
        let regions = result["regions"].as_array().unwrap().iter();
        let shared = regions.filter(|region| !region["change"].is_null());
        let figures =
            shared.map(|region| (region["path"].as_array().unwrap().last().unwrap(), region));
        let mut found: Vec<_> = figures
            .map(|(name, region)| format!("{name} {} {}", region["base"], region["new"]))
            .collect();
        found.retain(|line| {
            !["main", "loop", "init"]
                .iter()
                .any(|name| line.contains(name))
        });
        found.sort();
        let wanted = [
            r#""halo" 5.0 5.0"#,
            r#""read" 6.0 6.0"#,
            r#""solve" 50.0 60.0"#,
            r#""wait" 10.0 10.0"#,
            r#""wait" 3.0 3.0"#,
        ];
        assert_eq!(found, wanted, "{new}");
        assert_eq!(result["causes"]["regions"][0]["label"], "solve");
    }
}
