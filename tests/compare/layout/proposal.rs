//! What `scale` adds for a proposal.

use serde_json::json;

use super::made_up::{Runs, cime};
use crate::support::assert_near;

/// A run on this many cores that takes `work` core-seconds a day, a quarter of the cores being the ocean's.
fn run(case: &str, cores: u32, work: f64) -> String {
    let (seconds, atm) = (work / f64::from(cores), cores / 4 * 3);
    cime(
        case,
        seconds,
        &[
            ("ATM", 0, atm, seconds * 0.9),
            ("OCN", atm, cores - atm, seconds * 0.5),
        ],
    )
}

fn drawn(runs: &Runs, plot: &str) -> String {
    std::fs::read_to_string(runs.folder.path().join(format!("out/{plot}.svg"))).unwrap()
}

#[test]
fn planned_years_cost_core_hours_and_node_hours() {
    let runs = Runs::of([run("a", 128, 3600.0), run("b", 256, 7200.0)]);
    let study = runs.json("scale", &["--years", "100", "--report", "out", "--svg"]);
    let point = &study["runs"][1];
    assert_eq!(
        (&point["nodes"], &point["short_name"]),
        (&json!(8), &json!("run1"))
    );
    assert_near(&point["planned"]["core_hours"], 73_000.0, 1e-6);
    assert_near(&point["planned"]["node_hours"], 73_000.0 / 32.0, 1e-6);
    assert_near(&point["planned"]["days"], 73_000.0 / 256.0 / 24.0, 1e-6);
    assert_eq!(study["parts"][1]["cores"], json!([32, 64]));
    assert!(
        drawn(&runs, "throughput").contains("(SYPD)") && drawn(&runs, "components").contains("OCN")
    );

    runs.json(
        "scale",
        &[
            "--node-size",
            "64",
            "--plot",
            "TOT",
            "--report",
            "out",
            "--svg",
        ],
    );
    assert!(
        drawn(&runs, "throughput").contains("Nodes") && drawn(&runs, "components").contains("TOT")
    );
    runs.run("scale", &["--plot", "SEA"]).refused(&["`SEA`"]);
    let timeless = crate::support::in_repository("examples/scale");
    Runs::of([])
        .run("scale", &[timeless.to_str().unwrap(), "--years", "5"])
        .refused(&["--simulated"]);
}

#[test]
fn configurations_are_never_fitted_as_one() {
    let of =
        |name: &dyn Fn(u32) -> String, work| [128, 256].map(|cores| run(&name(cores), cores, work));
    let by_case = [
        of(&|_| "exp.old".into(), 3600.0),
        of(&|_| "exp.new".into(), 1800.0),
    ]
    .concat();
    let unnamed = [
        of(&|cores| format!("a{cores}"), 3600.0),
        of(&|cores| format!("b{cores}"), 1800.0),
    ]
    .concat();
    let mut by_grid = unnamed.clone();
    for (index, text) in by_grid.iter_mut().enumerate() {
        *text = text.replace("coarse", ["old", "new"][index / 2]);
    }
    let named = ["--configurations", "old,old,new,new"];
    for (files, flags) in [
        (by_case, &[][..]),
        (by_grid.clone(), &[]),
        (unnamed, &named),
    ] {
        let runs = Runs::of(files);
        let study = runs.json("scale", &[flags, &["--report", "out", "--svg"]].concat());
        for (each, name, seconds) in [
            (&study, "old", 281.25),
            (&study["others"][0], "new", 140.625),
        ] {
            assert_eq!(each["configuration"], name);
            assert_near(&each["runs"][0]["seconds"], seconds, 1e-3);
            assert!(drawn(&runs, "throughput").contains(name));
        }
        let csv = runs
            .run("scale", &[flags, &["--format", "csv"]].concat())
            .ok()
            .stdout;
        assert_eq!(
            csv.lines().filter(|line| line.ends_with(",new")).count(),
            2,
            "{csv}"
        );
    }
    let lone = Runs::of([by_grid[0].clone(), by_grid[3].clone()]);
    lone.run("scale", &[])
        .refused(&["old and new", "--configurations"]);
    assert_eq!(
        lone.json("scale", &["--configurations", "same"])["others"],
        json!([])
    );
}
