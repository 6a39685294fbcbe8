//! Bundles of release 0.1.0, which stored less of whose each file is.

use serde_json::{Value, json};

use crate::made_up::{Cime, ice, pet_log};
use crate::support::{run_in, write};
use crate::{assert_warns, folder, rows};

/// The bundle of these files as that release wrote it.
fn first_release_bundle(files: &[(&str, String)]) -> String {
    let folder = folder(files);
    let bundle = run_in(&folder, &["export", ".", "--to", "bundle"]).ok();
    let mut bundle = bundle.json();
    for section in bundle["sections"].as_array_mut().unwrap() {
        if let Some(Value::Object(facts)) = section.pointer_mut("/profile/facts") {
            facts.retain(|name, _| {
                !["case", "machine", "beginning", "init_seconds"].contains(&name.as_str())
            });
            if let Some(ended) = facts.remove("ended") {
                facts.insert("started".into(), ended);
            }
        }
    }
    bundle.to_string()
}

#[test]
fn cases_are_told_apart_by_the_names_that_cime_gave_their_files() {
    let jobs = [
        Cime::cold("a.1", 1, 100.0),
        Cime::cold("b.1", 2, 300.0),
        Cime::restart("a.1", 3, 100.0),
    ];
    let names = jobs.map(|job| format!("cesm_timing.{}.{}", job.case, job.id()));
    let files = Vec::from_iter(
        names
            .iter()
            .zip(jobs)
            .map(|(name, job)| (name.as_str(), job.text())),
    );
    let bundle = ("old.json", first_release_bundle(&files));
    for files in [vec![bundle.clone()], [files, vec![bundle]].concat()] {
        let summary = crate::show(&files);
        assert_eq!(
            rows(&summary["runs"], &["case", "seconds"]),
            json!([["a.1", 200.0], ["b.1", 300.0]])
        );
        assert_eq!(summary["profiles"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn a_pet_logs_time_stamp_is_its_end() {
    let bundle = first_release_bundle(&[("log", pet_log(0, "100000", 600.0))]);
    assert_eq!(
        crate::show(&[("old.json", bundle)])["run"]["started"],
        "2026-03-01T09:50:00"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_recordings_warning_names_the_log_that_was_older_than_its_job() {
    let folder = folder(&[("ice.log", ice(20.0))]);
    run_in(&folder, &["record", "-q", "-o", "run.json", "--", "true"]).ok();
    let bundle = std::fs::read_to_string(folder.path().join("run.json")).unwrap();
    assert!(bundle.contains("older_logs"));
    write(&folder, "run.json", bundle.replace("older_logs", "unknown"));
    let summary = run_in(&folder, &["show", ".", "--format", "json"])
        .ok()
        .json();
    assert_eq!(summary["profiles"], json!([]));
    assert_warns(&summary, "ice.log: it is older than the job");
}

#[test]
fn only_the_files_themselves_tell_a_second_cold_start() {
    let files = [1, 2].map(|job| {
        (
            ["a", "b"][job as usize - 1],
            Cime::cold("demo", job, 100.0 * f64::from(job)).text(),
        )
    });
    let bundle = [("old.json", first_release_bundle(&files))];
    assert_warns(&crate::show(&bundle), "do not say that they are restarts");
    let beside = crate::show(&[&bundle[..], &files].concat());
    assert_eq!(
        rows(&beside["runs"], &["seconds"]),
        json!([[100.0], [200.0]])
    );
}
