//! A log gives the same result however it was printed, saved or pasted.

use sampler_core::formats::read::Keep;
use sampler_core::load;
use sampler_core::{Options, Run, Summary};
use serde_json::{Value, json};

use crate::{gzip, log_text, logs, show_content, without_lines};

fn read(content: &[u8]) -> Option<Value> {
    let documents = load::read("input", "input", content, Keep::Totals).ok()?;
    Some(json!(
        Summary::of(&Run::assemble("input", documents), &Options::default()).unwrap()
    ))
}

/// What must not change: everything but line numbers.
fn figures(content: &[u8]) -> Option<Value> {
    read(content).map(without_lines)
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> Vec<u8> {
    text.split_inclusive('\n')
        .enumerate()
        .map(|(number, line)| change(number, line))
        .collect::<String>()
        .into_bytes()
}

#[track_caller]
fn check(wanted: impl Fn(&str) -> bool, forms: impl Fn(&str) -> Vec<(&'static str, Vec<u8>)>) {
    for path in logs()
        .iter()
        .filter(|path| wanted(path.file_name().unwrap().to_str().unwrap()))
    {
        let text = std::fs::read_to_string(path).unwrap();
        let clean = figures(text.as_bytes());
        assert!(clean.is_some());
        for (form, content) in forms(&text) {
            assert_eq!(figures(&content), clean, "{path:?} with {form}");
        }
    }
}

/// Logs that a model prints, and that carry no prefix yet.
fn is_plain_output(name: &str) -> bool {
    !["payu", "cylc", "prefix", "at-once", "sacct", "nvidia-smi"]
        .iter()
        .any(|word| name.contains(word))
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    check(
        |_| true,
        |text| {
            let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
                format!("{mark}{text}")
                    .encode_utf16()
                    .flat_map(bytes)
                    .collect()
            };
            let (first, second) = text.as_bytes().split_at(text.len() / 2);
            vec![
                ("CRLF", text.replace('\n', "\r\n").into()),
                ("CR", text.replace('\n', "\r").into()),
                ("CRLF twice", text.replace('\n', "\r\r\n").into()),
                ("a byte-order mark", format!("\u{feff}{text}").into()),
                ("UTF-16LE", utf16("\u{feff}", u16::to_le_bytes)),
                ("UTF-16BE", utf16("\u{feff}", u16::to_be_bytes)),
                (
                    "a control sequence that is never closed",
                    text.replacen('\n', "\x1b[1;3\n", 1).into(),
                ),
                (
                    "a window title",
                    format!("\x1b]0;caf\u{e9}\x07{text}").into(),
                ),
                ("NULs", [&[0; 600], first, &[0; 3], second].concat()),
                (
                    "a hole of NULs",
                    text.replacen(
                        '\n',
                        &format!(
                            "\n{}",
                            "\0".repeat(if text.starts_with(['{', '2']) {
                                0
                            } else {
                                70_000
                            })
                        ),
                        1,
                    )
                    .into(),
                ),
                (
                    "colours",
                    each_line(text, |_, line| {
                        format!("\x1b[1;32m{}", line.replace('\n', "\x1b[0m\x1b[K\n"))
                    }),
                ),
                (
                    "no trailing blanks",
                    each_line(text, |_, line| {
                        line.trim_end().to_owned() + if line.ends_with('\n') { "\n" } else { "" }
                    }),
                ),
                (
                    "a word after it",
                    format!("{text}{}", if text.ends_with('\n') { "done" } else { "" }).into(),
                ),
                (
                    "no-break spaces",
                    text.replace(
                        "  ",
                        if text.starts_with('{') || text.contains("  time") {
                            "  "
                        } else {
                            " \u{a0}"
                        },
                    )
                    .into(),
                ),
                (
                    "extra indentation",
                    each_line(text, |_, line| format!("     {line}")),
                ),
                (
                    "a tab before each line",
                    each_line(text, |_, line| format!("\t{line}")),
                ),
                (
                    "two gzip members and padding",
                    [gzip(first), gzip(second), vec![0; 100]].concat(),
                ),
            ]
        },
    );
}

#[test]
fn launchers_and_loggers_prefixes_change_nothing() {
    check(is_plain_output, |text| {
        let with =
            |prefix: fn(usize) -> String| each_line(text, |number, line| prefix(number) + line);
        vec![
            ("srun -l", with(|_| "  0: ".into())),
            ("mpirun --tag-output", with(|_| "[1,0]<stdout>:".into())),
            ("mpiexec -l", with(|_| "[0] ".into())),
            ("a host and a rank", with(|_| "nid0012.hsn 0: ".into())),
            (
                "a logger",
                with(|line| {
                    format!(
                        "2026-01-02 03:04:{:02},{} - run - {} - ",
                        line % 60,
                        95 + line,
                        ["INFO", "DEBUG"][line % 2]
                    )
                }),
            ),
            (
                "elapsed time",
                with(|line| format!("[{:.1}s] ", line as f64 * 0.7)),
            ),
            ("line numbers", with(|line| format!("{line:6}\t"))),
            ("a mail quote", with(|_| "> ".into())),
        ]
    });
}

#[test]
fn other_output_around_and_within_a_table_changes_nothing() {
    check(
        |name| is_plain_output(name) && !name.contains("killed"),
        |text| {
            let step = "step 12 of 40: energy 1.204118E-03 and 7 more 1 2 3 4 5 6 7 8\n";
            vec![
                (
                    "text around",
                    [
                        &step.repeat(2000).into_bytes()[..],
                        b"caf\xe9\n",
                        text.as_bytes(),
                        step.repeat(3).as_bytes(),
                        b"done",
                    ]
                    .concat(),
                ),
                (
                    "figures within",
                    each_line(text, |_, line| {
                        format!("{line}   day 1.000000 mass 2.345678 heat 3.1415 salt 2.7182\n")
                    }),
                ),
                ("blank lines within", text.replace('\n', "\n\n").into()),
                (
                    "lines within",
                    each_line(text, |_, line| format!("{line}{step}")),
                ),
                (
                    "other ranks' lines",
                    each_line(text, |_, line| format!(" 0: {line}17: {step}17: \n")),
                ),
            ]
        },
    );
}

#[test]
fn a_table_cut_within_a_row_gives_its_whole_rows_and_a_warning() {
    for (name, last_row) in [
        ("esmf-repeated-name.summary", "    [OCN]"),
        ("esmf-toy/PET0.ESMF_LogFile", "      dynamics"),
        ("fms-same-grain-nested.out", "Ice slow  "),
        ("cice-one-line-timers.log", "Timer   3"),
        ("um13.out", " 02 Step"),
        ("gptl-cime-dialect.txt", "\"a:column"),
        ("gptl-tree.txt", "    \"physics 2\""),
        ("cime.txt", "    OCN Run"),
    ] {
        let text = log_text(name);
        let whole = read(text.as_bytes()).unwrap()["profiles"][0]["regions"].clone();
        let start = text.find(last_row).unwrap();
        let line = text[..start].matches('\n').count() as u64 + 1;
        let before = whole
            .as_array()
            .unwrap()
            .iter()
            .filter(|region| region["line"].as_u64().unwrap() < line)
            .count();
        for end in start + last_row.len()..start + text[start..].find('\n').unwrap() {
            let cut = read(&text.as_bytes()[..end]).unwrap();
            let rows = cut["profiles"][0]["regions"].as_array().unwrap();
            for (row, original) in rows.iter().zip(whole.as_array().unwrap()) {
                for field in [
                    "name",
                    "calls",
                    "mean",
                    "min",
                    "max",
                    "min_rank",
                    "max_rank",
                    "call_max",
                    "last_rank",
                ] {
                    assert_eq!(row[field], original[field], "{name} cut at {end}");
                }
            }
            // What is cut off may be only padding, or columns that are not read.
            let warned = cut["warnings"].to_string().contains("is cut short")
                && cut["run"]["complete"] == false;
            assert!(
                rows.len() == before + 1 || rows.len() == before && warned,
                "{name} cut at {end}: {}",
                cut["warnings"]
            );
        }
    }
}

#[test]
fn a_reformatted_bundle_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    crate::support::write(
        &folder,
        "input",
        log_text("esmf-banner.summary").replace("idle", "\"}]\\"),
    );
    let bundle = crate::support::run_in(&folder, &["export", "input", "--to", "bundle"])
        .ok()
        .json();
    let original = crate::support::run_in(&folder, &["show", "input", "--format", "json"])
        .ok()
        .json();
    assert_eq!(show_content(format!("{bundle:#}"), &[]), original);
    assert_eq!(
        show_content(bundle.to_string().replace('/', "\\/"), &[]),
        original
    );
}

#[test]
fn a_trimmed_last_row_is_kept_but_for_a_pet_that_may_be_cut() {
    let text = log_text("esmf-repeated-name.summary");
    assert_eq!(
        figures(text.trim_end().as_bytes()),
        figures(text.as_bytes())
    );
    let many_pets = read(text.replace("8      8 ", "80     80").trim_end().as_bytes()).unwrap();
    let last = &many_pets["profiles"][0]["regions"][4];
    assert_eq!(
        (&last["max"], &last["max_rank"]),
        (&json!(9.0), &Value::Null)
    );
    assert!(
        many_pets["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("input:6:")
    );
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

#[test]
fn bytes_that_are_not_utf_8_change_a_name_and_no_figure() {
    // The second pair begins a UTF-8 character, so two bytes are replaced by one character.
    for (stray, shown) in [
        ("\u{e9}\u{e9}", "\u{fffd}\u{fffd}"),
        ("\u{e9}\u{a8}", "\u{fffd}"),
    ] {
        for (name, word) in [
            ("esmf-banner.summary", "idle"),
            ("fms-same-grain-nested.out", "slow"),
            ("fms-one-column.out", "loop"),
            ("cice-one-line-timers.log", "TimeLoop"),
            ("um13.out", "Step"),
            ("gptl-cime-dialect.txt", "column"),
            ("gptl-tree.txt", "physics"),
        ] {
            let text = log_text(name);
            let damaged = latin_1(&text.replace(word, &format!("{stray}{}", &word[2..])));
            let mut found = read(&damaged).unwrap();
            let warning = found["warnings"].as_array_mut().unwrap().remove(0);
            assert!(
                warning.as_str().unwrap().contains("not UTF-8"),
                "{name}: {warning}"
            );
            let clean = read(text.as_bytes()).unwrap().to_string();
            assert_eq!(
                found.to_string(),
                clean.replace(word, &format!("{shown}{}", &word[2..])),
                "{name}"
            );
        }
    }
}

#[test]
fn utf_16_without_a_mark_gives_the_same_figures() {
    let unmarked =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let text = log_text("esmf-banner.summary");
    assert_eq!(
        read(&unmarked(&text)).unwrap(),
        read(text.as_bytes()).unwrap()
    );
    let accented = read(&unmarked(&text.replace("idle", "idl\u{e9}"))).unwrap();
    assert!(accented["warnings"].to_string().contains("not UTF-8"));
}

#[test]
fn a_table_that_another_encoding_hides_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let pasted = log_text("esmf-banner.summary").replace("  ", " \u{a0}");
    crate::support::write(&folder, "input", latin_1(&pasted));
    let output = crate::support::sampler()
        .arg("show")
        .arg(folder.path().join("input"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("this line is not UTF-8"));
}

#[test]
fn a_large_file_reads_as_a_small_one_does_even_when_cut_short() {
    let step = "step 12 of 40: energy 1.204118E-03\n";
    let table = log_text("fms-same-grain-nested.out");
    let lines = 300_000;
    let large = step.repeat(lines) + &table + &step.repeat(lines / 10);
    let first_line = |summary: &Value| {
        summary["profiles"][0]["regions"][0]["line"]
            .as_u64()
            .unwrap()
    };
    let (small, found) = (
        read(table.as_bytes()).unwrap(),
        read(large.as_bytes()).unwrap(),
    );
    assert_eq!(first_line(&found), first_line(&small) + lines as u64);
    assert_eq!(without_lines(found.clone()), without_lines(small));

    let packed = gzip(large.as_bytes());
    let cut = read(&packed[..packed.len() - 20]).unwrap();
    assert_eq!(cut["profiles"], found["profiles"]);
    assert!(cut["warnings"][0].as_str().unwrap().contains("cut short"));
}

#[test]
fn a_stray_escape_in_a_name_does_not_cost_its_row() {
    let folder = tempfile::tempdir().unwrap();
    for (after, name) in [
        ("]x", "a]x"),
        ("_x", "a_x"),
        ("Px", "aPx"),
        ("\u{e9}", "a\u{e9}"),
    ] {
        let header = "Region  PETs PEs Count Mean (s) Min (s) Min PET Max (s) Max PET";
        let log = format!("{header}\n  a\x1b{after}  2 2 1 5.0 5.0 0 5.0 1\n");
        let summary = crate::support::show(crate::support::write(&folder, "log", log), &[]);
        let row = &summary["profiles"][0]["regions"][0];
        assert!(row["name"] == name && row["mean"] == 5.0, "{summary}");
    }
}

#[test]
fn a_last_row_that_another_ranks_line_ran_into_gets_a_warning() {
    let log = "Region  PETs PEs Count Mean (s) Min (s) Min PET Max (s) Max PET\n  \
               all  2 2 1 5.0000 5.0000 0 5.0000 1\n  \
               last  2 2 1 4.0000 4.0000 0 4.0000 1 NOTE from rank 3: step = 40\n";
    let summary = read(log.as_bytes()).unwrap();
    assert!(summary["warnings"][0].as_str().unwrap().contains(":3:"));
}
