//! Recordings of different launches that share their time.

use serde_json::{Value, json};

use crate::host::{Host, RANGE, assert_joules, assert_says, component};
use crate::stored::{Stored, gpu, rapl, together};
use crate::support;

fn ten_seconds(
    began: u64,
    host: &str,
    launch: Value,
    channel: Value,
    readings: [i64; 2],
) -> Stored {
    let start = json!({"host": host, "unix_us": 1_700_000_000_000_000 + began * 1_000_000, "launch": launch});
    Stored::starting(start, &[channel])
        .rows(10.0, readings.map(|value| [value]))
        .finished()
}

#[test]
fn a_gpu_is_not_charged_between_two_recordings_that_held_it() {
    let long = Stored::new(&[]).rows(100.0, [[], []]).finished();
    let held = |began, readings| ten_seconds(began, "n1", json!({}), gpu("energy"), readings);
    let summary = together(
        &[
            long,
            held(1, [0, 100_000]),
            held(21, [5_100_000, 5_200_000]),
        ],
        &[],
    );
    assert_joules(&summary, "gpu", 200.0);
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
fn staggered_launches_have_all_their_time_and_all_their_cores() {
    let launch = |began, host, job| {
        let launch = json!({"job": job, "step": host, "rank": 0, "ranks": 1, "cores": 128});
        ten_seconds(
            began,
            host,
            launch,
            rapl("package-0", RANGE),
            [0, 100_000_000],
        )
    };
    let summary = together(
        &[
            launch(0, "n1", "1"),
            launch(8, "n2", "1"),
            launch(16, "n3", "2"),
        ],
        &[],
    );
    assert_joules(&summary, "cpu", 300.0);
    assert!(
        summary["run"]["seconds"] == 26.0 && summary["run"]["cores"] == 256,
        "{}",
        summary["run"]
    );
    assert_says(&summary["warnings"], "jobs 1, 2 overlap");
}

#[test]
fn with_no_allocation_launches_have_as_many_cores_as_ranks_ran_at_once() {
    let launch = |began, host| {
        ten_seconds(
            began,
            host,
            json!({"step": host, "rank": 0, "ranks": 1}),
            rapl("package-0", RANGE),
            [0, 1],
        )
    };
    assert_eq!(
        together(&[launch(0, "n1"), launch(8, "n2"), launch(16, "n3")], &[])["run"]["cores"],
        2
    );
}

#[test]
fn a_missing_node_lowers_the_coverage_though_no_list_names_it() {
    let with = |local_ranks: u32| {
        let launch = json!({"step": "x", "rank": 0, "ranks": 2, "local_ranks": local_ranks});
        together(
            &[ten_seconds(
                0,
                "n1",
                launch,
                rapl("package-0", RANGE),
                [0, 100],
            )],
            &[],
        )
    };
    assert_eq!(
        [1, 2].map(|ranks| component(&with(ranks), "cpu")["coverage"].clone()),
        [0.5, 1.0]
    );
}

#[test]
fn a_recording_within_another_counts_its_processes_once() {
    let host = Host::new();
    host.write("out/.keep", "");
    let script = r#"export -f burn; "$SAMPLER" record --sysfs sys -o out/inner.json -- bash -c 'burn 30000'"#;
    support::run(&mut host.recorder(&["-o", "out/outer.json"], script)).ok();
    let (both, outer) = (host.show("out"), host.show("out/outer.json"));
    assert!(host.show("out/inner.json")["usage"]["cpu_seconds"].as_f64() > Some(0.0));
    assert_eq!(both["usage"]["cpu_seconds"], outer["usage"]["cpu_seconds"]);
    assert_eq!(both["energy"]["joules"], outer["energy"]["joules"]);
}

#[test]
fn a_recorder_that_reads_a_little_after_its_time_stamp_neither_loses_nor_adds() {
    let recording = |began: u64, readings: &[i64]| {
        let start = json!({"unix_us": 1_700_000_000_000_000 + began});
        let rows = readings.iter().map(|&joules| [1000 + joules * 1_000_000]);
        Stored::starting(start, &[rapl("package-0", RANGE)])
            .rows(0.1, rows)
            .finished()
    };
    // The first ends between two readings of the second, with a value that is below both, or above both.
    for (first, second) in [([1, 2, 2], [2, 9, 9, 10]), ([1, 2, 9], [2, 2, 2, 10])] {
        let summary = together(&[recording(0, &first), recording(50_000, &second)], &[]);
        assert_joules(&summary, "cpu", 9.0);
    }
}
