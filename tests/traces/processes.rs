//! Whose a trace is, and which part of its job it covers.

use serde_json::{Value, json};

use crate::made_up::{Counter, EPOCH, Node, event, folder_of, pytorch};
use crate::support::{self, run_in, show};
use crate::{assert_adds_up, assert_close, assert_measured, assert_warns, region, table};

/// A node on which ten seconds from second 1 cost 1,100 J.
fn node(host: &str) -> Node {
    Node::new(host, 12.0, vec![Counter::cpu(vec![(1.0, 11.0, 100.0)])])
}

fn trace(name: &str, process: u32, start: f64, end: f64) -> Value {
    let thread = (process, process);
    pytorch(vec![event("user_annotation", name, thread, start, end)])
}

fn summary_of(nodes: &[&Node], traces: &[Value]) -> Value {
    let folder = folder_of(nodes, &[]);
    for (index, trace) in traces.iter().enumerate() {
        support::write(&folder, &format!("trace{index}.json"), trace.to_string());
    }
    show(folder.path(), &[])
}

fn attributed(summary: &Value) -> Vec<&Value> {
    let profiles = summary["profiles"].as_array().unwrap().iter();
    profiles
        .filter(|each| each["attributed"].is_object())
        .collect()
}

#[test]
fn another_jobs_trace_gets_no_joules_and_takes_none() {
    let mut node = node("n1");
    node.seen = vec![json!({ "rank": null, "ids": [70, 71] })];
    let (own, other) = (trace("own", 71, 1.0, 11.0), trace("other", 90, 1.0, 11.0));

    let alone = summary_of(&[&node], std::slice::from_ref(&other));
    assert!(attributed(&alone).is_empty());
    assert_warns(&alone, "a process that the job did not start");

    let both = summary_of(&[&node], &[own, other]);
    assert_eq!(attributed(&both).len(), 1);
    assert_measured(region(attributed(&both)[0], "own"), 1100.0);
}

#[test]
fn a_trace_without_a_rank_or_a_host_has_those_of_its_process() {
    let mut nodes = [
        node("n1").with_ranks(&[0, 1], 3),
        node("n2").with_ranks(&[2], 3),
    ];
    nodes[0].seen = vec![
        json!({ "rank": 0, "ids": [70] }),
        json!({ "rank": 1, "ids": [71] }),
    ];
    nodes[1].seen = vec![json!({ "rank": 2, "ids": [90] })];
    let traces = [70, 71, 90].map(|process| trace("train", process, 1.0, 11.0));
    let summary = summary_of(&[&nodes[0], &nodes[1]], &traces);
    let train = region(table(&summary, Some("3 ranks combined")), "train");
    assert_measured(train, 2200.0);
    assert_eq!((&train["mean"], &train["ranks"]), (&json!(10.0), &json!(3)));
}

#[test]
fn the_time_in_which_the_profiler_was_off_is_untraced_and_is_said() {
    let node = node("n1");
    let summary = summary_of(
        &[&node],
        &[trace("train", 7, 1.0, 3.0), trace("train", 7, 9.0, 11.0)],
    );
    let own = attributed(&summary)[0];
    assert_measured(region(own, "train"), 440.0);
    assert_close(&own["attributed"]["untraced_joules"], 680.0, 0.01);
    assert!(own["attributed"]["outside_joules"].as_f64().unwrap() < 1e-6);
    assert_adds_up(own, node.joules());
    assert_warns(
        &summary,
        "61% of the energy was used while the tracer was off",
    );
}

#[test]
fn traces_of_unlike_parts_of_two_runs_name_no_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (name, day, seconds, steps) in [("a", 0.0, 13.0, 2), ("b", 1.0, 12.0, 1)] {
        let (mut node, zero) = (node("n1"), EPOCH + day * 86_400.0);
        node.seconds = seconds;
        node.start["id"] = name.into();
        node.start["unix_us"] = ((zero * 1e6) as u64).into();
        node.write(&folder.path().join(name));
        let step = |nth: i32| {
            let start = day * 86_400.0 + 1.0 + 2.0 * f64::from(nth);
            event("user_annotation", "train", (7, 7), start, start + 2.0)
        };
        let trace = pytorch((0..steps).map(step).collect());
        support::write(&folder, &format!("{name}/trace.json"), trace.to_string());
    }
    let comparison = run_in(&folder, &["compare", "a", "b", "--format", "json"])
        .ok()
        .json();
    assert_eq!(comparison["energy"]["regions"], json!([]));
    assert!(
        comparison["lead"]
            .as_str()
            .unwrap()
            .contains("cannot show why"),
        "{comparison}"
    );
}

#[test]
fn parts_of_one_name_are_told_apart_by_where_they_were_called() {
    let span = |name, start, end| event("user_annotation", name, (7, 7), start, end);
    let mut events = Vec::new();
    for (caller, start) in [("hot", 1.0), ("warm", 6.0)] {
        events.extend(
            [caller, "burn", "sleep"]
                .into_iter()
                .zip(0..)
                .map(|(name, depth)| {
                    let margin = 0.001 * f64::from(depth);
                    span(name, start + margin, start + 5.0 - margin)
                }),
        );
    }
    let folder = folder_of(&[&node("n1")], &[]);
    support::write(&folder, "trace.json", pytorch(events).to_string());
    let text = run_in(&folder, &["show", ".", "--table", "attribution"])
        .ok()
        .stdout;
    assert!(
        text.contains("sleep in hot") && text.contains("sleep in warm"),
        "{text}"
    );
}
