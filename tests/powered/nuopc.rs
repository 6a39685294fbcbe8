//! A real NUOPC program is run, advised on, and run again as advised.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::alone;
use crate::host::find;
use crate::support;

/// Runs the program in a new folder of `work`, on these first ranks and counts. Returns its run loop's time.
fn run_on(esmf: &Path, work: &Path, name: &str, layout: [u64; 4]) -> f64 {
    let folder = work.join(name);
    std::fs::create_dir(&folder).unwrap();
    let mut launcher = support::unsteered(esmf.join("bin/mpiexec").to_str().unwrap());
    launcher.args([
        "-launcher",
        "fork",
        "-hosts",
        "localhost",
        "-n",
        "6",
        "../sleepers",
    ]);
    launcher.args(layout.map(|count| count.to_string()));
    launcher.envs([
        ("ESMF_RUNTIME_PROFILE", "ON"),
        ("ESMF_RUNTIME_PROFILE_OUTPUT", "SUMMARY"),
        ("UCX_TLS", "self,sm"),
        ("FI_PROVIDER", "shm"),
    ]);
    support::run(launcher.current_dir(&folder)).ok();
    let summary = support::show(folder.join("ESMF_Profile.summary"), &[]);
    let run_loop = find(
        &summary["profiles"][0]["regions"],
        "name",
        "[driver] RunPhase1",
    );
    run_loop["max"].as_f64().unwrap()
}

#[test]
fn the_advised_layout_is_faster() {
    let Some(compiler) = support::program("gfortran") else {
        return;
    };
    let esmf = support::cache().join("esmf");
    if !esmf.join("bin/mpiexec").exists() {
        return support::skip("ESMF");
    }
    let work = tempfile::tempdir().unwrap();
    let mut compiler = Command::new(compiler);
    compiler.arg(support::fixture("powered/sleepers.F90"));
    compiler
        .args(["-o", "sleepers", "-I"])
        .arg(esmf.join("mod"));
    compiler.arg("-L").arg(esmf.join("lib"));
    compiler.args(crate::ESMF_LIBRARIES);
    compiler.arg(format!("-Wl,-rpath,{}", esmf.join("lib").display()));
    support::run(compiler.current_dir(&work)).ok();

    let _alone = alone();
    let before = run_on(&esmf, work.path(), "before", [0, 2, 2, 4]);
    let words = ["layout", "before/ESMF_Profile.summary", "--format", "json"];
    let advice = support::run_in(&work, &words).ok().json();
    let of = |name: &str, field: &str| {
        let mut components = advice["components"].as_array().unwrap().iter();
        let component: &Value = components.find(|each| each["name"] == name).unwrap();
        component[field].as_u64().unwrap()
    };
    let advised = [
        of("ATM", "first_rank"),
        of("ATM", "ranks"),
        of("OCN", "first_rank"),
        of("OCN", "ranks"),
    ];
    assert_eq!(advised, [0, 4, 4, 2], "{advice}");

    // By their laws the two layouts take 320 and 170 ms a step.
    let after = run_on(&esmf, work.path(), "after", advised);
    println!(
        "{before} s, then {after} s; predicted {}",
        advice["predicted"]
    );
    assert!(after < before * 0.8, "{before} s, then {after} s");
}
