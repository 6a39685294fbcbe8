//! A GPU's joules go to the work that ran on it.

use serde_json::{Value, json};

use crate::made_up::{Counter, Node, event, folder_of, pytorch};
use crate::support::{self, show};
use crate::{assert_adds_up, assert_close, assert_measured, assert_warns, region, table};

/// The CPU launches all its work within the first second, from two threads. The GPU then runs `forward` from 2 s to
/// 12 s and `backward` to 22 s, in kernels of 40 ms with gaps of 10 ms.
fn trace(device: u32, visible: usize) -> Value {
    let mut events = vec![
        event("user_annotation", "forward", (7, 7), 0.1, 0.5),
        event("user_annotation", "backward", (7, 7), 0.5, 0.9),
    ];
    for number in 0..400 {
        let (launched, start) = (
            0.1005 + f64::from(number) * 0.002,
            2.0 + f64::from(number) * 0.05,
        );
        let thread = if number < 200 { 7 } else { 8 };
        let launch = event(
            "cuda_runtime",
            "cudaLaunchKernel",
            (7, thread),
            launched,
            launched + 0.0001,
        );
        let name = ["gemm", "relu"][number as usize % 2];
        for mut each in [
            launch,
            event(
                "kernel",
                name,
                (device, 20 + number % 3),
                start,
                start + 0.04,
            ),
        ] {
            each["args"] = json!({ "correlation": number });
            events.push(each);
        }
    }
    let mut trace = pytorch(events);
    trace["deviceProperties"] = json!(vec![json!({}); visible]);
    trace
}

/// Of two GPUs, number 1 does that work: 3,100 J for `forward` and 1,100 J for `backward`.
fn node() -> Node {
    let loads = vec![(2.0, 12.0, 300.0), (12.0, 22.0, 100.0)];
    Node::new(
        "n1",
        24.0,
        vec![
            Counter::cpu(Vec::new()),
            Counter::gpu(0, Vec::new()),
            Counter::gpu(1, loads),
        ],
    )
}

fn summary_of(node: &Node, traces: &[Value]) -> Value {
    let folder = folder_of(&[node], &[]);
    for (rank, trace) in traces.iter().enumerate() {
        support::write(&folder, &format!("rank{rank}.json"), trace.to_string());
    }
    show(folder.path(), &[])
}

#[test]
fn kernels_keep_their_own_time_and_take_their_path_from_the_launch() {
    let summary = summary_of(&node(), &[trace(1, 2)]);
    let gpu = table(&summary, Some("GPU"));
    assert_measured(region(gpu, "forward"), 3100.0);
    assert_measured(region(gpu, "backward"), 1100.0);
    assert_eq!(region(gpu, "forward")["calls"], 1);
    assert_close(&region(gpu, "forward")["mean"], 9.99, 1e-6);
    let gemm = region(gpu, "backward/gemm");
    assert!(gemm["calls"] == 100 && gemm["resolved"] == false);
    assert_close(&gemm["mean"], 4.0, 1e-6);
    // The other GPU's 239.5 J, and this one's 2.1 s at 10 W before and after the trace.
    assert_close(&gpu["attributed"]["untraced_joules"], 260.5, 0.001);
    assert_adds_up(gpu, 4479.0);

    let cpu = table(&summary, None);
    assert_eq!(
        [
            &cpu["attributed"]["components"],
            &gpu["attributed"]["components"]
        ],
        [&json!(["cpu"]), &json!(["gpu"])]
    );
    assert_close(&region(cpu, "forward")["joules"], 4.0, 0.01);
    let in_regions = |table: &Value| {
        ["forward", "backward"].map(|name| region(table, name)["joules"].as_f64().unwrap())
    };
    let attributed: f64 = [in_regions(cpu), in_regions(gpu)].concat().iter().sum();
    assert_close(
        &summary["energy"]["unattributed_joules"],
        node().joules() - attributed,
        1e-6,
    );
}

#[test]
fn a_devices_number_is_looked_up_in_the_list_that_its_rank_was_given() {
    let mut node = node();
    for list in [json!(["1", "0"]), json!(["gpu-1", "gpu-0"])] {
        node.processes[0]["gpus"] = list;
        let summary = summary_of(&node, &[trace(0, 2)]);
        assert_measured(region(table(&summary, Some("GPU")), "forward"), 3100.0);
    }

    let mut node = node.with_ranks(&[0, 1], 2);
    node.processes[0]["gpus"] = json!(["1"]);
    node.processes[1]["gpus"] = json!(["0"]);
    let traces = [0, 1].map(|rank| {
        let mut trace = trace(0, 1);
        trace["distributedInfo"] = json!({ "rank": rank, "world_size": 2 });
        trace
    });
    let summary = summary_of(&node, &traces);
    assert_measured(
        region(table(&summary, Some("GPU, 2 ranks combined")), "forward"),
        3200.0,
    );
}

#[test]
fn a_list_that_was_narrowed_within_the_job_gives_no_joules() {
    let summary = summary_of(&node(), &[trace(0, 1)]);
    assert!(table(&summary, Some("GPU")).get("attributed").is_none());
    assert_warns(&summary, "which of the node's GPUs");
}
