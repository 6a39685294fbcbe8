//! The published JSON Schemas accept what Sampler writes, and refuse what it would not.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::manual::python_with;
use crate::support::{BINARY, Ran, fixture, in_repository, run, sampler, show, write};

const VALIDATE: &str = "import json, sys, jsonschema
schema, *documents = (json.load(open(path)) for path in sys.argv[1:])
jsonschema.Draft202012Validator.check_schema(schema)
for document in documents: jsonschema.Draft202012Validator(schema).validate(document)";

fn validate(python: &Path, schema: &str, documents: &[PathBuf]) -> Ran {
    run(Command::new(python)
        .args(["-c", VALIDATE])
        .arg(in_repository(schema))
        .args(documents))
}

/// Checks that the schema refuses `document` after each one of the edits.
#[track_caller]
fn assert_refuses(python: &Path, schema: &str, document: &Path, edits: &[(&str, &str)]) {
    let text = std::fs::read_to_string(document).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in edits {
        assert!(text.contains(from), "{from} is not in {document:?}");
        let edited = write(&folder, "edited.json", text.replacen(from, to, 1));
        let said = validate(python, schema, &[edited]).stderr;
        assert!(said.contains("ValidationError"), "{to} passed: {said}");
    }
}

fn inputs() -> [PathBuf; 7] {
    [
        in_repository("examples/experiment"),
        in_repository("examples/recording/train.json"),
        in_repository("examples/recording/nodes"),
        fixture("logs"),
        fixture("frozen"),
        fixture("hydro"),
        fixture("determined/pg_dump.sql"),
    ]
}

#[cfg(target_os = "linux")]
#[test]
fn real_bundles_fit_their_schema_and_wrong_ones_do_not() {
    let Some(python) = python_with("jsonschema") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let mut bundles = Vec::new();
    for (number, input) in inputs().iter().enumerate() {
        let bundle = folder.path().join(format!("{number}.json"));
        let flags = ["--to", "bundle", "-o"];
        run(sampler().arg("export").arg(input).args(flags).arg(&bundle)).ok();
        bundles.push(bundle);
    }
    let job = format!(
        "{BINARY} mark begin a; {BINARY} mark end a; cp {:?} ice.log",
        fixture("logs/cice-one-line-timers.log")
    );
    run(sampler()
        .args(["record", "-o", "recorded.json", "--log", "ice.log"])
        .args(["--", "sh", "-c", &job])
        .current_dir(&folder))
    .ok();
    bundles.push(folder.path().join("recorded.json"));
    bundles.push(fixture("frozen/v1.json"));

    let schema = "docs/bundle.schema.json";
    validate(&python, schema, &bundles).ok();
    let of_tables = [
        ("bundle/1", "bundle/2"),
        ("\"max_rank\"", "\"slowest\":1,\"max_rank\""),
        ("\"depth\":0,", ""),
        ("\"depth\":0", "\"depth\":-1"),
        ("\"esmf-summary\"", "\"esmf\""),
    ];
    assert_refuses(&python, schema, &bundles[0], &of_tables);
    let of_readings = [
        ("\"unix_us\":", "\"unix_us\":9"),
        ("\"times\":[", "\"times\":[-1,"),
        ("\"quantity\":\"energy\"", "\"quantity\":\"heat\""),
    ];
    assert_refuses(&python, schema, &bundles[1], &of_readings);
}

#[test]
fn real_summaries_fit_their_schema_and_wrong_ones_do_not() {
    let Some(python) = python_with("jsonschema") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let mut summaries = Vec::new();
    for input in inputs() {
        for flags in [&[][..], &["--flat"]] {
            let name = format!("{}.json", summaries.len());
            summaries.push(write(&folder, &name, show(&input, flags).to_string()));
        }
    }

    let schema = "docs/summary.schema.json";
    validate(&python, schema, &summaries).ok();
    let edits = [
        ("summary/1", "summary/2"),
        ("\"complete\":true", "\"complete\":1"),
        ("\"depth\":0,", ""),
        ("\"seconds_from\":\"", "\"seconds_from\":\"a "),
    ];
    assert_refuses(&python, schema, &summaries[0], &edits);
}
