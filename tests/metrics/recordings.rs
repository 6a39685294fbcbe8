//! Sampler's own recordings as series, as rows for Determined, and as a cluster of ranks.

use serde_json::{Value, json};

use crate::{find, run_on, summary_of};

/// A node that ran two ranks for a second and a half, from noon on 1 March 2024. Each used `cpu` seconds of CPU.
fn node(number: u32, cpu: [f64; 2]) -> String {
    let (host, ranks) = (format!("n{number}"), [number * 2, number * 2 + 1]);
    let channel = |quantity: &str, source: &str, device: Option<&str>| json!({"quantity": quantity, "source": source, "device": device});
    let exit = |at: usize| json!({"exit": {"rank": ranks[at], "status": 0, "elapsed_us": 1_500_000, "cpu_us": (cpu[at] * 1e6) as u64}});
    let launch = json!({"job": "1", "step": "0", "rank": ranks[0]});
    let entries = [
        json!({"start": {"id": host, "name": "job", "host": host, "unix_us": 1_709_294_400_000_000_u64, "launch": launch}}),
        json!({"channels": [
            channel("memory_free", "system", None),
            channel("net_sent", "system", None),
            channel("disk_used", "system", Some("/data")),
            channel("gpu_util", "nvml", Some("GPU-1")),
            channel("energy", "rapl", Some("package-0")),
            channel("energy", "rapl", Some("package-1")),
        ]}),
        json!({"joined": {"rank": ranks[0]}}),
        json!({"joined": {"rank": ranks[1]}}),
        // Each list holds its first number and then differences.
        json!({"chunk": {"times": [0, 500_000, 500_000, 500_000], "columns": [
            [64_000_000_001_u64, 2, 0, 0],
            [0, 500, 1000, 3000],
            [250_000, 0, 0, 0],
            [10, 20, 0, 60],
            [0, 10_000_000, 10_000_000, 10_000_000],
            [0, 30_000_000, 30_000_000, 30_000_000],
        ]}}),
        exit(0),
        exit(1),
        json!({"finished": {}}),
    ];
    entries.iter().fold(
        "{\"schema\":\"sampler.journal/1\"}\n".into(),
        |text, entry| format!("{text}{entry}\n"),
    )
}

#[test]
fn a_recording_is_exported_as_the_new_profiler_would_report_it() {
    let ran = run_on(
        &[("n", &node(0, [1.0; 2]))],
        &["export", "n", "--to", "determined", "--trial-id", "12"],
    )
    .ok();
    let rows: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(
        rows.iter()
            .all(|row| row["trial_id"] == 12 && row["trial_run_id"] == 1)
    );
    let brief: Vec<_> = rows
        .iter()
        .map(|row| json!([row["metric_group"], row["metrics"]["n0"]]))
        .collect();
    let disk = json!(["disk", {".": {"disk_util": 25}}]);
    assert_eq!(
        json!(brief),
        json!([
            disk,
            ["gpu", {"GPU-1": {"gpu_util": 20}}],
            ["memory", {"memory_free": 64_000_000_002_u64}],
            ["network", {"net_throughput_sent": 1000}],
            disk,
            ["gpu", {"GPU-1": {"gpu_util": 60}}],
            ["memory", {"memory_free": 64_000_000_003_u64}],
            ["network", {"net_throughput_sent": 4000}],
        ])
    );
    assert_eq!(
        [&rows[0]["end_time"], &rows[7]["end_time"]],
        ["2024-03-01T12:00:00.500000Z", "2024-03-01T12:00:01.500000Z"]
    );
}

#[test]
fn a_recording_needs_a_trial_that_the_table_can_hold() {
    for flags in [&[][..], &["--trial-id", "4294967296"]] {
        run_on(
            &[("n", &node(0, [1.0; 2]))],
            &[&["export", "n", "--to", "determined"], flags].concat(),
        )
        .refused(&["--trial-id"]);
    }
}

#[test]
fn a_recordings_power_is_in_the_tidy_rows() {
    let csv = run_on(
        &[("n", &node(0, [1.0; 2]))],
        &["export", "n", "--to", "series-csv"],
    )
    .ok()
    .stdout;
    assert!(
        csv.contains(
            "\n2024-03-01T12:00:01.000000Z,1.000000,n0,,power,package-1,cpu_power,W,60.0\n"
        ),
        "{csv}"
    );
}

#[test]
fn a_nodes_power_is_not_pooled_with_its_devices() {
    let nodes: Vec<_> = (0..4)
        .map(|number| (format!("n{number}"), node(number, [1.0; 2])))
        .collect();
    let files: Vec<_> = nodes
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    let words = run_on(&files, &["show", "."])
        .ok()
        .stdout
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert!(
        words.contains("4 hosts CPU power 80.0 W 80.0 W 80.0 W"),
        "{words}"
    );
    assert!(
        words.contains("4 hosts CPU power 8 devices 20.0 W 40.0 W 60.0 W"),
        "{words}"
    );
}

#[test]
fn ranks_are_a_cluster_with_their_stacks() {
    let (first, second) = (node(0, [0.75, 0.75]), node(1, [3.0, 1.5]));
    let files = [
        ("n0", &*first),
        ("n1", &second),
        ("rank1.folded", "model;wait 1\n"),
        ("rank2.folded", "model;solve 4\n"),
    ];
    let summary = summary_of(&files);
    let cluster = find(
        &summary["clusters"],
        json!({"name": "ranks", "busiest": 2, "balance": 0.5, "unattributed": null}),
    );
    find(
        &cluster["members"],
        json!({"index": 2, "cpu": 2.0, "host": "n1", "profile": "rank2.folded"}),
    );
    find(
        &cluster["members"],
        json!({"index": 0, "cpu": 0.5, "host": "n0", "profile": null}),
    );
    let page = run_on(&files, &["show", "."]).ok().stdout;
    assert!(
        page.contains("rank 2 is the busiest") && page.contains("solve") && !page.contains("wait"),
        "{page}"
    );
}

#[test]
fn a_rank_that_ends_at_once_is_not_the_busiest() {
    let brief =
        node(0, [0.015, 0.75]).replacen("\"elapsed_us\":1500000", "\"elapsed_us\":15000", 1);
    let summary = summary_of(&[("n0", &brief)]);
    find(
        &find(&summary["clusters"], json!({"busiest": 1}))["members"],
        json!({"index": 0, "cpu": 0.01}),
    );
}
