//! Joules for each region in the terminal, reports, exports, comparisons and trends.

use serde_json::{Value, json};

use crate::assert_close;
use crate::made_up::{EPOCH, folder_of, two_ranks};
use crate::support::{self, run_in};

#[test]
fn a_shared_figure_is_never_printed_as_a_measured_one() {
    let (node, streams) = two_ranks(20.0);
    let folder = folder_of(&[&node], &streams);
    let text = run_in(&folder, &["show", "."]).ok().stdout;
    let line = |start: &str| {
        text.lines()
            .rfind(|line| line.trim_start().starts_with(start))
            .unwrap()
    };
    assert!(
        line("output").contains(" 1.80 kJ ") && line("output").contains("50.0 W"),
        "{text}"
    );
    assert!(
        line("halo").contains("(22.8 J)") && !line("halo").contains(" W"),
        "{text}"
    );
    assert!(line("(not traced)").contains("20.0 J"), "{text}");

    let csv = run_in(
        &folder,
        &["show", ".", "--table", "attribution", "--format", "csv"],
    )
    .ok()
    .stdout;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let joules = reader
        .headers()
        .unwrap()
        .iter()
        .position(|name| name == "joules")
        .unwrap();
    let sum: f64 = reader
        .records()
        .map(|row| row.unwrap()[joules].parse::<f64>().unwrap())
        .sum();
    assert_close(&sum.into(), node.joules(), 1e-6);

    let flat = [
        "show",
        ".",
        "--flat",
        "--table",
        "attribution",
        "--format",
        "csv",
    ];
    assert_eq!(run_in(&folder, &flat).ok().stdout, csv);
}

#[test]
fn a_report_has_an_energy_flame_graph_and_lanes_under_the_power() {
    let (node, streams) = two_ranks(20.0);
    let folder = folder_of(&[&node], &streams);
    run_in(&folder, &["report", ".", "-o", "report", "--svg"]).ok();
    let plot =
        |name: &str| std::fs::read_to_string(folder.path().join("report").join(name)).unwrap();
    assert!(
        plot("energy-flame.svg").contains("dynamics 4.56 kJ")
            && plot("energy-flame.svg").contains("Not resolved")
    );
    assert!(plot("power.svg").contains("output") && plot("power.svg").contains("dynamics"));
}

#[test]
fn perfetto_gets_each_ranks_spans_at_their_own_times() {
    let (node, streams) = two_ranks(20.0);
    let folder = folder_of(&[&node], &streams);
    let trace = run_in(&folder, &["export", ".", "--to", "trace"])
        .ok()
        .json();
    let events = trace["traceEvents"].as_array().unwrap();
    let process = events
        .iter()
        .find(|event| event["args"]["name"] == "ESMF trace, PET 1, n1")
        .unwrap();
    let own = events
        .iter()
        .filter(|event| event["pid"] == process["pid"] && event["ph"] == "X");
    let mut spans: Vec<_> = own
        .map(|span| {
            (
                span["ts"].as_f64().unwrap() as u64,
                span["dur"].as_f64().unwrap() as u64,
                span["name"].as_str().unwrap(),
            )
        })
        .collect();
    let microseconds = |time: f64| (time * 1e6).round() as u64;
    let expected = streams[1].spans.iter();
    let mut expected: Vec<_> = expected
        .map(|&(path, start, end)| {
            (
                microseconds(start),
                microseconds(end - start),
                path.rsplit('/').next().unwrap(),
            )
        })
        .collect();
    spans.sort();
    expected.sort();
    assert_eq!(spans, expected);
}

/// A folder for each night, in which `output` draws these watts a rank. Every night takes the same time.
fn nights(watts: &[f64]) -> (tempfile::TempDir, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let mut names = Vec::new();
    for (night, &watts) in (0..).zip(watts) {
        let (mut node, mut streams) = two_ranks(watts);
        let (name, zero) = (
            format!("night-{night:02}"),
            EPOCH + 86_400.0 * f64::from(night),
        );
        node.start["id"] = name.clone().into();
        node.start["unix_us"] = ((zero * 1e6) as u64).into();
        node.write(&folder.path().join(&name));
        for stream in &mut streams {
            stream.zero = zero;
            stream.write(&folder.path().join(&name));
        }
        names.push(name);
    }
    (folder, names)
}

fn study(command: &str, watts: &[f64]) -> Value {
    let (folder, names) = nights(watts);
    let mut study = support::sampler();
    study
        .current_dir(&folder)
        .arg(command)
        .args(names)
        .args(["--format", "json"]);
    support::run(&mut study).ok().json()
}

#[test]
fn compare_names_the_region_whose_energy_changed_though_its_time_did_not() {
    let comparison = study("compare", &[20.0, 40.0]);
    let energy = &comparison["energy"];
    assert_eq!(energy["cause"], json!(["[ESMF]", "output"]));
    assert_close(&energy["regions"][0]["joules"]["new"], 3240.0, 0.001);
    assert_close(&energy["regions"][0]["watts"]["change"], 0.8, 0.01);
    assert!(!energy["regions"].to_string().contains("halo"));
    let lead = comparison["lead"].as_str().unwrap();
    assert!(
        lead.contains("Most of that is in output, from 1.80 kJ to 3.24 kJ."),
        "{lead}"
    );
    assert!(study("compare", &[20.0, 20.0])["energy"]["cause"].is_null());
}

#[test]
fn trend_names_the_region_of_a_step_in_energy() {
    let trend = study(
        "trend",
        &[20.0, 20.1, 19.9, 20.0, 20.1, 30.0, 30.1, 29.9, 30.0, 30.1],
    );
    let step = &trend["energy"]["steps"][0];
    assert_eq!(
        json!([step["at"], step["cause"], trend["steps"]]),
        json!([5, ["[ESMF]", "output"], []])
    );
    assert!(
        trend["lead"].as_str().unwrap().contains("through output"),
        "{}",
        trend["lead"]
    );
}
