//! A real ESMF program under MPI, from recording to table.

use std::process::Command;

use crate::host::{Host, assert_joules, find};
use crate::support;

#[test]
fn the_toy_model_has_its_regions_and_its_joules() {
    let host = Host::new();
    let ran = support::run(
        Command::new(support::fixture("esmf-toy/record"))
            .arg(support::BINARY)
            .arg(host.path("toy.tar.gz")),
    );
    if ran.status == Some(77) {
        return support::skip("ESMF");
    }
    ran.ok();
    let summary = host.show("toy.tar.gz");
    [("cpu", 100.0), ("dram", 10.0), ("gpu", 300.0)]
        .iter()
        .for_each(|(name, joules)| assert_joules(&summary, name, *joules));
    assert_eq!(summary["energy"]["windows"][0]["joules"], 410.0);
    let run = &summary["run"];
    assert!(
        run["cores"] == 4 && run["seconds_from"] == "recording" && run["complete"] == true,
        "{run}"
    );

    assert_eq!(summary["profiles"].as_array().unwrap().len(), 1);
    let region = |name| find(&summary["profiles"][0]["regions"], "name", name);
    let (dynamics, restart) = (region("dynamics 3D"), region("write restart"));
    assert_eq!(
        [
            &dynamics["depth"],
            &dynamics["calls"],
            &dynamics["ranks"],
            &restart["ranks"]
        ],
        [2, 10, 4, 1]
    );
    assert!(
        dynamics["max"].as_f64() >= Some(0.5) && dynamics["max"].as_f64() < run["seconds"].as_f64()
    );

    let table = support::run(&mut host.sampler(&["show", "toy.tar.gz"]))
        .ok()
        .stdout;
    assert!(
        ["410 J", "évp solver", "[OCN] RunPhase1"]
            .iter()
            .all(|text| table.contains(text)),
        "{table}"
    );
}
