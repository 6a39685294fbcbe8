//! `export --to determined` on imported rows.

use serde_json::{Value, json};

use crate::rows::{FORMS, Form, Row, as_floats, table};
use crate::support::{self, Ran, fixture};
use crate::{fixture_text, run_on};

fn export(paths: &[&str]) -> Ran {
    support::run_in(
        fixture("determined"),
        &[&["export", "--to", "determined"], paths].concat(),
    )
    .ok()
}

fn export_text(text: &str) -> Ran {
    run_on(&[("m", text)], &["export", "m", "--to", "determined"])
}

fn expected() -> Vec<Value> {
    as_floats(&fixture_text("determined/expected.jsonl"))
}

#[test]
fn every_form_gives_what_postgresql_gave() {
    for form in [
        "metrics.csv",
        "metrics.jsonl",
        "metrics.copy",
        "rest-modelled.jsonl",
    ] {
        assert_eq!(
            as_floats(&export(&[form, "trials.csv"]).stdout),
            expected(),
            "{form}"
        );
    }
    assert_eq!(as_floats(&export(&["pg_dump.sql"]).stdout), expected());
}

#[test]
fn a_bundle_of_the_rows_gives_the_same_migration() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = folder.path().join("rows.json.gz");
    let bundle = bundle.to_str().unwrap();
    support::run_in(
        fixture("determined"),
        &[
            "export",
            "metrics.csv",
            "trials.csv",
            "--to",
            "bundle",
            "-o",
            bundle,
        ],
    )
    .ok();
    assert_eq!(as_floats(&export(&[bundle]).stdout), expected());
}

#[test]
fn a_trial_that_is_not_listed_has_run_id_one() {
    let alone = as_floats(&export(&["metrics.csv"]).stdout);
    assert_eq!(alone.len(), expected().len());
    assert!(alone.iter().all(|row| row["trial_run_id"] == 1.0));
    assert!(
        export(&["metrics.csv", "trials.csv"])
            .stderr
            .contains("lacks trial 141")
    );
}

#[test]
fn the_latest_of_tied_readings_wins() {
    let (found, theirs) = (
        as_floats(&export(&["ties/metrics.csv", "trials.csv"]).stdout),
        fixture_text("determined/ties/expected.jsonl"),
    );
    let times = |rows: &[Value]| {
        rows.iter()
            .map(|row| row["end_time"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(times(&found), times(&as_floats(&theirs)));
    let of = |agent: &str| {
        found
            .iter()
            .map(|row| &row["metrics"][agent])
            .find(|found| !found.is_null())
            .unwrap()
    };
    for (agent, value) in [
        ("same-row", 21.0),
        ("rows-in-time-order", 2.0),
        ("rows-against-time", 2.0),
        ("same-instant", 2.0),
    ] {
        assert_eq!(of(agent)["cpu_util_simple"], value, "{agent}");
    }
    assert_eq!(
        *of("uuid-empty-and-missing"),
        json!({"": {"gpu_util": 1.0, "gpu_free_memory": 2.0}})
    );
    assert_eq!(
        *of("uuid-on-host-metric"),
        json!({"disk_iops": 1.0, "disk_throughput_read": 2.0})
    );
}

#[test]
fn rows_that_would_abort_the_sql_are_skipped_by_line() {
    let good = Row::system("cpu_util_simple", &[5.0]);
    let flaws = [
        ("agentId", Value::Null),
        ("name", Value::Null),
        ("trialId", Value::Null),
        ("trialId", json!(1.5)),
        ("trialId", json!(1_u64 << 31)),
    ];
    let mut rows = vec![good.clone()];
    rows.extend(
        flaws
            .into_iter()
            .map(|(label, value)| Row::system("disk_iops", &[1.0]).with(label, value)),
    );
    let ran = export_text(&table(&rows, Form::Csv)).ok();
    assert_eq!(
        ran.stdout,
        export_text(&table(&[good], Form::Csv)).ok().stdout
    );
    for line in 3..=7 {
        assert!(
            ran.stderr
                .contains(&format!("m:{line}: this row is skipped")),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_damaged_row_costs_only_itself_in_every_form() {
    let rows = [
        Row::system("cpu_util_simple", &[5.0]),
        Row::system("disk_iops", &[7.0]),
        Row::system("gpu_util", &[9.0]),
    ];
    for form in FORMS {
        let text = table(&rows, form);
        let line = text.lines().position(|line| line.contains("7e0")).unwrap() + 1;
        let ran = export_text(&text.replace("7e0", "seven")).ok();
        assert_eq!(ran.stdout.lines().count(), 2, "{form:?}");
        assert!(
            ran.stderr
                .contains(&format!("m:{line}: this row is skipped")),
            "{}",
            ran.stderr
        );

        let ran = export_text(&text[..text.find("9e0").unwrap()]).ok();
        assert!(
            ran.stdout.lines().count() == 2 && ran.stderr.contains("cut short"),
            "{ran:?}"
        );
    }
}

#[test]
fn exports_as_people_save_them_give_the_same_rows() {
    let rows = [
        Row::system("cpu_util_simple", &[5.0, 6.0]),
        Row::system("free_memory", &[7.5]),
    ];
    let (csv, copy, json) = (
        table(&rows, Form::Csv),
        table(&rows, Form::Copy),
        table(&rows, Form::JsonLines),
    );
    let reversed = |line: &str| line.rsplit('\t').collect::<Vec<_>>().join("\t") + "\n";
    let clean = export_text(&csv).ok().stdout;
    for text in [
        format!("\u{feff}{}", csv.replace('\n', "\r\n")),
        format!("Metrics of March\n\n{csv},,,,\n"),
        csv.split_once('\n').unwrap().1.to_owned(),
        table(&rows[..1], Form::Csv) + &table(&rows[1..], Form::Csv),
        csv.replacen(',', ";", 4).replace(",\"{", ";\"{"),
        format!(
            " id | values | batches | ts | labels\n----+----\n{}(2 rows)\n",
            copy.replace('\t', " | ")
        ),
        format!(
            "labels\tts\tbatches\tvalues\tid\n{}",
            copy.lines().map(reversed).collect::<String>()
        ),
        format!("[{}]", json.trim_end().replace('\n', ", \n ")),
    ] {
        let ran = export_text(&text).ok();
        assert_eq!((&ran.stdout, ran.stderr.as_str()), (&clean, ""), "{text}");
    }
}

#[test]
fn what_holds_no_system_rows_is_refused_with_advice() {
    export_text("id,run_id\n1,2\n").refused(&["no system metrics", "trial_profiler_metrics"]);
    export_text("id,values,batches,ts,labels\n").refused(&["m:1", "no rows"]);
    export_text("--\n-- PostgreSQL database dump\n--\nINSERT INTO x VALUES (1);\n")
        .refused(&["--inserts"]);
    let stray = [Row::system("disk_iops", &[1.0]).with("trialId", "seven")];
    export_text(&table(&stray, Form::Csv)).refused(&["no system metrics", "m:2", "trialId"]);
    let zoneless = table(&[Row::system("disk_iops", &[1.0])], Form::Csv).replace("+02", "");
    export_text(&zoneless).refused(&["m:2", "datestyle"]);
}

#[test]
fn an_error_in_the_rest_stream_is_reported() {
    let stream = table(&[Row::system("disk_iops", &[1.0])], Form::Rest)
        + "{\"error\":{\"message\":\"timed out\"}}\n";
    let ran = export_text(&stream).ok();
    assert!(
        ran.stdout.contains("disk_iops")
            && ran.stderr.contains("m:2")
            && ran.stderr.contains("timed out"),
        "{ran:?}"
    );
}
