//! Input past the stated limits, with memory and processor time capped.

#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::json;

use crate::support::{BINARY, Ran, files_under, gzip, run, tar, write};

const TIMER: &str = "Timer   1:     Total      20.00 seconds\n";
const ESMF_HEADER: &str = "Region PETs PEs Count Mean (s) Min (s) Min PET Max (s) Max PET\n";

/// Runs a pipeline in which `sampler` is the binary. The caps are on use, not on the clock, so load cannot trip them.
fn capped(folder: impl AsRef<std::path::Path>, pipeline: &str) -> Ran {
    let script =
        format!("ulimit -v 600000; ulimit -t 60; sampler() {{ \"$0\" \"$@\"; }}; {pipeline}");
    run(Command::new("bash")
        .args(["-c", &script, BINARY])
        .current_dir(folder))
}

fn show_capped(content: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "input", content);
    capped(&folder, "sampler show input --format json")
}

#[test]
fn endless_input_is_refused() {
    capped("/", "yes | tr -d '\\n' | sampler show -")
        .refused(&["stdin:1:", "longer than the limit"]);
    capped("/", "sampler show /dev/zero").refused(&["binary"]);
    let bundle = r#"(printf '{"schema":"sampler.bundle/1","sections":[{"warning":"'; yes | tr -d '\n') | sampler show -"#;
    capped("/", bundle).refused(&["longer than the limit"]);
}

#[test]
fn deep_trees_are_read_up_to_the_limit_and_refused_past_it() {
    let esmf = |levels| {
        (1..=levels).fold(ESMF_HEADER.to_owned(), |text, level| {
            text + &" ".repeat(level) + "r 1 1 1 1.0000 1.0000 0 1.0000 0\n"
        })
    };
    let stack = |levels| vec!["f"; levels].join(";") + " 1\n";
    for tree in [&esmf as &dyn Fn(usize) -> String, &stack] {
        assert_eq!(
            show_capped(tree(4096)).ok().json()["profiles"][0]["regions"][4095]["depth"],
            4095
        );
        show_capped(tree(4097)).refused(&["input:", "deeper than the limit"]);
    }
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "deep", esmf(4096));
    for command in [
        "show deep --all",
        "show deep --flat",
        "compare deep deep",
        "export deep --to speedscope",
        "export deep --to trace",
        "report deep -o report",
    ] {
        capped(&folder, &format!("sampler {command} >/dev/null")).ok();
    }
}

#[test]
fn deep_json_is_refused() {
    let brackets = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    show_capped(format!(
        r#"{{"schema":"sampler.bundle/1","sections":[{{"regions":[{{"x":{brackets}}}]}}]}}"#
    ))
    .refused(&["damaged"]);
    show_capped(format!(r#"{{"payu_run_status":0,"timings":{brackets}}}"#))
        .refused(&["not valid JSON"]);
}

#[test]
fn gzip_bombs_are_refused() {
    let members = |byte: u8| gzip(vec![byte; 8 << 20]).repeat(2000);
    show_capped(members(b'\n')).refused(&["expands to more than"]);
    show_capped(members(0)).refused(&["binary"]);
    // Zeros after a tar header are skipped, not parsed, so only the limit on all expansion stops them.
    show_capped(gzip(
        [gzip(tar(&[("a", TIMER.as_bytes())])), members(0)].concat(),
    ))
    .refused(&["expands to more than"]);
}

#[test]
fn archives_nest_up_to_the_limit() {
    let nested = |levels| {
        (0..levels).fold(TIMER.as_bytes().to_vec(), |inner, _| {
            gzip(tar(&[("a.tar.gz", &inner)]))
        })
    };
    assert_eq!(show_capped(nested(3)).ok().json()["run"]["seconds"], 20.0);
    show_capped(nested(40)).refused(&["nest deeper than the limit"]);
}

#[test]
fn members_with_absolute_or_rising_paths_are_read_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let absolute = folder.path().join("absolute.log");
    let other = TIMER.replace("20", "30");
    let members = [
        (absolute.to_str().unwrap(), TIMER.as_bytes()),
        ("../rising.log", other.as_bytes()),
    ];
    let archive = write(&folder, "inner/input.tar", tar(&members));
    let summary = capped(
        folder.path().join("inner"),
        "sampler show input.tar --format json",
    )
    .ok()
    .json();
    assert_eq!(
        json!([
            summary["profiles"][0]["source"],
            summary["profiles"][1]["source"]
        ]),
        json!(["../rising.log", absolute])
    );
    assert_eq!(files_under(folder.path()), [archive]);
}

#[test]
fn a_bundle_from_a_newer_release_says_so() {
    for bundle in [
        r#"{"schema":"sampler.bundle/2","sections":[{"run":{"name":"x"}}]}"#,
        r#"{"schema":"sampler.bundle/2","parts":{"a":[1]}}"#,
        r#"{"a":[1,2],"schema":"sampler.bundle/2"}"#,
        r#"{"schema":"sampler.bundle/1","sections":[{"hologram":{}}]}"#,
        r#"{"schema":"sampler.bundle/1","sections":[{"file":{"source":"a","path":"a"}},{"profile":{"format":"hologram"}}]}"#,
    ] {
        show_capped(bundle).refused(&["newer release", "upgrade"]);
    }
}

#[test]
fn a_summary_is_not_taken_for_a_bundle() {
    show_capped(show_capped(TIMER).ok().stdout).refused(&["summary", "--to bundle"]);
}
