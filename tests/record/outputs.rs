//! The files that `record` writes, and the logs that go into them.

use std::process::Command;

use crate::host::{Host, assert_joules, assert_says, finish, start};
use crate::support;

const ICE: &str = "Timing information:\nTimer   1:     Total      20.00 seconds\n";

fn sources(summary: &serde_json::Value) -> Vec<&str> {
    summary["profiles"]
        .as_array()
        .unwrap()
        .iter()
        .map(|profile| profile["source"].as_str().unwrap())
        .collect()
}

#[test]
fn plain_compressed_and_packed_bundles_hold_the_same() {
    for (name, signature) in [
        ("run.json", b"{\""),
        ("run.json.gz", b"\x1f\x8b"),
        ("run.tar.gz", b"\x1f\x8b"),
    ] {
        let host = Host::with_package();
        host.write("table", ICE);
        let script = "add cpu 5000000; mkdir logs; cp table logs/model.out; echo 'Timing information:' >ice_diag.d; sed s/20/30/ table >ice_diag.d";
        support::run(&mut host.recorder(
            &["-o", name, "--name", "mine", "--log", "logs/model.out"],
            script,
        ))
        .ok();
        assert!(
            std::fs::read(host.path(name))
                .unwrap()
                .starts_with(signature)
        );
        let summary = host.show(name);
        assert_joules(&summary, "cpu", 5.0);
        assert_eq!(
            (sources(&summary), &summary["run"]["name"]),
            (vec!["logs/model.out", "ice_diag.d"], &"mine".into())
        );
        if name == "run.tar.gz" {
            let listed = support::run(Command::new("tar").arg("tzf").arg(host.path(name)))
                .ok()
                .stdout;
            assert_eq!(listed, "sampler.json\nlogs/model.out\nice_diag.d\n");
        }
    }
}

#[test]
fn old_absent_and_useless_logs_are_left_out_with_a_warning() {
    let host = Host::new();
    host.write("ice_diag.d", ICE);
    host.write("rewritten.log", ICE);
    let flags = [
        "--log",
        "absent.log",
        "--log",
        "prose.txt",
        "--log",
        "rewritten.log",
    ];
    let summary = host.record(
        &flags,
        "echo hello >prose.txt; sed -i s/20/300/ rewritten.log; echo hello >fms.out",
    );
    assert_eq!(sources(&summary), ["rewritten.log"]);
    assert_eq!(
        summary["warnings"].as_array().unwrap().len(),
        3,
        "{}",
        summary["warnings"]
    );
    for words in [
        "ice_diag.d is older than the job",
        "absent.log: the job wrote no such log",
        "prose.txt: no timing table",
    ] {
        assert_says(&summary["warnings"], words);
    }
}

#[test]
fn a_folder_of_logs_may_hold_the_recording_itself() {
    let host = Host::new();
    host.write("table", ICE);
    host.write("out/.keep", "");
    support::run(&mut host.recorder(
        &["-o", "out/run.json", "--log", "out"],
        "cp table out/new.log",
    ))
    .ok();
    assert_eq!(sources(&host.show("out")), ["out/new.log"]);
}

#[test]
fn an_output_that_cannot_be_written_fails_before_the_job() {
    let host = Host::new();
    host.write("file", "");
    for output in ["absent/run.json", "file/", "-", "/dev/null"] {
        let ran = support::run(&mut host.recorder(&["-o", output], "touch ran"));
        assert!(
            ran.status == Some(125) && ran.stderr.contains(output.trim_end_matches('/')),
            "{ran:?}"
        );
    }
    assert_eq!(host.names(""), ["file", "sys"]);
}

#[test]
fn an_earlier_recording_is_moved_aside_and_then_ignored() {
    let host = Host::with_package();
    for joules in 1..=3 {
        support::run(&mut host.recorder(&["-o", "out/"], &format!("add cpu {joules}000000"))).ok();
    }
    assert_joules(&host.show("out"), "cpu", 3.0);
    let kept: Vec<_> = host
        .names("out")
        .iter()
        .map(|name| host.show(&format!("out/{name}"))["energy"]["joules"].clone())
        .collect();
    assert_eq!(kept, [3.0, 1.0, 2.0]);
}

#[test]
fn two_jobs_given_one_name_keep_both() {
    let host = Host::new();
    let first = start(&mut host.recorder(
        &["-o", "run.json", "--name", "first"],
        "touch ready; await go",
    ));
    host.await_file("ready");
    let second = support::run(
        host.recorder(&["-o", "run.json", "--name", "second"], "touch go")
            .env("SLURMD_NODENAME", "n1"),
    )
    .ok();
    finish(first).ok();
    assert!(second.stderr.contains("run.n1.json"), "{}", second.stderr);
    assert_eq!(
        [
            &host.show("run.json")["run"]["name"],
            &host.show("run.n1.json")["run"]["name"]
        ],
        ["first", "second"]
    );
}

#[test]
fn neither_the_environment_nor_the_arguments_are_stored() {
    let host = Host::new();
    host.summary_of(
        host.recorder(&[], ": --password=hunter2")
            .env("TOKEN", "hunter2"),
    );
    assert!(!host.read("sampler.json").contains("hunter2"));
}

#[test]
fn a_table_that_was_there_before_the_job_appended_is_left_out() {
    let host = Host::new();
    let record = |before: &str, script: &str| {
        host.write("table", ICE.replace("20", "30"));
        host.write("model.out", before);
        let summary = host.record(&["--log", "model.out"], script);
        std::fs::remove_file(host.path("table")).unwrap();
        // The whole log still lies beside the recording.
        assert_eq!(totals(&host.show(".")), totals(&summary), "{script}");
        summary
    };
    let crashed = record(ICE, "echo crashed >>model.out");
    assert_eq!(totals(&crashed), [0.0; 0]);
    assert_says(&crashed["warnings"], "model.out: the job added no table");
    for (before, script) in [
        (ICE, "cat table >model.out"),
        (ICE, "cat table >>model.out"),
        ("starting\n", "cat table >>model.out"),
    ] {
        let summary = record(before, script);
        assert_eq!(totals(&summary), [30.0], "{script}");
        assert_eq!(summary["warnings"], serde_json::json!([]));
    }
}

/// The first row of each table.
fn totals(summary: &serde_json::Value) -> Vec<f64> {
    let tables = summary["profiles"].as_array().unwrap().iter();
    tables
        .map(|table| table["regions"][0]["max"].as_f64().unwrap())
        .collect()
}

#[test]
fn a_log_that_is_older_than_the_job_is_not_of_its_run() {
    for output in ["run.json", "run/", "run.tar.gz"] {
        let host = Host::new();
        host.write("ice.log", ICE);
        host.write("ice.log.bak", ICE);
        support::run(&mut host.recorder(&["-o", output], "true")).ok();
        let summary = host.show(".");
        assert_eq!(totals(&summary), [0.0; 0], "{output}");
        assert_says(
            &summary["warnings"],
            "ice.log.bak: it is older than the job",
        );
        assert_eq!(totals(&host.show("ice.log")), [20.0]);
    }
}

#[test]
fn the_members_of_an_ensemble_are_collected() {
    let host = Host::new();
    let table = support::fixture("logs/cime.txt");
    let script = format!(
        "mkdir timing; cp {} timing/cesm_timing_0001.demo.501",
        table.display()
    );
    assert_eq!(totals(&host.record(&[], &script)), [600.0]);
}
