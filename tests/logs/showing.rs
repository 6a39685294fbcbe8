//! What `show` prints.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use sampler_core::present::show::TableName;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::support::{in_repository, run, sampler, show, write};
use crate::{column, log};
use sampler_core::formats::read::{Keep, Reader};
use sampler_core::{Options, Run, Summary};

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

/// The rows of the Markdown tables that `show` prints with these flags.
fn markdown_rows(path: &Path, flags: &[&str]) -> Vec<String> {
    let mut command = sampler();
    command
        .arg("show")
        .arg(path)
        .args(["--all", "--format", "markdown"])
        .args(flags);
    let text = run(&mut command).ok().stdout;
    let rows = text.lines().filter(|line| line.starts_with('|'));
    rows.map(str::to_owned).collect()
}

#[test]
fn every_table_that_is_printed_has_a_name_by_which_it_can_be_had() {
    let stacks = tempfile::tempdir().unwrap();
    let lines: String = (1..=40)
        .map(|index| format!("main;step{index} {index}\n"))
        .collect();
    let examples = [
        "experiment",
        "hydro",
        "recording/train.json",
        "recording/nodes",
        "recording/traced.json",
    ];
    let mut paths = Vec::from(examples.map(|name| in_repository("examples").join(name)));
    paths.push(write(&stacks, "large.folded", lines));
    let mut found = BTreeSet::new();
    for path in paths {
        let mut named = BTreeSet::new();
        for name in TableName::ALL.map(TableName::as_str) {
            let rows = markdown_rows(&path, &["--table", name]);
            if !rows.is_empty() {
                found.insert(name);
            }
            named.extend(rows);
        }
        for row in markdown_rows(&path, &[]) {
            assert!(named.contains(&row), "no --table of {path:?} has {row}");
        }
    }
    assert_eq!(
        found.len(),
        TableName::ALL.len(),
        "only {found:?} have rows"
    );
}

#[test]
fn a_named_table_is_for_reading_unless_csv_is_asked_for() {
    let text = table(&["--table", "components"], &[]);
    assert!(text.starts_with("Components\n  Component  Ranks"), "{text}");
    assert!(!text.contains("Region"), "{text}");
    let csv = table(&["--table", "components", "--format", "csv"], &[]);
    assert!(
        csv.starts_with("name,model,ranks,first_rank,seconds,waiting_seconds,sets_pace,mean_seconds,slowest_seconds\nATM,,192,"),
        "{csv}"
    );
    assert_eq!(
        table(&["--table", "energy"], &[]),
        "ESMF_Profile.summary has no `energy` table.\n"
    );
}

#[test]
fn csv_keeps_its_columns_even_without_rows() {
    let headers = [
        (
            "regions",
            "source,segment,format,label,unit,name,depth,calls,ranks,mean,min,max,min_rank,max_rank,share,balance,self,total,merged,path,run,joules,self_joules,watts,purity,resolved",
        ),
        (
            "windows",
            "window,occurrence,start,seconds,joules,cpu_joules,dram_joules,gpu_joules,disk_joules,grams",
        ),
        (
            "energy",
            "component,joules,active_joules,method,scope,coverage,reason",
        ),
        (
            "series",
            "host,trial,group,device,name,unit,samples,min,mean,max",
        ),
        ("operators", "cluster,member,id,name,share,recv_share,count"),
        ("members", "cluster,member,host,cpu,busiest,profile"),
        (
            "segments",
            "number,name,seconds,seconds_from,cores,simulated_days,sypd,exit_status,complete,started,init_seconds",
        ),
    ];
    for (name, header) in headers {
        let csv = table(&["--table", name, "--format", "csv"], &[]);
        assert_eq!(csv.lines().next(), Some(header));
    }
}

#[test]
fn the_json_of_large_tables_is_that_of_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let mut documents = Vec::new();
    for (file, rows) in [("output000/a.folded", 10_401), ("output001/a.folded", 3)] {
        let stacks: String = (0..rows)
            .map(|row| format!("main;\"regions\":[]\u{202e}{row} {row}\n"))
            .collect();
        write(&folder, &format!("run/{file}"), &stacks);
        let mut reader = Reader::new(file, Keep::Totals);
        reader.feed(stacks.as_bytes()).unwrap();
        documents.extend(reader.finish().unwrap());
    }
    let summary = Summary::of(&Run::assemble("run", documents), &Options::default()).unwrap();
    assert_eq!((summary.profiles.len(), summary.totals.len()), (2, 1));
    let expected = serde_json::to_string(&summary)
        .unwrap()
        .replace('\u{202e}', "\\u202e")
        + "\n";
    let printed = crate::support::run_in(&folder, &["show", "run", "--format", "json"]).ok();
    assert!(printed.stdout == expected);
}
