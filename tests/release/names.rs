//! Names that hold formula signs, markup, quotes or terminal escapes stay text in every output.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{files_under, run, run_in, sampler, write};

const NAMES: [&str; 6] = [
    "=cmd|'/C calc'!A0",
    "</script><img src=x onerror=alert(1)>",
    "a \"quoted\", name\nover two lines",
    "\u{1b}]0;title\u{7}\u{1b}[2J\u{9b}31m\u{202e}",
    "[link](javascript:x) `code` **bold** | cell",
    "@SUM(1)&amp;<!--",
];

/// Two runs in which every name that a user controls is one of [`NAMES`]. Logs could not hold all of them.
fn runs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (file, ranks, seconds) in [("a.json", 2, 10.0), ("b.json", 4, 20.0)] {
        let region = |name| json!({ "name": name, "calls": 1, "ranks": ranks, "mean": seconds, "min": seconds, "max": seconds });
        let sections = json!([
            { "run": { "name": NAMES.concat() } },
            { "file": { "source": NAMES.concat(), "path": "x" } },
            { "profile": { "format": "esmf-summary", "label": NAMES.concat(), "facts": { "ranks": ranks } } },
            { "regions": NAMES.map(region) },
            { "warning": NAMES.concat() },
        ]);
        write(
            &folder,
            file,
            json!({ "schema": "sampler.bundle/1", "sections": sections }).to_string(),
        );
    }
    folder
}

const COMMANDS: [&[&str]; 3] = [
    &["show", "a.json"],
    &["compare", "a.json", "b.json"],
    &["scale", "a.json", "b.json"],
];

fn steers(character: char) -> bool {
    character != '\n' && character.is_control() || character == '\u{202e}'
}

#[test]
fn nothing_printed_steers_the_terminal() {
    let folder = runs();
    for format in ["table", "csv", "markdown", "json"] {
        for command in COMMANDS {
            let ran = run_in(&folder, &[command, &["--format", format]].concat()).ok();
            assert!(
                !(ran.stdout + &ran.stderr).contains(steers),
                "{command:?} as {format}"
            );
        }
    }
    assert!(
        !run(sampler().args(["show", NAMES[3]]))
            .stderr
            .contains(steers)
    );
}

#[test]
fn json_keeps_names_whole() {
    let folder = runs();
    let summary = run_in(&folder, &["show", "a.json", "--format", "json"])
        .ok()
        .json();
    let names: Value = summary["profiles"][0]["regions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|region| region["name"].clone())
        .collect();
    assert_eq!(names, json!(NAMES));
}

#[test]
fn no_csv_field_is_a_formula_or_breaks_its_row() {
    let folder = runs();
    for command in COMMANDS {
        let text = run_in(&folder, &[command, &["--format", "csv"]].concat())
            .ok()
            .stdout;
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert!(rows.len() >= 2, "{text}");
        let is_formula =
            |field: &str| field.starts_with(['=', '@', '+', '-']) && field.parse::<f64>().is_err();
        assert!(!rows.iter().flatten().any(is_formula), "{text}");
    }
}

#[test]
fn markdown_svg_and_html_hold_no_markup_of_the_users() {
    let folder = runs();
    let mut texts: Vec<_> = COMMANDS
        .map(|command| {
            run_in(&folder, &[command, &["--format", "markdown"]].concat())
                .ok()
                .stdout
        })
        .into();
    run_in(&folder, &["report", "a.json", "-o", "out/one", "--svg"]).ok();
    run_in(
        &folder,
        &[
            "compare", "a.json", "b.json", "--report", "out/two", "--svg",
        ],
    )
    .ok();
    run_in(
        &folder,
        &[
            "scale",
            "a.json",
            "b.json",
            "--report",
            "out/three",
            "--svg",
        ],
    )
    .ok();
    run_in(&folder, &["view", "a.json", "-o", "out/page.html"]).ok();
    let written = files_under(&folder.path().join("out"));
    assert!(written.len() >= 7, "{written:?}");
    texts.extend(
        written
            .iter()
            .map(|path| std::fs::read_to_string(path).unwrap()),
    );
    for text in texts {
        assert!(
            !text.contains("<img src=x") && !text.contains("&amp;<!--") && !text.contains('\u{1b}'),
            "{text:.2000}"
        );
        assert!(
            text.starts_with('<') || !text.contains("[link](") && !text.contains("**bold**"),
            "{text:.2000}"
        );
    }
}
