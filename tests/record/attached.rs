//! `record --pid`, and reading a recording while it is made.

use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::host::{Host, eventually, signal};
use crate::support::{self, assert_near};

/// A process that uses a second of CPU time before it is recorded, and half a second in a child after the file `go` is there.
fn running(host: &Host) -> Option<Child> {
    let burn = "import time\nwhile time.process_time() < {}: pass";
    let script = format!(
        "{}\nimport os, subprocess, sys\nopen('ready', 'w')\nwhile not os.path.exists('go'): time.sleep(0.02)\n\
         subprocess.run([sys.executable, '-c', {:?}])\ntime.sleep(0.3)",
        burn.replace("{}", "1"),
        burn.replace("{}", "0.5")
    );
    let mut python = Command::new(support::program("python3")?);
    let child = python
        .args(["-c", &script])
        .current_dir(host.path(""))
        .spawn()
        .unwrap();
    host.await_file("ready");
    Some(child)
}

/// Returns once `show` finds the journal under the bundle's name.
fn attach(host: &Host, process: &Child) -> Child {
    let mut recorder = host.sampler(&[
        "record",
        "--sysfs",
        "sys",
        "-o",
        "run.json",
        "--pid",
        &process.id().to_string(),
    ]);
    let recorder = recorder.stderr(Stdio::null()).spawn().unwrap();
    eventually("a journal with readings", || {
        let shown = support::run(&mut host.sampler(&["show", "run.json", "--format", "json"]));
        shown.status == Some(0)
            && shown.json()["run"]["complete"] == false
            && shown.json()["run"]["seconds"].is_number()
    });
    recorder
}

#[test]
fn only_what_a_process_and_its_children_use_from_then_on_counts() {
    let host = Host::with_package();
    let Some(mut process) = running(&host) else {
        return;
    };
    let mut recorder = attach(&host, &process);
    host.put("cpu", 50_001_000);
    host.write("go", "");
    process.wait().unwrap();
    assert!(recorder.wait().unwrap().success());

    let summary = support::show(host.path("run.json"), &["--simulated", "1d"]);
    assert_eq!(
        (&summary["energy"]["joules"], &summary["run"]["exit_status"]),
        (&json!(50.0), &json!(null))
    );
    assert_near(&summary["usage"]["cpu_seconds"], 0.6, 0.15);
    assert!(
        summary["throughput"]["jpsy"].is_null()
            && summary["warnings"].to_string().contains("only a part")
    );
}

#[test]
fn ctrl_c_saves_the_recording_and_leaves_the_process_running() {
    let host = Host::new();
    let Some(mut process) = running(&host) else {
        return;
    };
    let mut recorder = attach(&host, &process);
    signal(recorder.id(), libc::SIGINT);
    assert!(recorder.wait().unwrap().success());
    assert_eq!(
        (
            process.try_wait().unwrap(),
            &host.show("run.json")["run"]["complete"]
        ),
        (None, &json!(true))
    );
    process.kill().unwrap();
    process.wait().unwrap();

    let refused = support::run(&mut host.sampler(&["record", "--pid", &process.id().to_string()]));
    assert!(
        refused.status == Some(125) && refused.stderr.contains("no process"),
        "{refused:?}"
    );
    assert!(!host.path("sampler.json.partial").exists());
}
