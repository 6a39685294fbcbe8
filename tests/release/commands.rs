//! The command line as a whole: help, manual pages and pipes.

use std::process::Stdio;

use crate::support::{Ran, in_repository, run, run_in, sampler};

fn commands() -> Vec<String> {
    let help = run(sampler().arg("--help")).ok().stdout;
    let list = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = list
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names
        .filter(|name| *name != "help")
        .map(String::from)
        .collect();
    assert!(names.len() >= 10, "{help}");
    names
}

#[test]
fn every_commands_help_has_an_example_of_it() {
    for command in commands() {
        let help = run(sampler().args([&command, "--help"])).ok().stdout;
        let example = help
            .split_once("Example")
            .map_or("", |(_, example)| example);
        assert!(example.contains(&format!("sampler {command}")), "{help}");
    }
}

#[test]
fn every_command_has_a_manual_page_and_completions() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, &["man", "-o", "man1"]).ok();
    let completions = run_in(&folder, &["completions", "bash"]).ok().stdout;
    for command in commands() {
        assert!(
            folder
                .path()
                .join(format!("man1/sampler-{command}.1"))
                .is_file(),
            "{command}"
        );
        assert!(completions.contains(&command), "{command}");
    }
}

#[test]
fn bad_usage_has_the_status_of_its_command() {
    assert_eq!(
        run(sampler().args(["show", "--no-such-flag"])).status,
        Some(2)
    );
    assert_eq!(
        run(sampler().args(["record", "--no-such-flag"])).status,
        Some(125)
    );
    run(sampler().args(["show", "x", "--simulated", "30"])).refused(&["30d"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for args in [
        "show experiment --segments 1.. --all",
        "show experiment --segments 1.. --format json",
        "show experiment --segments 1.. --format csv",
        "compare experiment/output000 experiment/output001 --format markdown",
        "export experiment --to bundle",
        "export experiment --to speedscope",
        "doctor",
        "completions zsh",
        "man",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sampler();
        command
            .current_dir(in_repository("examples"))
            .args(args.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped());
        let ran = Ran::from(command.output().unwrap());
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "{args}");
    }
}

#[test]
fn a_refused_export_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let old = crate::support::write(&folder, "old.json", "precious");
    let log = crate::support::write(
        &folder,
        "ice.log",
        "Timer   1:     Total      20.00 seconds\n",
    );
    run_in(
        &folder,
        &["export", "ice.log", "--to", "dot", "-o", "old.json"],
    )
    .refused(&[]);
    run_in(
        &folder,
        &["export", "ice.log", "--to", "bundle", "-o", "./ice.log"],
    )
    .refused(&["is being read"]);
    run_in(
        &folder,
        &[
            "export",
            "ice.log",
            "--to",
            "bundle",
            "-o",
            "no/such/folder.json",
        ],
    )
    .refused(&["no/such/folder.json"]);
    assert_eq!(std::fs::read(&old).unwrap(), b"precious");
    assert_eq!(crate::support::files_under(folder.path()), [log, old]);
}
