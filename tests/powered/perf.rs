//! Stacks that the real perf samples.

use std::path::Path;
use std::process::Command;

use crate::host::{Host, find};
use crate::{alone, assert_resolved, attributed, python, support};

/// A function's samples leave out its time in the library and the kernel, in which the program draws the same watts.
const TOLERANCE: f64 = 0.12;

fn may_sample(host: &Host) -> Option<()> {
    let mut perf = Command::new(support::program("perf")?);
    host.enter(perf.args(["record", "-e", "cpu-clock", "true"]));
    if support::run(&mut perf).status != Some(0) {
        support::skip("permission to use perf");
        return None;
    }
    Some(())
}

#[test]
fn a_compiled_program_gets_joules_by_function() {
    let _alone = alone();
    let host = Host::with_package();
    let (Some(()), Some(compiler)) = (may_sample(&host), support::program("cc")) else {
        return;
    };
    let mut compiler = Command::new(compiler);
    compiler.args(["-O0", "-fno-omit-frame-pointer"]);
    host.enter(compiler.arg(support::fixture("powered/perf_power.c")));
    support::run(&mut compiler).ok();
    host.write("cpu", "000001000000\n");
    let mut recorder = host.sampler(&[
        "record", "--stacks", "--sysfs", "sys", "--", "./a.out", "cpu",
    ]);
    let truth = support::run(&mut recorder).ok().json();

    let summary = host.show("sampler.json");
    let regions = attributed(&summary);
    for name in ["hot", "warm"] {
        assert_resolved(regions, name, truth[name].as_f64().unwrap(), TOLERANCE);
    }
    // By its samples alone, `hot` would have half.
    assert!(find(regions, "name", "hot")["energy_share"].as_f64() > Some(0.58));
    let asleep = truth["asleep"].as_f64().unwrap();
    let rest = summary["energy"]["unattributed_joules"].as_f64().unwrap();
    assert!(
        (asleep * 0.8..asleep * 2.0).contains(&rest),
        "{rest} J, not {asleep}"
    );
}

#[test]
fn pythons_functions_are_named_or_it_is_said_why_not() {
    let _alone = alone();
    let host = Host::with_package();
    // Python is built with frame pointers from 3.15 on.
    let pythons = (python("python"), python("pytorch"));
    let (Some(()), (Some(with_pointers), Some(without_pointers))) = (may_sample(&host), pythons)
    else {
        return;
    };
    // The second function is first called after perf has begun to name frames.
    let script = host.write(
        "job.py",
        "import os, time\nprint(os.getpid())\nend = time.process_time() + 2\n\
         def early():\n    while time.process_time() < end - 1:\n        for i in range(100000): pass\n\
         def late():\n    while time.process_time() < end:\n        for i in range(100000): pass\n\
         early()\nlate()\n",
    );
    let record = |python: &Path, flags: &[&str]| {
        let mut recorder = host.sampler(&["record", "--stacks", "--sysfs", "sys", "--"]);
        support::run(recorder.arg(python).args(flags).arg(&script)).ok()
    };
    let ran = record(&with_pointers, &[]);
    let summary = host.show("sampler.json");
    for name in ["py::early:job.py", "py::late:job.py"] {
        let function = find(&summary["profiles"][0]["regions"], "name", name);
        assert!(function["share"].as_f64() > Some(0.4), "{function}");
    }
    assert!(!ran.stderr.contains("interpreter"), "{}", ran.stderr);
    assert!(!Path::new(&format!("/tmp/perf-{}.map", ran.stdout.trim())).exists());

    let ran = record(&without_pointers, &[]);
    assert!(
        ran.stderr.contains("without frame pointers"),
        "{}",
        ran.stderr
    );
    let ran = record(&with_pointers, &["-E"]);
    assert!(ran.stderr.contains("3.12 or later"), "{}", ran.stderr);
}
