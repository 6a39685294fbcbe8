//! A bundle keeps the flags that it was exported with.

use serde_json::json;

use crate::inputs::{Folder, Job, esmf};

fn folder() -> Folder {
    let log = esmf(&[("all", 4, 100.0, 100.0), ("  ocean", 4, 40.0, 50.0)]);
    Folder::with([("log", log), ("job", Job::default().journal())])
}

#[test]
fn cores_length_and_region_are_kept_and_flags_override_them() {
    let folder = folder();
    let flags = "--cores 48 --simulated 30d --region ocean";
    folder
        .run(&format!("export log --to bundle {flags} -o a.json"))
        .ok();
    let figures = |command: &str| {
        let summary = folder.json(command, 0);
        let (run, days) = (&summary["run"], &summary["throughput"]["simulated_days"]);
        json!([run["cores"], days, run["seconds"]])
    };
    assert_eq!(figures("show a.json"), json!([48, 30.0, 50.0]));
    assert_eq!(figures("show a.json --cores 7"), json!([7, 30.0, 50.0]));
    assert_eq!(figures("show a.json --region all")[2], 100.0);
    assert_eq!(figures("show a.json --region=")[2], 100.0);

    folder
        .run("export a.json --to bundle --cores 7 -o b.json")
        .ok();
    assert_eq!(figures("show b.json"), json!([7, 30.0, 50.0]));
}

#[test]
fn energy_settings_are_kept_and_flags_override_them() {
    let folder = folder();
    let flags = "--pue 1.5 --carbon-intensity 400";
    folder
        .run(&format!("export job --to bundle {flags} -o a.json"))
        .ok();
    let energy = |command: &str| folder.json(command, 0)["energy"].clone();
    assert_ne!(energy("show a.json"), energy("show job"));
    assert_eq!(energy("show a.json"), energy(&format!("show job {flags}")));
    assert_eq!(
        energy("show a.json --pue 2"),
        energy("show job --pue 2 --carbon-intensity 400")
    );
}

#[test]
fn a_region_that_the_run_lacks_is_not_stored() {
    let ran = folder().run("export log --to bundle --region sea");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
    assert!(ran.stderr.contains("no region named `sea`"), "{ran:?}");
}

#[test]
fn impossible_stored_flags_are_refused() {
    let bundle = folder()
        .run("export log --to bundle --cores 48")
        .ok()
        .stdout;
    let broken = bundle.replace("\"cores\":48", "\"cores\":0");
    let ran = Folder::with([("a.json", broken)]).run("show a.json");
    assert_eq!(ran.status, Some(2));
    assert!(ran.stderr.contains("cores must be 1 or more"), "{ran:?}");
}

#[test]
fn runs_that_are_timed_by_unlike_regions_are_not_compared() {
    let folder = folder();
    folder
        .run("export log --to bundle --region ocean -o a.json")
        .ok();
    folder
        .run("export log --to bundle --region all -o b.json")
        .ok();
    let ran = folder.run("compare b.json a.json");
    assert_eq!(ran.status, Some(2));
    assert!(ran.stderr.contains("ocean"), "{ran:?}");

    // A run that names no region is timed by the other's.
    let report = folder.run("compare log a.json").ok().stdout;
    assert!(
        report.contains("ocean") && !report.contains("less time"),
        "{report}"
    );
}
