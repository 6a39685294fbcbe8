//! Separate runs stay apart, the files of one are joined, and a copy counts once.

use serde_json::json;

use crate::made_up::{Cime, esmf, fms, fms_of, ice, payu, pet_log};
use crate::support::{self, run_in};
use crate::{fields, folder, rows, show};

#[test]
fn several_runs_are_listed_and_never_added_up() {
    let summary = show(&[
        ("t/1", Cime::cold("wet", 3, 7200.0).text()),
        ("t/2", Cime::cold("dry", 1, 3600.0).text()),
        ("t/3", Cime::restart("dry", 4, 3600.0).text()),
    ]);
    assert_eq!(
        rows(
            &summary["runs"],
            &["name", "started", "seconds", "cores", "sypd"]
        ),
        json!([
            ["dry", "2026-03-01T09:00:00", 7200.0, 64, 24.0],
            ["wet", "2026-03-03T09:00:00", 7200.0, 64, 12.0]
        ])
    );
    assert_eq!(
        fields(&summary["run"], &["seconds", "cores"]),
        json!([null, null])
    );
    assert_eq!(
        fields(&summary, &["throughput", "coupling", "warnings"]),
        json!([null, null, []])
    );
    assert_eq!(
        rows(&summary["profiles"], &["source", "run", "segment"]),
        json!([["t/2", 0, 0], ["t/3", 0, 1], ["t/1", 1, 0]])
    );
}

#[test]
fn a_second_cold_start_or_another_machine_is_another_run() {
    let elsewhere = Cime {
        machine: "other",
        ..Cime::restart("demo", 4, 500.0)
    };
    let summary = show(&[
        ("a", Cime::cold("demo", 1, 9000.0).text()),
        ("b", Cime::cold("demo", 2, 6000.0).text()),
        ("c", Cime::restart("demo", 3, 6100.0).text()),
        ("d", elsewhere.text()),
    ]);
    assert_eq!(
        rows(&summary["runs"], &["name", "seconds", "simulated_days"]),
        json!([
            ["a", 9000.0, 365.0],
            ["b", 12_100.0, 730.0],
            ["d", 500.0, 365.0]
        ])
    );
}

#[test]
fn the_members_of_one_job_ran_side_by_side() {
    let member = |seconds| Cime::cold("ens", 7, seconds).text();
    let summary = show(&[
        ("a", member(300.0)),
        ("b", member(330.0)),
        ("c", member(305.0)),
    ]);
    assert_eq!(
        rows(&summary["run"]["segments"], &["seconds", "simulated_days"]),
        json!([[330.0, 365.0]])
    );
    assert_eq!(summary["coupling"]["profile"], "b");
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
fn two_tables_of_one_program_are_two_runs_however_close() {
    let wanted = json!([[100.0, 64], [103.0, 32]]);
    let in_files = show(&[("a.out", fms(100.0, 64)), ("b.out", fms(103.0, 32))]);
    assert_eq!(rows(&in_files["runs"], &["seconds", "cores"]), wanted);
    let appended = show(&[("out", fms(100.0, 64) + &fms(103.0, 64))]);
    assert_eq!(
        rows(&appended["runs"], &["name", "seconds"]),
        json!([["out#1", 100.0], ["out#2", 103.0]])
    );
}

#[test]
fn the_components_of_one_job_are_one_run() {
    let summary = show(&[
        ("ESMF_Profile.summary", esmf(1000.0, 96)),
        ("ocean/out", fms(995.0, 64)),
        ("atmosphere/out", fms_of("Air", 998.0, 32)),
        ("ice/ice.log", ice(200.0)),
    ]);
    assert_eq!(
        fields(&summary["run"], &["seconds", "cores"]),
        json!([1000.0, 96])
    );
    assert_eq!(fields(&summary, &["runs", "warnings"]), json!([[], []]));
}

#[test]
fn tables_of_different_kinds_that_cannot_be_of_one_job_are_not() {
    let summary = show(&[("a", esmf(100.0, 8)), ("b", fms(9000.0, 64))]);
    assert_eq!(
        rows(&summary["runs"], &["seconds", "cores"]),
        json!([[100.0, 8], [9000.0, 64]])
    );
}

#[test]
fn folders_and_times_tell_which_table_is_of_which_run() {
    let by_folder = show(&[
        ("n128/summary", esmf(600.0, 128)),
        ("n128/ice/log", ice(90.0)),
        ("n64/summary", esmf(1000.0, 64)),
        ("n64/ice/log", ice(170.0)),
    ]);
    assert_eq!(
        rows(&by_folder["runs"], &["name"]),
        json!([["n64"], ["n128"]])
    );
    assert_eq!(
        rows(&by_folder["profiles"], &["source", "run"]),
        json!([
            ["n64/ice/log", 0],
            ["n64/summary", 0],
            ["n128/ice/log", 1],
            ["n128/summary", 1]
        ])
    );
    let by_time = show(&[
        ("a", esmf(600.0, 128)),
        ("b", esmf(604.0, 128)),
        ("x", fms(603.0, 32)),
        ("y", fms(599.0, 32)),
        ("z", fms(640.0, 32)),
    ]);
    assert_eq!(
        rows(&by_time["profiles"], &["source", "run"]),
        json!([["a", 0], ["y", 0], ["b", 1], ["x", 1], ["z", 2]])
    );
}

#[test]
fn the_logs_of_ranks_that_did_not_end_together_are_of_different_runs() {
    let log = |pet| match pet {
        0..2 => pet_log(pet, "102000", 900.0),
        _ => pet_log(pet, "100000", 600.0),
    };
    let summary = show(&[
        ("P0", log(0)),
        ("P1", log(1)),
        ("P2", log(2)),
        ("P3", log(3)),
        ("P4", log(4)),
    ]);
    assert_eq!(
        rows(&summary["runs"], &["started", "seconds", "cores"]),
        json!([
            ["2026-03-01T09:50:00", 600.0, 3],
            ["2026-03-01T10:05:00", 900.0, 2]
        ])
    );
}

#[test]
fn a_copy_counts_once_whatever_its_name_and_whatever_surrounds_it() {
    let text = Cime::restart("demo", 1, 600.0).text();
    let summary = show(&[
        ("timing", text.clone()),
        ("timing.bak", text.clone()),
        ("mail/message", format!("Here it is:\n\n{text}")),
    ]);
    assert_eq!(rows(&summary["profiles"], &["source"]), json!([["timing"]]));
    assert_eq!(summary["run"]["seconds"], 600.0);

    let metrics = std::fs::read_to_string(support::fixture("determined/metrics.csv")).unwrap();
    assert_eq!(
        show(&[("a.csv", &metrics), ("a copy.csv", &metrics)])["series"],
        show(&[("a.csv", &metrics)])["series"]
    );
}

#[test]
fn two_experiments_are_two_runs_and_a_copy_of_one_is_none() {
    let summary = show(&[
        ("a/archive/output000/out", fms(100.0, 8)),
        ("a/archive/output001/out", fms(110.0, 8)),
        ("b/archive/output000/out", fms(300.0, 8)),
        ("b/archive/payu_jobs/0/run/1.json", payu(310.0)),
        ("backup/output000/out", fms(100.0, 8)),
        ("loose.out", fms(777.0, 8)),
    ]);
    assert_eq!(
        rows(&summary["runs"], &["name", "seconds"]),
        json!([["a", 210.0], ["b", 310.0], ["loose.out", 777.0]])
    );
}

#[test]
fn segments_that_were_packed_one_by_one_are_one_run() {
    let folder = folder(&[
        ("log/job/1/model/01/job.out", fms(100.0, 8)),
        ("log/job/2/model/01/job.out", fms(110.0, 8)),
        ("archive/output000/out", fms(200.0, 8)),
        ("archive/output001/out", fms(210.0, 8)),
    ]);
    for (first, second, seconds) in [
        ("log/job/1", "log/job/2", 210.0),
        ("archive/output000", "archive/output001", 410.0),
    ] {
        for (path, bundle) in [(first, "1.json"), (second, "2.json")] {
            run_in(&folder, &["export", path, "--to", "bundle", "-o", bundle]).ok();
        }
        let summary = run_in(&folder, &["show", "1.json", "2.json", "--format", "json"]).ok();
        assert_eq!(summary.json()["run"]["seconds"], seconds);
        for bundle in ["1.json", "2.json"] {
            std::fs::remove_file(folder.path().join(bundle)).unwrap();
        }
    }
}

#[test]
fn cases_in_the_cycles_of_one_workflow_are_not_added_up() {
    let summary = show(&[
        ("log/job/1/a/01/job.out", Cime::cold("a", 1, 100.0).text()),
        ("log/job/1/b/01/job.out", Cime::cold("b", 2, 200.0).text()),
        (
            "log/job/2/a/01/job.out",
            Cime::restart("a", 3, 100.0).text(),
        ),
    ]);
    assert_eq!(
        rows(&summary["runs"], &["name", "seconds"]),
        json!([["a", 200.0], ["b", 200.0]])
    );
}

#[test]
fn a_branch_that_goes_on_with_its_parents_numbers_is_another_run() {
    let folder = folder(&[
        ("all/control/output000/out", fms(1000.0, 8)),
        ("all/control/output001/out", fms(1010.0, 8)),
        ("all/perturbed/output002/out", fms(500.0, 8)),
    ]);
    run_in(
        &folder,
        &["export", "all", "--to", "bundle", "-o", "all.json"],
    )
    .ok();
    for path in ["all", "all.json"] {
        let summary = support::show(folder.path().join(path), &[]);
        assert_eq!(
            rows(&summary["runs"], &["name", "seconds"]),
            json!([["control", 2010.0], ["perturbed", 500.0]])
        );
    }
}

#[test]
fn a_restart_continues_the_run_in_its_own_folder() {
    let summary = show(&[
        ("a/1", Cime::cold("demo", 1, 6000.0).text()),
        ("b/2", Cime::cold("demo", 2, 3500.0).text()),
        ("a/3", Cime::restart("demo", 3, 6100.0).text()),
        ("b/4", Cime::restart("demo", 4, 3600.0).text()),
    ]);
    assert_eq!(
        rows(&summary["runs"], &["name", "seconds"]),
        json!([["a", 12_100.0], ["b", 7100.0]])
    );
}

#[test]
fn a_table_of_another_length_is_not_of_a_job_with_fewer_ranks_or_in_another_folder() {
    for (first, second, ranks) in [
        ("a", "b", 512),
        ("one/a", "two/b", 8),
        ("archive/output000/a", "other/b", 8),
    ] {
        let summary = show(&[(first, esmf(1000.0, 64)), (second, fms(800.0, ranks))]);
        assert_eq!(
            rows(&summary["runs"], &["seconds", "cores"]),
            json!([[1000.0, 64], [800.0, ranks]])
        );
    }
}

#[test]
fn a_pasted_part_of_a_file_is_a_copy() {
    let text = Cime::restart("demo", 1, 600.0).text();
    let summary = show(&[
        ("a", &text[text.find("  component").unwrap()..]),
        ("b", &text),
    ]);
    assert_eq!(rows(&summary["profiles"], &["source"]), json!([["b"]]));
}

#[test]
fn a_jobs_checkpoints_are_no_runs() {
    let stats = |steps: f64, start_up: f64| {
        let row = |name, calls: f64, time: f64| {
            format!(
                "{name} 8 8 {:.1} {:.1} {time:.3} ( 0 0) {time:.3} ( 1 0)\n",
                calls * 8.0,
                time * 8.0
            )
        };
        "name processes threads count walltotal wallmax (proc thrd) wallmin (proc thrd)\n"
            .to_owned()
            + &row("CPL:INIT", 1.0, start_up)
            + &row("CPL:RUN_LOOP", steps, steps * 2.0)
    };
    let summary = show(&[
        ("checkpoints/1", stats(100.0, 31.254)),
        ("checkpoints/2", stats(200.0, 31.254)),
        ("last", stats(300.0, 31.254)),
        ("other", stats(50.0, 31.255)),
    ]);
    assert_eq!(
        rows(&summary["runs"], &["name", "seconds"]),
        json!([["last", 600.0], ["other", 100.0]])
    );
    crate::assert_warns(&summary, "2 earlier checkpoints");
}

#[test]
#[cfg(target_os = "linux")]
fn jobs_that_ran_at_once_in_different_folders_are_separate_runs() {
    let folder = folder(&[("a/table", fms(3.0, 64)), ("b/table", fms(1.0, 128))]);
    let start = |(name, other, id): (&str, &str, &str)| {
        let script = format!(
            "touch ready; until [ -e ../{other}/ready ]; do sleep .01; done; sleep .1; mv table fms.out"
        );
        let mut command = support::sampler();
        command
            .current_dir(folder.path().join(name))
            .env("SLURM_JOB_ID", id);
        command
            .args(["record", "-q", "--name", name, "--", "sh", "-c", &script])
            .spawn()
            .unwrap()
    };
    for mut recorder in [("a", "b", "101"), ("b", "a", "102")].map(start) {
        assert!(recorder.wait().unwrap().success());
    }
    let summary = support::show(folder.path(), &[]);
    let mut runs = rows(&summary["runs"], &["name", "cores"])
        .as_array()
        .unwrap()
        .clone();
    runs.sort_by_key(ToString::to_string);
    assert_eq!(runs, [json!(["a", 64]), json!(["b", 128])]);
}

#[test]
fn two_kinds_of_table_in_one_folder_are_of_one_job_only_if_start_up_explains_their_times() {
    let runs = |seconds| {
        let summary = show(&[("a", esmf(1000.0, 64)), ("b", fms(seconds, 32))]);
        summary["runs"].as_array().unwrap().len()
    };
    assert_eq!([runs(900.0), runs(700.0), runs(1400.0)], [0, 2, 2]);
}
