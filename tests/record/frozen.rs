//! Files that version 1 wrote must read the same for ever. Never make them again.

use crate::host::{assert_joules, find};
use crate::support;

#[test]
fn version_1_still_gives_its_figures() {
    for (name, complete) in [
        ("v1.json", true),
        ("v1.tar.gz", true),
        ("v1.json.partial", false),
    ] {
        let summary = support::show(support::fixture("frozen").join(name), &[]);
        [("cpu", 100.0), ("dram", 10.0), ("gpu", 300.0)]
            .iter()
            .for_each(|(name, joules)| assert_joules(&summary, name, *joules));
        assert_eq!(
            (&summary["run"]["name"], &summary["run"]["complete"]),
            (&"toy".into(), &complete.into()),
            "{name}"
        );
        assert_eq!(
            find(&summary["energy"]["windows"], "name", "model")["joules"],
            410.0
        );
        assert_eq!(find(&summary["series"], "name", "gpu_util")["mean"], 90.0);
        assert_eq!(
            summary["profiles"].as_array().unwrap().len(),
            usize::from(complete)
        );
        if complete {
            assert_eq!(
                find(&summary["profiles"][0]["regions"], "name", "évp solver")["calls"],
                10
            );
        }
    }
}

#[test]
fn version_1_with_spans_still_gives_each_regions_joules() {
    let summary = support::show(support::fixture("frozen/v1-traced.json"), &[]);
    let regions = &find(&summary["profiles"], "format", "esmf-trace")["regions"];
    // The program drew 200 W for 3 s, and 80 W for 2.1 s.
    for (name, joules) in [("dynamics", 600.0), ("output", 168.0)] {
        let region = find(regions, "name", name);
        assert!(
            region["resolved"] == true && region["calls"] == 3,
            "{region}"
        );
        support::assert_near(&region["joules"], joules, joules * 0.03);
    }
}
