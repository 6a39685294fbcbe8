//! Reading Chrome's trace events.

use serde_json::{Value, json};

use crate::made_up::{Counter, Node, event, folder_of, pytorch, two_ranks};
use crate::support::{self, run_in, show};
use crate::{assert_adds_up, assert_close, assert_measured, assert_warns, region, table};

const MAIN: (u32, u32) = (7, 7);

fn summary_of(text: impl ToString) -> Value {
    let folder = tempfile::tempdir().unwrap();
    show(support::write(&folder, "trace.json", text.to_string()), &[])
}

/// `hot` has 1,100 J, and `cold` 100 J.
fn recorded(trace: &Value) -> Value {
    let node = Node::new("n1", 22.0, vec![Counter::cpu(vec![(1.0, 11.0, 100.0)])]);
    let folder = folder_of(&[&node], &[]);
    support::write(
        &folder,
        "trace.json.gz",
        support::gzip(format!("{trace:#}")),
    );
    show(folder.path(), &[])
}

fn hot_and_cold(category: &str, zero: f64) -> Vec<Value> {
    vec![
        event(category, "cold", MAIN, zero + 11.0, zero + 21.0),
        event(category, "hot", MAIN, zero + 1.0, zero + 11.0),
    ]
}

#[test]
fn each_tracers_clock_is_lined_up_with_the_recording() {
    let base = json!({ "baseTimeNanoseconds": 1_779_999_000_000_000_123_u64 });
    for trace in [
        pytorch(hot_and_cold("user_annotation", 0.0)),
        json!({ "traceEvents": hot_and_cold("cpu_op", 1_780_000_000.0) }),
        json!({ "traceEvents": hot_and_cold("FEE", 1000.0), "viztracer_metadata": base }),
        json!({ "traceEvents": hot_and_cold("fee", 5000.0), "viztracer_metadata": { "version": "1.1.1" } }),
    ] {
        let summary = recorded(&trace);
        let own = table(&summary, None);
        assert_measured(region(own, "hot"), 1100.0);
        assert_measured(region(own, "cold"), 100.0);
        assert_adds_up(own, 1219.995);
    }
}

#[test]
fn a_trace_with_no_clock_has_times_and_no_joules() {
    let summary = recorded(&json!(hot_and_cold("py-spy", 0.0)));
    let hot = region(table(&summary, None), "hot");
    assert!(hot["mean"] == 10.0 && hot.get("joules").is_none());
    assert_warns(&summary, "no clock that can be lined up");
}

#[test]
fn a_trace_from_another_day_is_not_of_the_recorded_run() {
    let summary = recorded(&pytorch(hot_and_cold("cpu_op", 86_400.0)));
    assert_eq!(summary["profiles"], json!([]));
    assert_warns(&summary, "traced at another time");
}

#[test]
fn pytorchs_steps_are_one_region_and_its_own_spans_are_none() {
    let summary = summary_of(pytorch(vec![
        event("cpu_op", "aten::mm", MAIN, 1.0, 1.5),
        event("user_annotation", "ProfilerStep#1", MAIN, 1.0, 2.0),
        event("user_annotation", "ProfilerStep#2", MAIN, 2.0, 4.0),
        event(
            "python_function",
            "torch/profiler.py(1): __enter__",
            MAIN,
            1.9,
            2.1,
        ),
        json!({ "ph": "X", "cat": "Trace", "name": "PyTorch Profiler (0)", "pid": "Spans", "tid": "x", "ts": 0, "dur": 9e6 }),
        json!({}),
    ]));
    let own = table(&summary, None);
    assert_eq!(own["regions"].as_array().unwrap().len(), 2);
    assert_eq!(
        json!([
            region(own, "ProfilerStep")["mean"],
            region(own, "ProfilerStep")["calls"]
        ]),
        json!([3.0, 2])
    );
    assert_eq!(region(own, "ProfilerStep/aten::mm")["mean"], 0.5);
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
fn beginnings_and_ends_pair_up_in_a_list_that_is_never_closed() {
    let edge = |phase, name, seconds: u32| json!({ "ph": phase, "name": name, "pid": 1, "tid": "main", "ts": seconds * 1_000_000 });
    let edges = [
        edge("B", "a]", 0),
        edge("B", "b\"}", 0),
        edge("E", "", 2),
        edge("E", "", 2),
        edge("B", "c", 2),
        edge("B", "d", 5),
    ];
    let summary = summary_of(format!(
        "[{}",
        edges.map(|edge| format!("{edge},\n")).concat()
    ));
    let own = table(&summary, None);
    assert_eq!(
        [&region(own, "a]/b\"}")["mean"], &region(own, "c")["mean"]],
        [2.0, 3.0]
    );
    assert_warns(&summary, "missing of 2 spans");
    assert_eq!(summary["run"]["complete"], true);
}

#[test]
fn bad_events_and_a_lost_end_are_said() {
    let good = event("x", "good", MAIN, 0.0, 1.0);
    let text = format!(
        "{{\"traceEvents\": [\n{good},\n{{\"ph\": \"X\", \"name\": \"bad\", \"ts\": 1, \"dur\": -1}},\n{{\"ph\": \"X\", \"na"
    );
    let summary = summary_of(text);
    assert_warns(&summary, "trace.json:3: an event cannot be read");
    assert_warns(&summary, "cut short");
    assert_eq!(region(table(&summary, None), "good")["mean"], 1.0);
}

#[test]
fn threads_share_their_process_while_they_are_busy() {
    let mut events = hot_and_cold("cpu_op", 0.0);
    events.push(event("cpu_op", "loader", (7, 8), 6.0, 11.0));
    let summary = recorded(&pytorch(events));
    let own = table(&summary, None);
    assert_close(&region(own, "loader")["joules"], 275.0, 0.01);
    assert_eq!(
        [
            &region(own, "hot")["resolved"],
            &region(own, "loader")["resolved"]
        ],
        [false, false]
    );
    assert_measured(region(own, "cold"), 100.0);
    assert_adds_up(own, 1219.995);
}

#[test]
fn one_profiled_rank_of_four_has_a_quarter_and_is_not_resolved() {
    let mut trace = pytorch(hot_and_cold("user_annotation", 0.0));
    trace["distributedInfo"] = json!({ "rank": 0, "world_size": 4 });
    let summary = recorded(&trace);
    let own = table(&summary, None);
    assert_close(&region(own, "hot")["joules"], 275.0, 0.01);
    assert_eq!(region(own, "hot")["resolved"], false);
    // Three ranks' 915 J, and the 5 J of this one before and after its trace.
    assert_close(&own["attributed"]["untraced_joules"], 920.0, 0.001);
    assert_warns(&summary, "export a trace on every rank");
}

#[test]
fn samplers_own_export_is_no_timeline() {
    let (node, streams) = two_ranks(20.0);
    let folder = folder_of(&[&node], &streams);
    let before = show(folder.path(), &[]);
    run_in(
        &folder,
        &["export", ".", "--to", "trace", "-o", "perfetto.json"],
    )
    .ok();
    run_in(&folder, &["show", "perfetto.json"]).refused(&["Sampler exported this trace"]);
    assert_eq!(show(folder.path(), &[]), before);
}

#[test]
fn whole_numbers_may_have_a_point_or_quotes() {
    let plain = std::fs::read_to_string(support::fixture("traces/pytorch.json")).unwrap();
    let respelled = plain
        .replace(
            r#""device": 0, "correlation": 11"#,
            r#""device": 0.0, "correlation": "11""#,
        )
        .replace(r#""tid": 7, "ts": 100,"#, r#""tid": 7.0, "ts": "100","#)
        .replace("1780000000000000000", "1.78e18");
    let [plain, respelled] = [plain, respelled].map(|text| {
        let summary = summary_of(text);
        json!([
            summary["run"]["started"],
            summary["profiles"][0]["regions"],
            summary["profiles"][1]["regions"]
        ])
    });
    assert_eq!(respelled, plain);
}
