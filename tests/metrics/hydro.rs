//! Hydro deployments: members, the busiest of them, and its operators.

use serde_json::{Value, json};

use crate::support::{self, fixture};
use crate::{assert_warns, find, fixture_text, run_on, summary_of};

const STACKS: &str = "w;main 1\nw;main;w::op_1v1__filter__4 3\n";

fn cpu(total: f64) -> String {
    format!("CPU: Total {total:.4}%, User {total:.4}%, System 0.0000%\n")
}

#[test]
fn both_namings_give_the_expected_figures() {
    let expected: Value = serde_json::from_str(&fixture_text("hydro/expected.json")).unwrap();
    for version in ["v0.12", "v0.14"] {
        let summary = support::show(fixture("hydro").join(version), &[]);
        let mut wanted = expected[version].clone();
        let operators = wanted.as_object_mut().unwrap().remove("operators").unwrap();
        let cluster = find(&summary["clusters"], wanted);
        for operator in operators.as_array().unwrap() {
            find(&cluster["operators"], operator.clone());
        }
        find(
            &cluster["operators"],
            json!({"id": "10", "name": "dest_sink", "count": 9}),
        );
        find(
            &cluster["operators"],
            json!({"id": "15", "name": "for_each", "count": null}),
        );
        assert_eq!(summary["warnings"], json!([]));
    }
}

#[test]
fn every_member_is_kept_and_the_skew_is_shown() {
    let cluster = &support::show(fixture("hydro/v0.14"), &[])["clusters"][0];
    support::assert_near(&cluster["balance"], (0.412 / 0.9312 + 2.0) / 3.0, 1e-12);
    let quietest = find(
        &cluster["members"],
        json!({"index": 0, "cpu": 0.412, "profile": "worker0.data.folded"}),
    );
    find(&quietest["operators"], json!({"id": "4", "count": 950}));
    let page = support::run_in(fixture("hydro"), &["show", "v0.14"])
        .ok()
        .stdout;
    assert!(
        page.contains("member 1 is the busiest") && page.contains("950 to 3,100"),
        "{page}"
    );
    let csv = support::run_in(
        fixture("hydro"),
        &["show", "v0.14", "--table", "members", "--format", "csv"],
    )
    .ok()
    .stdout;
    assert!(
        csv.contains("\nworker,1,,0.9312,true,worker1.data.folded\n"),
        "{csv}"
    );
}

#[test]
fn a_bundle_gives_the_same_clusters_alone_or_beside_its_files() {
    let scratch = tempfile::tempdir().unwrap();
    let bundle = scratch.path().join("run.json");
    let bundle = bundle.to_str().unwrap();
    let show = |paths: &[&str]| {
        support::run_in(
            fixture("hydro"),
            &[&["show", "--format", "json"], paths].concat(),
        )
        .ok()
        .json()
    };
    support::run_in(
        fixture("hydro"),
        &["export", "v0.14", "--to", "bundle", "-o", bundle],
    )
    .ok();
    let original = show(&["v0.14"]);
    assert_eq!(show(&[bundle]), original);
    assert_eq!(show(&[bundle, "v0.14"])["clusters"], original["clusters"]);
}

#[test]
fn members_are_grouped_by_name_and_ordered_by_number() {
    let (low, high) = (cpu(0.2), cpu(1.7));
    let summary = summary_of(&[
        ("out/w-10.log", &high),
        ("out/w-2.log", &high),
        ("out/w-1.log", &low),
        ("perf/w-2.data.folded", STACKS),
        ("leader.stdout", &low),
    ]);
    find(
        &summary["clusters"],
        json!({"name": "leader", "busiest": 0, "balance": null, "unattributed": null}),
    );
    let cluster = find(
        &summary["clusters"],
        json!({"name": "w", "busiest": 2, "unattributed": 0.25}),
    );
    assert_eq!(cluster["members"][2]["index"], 10);
    assert_warns(&summary, "member 3 has no CPU line");
}

#[test]
fn two_deployments_stay_apart() {
    let summary = summary_of(&[
        ("a/w0.stdout", &cpu(0.1)),
        ("a/w1.stdout", &cpu(0.2)),
        ("b/w0.stdout", &cpu(0.4)),
        ("b/w1.stdout", &cpu(0.3)),
    ]);
    find(&summary["clusters"], json!({"name": "a/w", "busiest": 1}));
    find(&summary["clusters"], json!({"name": "b/w", "busiest": 0}));
}

#[test]
fn counts_are_kept_when_the_busiest_has_no_profile() {
    let summary = summary_of(&[
        ("w0.stdout", &cpu(0.1)),
        ("w0.folded", STACKS),
        ("w1.stdout", &format!("_counter(4): 9\n{}", cpu(0.5))),
    ]);
    let cluster = find(
        &summary["clusters"],
        json!({"busiest": 1, "unattributed": null}),
    );
    assert_eq!(
        cluster["operators"],
        json!([{"id": "4", "name": null, "share": null, "recv_share": null, "count": 9}])
    );
    assert_warns(
        &summary,
        "member 1 is the busiest but has no folded profile",
    );
}

#[test]
fn a_member_with_no_cpu_line_is_unknown_and_named() {
    let fixed = "CPU: Total 100.0000%, User 100.0000%, System 0.0000%\n";
    let summary = summary_of(&[
        ("w0.stdout", "_counter(4): 9\n"),
        ("w1.stdout", &cpu(0.0)),
        ("w2.stdout", fixed),
    ]);
    let cluster = find(&summary["clusters"], json!({"busiest": 1}));
    assert_eq!(
        [&cluster["members"][0]["cpu"], &cluster["members"][2]["cpu"]],
        [&Value::Null; 2]
    );
    assert_warns(&summary, "w0.stdout: member 0 of w has no CPU line");
    assert_warns(
        &summary,
        "w2.stdout:1: the CPU use is left out: Hydro prints this fixed figure",
    );
}

#[test]
fn profiles_alone_are_ranked_by_their_samples() {
    let summary = summary_of(&[("w0.folded", STACKS), ("w1.folded", &STACKS.repeat(2))]);
    find(&summary["clusters"], json!({"busiest": 1}));
    assert_warns(&summary, "has the most samples");
}

#[test]
fn only_hydros_own_lines_count() {
    let output = "_optimize_counter(4): 70\n_optimize_byte_size(4): 64\nloop_counter(4): 1\nit said _counter(4): 2\n\
                  HYDRO_OPTIMIZE_CPU: Total 0.5000%, User 0.5000%, System 0.0000%\nCPU: Total 0.9000%\n_optimize_counter(4): 9";
    let summary = summary_of(&[("w0.stdout", output)]);
    let member = find(&summary["clusters"][0]["members"], json!({"cpu": 0.5}));
    find(&member["operators"], json!({"id": "4", "count": 70}));
    assert_warns(
        &summary,
        "w0.stdout:7: this line is skipped: its count is cut short",
    );
}

#[test]
fn a_loggers_prefix_is_passed_over_but_a_mixed_console_is_refused() {
    let logged = format!("12:00:01 _counter(4): 9\n12:00:02 {}", cpu(0.5));
    let summary = summary_of(&[("w0.stdout", &logged)]);
    find(
        &find(&summary["clusters"][0]["members"], json!({"cpu": 0.5}))["operators"],
        json!({"count": 9}),
    );
    let console = "[W (cluster 1) / 0] _counter(4): 9\n[W (cluster 1) / 1] _counter(4): 7\n";
    run_on(&[("log", console)], &["show", "log"]).refused(&["log:2", "several members"]);
}
