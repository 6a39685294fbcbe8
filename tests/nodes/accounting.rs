//! Energy from the accounting of a real Slurm, whose two nodes each draw a made-up 300 W.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::cluster::Slurm;
use crate::host::Host;
use crate::support::{self, BINARY, assert_near};

const SETTINGS: &str =
    "AcctGatherEnergyType=acct_gather_energy/pm_counters\nJobAcctGatherType=jobacct_gather/linux\n";

/// Records four ranks on two nodes, where `sstat` is this script.
fn record(slurm: &Slurm, host: &Host, sstat: &str, job: &str) -> Value {
    let script = host.write("bin/sstat", format!("#!/bin/sh\n{sstat}\n"));
    std::fs::set_permissions(script, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut srun = slurm.command("srun");
    srun.args(["-N2", "-n4", BINARY])
        .args(host.words(&["-o", "run/"], job));
    host.enter(srun.env(
        "PATH",
        format!("{}:/usr/bin:/bin", host.path("bin").display()),
    ));
    support::run(&mut srun).ok();
    host.show("run")
}

#[test]
fn one_rank_asks_seldom_for_all_nodes_and_only_where_nothing_better_is_read() {
    let (Some(compiler), Some(sstat)) = (support::program("cc"), support::program("sstat")) else {
        return;
    };
    let host = Host::new();
    let library = host.path("counters.so");
    let mut compiler = Command::new(compiler);
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&library);
    support::run(compiler.arg(support::fixture("sensors/slurm_counters.c"))).ok();
    let Some(slurm) = Slurm::start_with(SETTINGS, Some(&library)) else {
        return;
    };
    let counted = format!("echo asked >> questions; exec {} \"$@\"", sstat.display());

    let summary = record(&slurm, &host, &counted, "sleep 15");
    let (energy, seconds) = (
        &summary["energy"],
        summary["run"]["seconds"].as_f64().unwrap(),
    );
    println!("{} J in {seconds} s", energy["joules"]);
    assert_near(&energy["joules"], 600.0 * seconds, 60.0 * seconds);
    assert_eq!(
        (&energy["scheduler_joules"], &energy["modelled_joules"]),
        (&energy["joules"], &json!(0.0))
    );
    // At the start, again if a task was not up yet, and at the end.
    let questions = host.read("questions").lines().count();
    assert!((2..=4).contains(&questions), "{questions}");
    assert_eq!(std::fs::read_dir(host.path("run")).unwrap().count(), 2);
    let text = support::run(&mut host.sampler(&["show", "run"]))
        .ok()
        .stdout;
    assert!(
        text.contains("scheduler's accounting of whole nodes"),
        "{text}"
    );

    let one_leaves_early = "sleep $((SLURM_PROCID == 2 ? 1 : 6))";
    let uneven = record(&slurm, &Host::new(), &counted, one_leaves_early);
    assert_eq!(uneven["energy"]["scheduler_joules"], json!(null));
    assert!(uneven["warnings"].to_string().contains("sacct"), "{uneven}");

    let hung = record(&slurm, &Host::new(), "exec sleep 600", "sleep 0.1");
    assert_eq!(
        (
            &hung["run"]["exit_status"],
            &hung["energy"]["scheduler_joules"]
        ),
        (&json!(0), &json!(null))
    );

    let with_rapl = Host::with_package();
    record(&slurm, &with_rapl, &counted, "true");
    assert!(!with_rapl.path("questions").exists());
}
