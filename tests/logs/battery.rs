//! What every fixture must pass. A new format's fixtures join in by being put in `tests/fixtures/logs`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use sampler_core::formats::read::{Keep, Reader};
use sampler_core::{Options, Run, Summary};
use serde_json::{Value, json};

use crate::support::{files_under, fixture, run, sampler, show};
use crate::{column, logs, show_content, without_lines};

/// The logs, and every other fixture that can be read alone.
fn readable_files() -> Vec<(PathBuf, Vec<u8>)> {
    let is_text = |path: &PathBuf| path.extension().is_none_or(|ending| ending != "gz");
    let is_other = |path: &PathBuf| {
        !["logs", "snapshots"]
            .iter()
            .any(|folder| path.starts_with(fixture(folder)))
    };
    let others = files_under(&fixture(""))
        .into_iter()
        .filter(is_text)
        .filter(is_other);
    let with_content = |path: PathBuf| (path.clone(), std::fs::read(path).unwrap());
    let others = others
        .map(with_content)
        .filter(|(_, content)| read_in_pieces(content, usize::MAX).is_some());
    logs().into_iter().map(with_content).chain(others).collect()
}

fn read_in_pieces(content: &[u8], size: usize) -> Option<Summary> {
    let mut reader = Reader::new("input", Keep::Readings);
    content
        .chunks(size)
        .try_for_each(|piece| reader.feed(piece))
        .ok()?;
    Summary::of(
        &Run::assemble("input", reader.finish().ok()?),
        &Options::default(),
    )
    .ok()
}

/// A summary as lines that a person can check against the file.
fn dump(summary: &Value) -> String {
    let fields = |object: &Value, skipped: &[&str]| {
        let known = object
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, value)| !value.is_null() && !skipped.contains(&key.as_str()));
        known
            .map(|(key, value)| format!("{key}={value}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut text = fields(&summary["run"], &["name", "hosts", "segments"]) + "\n";
    for profile in summary["profiles"].as_array().unwrap() {
        writeln!(
            text,
            "{}",
            fields(
                profile,
                &["source", "segment", "overall", "segments", "regions"]
            )
        )
        .unwrap();
        for region in profile["regions"].as_array().unwrap() {
            let indent = "  ".repeat(1 + region["depth"].as_u64().unwrap() as usize);
            let figures = fields(
                region,
                &[
                    "name",
                    "path",
                    "depth",
                    "share",
                    "balance",
                    "self",
                    "self_share",
                ],
            );
            writeln!(text, "{indent}{} {figures}", region["name"]).unwrap();
        }
    }
    for warning in summary["warnings"].as_array().unwrap() {
        writeln!(text, "{warning}").unwrap();
    }
    text
}

#[test]
fn each_log_reads_as_its_snapshot() {
    for path in logs() {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap();
        let summary = show_content(std::fs::read(&path).unwrap(), &[]);
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => fixture("snapshots") }, {
            insta::assert_snapshot!(name, dump(&summary));
        });
    }
}

#[test]
fn a_meaningless_name_changes_no_figure() {
    for (path, content) in readable_files() {
        let (named, nameless) = (show(&path, &[]), show_content(content, &[]));
        for (part, field) in [
            ("profiles", "format"),
            ("profiles", "regions"),
            ("series", "mean"),
            ("clusters", "operators"),
        ] {
            assert_eq!(
                column(&named[part], field),
                column(&nameless[part], field),
                "{path:?}"
            );
        }
    }
}

#[test]
fn a_bundle_gives_the_summary_of_what_it_was_made_from() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = folder.path().join("bundle.json.gz");
    let check = |path: &Path| {
        // A bundle names no folder above the path, and `show` names those that it is given.
        let (parent, name) = (path.parent().unwrap(), path.file_name().unwrap());
        let command =
            |words: &[&str]| run(sampler().current_dir(parent).args(words).arg(name)).ok();
        command(&["export", "--to", "bundle", "-o", bundle.to_str().unwrap()]);
        let direct = command(&["show", "--format", "json"]).json();
        assert_eq!(show(&bundle, &[]), direct, "{path:?}");
        std::fs::remove_file(&bundle).unwrap();
    };
    for (path, _) in readable_files() {
        check(&path);
    }
    check(&fixture("logs/esmf-toy"));
    check(&crate::support::in_repository("examples/experiment"));
}

/// The content with blank lines that push as much of it as can be past the first 64 KiB, and change no figure.
///
/// A reader gathers that much before it parses, so only what follows is really split. A format that takes the whole
/// file is recognised by its first lines, so those must stay before the padding.
fn padded(content: &[u8]) -> Option<Vec<u8>> {
    let figures = |form: &[u8]| Some(without_lines(json!(read_in_pieces(form, usize::MAX)?)));
    let padding = " \r\n".repeat(22_000);
    let expected = figures(content);
    let mut line_starts =
        (0..content.trim_ascii_end().len()).filter(|&at| at == 0 || content[at - 1] == b'\n');
    line_starts.find_map(|at| {
        let form = [&content[..at], padding.as_bytes(), &content[at..]].concat();
        (figures(&form) == expected).then_some(form)
    })
}

#[test]
fn any_split_into_pieces_gives_the_same() {
    for (path, content) in readable_files() {
        // A binary stream has no lines to pad, and its packets can be repeated instead.
        if path.to_string_lossy().contains("esmf_stream") {
            let long = content.repeat(20);
            assert!(read_in_pieces(&long, 7) == read_in_pieces(&long, usize::MAX));
            continue;
        }
        let padded = padded(&content)
            .unwrap_or_else(|| panic!("no line of {path:?} can follow the padding"));
        let whole = read_in_pieces(&padded, usize::MAX).unwrap();
        for size in [1, 7, 4097] {
            assert!(
                read_in_pieces(&padded, size).as_ref() == Some(&whole),
                "{path:?} in pieces of {size}"
            );
        }
        let utf16: Vec<_> = format!("\u{feff}{}", String::from_utf8_lossy(&padded))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert!(
            read_in_pieces(&utf16, 7).as_ref() == Some(&whole),
            "{path:?} as UTF-16"
        );
    }
}

#[test]
fn every_format_has_a_fixture() {
    let mut missing: Vec<_> = sampler_core::formats::all().collect();
    for (_, content) in readable_files() {
        let summary = read_in_pieces(&content, usize::MAX).unwrap();
        missing.retain(|&format| {
            summary
                .profiles
                .iter()
                .all(|profile| profile.format != format)
        });
    }
    assert_eq!(missing, []);
}
