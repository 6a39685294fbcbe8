//! Folded stacks as a tree.

use serde_json::json;

use crate::support::{self, fixture};
use crate::{assert_warns, find, run_on, summary_of};

#[test]
fn stacks_become_a_tree_of_samples() {
    let summary = support::show(fixture("folded/mixed.folded"), &[]);
    let profile = find(
        &summary["profiles"],
        json!({"format": "folded", "unit": "samples", "tree": true}),
    );
    let rows = profile["regions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["depth"], row["name"], row["mean"]]));
    assert_eq!(
        json!(rows.collect::<Vec<_>>()),
        json!([
            [0, "model", 6_000_000_019.5],
            [1, "main", 6_000_000_019.5],
            [2, "step (model.py:12)", 19.5],
            [3, "operator new(unsigned long)", 2.5],
            [2, "write_restart", 6e9],
            [0, "logger", 3.0]
        ])
    );
    assert_eq!(
        [&summary["clusters"], &summary["warnings"]],
        [&json!([]); 2]
    );
}

#[test]
fn the_output_of_other_profilers_is_recognised() {
    let long = format!("{}leaf 1\n", "app::module::function;".repeat(4000));
    for text in [
        "main;work 1",
        "process 12:\"python a.py --n=3\";<module> (a.py:1);f (a.py:9) 4\n",
        "[main tid=41];java/lang/Thread.run_[j];Ljava/util/Map;.get_[i] 7\r\n",
        "4711;0x7f3a2c;operator=;<[u8; 4] as Clone>::clone 1e3\n",
        "-;entry_SYSCALL_64;schedule\t12\nidle 3\n",
        "Collapsed stacks\nmain;a 1\nmain;b 2\n",
        &long,
    ] {
        assert_eq!(
            summary_of(&[("x", text)])["profiles"][0]["format"],
            "folded",
            "{text:.80}"
        );
    }
}

#[test]
fn ordinary_logs_are_not_taken_for_stacks() {
    for text in [
        "step 1\nstep 2\nstep 3\n",
        "solver converged; iterations 12\nsolver converged; iterations 14\n",
        "INFO;2024-03-01;epoch 1\nINFO;2024-03-01;epoch 2\n",
        "Mar 1 12:00:01 node;model;step 1\n",
        "atm;ocn;ice coupling step: 3\n",
        "/// _counter(4): 9\n",
        "t=1;dt=0.5;iterations 3\n",
        "1.5;2.5;3.5 4\n1;2;3 4\n",
        "starting\nreading input\nPATH is a;b 3\ndone\n",
    ] {
        run_on(&[("x", text)], &["show", "x"]).refused(&["no timing table"]);
    }
}

#[test]
fn a_damaged_line_is_skipped_with_a_warning() {
    let summary = summary_of(&[("x", "a;b 1\na;c -2\na;d NaN\na;e 3\na;f 4\na;g")]);
    assert_eq!(summary["profiles"][0]["regions"][0]["mean"], 8.0);
    for line in [2, 3, 6] {
        assert_warns(&summary, &format!("x:{line}: this line is skipped"));
    }
}

#[test]
fn a_differential_profile_is_pointed_out() {
    assert_warns(&summary_of(&[("x", "a;b 1 2\na;c 3 4\n")]), "two weights");
}

#[test]
fn an_endless_stack_is_refused() {
    run_on(
        &[("x", &format!("{}f 1\n", "f;".repeat(5000)))],
        &["show", "x"],
    )
    .refused(&["x:1", "deeper than the limit"]);
}

#[test]
fn the_hottest_functions_are_shown_however_deep_they_lie() {
    let callers: String = (0..60).map(|depth| format!("f{depth};")).collect();
    let text = format!("{callers}solve 5\n{callers}halo 4\nf0;solve 1\n");
    let words = run_on(&[("x", &text)], &["show", "x"])
        .ok()
        .stdout
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert!(
        words.contains("Function Self solve 60.0% ██████ halo 40.0% ████ Self is"),
        "{words}"
    );
}
