//! Seeded properties of the import: neither the order of rows, their form, nor a bundle between changes the result.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sampler_core::export::bundle;
use sampler_core::formats::read::{Keep, Reader};
use sampler_core::{Options, Run, Summary, export};
use serde_json::Value;

use crate::fixture_text;
use crate::rows::{FORMS, Form, Row, as_floats, labels, table};

/// Few series and few instants, so that ties are common.
fn row() -> impl Strategy<Value = Row> {
    let names = [
        "cpu_util_simple",
        "free_memory",
        "net_throughput_sent",
        "gpu_util",
        "odd \"name\" \\ é",
    ];
    let value = prop_oneof![8 => (-1e9_f32..1e9).prop_map(Some), 1 => any::<f32>().prop_map(Some), 1 => select(vec![None, Some(f32::NAN), Some(f32::INFINITY)])];
    let readings = prop::collection::vec(
        ((0..16_u32).prop_map(|quarter| quarter * 250_000), value),
        1..35,
    );
    let kinds = ["SYSTEM", "SYSTEM", "SYSTEM", "TIMING", "MISC"];
    (
        select(names.to_vec()),
        select(kinds.to_vec()),
        1..3,
        select(vec!["a", "b\tc"]),
        select(vec!["", "GPU-1"]),
        readings,
    )
        .prop_map(|(name, kind, trial, agent, gpu, readings)| {
            Row {
                labels: labels(name, kind),
                readings,
            }
            .with("trialId", trial)
            .with("agentId", agent)
            .with("gpuUuid", gpu)
        })
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    prop::collection::vec(row(), 1..25)
}

fn read(files: &[&[u8]], keep: Keep) -> Option<Run> {
    let mut documents = Vec::new();
    for file in files {
        let mut reader = Reader::new("m", keep);
        file.chunks(997)
            .try_for_each(|piece| reader.feed(piece))
            .ok()?;
        documents.extend(reader.finish().ok()?);
    }
    Some(Run::assemble("run", documents))
}

/// The summary, the migration and the tidy rows.
fn results(text: &str) -> (Summary, String, String) {
    let run = |keep| read(&[text.as_bytes()], keep).unwrap();
    let (options, mut migration, mut csv) = (Options::default(), String::new(), String::new());
    // Rows that are all timings have neither.
    let _ = export::determined::write(&run(Keep::Migration), None, &mut migration);
    let _ = export::series_csv::write(&run(Keep::Readings), &options, &mut csv);
    let summary = Summary::of(&run(Keep::Totals), &options).unwrap();
    assert_eq!(
        summary,
        Summary::of(&run(Keep::Readings), &options).unwrap()
    );
    (summary, migration, csv)
}

/// A row at the same times, each of whose values is its time.
fn telling_its_times(row: &Row) -> Row {
    let readings = row
        .readings
        .iter()
        .map(|&(micros, _)| (micros, Some(micros as f32)))
        .collect();
    Row {
        labels: labels("disk_iops", "SYSTEM"),
        readings,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_order_of_rows_changes_nothing(
        (rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())),
    ) {
        prop_assert_eq!(results(&table(&rows, Form::Csv)), results(&table(&shuffled, Form::Csv)));
    }

    #[test]
    fn the_form_changes_nothing(rows in rows()) {
        let all = FORMS.map(|form| results(&table(&rows, form)));
        for other in &all[1..] {
            prop_assert_eq!(other, &all[0]);
        }
    }

    #[test]
    fn a_bundle_changes_nothing(rows in rows()) {
        let (text, mut stored) = (table(&rows, Form::Csv), String::new());
        bundle::write(&read(&[text.as_bytes()], Keep::Readings).unwrap(), &mut stored).unwrap();
        prop_assert_eq!(results(&stored), results(&text));
    }

    #[test]
    fn each_second_has_the_latest_of_every_tenth_reading(rows in rows()) {
        let rows: Vec<_> = rows.iter().map(telling_its_times).collect();
        let mut latest = BTreeMap::new();
        for &(micros, _) in rows.iter().flat_map(|row| row.readings.iter().step_by(10)) {
            latest.entry(micros / 1_000_000).and_modify(|last| *last = micros.max(*last)).or_insert(micros);
        }
        let found = as_floats(&results(&table(&rows, Form::Csv)).1);
        let found: Vec<_> = found.iter().map(|row| row["metrics"]["a"]["disk_iops"].clone()).collect();
        prop_assert_eq!(found, latest.into_values().map(|micros| Value::from(micros as f32)).collect::<Vec<_>>());
    }

    #[test]
    fn an_altered_file_never_panics(
        (files, victim) in (select(vec![
            vec!["determined/ties/metrics.csv"],
            vec!["hydro/v0.14/worker.dfir.txt", "hydro/v0.14/worker1.stdout", "hydro/v0.14/worker1.data.folded"],
        ]), any::<prop::sample::Index>()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), select(b"\"{},;_v09 \n\t\xc3".to_vec())), 1..40),
    ) {
        let mut files: Vec<_> = files.into_iter().map(|path| fixture_text(path).into_bytes()).collect();
        let victim = victim.get_mut(&mut files);
        victim.truncate(4000);
        for (place, byte) in edits {
            *place.get_mut(victim) = byte;
        }
        if let Some(run) = read(&files.iter().map(Vec::as_slice).collect::<Vec<_>>(), Keep::Readings) {
            prop_assert!(Summary::of(&run, &Options::default()).is_ok());
            let _ = export::determined::write(&run, None, &mut String::new());
            let _ = export::dot::write(&run, &Options::default(), &mut String::new());
        }
    }
}
