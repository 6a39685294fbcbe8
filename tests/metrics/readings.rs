//! Imported rows as series and regions.

use serde_json::{Value, json};

use crate::rows::{Form, Row, labels, table};
use crate::support::{self, assert_near};
use crate::{assert_warns, find, fixture_text, folder_of, run_on, summary_of};

fn summary(rows: &[Row]) -> Value {
    summary_of(&[("m.csv", &table(rows, Form::Csv))])
}

#[test]
fn every_reading_counts_in_base_units() {
    let summary = summary(&[
        Row::system("cpu_util_simple", &[1.0, 99.5, f32::NAN, 4.5]),
        Row::system("free_memory", &[215.621_14]),
        Row::system("net_throughput_sent", &[1.0, 3.0]),
        Row::system("gpu_free_memory", &[4e10]).with("gpuUuid", "GPU-1"),
        Row::system("fan_speed", &[3.0]),
    ]);
    let series = |name| find(&summary["series"], json!({"name": name}));
    assert_eq!(
        *series("cpu_util_simple"),
        json!({"host": "a", "trial": 7, "group": "cpu", "device": null, "name": "cpu_util_simple", "unit": "%",
               "samples": 3, "min": 1.0, "mean": 35.0, "max": 99.5})
    );
    find(
        &summary["series"],
        json!({"name": "memory_free", "group": "memory", "unit": "B", "mean": 215_621_140_000.0}),
    );
    find(
        &summary["series"],
        json!({"group": "network", "unit": "B/s", "min": 1.25e8, "mean": 2.5e8}),
    );
    find(
        &summary["series"],
        json!({"device": "GPU-1", "unit": "B", "max": 4e10}),
    );
    find(
        &summary["series"],
        json!({"name": "fan_speed", "group": null, "unit": ""}),
    );
}

#[test]
fn timing_rows_are_regions_across_agents() {
    let timing = |agent: &str, values| {
        Row {
            labels: labels("train_batch", "TIMING"),
            ..Row::system("", values)
        }
        .with("agentId", agent)
    };
    let summary = summary(&[
        timing("a", &[1.0, 2.0]),
        timing("b", &[0.5]),
        timing("b", &[6.5]),
        timing("a", &[9.0]).with("trialId", 8),
    ]);
    assert_eq!(summary["series"], json!([]));
    let profile = find(
        &summary["profiles"],
        json!({"format": "determined", "label": "trial 7"}),
    );
    let wanted = json!({"name": "train_batch", "calls": 2, "ranks": 2, "min": 3.0, "mean": 5.0, "max": 7.0, "call_max": 6.5});
    find(&profile["regions"], wanted);
    assert_near(
        &find(&summary["profiles"], json!({"label": "trial 8"}))["regions"][0]["mean"],
        9.0,
        0.0,
    );
}

#[test]
fn rows_given_twice_count_once() {
    let (csv, json) = (
        fixture_text("determined/metrics.csv"),
        fixture_text("determined/metrics.jsonl"),
    );
    let folder = folder_of(&[("m.csv", &csv)]);
    let once = support::show(folder.path(), &[]);
    support::run_in(
        &folder,
        &["export", "m.csv", "--to", "bundle", "-o", "m.json"],
    )
    .ok();
    let stored = support::show(folder.path().join("m.json"), &[]);
    support::write(&folder, "m.jsonl", json);
    let thrice = support::show(folder.path(), &[]);
    for part in ["series", "profiles"] {
        assert_eq!(
            (&stored[part], &thrice[part]),
            (&once[part], &once[part]),
            "{part}"
        );
    }
    assert_eq!(stored["warnings"], once["warnings"]);
}

#[test]
fn exports_that_overlap_get_a_warning() {
    let file = |values| table(&[Row::system("disk_iops", values)], Form::Csv);
    assert_warns(
        &summary_of(&[("a.csv", &file(&[1.0])), ("b.csv", &file(&[1.0, 2.0]))]),
        "a.csv and b.csv",
    );
}

#[test]
fn a_new_masters_units_are_told_by_size_or_left_unknown() {
    let streamed = |rows: &[Row]| {
        summary_of(&[(
            "m",
            &table(rows, Form::Rest).replace("\"batches\":[0]", "\"batches\":[]"),
        )])
    };
    let network = Row::system("net_throughput_recv", &[2.0]);
    for (memory, rate) in [(64.0, 2.5e8), (64e9, 2.0)] {
        let summary = streamed(&[Row::system("memory_free", &[memory]), network.clone()]);
        find(
            &summary["series"],
            json!({"group": "memory", "unit": "B", "max": 64e9}),
        );
        find(&summary["series"], json!({"unit": "B/s", "max": rate}));
    }
    let alone = streamed(&[network]);
    find(&alone["series"], json!({"unit": "", "max": 2.0}));
    assert_warns(&alone, "Gbit/s or bytes/s");
}

#[test]
fn series_csv_has_a_row_for_each_reading() {
    let rows = [
        Row::system("free_memory", &[1.5, f32::NAN, 2.0]),
        Row::system("gpu_util", &[76.3]).with("gpuUuid", "=1,\"x\""),
    ];
    assert_eq!(
        run_on(
            &[("m", &table(&rows, Form::Copy))],
            &["export", "m", "--to", "series-csv"]
        )
        .ok()
        .stdout,
        "time,seconds,host,trial,group,device,name,unit,value\n\
         2024-03-01T12:00:00.000000Z,0.000000,a,7,gpu,\"'=1,\"\"x\"\"\",gpu_util,%,76.3\n\
         2024-03-01T12:00:00.000000Z,0.000000,a,7,memory,,memory_free,B,1500000000.0\n\
         2024-03-01T12:00:00.100000Z,0.100000,a,7,memory,,memory_free,B,\n\
         2024-03-01T12:00:00.200000Z,0.200000,a,7,memory,,memory_free,B,2000000000.0\n"
    );
    run_on(&[("m", "a;b 1\n")], &["export", "m", "--to", "series-csv"]).refused(&["no series"]);
}

#[test]
fn series_csv_has_every_reading_that_the_summary_counts() {
    let path = support::fixture("determined/metrics.csv");
    let csv = support::run(
        support::sampler()
            .arg("export")
            .arg(&path)
            .args(["--to", "series-csv"]),
    )
    .ok()
    .stdout;
    let summary = support::show(&path, &[]);
    let samples: u64 = summary["series"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["samples"].as_u64().unwrap())
        .sum();
    assert_eq!(
        csv.lines()
            .skip(1)
            .filter(|row| !row.ends_with(','))
            .count() as u64,
        samples
    );
}

#[test]
fn many_series_are_pooled_unless_all_are_asked_for() {
    let rows: Vec<_> = (1..=30)
        .map(|n| Row::system("free_memory", &[n as f32]).with("agentId", format!("n{n}")))
        .collect();
    let page = |flags: &[&str]| {
        run_on(
            &[("m", &table(&rows, Form::Csv))],
            &[&["show", "m"], flags].concat(),
        )
        .ok()
        .stdout
    };
    let words = page(&[]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("7 30 hosts Free memory 1.00 GB 15.5 GB 30.0 GB 30"),
        "{words}"
    );
    assert_eq!(page(&["--all"]).matches("Free memory").count(), 30);
}

#[test]
fn a_damaged_bundle_is_refused() {
    let rows = table(&[Row::system("disk_iops", &[1.0])], Form::Csv);
    let bundle = run_on(&[("m", &rows)], &["export", "m", "--to", "bundle"])
        .ok()
        .stdout;
    for steps in ["\"steps\":[1,", "\"steps\":[-99"] {
        run_on(
            &[("b", &bundle.replace("\"steps\":[", steps))],
            &["show", "b"],
        )
        .refused(&["damaged"]);
    }
}
