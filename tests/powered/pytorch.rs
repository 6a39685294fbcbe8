//! PyTorch's own profiler.

use crate::host::{Host, find};
use crate::{TOLERANCE, alone, assert_resolved, assert_shared, attributed, python, support};

#[test]
fn the_trace_that_a_script_exports_is_found_and_given_joules() {
    let _alone = alone();
    let Some(python) = python("pytorch") else {
        return;
    };
    let host = Host::with_package();
    let mut recorder = host.sampler(&["record", "--trace", "--sysfs", "sys", "--"]);
    recorder
        .arg(python)
        .arg(support::fixture("powered/torch_power.py"));
    let truth = support::run(recorder.arg("cpu")).ok().json();
    let truth = |name: &str| truth[name].as_f64().unwrap();
    std::fs::remove_file(host.path("trace.json")).unwrap();

    let summary = host.show("sampler.json");
    let regions = attributed(&summary);
    assert_resolved(regions, "load", truth("load"), TOLERANCE);
    assert_resolved(
        regions,
        "train",
        truth("forward") + truth("backward"),
        TOLERANCE,
    );
    assert_shared(regions, &["forward", "backward", "aten::linear"]);
    assert_eq!(find(regions, "name", "forward")["calls"], 60);
}
