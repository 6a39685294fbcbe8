//! A real ESMF program under MPI.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::cluster::Slurm;
use crate::host::{Host, RANGE, find};
use crate::support::{self, BINARY};
use crate::{TOLERANCE, alone, assert_resolved, assert_shared, attributed};

/// Builds the program in a new host, in which PET n drives the socket n under `sysfs[n]`. Returns ESMF's folder too.
fn built(sysfs: &[&str]) -> Option<(Host, PathBuf)> {
    let compiler = support::program("cc")?;
    let esmf = support::cache().join("esmf");
    if !esmf.join("bin/mpiexec").exists() {
        support::skip("ESMF");
        return None;
    }
    let host = Host::new();
    let lib = esmf.join("lib");
    let mut compiler = Command::new(compiler);
    compiler.arg(support::fixture("powered/esmf_power.c"));
    compiler.arg("-o").arg(host.path("esmf_power"));
    compiler
        .arg("-I")
        .arg(esmf.join("include"))
        .arg("-L")
        .arg(&lib);
    compiler.arg(format!("-Wl,-rpath,{}", lib.display()));
    compiler.args(crate::ESMF_LIBRARIES);
    support::run(&mut compiler).ok();
    for (pet, root) in sysfs.iter().enumerate() {
        let zone = format!("{root}/class/powercap/intel-rapl:{pet}");
        host.write(&format!("{zone}/name"), format!("package-{pet}\n"));
        host.write(&format!("{zone}/energy_uj"), "000001000000\n");
        host.put(&format!("{zone}/max_energy_range_uj"), RANGE);
    }
    Some((host, esmf))
}

/// Checks a summary against the joules that the program printed for each call on each PET.
#[track_caller]
fn check(summary: &Value, printed: &str, pets: u64) {
    let truth = |names: &[&str]| -> f64 {
        let calls = printed.lines().map(|line| Vec::from_iter(line.split('\t')));
        let own = calls.filter(|words| words.len() == 3 && names.contains(&words[1]));
        own.map(|words| words[2].parse::<f64>().unwrap()).sum()
    };
    let regions = attributed(summary);
    assert_resolved(regions, "dynamics", truth(&["dynamics"]), TOLERANCE);
    assert_resolved(regions, "output", truth(&["output"]), TOLERANCE);
    assert_resolved(regions, "solver", truth(&["multiply", "halo"]), TOLERANCE);
    assert_shared(regions, &["multiply", "halo", "atmosphere", "ocean"]);
    assert_eq!(find(regions, "name", "dynamics")["ranks"], pets);
}

#[test]
fn on_one_node_the_archive_has_each_regions_joules() {
    let _alone = alone();
    let Some((host, esmf)) = built(&["sys", "sys"]) else {
        return;
    };
    // An earlier job had more ranks.
    let stale = std::fs::read(support::fixture("traces/esmf_stream_0001")).unwrap();
    host.write("traceout/esmf_stream_0002", stale);
    let mut recorder = host.sampler(&[
        "record",
        "--trace",
        "--sysfs",
        "sys",
        "-o",
        "run.tar.gz",
        "--",
    ]);
    recorder.arg(esmf.join("bin/mpiexec"));
    recorder.args([
        "-launcher",
        "fork",
        "-hosts",
        "localhost",
        "-n",
        "2",
        "./esmf_power",
        "sys",
    ]);
    recorder.env("UCX_TLS", "self,sm").env("FI_PROVIDER", "shm");
    let ran = support::run(recorder.env("ESMF_RUNTIME_PROFILE_OUTPUT", "SUMMARY")).ok();
    assert!(ran.stderr.contains("dynamics"), "{}", ran.stderr);
    std::fs::remove_dir_all(host.path("traceout")).unwrap();

    let summary = host.show("run.tar.gz");
    check(&summary, &ran.stdout, 2);
    let [trace, own] = ["esmf-trace", "esmf-summary"]
        .map(|format| &find(&summary["profiles"], "format", format)["regions"]);
    assert_eq!(
        trace.as_array().unwrap().len(),
        own.as_array().unwrap().len()
    );
    for expected in own.as_array().unwrap() {
        let region = find(trace, "name", expected["name"].as_str().unwrap());
        for field in ["path", "calls", "ranks", "min_rank", "max_rank"] {
            assert_eq!(region[field], expected[field], "{region}");
        }
        for field in ["mean", "min", "max"] {
            let difference = region[field].as_f64().unwrap() - expected[field].as_f64().unwrap();
            assert!(difference.abs() < 0.000_051, "{region} {expected}");
        }
        assert!(expected.get("joules").is_none());
    }
}

#[test]
fn on_two_slurm_nodes_each_bundle_has_its_own_ranks() {
    let _alone = alone();
    let (Some((host, _)), Some(slurm)) = (built(&["n1", "n1", "n2", "n2"]), Slurm::start()) else {
        return;
    };
    let on_its_node = r#"exec "$0" record --trace --sysfs $SLURMD_NODENAME -o run/ -- ./esmf_power $SLURMD_NODENAME"#;
    let mut srun = slurm.command("srun");
    srun.args([
        "--mpi=pmi2",
        "-N2",
        "-n4",
        "-m",
        "block",
        "bash",
        "-c",
        on_its_node,
        BINARY,
    ]);
    host.enter(srun.env("UCX_TLS", "self,sm").env("FI_PROVIDER", "shm"));
    let ran = support::run(&mut srun).ok();
    slurm.await_idle();

    let summary = host.show("run");
    assert_eq!(summary["run"]["hosts"], json!(["n1", "n2"]));
    check(&summary, &ran.stdout, 4);
    // With the raw streams and the logs beside the bundles, nothing counts twice.
    check(&host.show("."), &ran.stdout, 4);
    let second = host.show("run/n2.json");
    assert_eq!(attributed(&second)[0]["rank_times"][0]["rank"], 2);
}
