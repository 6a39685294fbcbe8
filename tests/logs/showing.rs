//! What `show` prints.

use std::fs::File;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::support::{in_repository, run, sampler, show};
use crate::{column, log};

fn table(flags: &[&str], environment: &[(&str, &str)]) -> String {
    let mut command = sampler();
    command
        .current_dir(in_repository("examples"))
        .args(["show", "ESMF_Profile.summary"])
        .args(flags);
    run(command.envs(environment.iter().copied())).ok().stdout
}

#[test]
fn the_heaviest_rows_come_with_their_parents() {
    let names = |flags| {
        column(
            &show(in_repository("examples/ESMF_Profile.summary"), flags)["profiles"][0]["regions"],
            "name",
        )
    };
    assert_eq!(
        names(&["--top", "4"]),
        json!(["[ESMF]", "[ESM] RunPhase1", "[ATM] RunPhase1", "physics"])
    );
    assert_eq!(
        names(&["--filter", "EVP"]),
        json!(["[ESMF]", "[ESM] RunPhase1", "[ICE] RunPhase1", "evp solver"])
    );
    assert_eq!(names(&["--depth", "2"]).as_array().unwrap().len(), 4);
    assert!(table(&[], &[]).contains("30 of 34 regions"));
    assert!(!table(&["--all"], &[]).contains("of 34 regions"));
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    for width in [40, 60, 80, 100] {
        for path in [log("esmf-toy"), in_repository("examples/experiment")] {
            let text = run(sampler()
                .arg("show")
                .arg(path)
                .arg("--all")
                .env("COLUMNS", width.to_string()))
            .ok()
            .stdout;
            assert!(
                text.lines().all(|line| line.width() <= width),
                "wider than {width}:\n{text}"
            );
        }
    }
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    assert!(!table(&[], &[]).contains('\x1b'));
    assert!(table(&[], &[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    assert!(!table(&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

#[test]
fn csv_has_every_row_in_full_and_markdown_a_table() {
    let ran = run(sampler()
        .args(["show", "-", "--format", "csv"])
        .stdin(File::open(log("fms-overflow-stars.out")).unwrap()))
    .ok();
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!(lines.len(), 5);
    assert!(
        lines[1]
            .starts_with("stdin,0,fms,,s,Total runtime,0,1,4,1234567.5,1234567.5,1234567.5,,,1,"),
        "{}",
        lines[1]
    );
    assert!(lines[3].contains("Broken clock,0,1,4,,,,"));
    assert!(
        table(&["--format", "markdown"], &[]).contains("\n| &nbsp;&nbsp;\\[ESM\\] RunPhase1 | ")
    );
}
