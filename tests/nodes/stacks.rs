//! `record --stacks`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::host::{Host, assert_says, find, finish, start};
use crate::support;

#[test]
fn an_ordinary_user_gets_the_busiest_ranks_stacks() {
    let (Some(perf), Some(compiler)) = (support::program("perf"), support::program("cc")) else {
        return;
    };
    let host = Host::new();
    if support::run(
        host.as_ordinary_user(perf)
            .args(["record", "-e", "cpu-clock", "true"]),
    )
    .status
        != Some(0)
    {
        return support::skip("permission to use perf");
    }
    let source = "#include <time.h>\nvoid hot_loop(void) { while (clock() < 400000) for (volatile int n = 0; n < 1000000; n++); }
        int main(void) { hot_loop(); }";
    support::run(
        Command::new(compiler)
            .arg(host.write("hot.c", source))
            .current_dir(host.path("")),
    )
    .ok();
    let binary = host.public_binary();
    let mut ranks = [("0", "sleep 0.5"), ("1", "./a.out; exit 5")].map(|(rank, script)| {
        let mut command = host.as_ordinary_user(&binary);
        command
            .args(host.words(&["-o", "run/", "--stacks"], script))
            .env("PMI_RANK", rank)
            .env("PMI_SIZE", "2");
        command
    });
    let ranks = ranks.each_mut().map(start);
    assert_eq!(ranks.map(|child| finish(child).status), [Some(0), Some(5)]);

    let summary = host.show("run");
    assert_eq!(summary["clusters"][0]["busiest"], 1);
    assert_eq!(
        summary["clusters"][0]["members"][1]["profile"],
        "rank1.folded"
    );
    let regions = &find(&summary["profiles"], "source", "rank1.folded")["regions"];
    assert!(
        find(regions, "name", "hot_loop")["mean"].as_f64() > Some(10.0),
        "{regions}"
    );
    // perf's own work is not the job's.
    assert!(
        summary["usage"]["cpu_seconds"].as_f64() < Some(0.55),
        "{}",
        summary["usage"]
    );
}

#[test]
fn the_job_runs_where_perf_is_absent_or_refuses() {
    let host = Host::new();
    let run = || {
        let mut recorder = host.sampler(&[
            "record",
            "--stacks",
            "--",
            "/bin/sh",
            "-c",
            "echo ran; exit 3",
        ]);
        let ran = support::run(recorder.env("PATH", host.path("bin")));
        assert_eq!(
            (ran.status, &*ran.stdout),
            (Some(3), "ran\n"),
            "{}",
            ran.stderr
        );
        host.show("sampler.json")["warnings"].clone()
    };
    assert_says(&run(), "perf is not installed");
    let refusing = host.write(
        "script",
        "#!/bin/sh\necho Error: >&2; echo Access is limited. >&2; exit 255\n",
    );
    std::fs::set_permissions(&refusing, std::fs::Permissions::from_mode(0o755)).unwrap();
    // Copied by another process, so that no thread here can hold it open for writing as it starts.
    support::run(
        Command::new("install")
            .arg("-D")
            .arg(refusing)
            .arg(host.path("bin/perf")),
    )
    .ok();
    assert_says(&run(), "perf says: Access is limited.");
}
