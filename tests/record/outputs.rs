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
fn a_table_that_was_there_before_the_job_appended_is_warned_of() {
    let host = Host::new();
    let warnings = |before: &str, script: &str| {
        host.write("table", ICE.replace("20", "3000"));
        host.write("model.out", before);
        host.record(&["--log", "model.out"], script)["warnings"].clone()
    };
    assert_says(
        &warnings(ICE, "echo crashed >>model.out"),
        "only appended to model.out",
    );
    assert_eq!(warnings(ICE, "cat table >model.out"), serde_json::json!([]));
    assert_eq!(
        warnings("starting\n", "cat table >>model.out"),
        serde_json::json!([])
    );
}

#[test]
fn another_users_file_in_a_sticky_folder_is_left_and_another_name_taken() {
    let host = Host::new();
    let earlier = host.write("out/run.json", "earlier");
    let mut command = host.as_ordinary_user(host.public_binary());
    support::run(Command::new("chmod").arg("1777").arg(host.path("out"))).ok();
    support::run(
        command
            .args(host.words(&["-o", "out/run.json"], ":"))
            .env("SLURMD_NODENAME", "n1"),
    )
    .ok();
    // Unless the tests run as root, both files are one user's, and the earlier is simply moved aside.
    let is_roots = std::os::unix::fs::MetadataExt::uid(&host.path("out").metadata().unwrap()) == 0;
    assert_eq!(std::fs::read(earlier).unwrap() == b"earlier", is_roots);
    assert_eq!(
        host.show(if is_roots {
            "out/run.n1.json"
        } else {
            "out/run.json"
        })["run"]["complete"],
        true
    );
    assert_eq!(host.names("out").len(), 2);
}

#[test]
fn logs_outside_the_working_folder_are_stored_without_their_folders() {
    let host = Host::new();
    host.write("table", ICE);
    host.write("alice/a/.keep", "");
    host.write("alice/b/.keep", "");
    let paths =
        ["alice/a/o.out", "alice/b/o.out", "alice/b/absent.out"].map(|name| host.path(name));
    let mut flags = vec!["-o", "run.tar"];
    for path in &paths {
        flags.extend(["--log", path.to_str().unwrap()]);
    }
    let script = "cp table alice/a/o.out; sed s/20/30/ table >alice/b/o.out";
    support::run(&mut host.recorder(&flags, script)).ok();
    assert!(!host.read("run.tar").contains("alice"));
    let summary = host.show("run.tar");
    assert_eq!(sources(&summary), ["folder1/o.out", "folder2/o.out"]);
    assert_says(
        &summary["warnings"],
        "absent.out: the job wrote no such log",
    );
}

#[test]
fn an_export_of_a_folder_does_not_replace_a_recording_in_it() {
    let host = Host::new();
    host.write("out/.keep", "");
    support::run(&mut host.recorder(&["-o", "out/run.json"], ":")).ok();
    let export = ["export", "out", "--to", "bundle", "-o", "out/run.json"];
    support::run(&mut host.sampler(&export)).refused(&["is being read"]);
}
