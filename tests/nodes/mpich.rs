//! Real MPICH, with two made-up node names on this machine.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::host::{Host, assert_joules, assert_says, find};
use crate::support::{self, BINARY};

const FOUR_RANKS: [&str; 6] = ["-launcher", "fork", "-hosts", "a:2,b:2", "-n", "4"];

fn prefix() -> Option<PathBuf> {
    let prefix =
        Some(support::cache().join("esmf")).filter(|prefix| prefix.join("bin/mpiexec").exists());
    if prefix.is_none() {
        support::skip("MPICH");
    }
    prefix
}

fn mpiexec(host: &Host, options: &[&str], flags: &[&str], script: &str) -> Option<support::Ran> {
    let mut command = Command::new(prefix()?.join("bin/mpiexec"));
    host.enter(
        command
            .args(options)
            .arg(BINARY)
            .args(host.words(flags, script)),
    );
    Some(support::run(
        command.env("UCX_TLS", "self,sm").env("FI_PROVIDER", "shm"),
    ))
}

#[test]
fn an_mpi_program_runs_through_record_on_every_rank() {
    let (Some(prefix), Some(compiler)) = (prefix(), support::program("cc")) else {
        return;
    };
    let host = Host::with_package();
    let program = "#include <mpi.h>\n#include <stdio.h>\nint main(void) { int rank, sum; MPI_Init(0, 0);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        printf(\"%d\\n\", sum); MPI_Finalize(); return 0; }";
    let (include, lib) = (prefix.join("include"), prefix.join("lib"));
    let mut compiler = Command::new(compiler);
    compiler
        .arg(host.write("sum.c", program))
        .arg("-o")
        .arg(host.path("sum"))
        .arg("-I")
        .arg(include)
        .arg("-L")
        .arg(&lib);
    support::run(
        compiler
            .arg(format!("-Wl,-rpath,{}", lib.display()))
            .arg("-lmpi"),
    )
    .ok();

    let script = "./sum; if [ $PMI_RANK = 2 ]; then add cpu 9000000; fi";
    let ran = mpiexec(
        &host,
        &["-launcher", "fork", "-hosts", "localhost", "-n", "4"],
        &["-o", "run/"],
        script,
    )
    .unwrap()
    .ok();
    assert_eq!(
        (
            &*ran.stdout,
            ran.stderr.lines().count(),
            host.names("run").len()
        ),
        ("6\n6\n6\n6\n", 1, 1)
    );
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 9.0);
    assert!(
        summary["run"]["complete"] == true && summary["run"]["cores"] == 4,
        "{}",
        summary["run"]
    );
}

#[test]
fn two_nodes_make_one_run_and_a_second_launch_replaces_it() {
    let host = Host::with_package();
    // Both nodes see the one counter, which rises while all four ranks run.
    let script = "touch in$PMI_RANK; for r in 0 1 2 3; do await in$r; done
        if [ $PMI_RANK = 2 ]; then burn 150000; add cpu 9000000; for r in 0 1 3; do echo >gate$r; done; else cat gate$PMI_RANK; fi";
    support::run(
        Command::new("mkfifo")
            .args(["gate0", "gate1", "gate3"])
            .current_dir(host.path("")),
    )
    .ok();
    let Some(ran) = mpiexec(&host, &FOUR_RANKS, &["-o", "run/"], script) else {
        return;
    };
    ran.ok();
    let summary = host.show("run");
    assert_eq!(
        (host.names("run"), &summary["run"]["hosts"]),
        (
            vec!["a.json".to_owned(), "b.json".to_owned()],
            &json!(["a", "b"])
        )
    );
    assert_eq!(
        (
            &find(&summary["energy"]["hosts"], "host", "a")["joules"],
            &summary["energy"]["joules"]
        ),
        (&9.0.into(), &18.0.into())
    );
    assert_eq!(summary["clusters"][0]["busiest"], 2);

    mpiexec(
        &host,
        &["-launcher", "fork", "-hosts", "a", "-n", "1"],
        &["-o", "run/"],
        ":",
    )
    .unwrap()
    .ok();
    assert_eq!(host.show("run")["run"]["hosts"], json!(["a"]));
}

#[test]
fn the_launcher_sees_a_crash_while_other_ranks_still_run() {
    let host = Host::with_package();
    let script = "touch in$PMI_RANK; for r in 0 1 2 3; do await in$r; done; if [ $PMI_RANK = 0 ]; then kill -SEGV $$; fi; (await never) || touch outlived";
    // Hydra ends the job when a rank that has spoken to it goes without a farewell.
    let hello = "echo 'cmd=init pmi_version=1 pmi_subversion=1' >&$PMI_FD; read -r _ <&$PMI_FD; ulimit -c 0";
    let Some(ran) = mpiexec(
        &host,
        &FOUR_RANKS,
        &["-o", "run/"],
        &format!("{hello}; {script}"),
    ) else {
        return;
    };
    assert!(
        ran.status != Some(0) && !host.path("outlived").exists(),
        "{ran:?}"
    );
    let summary = host.show("run");
    assert!(
        summary["run"]["exit_status"] == 139 && summary["run"]["complete"] == false,
        "{}",
        summary["run"]
    );
}

#[test]
fn wrapping_a_launcher_of_several_nodes_prints_the_right_line() {
    let Some(prefix) = prefix() else { return };
    let host = Host::new();
    let mut recorder = host.sampler(&["record", "-o", "run.json", "--"]);
    let ran = support::run(
        recorder
            .arg(prefix.join("bin/mpiexec"))
            .args(FOUR_RANKS)
            .args(["echo", "hi"]),
    )
    .ok();
    assert!(
        ran.stderr
            .contains("-hosts 'a:2,b:2' -n 4 sampler record -o run/ -- echo hi"),
        "{}",
        ran.stderr
    );
    let summary = host.show("run.json");
    assert_says(&summary["warnings"], "one node only");
    assert_eq!(summary["run"]["name"], "echo");
}

#[test]
fn ranks_that_are_given_a_port_are_ranks_too() {
    let host = Host::with_package();
    let options = [&["-pmi-port"], &FOUR_RANKS[..]].concat();
    let script = "touch in$PMI_ID; for r in 0 1 2 3; do await in$r; done";
    let Some(ran) = mpiexec(&host, &options, &["-o", "run/"], script) else {
        return;
    };
    assert_eq!(ran.ok().stderr.lines().count(), 1);
    assert_eq!(host.names("run"), ["a.json", "b.json"]);
    let summary = host.show("run");
    assert_eq!(
        summary["clusters"][0]["members"].as_array().unwrap().len(),
        4
    );
    assert_eq!(summary["run"]["cores"], 4);

    std::fs::remove_file(host.path("run/a.json")).unwrap();
    assert_eq!(host.show("run")["run"]["complete"], false);
}
