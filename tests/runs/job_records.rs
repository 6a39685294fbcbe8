//! What `sacct`, PBS and `nvidia-smi` recorded of a job, alone and beside a model's log.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::made_up::{Cime, fms};
use crate::support::{assert_near, fixture, run_in, show, write};

/// Jobs, each with its id, elapsed time, cores and joules, and a step that must not be added to it.
fn sacct(jobs: &[(u32, &str, u32, u32)]) -> String {
    let rows = jobs.iter().map(|(id, time, cores, joules)| {
        format!("{id}|{time}|{cores}|COMPLETED|{joules}\n{id}.extern|{time}|{cores}|COMPLETED|{joules}\n")
    });
    "JobID|Elapsed|NCPUS|State|ConsumedEnergyRaw\n".to_owned() + &rows.collect::<String>()
}

fn folder_of(files: &[(&str, String)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        write(&folder, name, text);
    }
    folder
}

fn summary_of(files: &[(&str, String)]) -> Value {
    show(folder_of(files).path(), &["--simulated", "73d"])
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(fixture("logs").join(name)).unwrap()
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|each| each[field].clone())
        .collect()
}

#[test]
fn beside_a_log_a_job_gives_the_cores_and_the_energy_and_so_does_its_bundle() {
    let folder = folder_of(&[
        ("ocean.out", fms(3600.0, 40)),
        ("job.txt", sacct(&[(7, "01:01:00", 64, 2_000_000)])),
    ]);
    let flags = ["--simulated", "73d", "--carbon-intensity", "360"];
    let summary = show(folder.path(), &flags);
    let (run, energy) = (&summary["run"], &summary["energy"]);
    assert_eq!(
        [&run["seconds"], &run["cores"], &run["cores_from"]],
        [&json!(3600.0), &json!(64), &json!("scheduler")]
    );
    assert_eq!(
        [
            &energy["joules"],
            &energy["scheduler_joules"],
            &energy["emissions"]["grams"]
        ],
        [2e6, 2e6, 200.0]
    );
    assert_near(&summary["throughput"]["chsy"], 320.0, 1e-9);
    assert_near(&summary["throughput"]["jpsy"], 1e7, 1e-3);

    let text = run_in(&folder, &["show", "."]).ok().stdout;
    assert!(
        text.contains("exclusive") && !text.contains("Mean power"),
        "{text}"
    );
    let elsewhere = tempfile::tempdir().unwrap();
    let bundle = elsewhere.path().join("run.json");
    run_in(
        &folder,
        &[
            "export",
            ".",
            "--to",
            "bundle",
            "-o",
            bundle.to_str().unwrap(),
        ],
    )
    .ok();
    assert_eq!(show(bundle, &flags)["energy"], *energy);
}

#[test]
fn a_job_that_cannot_be_the_logs_is_left_out() {
    let dated = "JobID|Start|Elapsed|NCPUS\n7|2025-01-01T09:00:00|00:02:00|64\n".to_owned();
    for (why, name, log, jobs) in [
        (
            "shorter",
            "a.out",
            fms(3600.0, 40),
            sacct(&[(7, "00:50:00", 64, 9)]),
        ),
        (
            "far longer",
            "a.out",
            fms(3600.0, 40),
            sacct(&[(7, "05:00:00", 64, 9)]),
        ),
        (
            "fewer cores",
            "a.out",
            fms(3600.0, 40),
            sacct(&[(7, "01:01:00", 32, 9)]),
        ),
        (
            "another id",
            "slurm-8.out",
            fms(3600.0, 40),
            sacct(&[(7, "01:01:00", 64, 9)]),
        ),
        (
            "two fit",
            "a.out",
            fms(3600.0, 40),
            sacct(&[(7, "01:01:00", 64, 9), (8, "01:02:00", 64, 9)]),
        ),
        (
            "running",
            "a.out",
            fms(3600.0, 40),
            sacct(&[(7, "01:01:00", 64, 9)]).replace("COMPLETED", "RUNNING"),
        ),
        ("another year", "a.out", sample("mpas.out"), dated),
    ] {
        let summary = summary_of(&[(name, log), ("jobs", jobs)]);
        assert_eq!(
            [
                &summary["energy"],
                &summary["runs"],
                &summary["run"]["complete"]
            ],
            [&json!(null), &json!([]), &json!(true)],
            "{why}"
        );
        assert!(
            summary["run"]["cores_from"] != "scheduler"
                && summary["warnings"].to_string().contains("left out"),
            "{why}"
        );
    }
}

#[test]
fn one_listing_serves_a_study_by_the_ids_in_its_files_names() {
    let jobs = sacct(&[
        (7, "00:20:00", 32, 900),
        (8, "00:19:00", 64, 1500),
        (9, "00:00:05", 1, 1),
    ]);
    let folder = folder_of(&[
        ("slurm-7.out", fms(1100.0, 32)),
        ("slurm-8.out", fms(700.0, 32)),
        ("jobs", jobs),
    ]);
    let ask = |command| {
        run_in(&folder, &[command, ".", "--format", "json"])
            .ok()
            .json()
    };
    let study = ask("scale");
    assert_eq!(
        (
            each(&study["runs"], "cores"),
            each(&study["runs"], "joules")
        ),
        (json!([32, 64]), json!([900.0, 1500.0]))
    );
    assert_eq!(
        each(&ask("trend")["runs"], "joules"),
        json!([900.0, 1500.0])
    );
}

#[test]
fn compare_sets_one_jobs_energy_against_anothers_and_does_not_gate_it() {
    let folder = folder_of(&[
        ("a", sacct(&[(7, "00:10:00", 4, 1000)])),
        ("b", sacct(&[(8, "00:10:00", 4, 1500)])),
    ]);
    let comparison = run_in(
        &folder,
        &["compare", "a", "b", "--fail-over", "5%", "--format", "json"],
    )
    .ok()
    .json();
    assert_eq!(comparison["energy"]["joules"]["change"], 0.5);
}

#[test]
fn segments_add_their_jobs_energy_only_if_all_have_some() {
    let (first, second) = (Cime::cold("c", 1, 1000.0), Cime::restart("c", 2, 1000.0));
    let with = |jobs: &[_]| {
        summary_of(&[
            ("cesm_timing.1", first.text()),
            ("cesm_timing.2", second.text()),
            ("jobs", sacct(jobs)),
        ])
    };
    let jobs = [(1, "00:18:00", 64, 700), (2, "00:18:00", 64, 800)];
    assert_eq!(with(&jobs)["energy"]["joules"], 1500.0);
    let partial = with(&jobs[..1]);
    assert!(
        partial["energy"].is_null() && partial["warnings"].to_string().contains("only 1 of 2"),
        "{partial}"
    );
}

#[test]
fn several_jobs_alone_are_several_runs_with_their_outcomes() {
    let text = "$ sacct -p\nJobID|Elapsed|NCPUS|State|ExitCode|\n7|00:01:00|4|COMPLETED|0:0|\n8_1|00:02:00|4|FAILED|3:0|\n9|00:03:00|4|TIMEOUT|0:0|\n";
    let runs = &summary_of(&[("jobs", text.into())])["runs"];
    assert_eq!(each(runs, "name"), json!(["job 7", "job 8_1", "job 9"]));
    assert_eq!(
        (each(runs, "exit_status"), each(runs, "complete")),
        (json!([0, 3, null]), json!([true, true, false]))
    );
    let folder = folder_of(&[("jobs", "JobID|State\n7|COMPLETED\n".into())]);
    run_in(&folder, &["show", "jobs"]).refused(&["sacct -P -j ID"]);
}

#[test]
fn a_number_that_overflows_its_column_or_is_cut_gives_no_wrong_figure() {
    let table = |row: &str| {
        format!("JobID    Elapsed Consum NCPUS\n----- ---------- ------ -----\n{row}\n")
            .replace("Consum NCPUS", "ConsumedEnergyRaw NCPUS")
    };
    let figures = |row| {
        let summary = summary_of(&[("jobs", table(row))]);
        [
            summary["energy"]["joules"].clone(),
            summary["run"]["cores"].clone(),
        ]
    };
    assert_eq!(
        figures("7       00:01:00 123456789    64"),
        [json!(123_456_789.0), json!(64)]
    );
    assert_eq!(
        figures("7       00:01:00  10.3+ 1024+"),
        [json!(null), json!(null)]
    );
}

#[test]
fn gadis_report_gives_the_allocation_of_the_log_that_it_ends_or_lies_beside() {
    let report = sample("pbs-report.o");
    let in_one = summary_of(&[("job.o4100", fms(7400.0, 80) + &report)]);
    let beside = summary_of(&[
        ("ocean.out", fms(7400.0, 80)),
        ("job.o4100", report.clone()),
    ]);
    for summary in [in_one, beside] {
        assert_eq!(
            [&summary["run"]["seconds"], &summary["run"]["cores"]],
            [&json!(7400.0), &json!(96)]
        );
    }
    let killed = summary_of(&[(
        "job.o4100",
        report.replace("Status:        0", "Status:        -29 (walltime)"),
    )]);
    assert_eq!(
        (&killed["run"]["exit_status"], &killed["throughput"]),
        (&json!(-29), &json!(null))
    );
}

#[test]
fn nvidia_smis_power_is_integrated_for_each_gpu() {
    let log = sample("nvidia-smi.csv");
    let summary = summary_of(&[("gpus.csv", log.clone())]);
    // One rises from 100 to 160 W over six seconds, and the other stays at 200 W through a reading that failed.
    assert_eq!(
        each(&summary["energy"]["devices"], "joules"),
        json!([780.0, 1200.0])
    );
    assert_eq!(
        [&summary["run"]["started"], &summary["run"]["exit_status"]],
        [&json!("2026-03-01T09:00:00"), &json!(null)]
    );
    let again = log.clone()
        + "timestamp, index, name, power.draw [W], utilization.gpu [%]\n2026/03/01 09:00:07.500, 0, Made-up GPU, 16";
    assert_eq!(
        summary_of(&[("gpus.csv", again)])["energy"]["joules"],
        1980.0
    );

    let beside = summary_of(&[("gpus.csv", log.clone()), ("a.out", fms(5.0, 4))]);
    assert_eq!(
        [&beside["run"]["seconds"], &beside["energy"]["joules"]],
        [5.0, 1980.0]
    );

    let nameless = log
        .replace(", index", "")
        .replace(", 0, M", ", M")
        .replace(", 1, M", ", M");
    let folder = folder_of(&[("gpus.csv", nameless)]);
    run_in(&folder, &["show", "gpus.csv"]).refused(&["several GPUs", "uuid"]);
}

#[test]
fn the_night_between_two_logs_in_one_file_has_no_energy() {
    let day = |day: u32| {
        (0..30).map(move |second| format!("2026/03/0{day} 09:00:{second:02}.000, 100.00\n"))
    };
    let log = "timestamp, power.draw [W]\n".to_owned() + &day(1).chain(day(2)).collect::<String>();
    let summary = summary_of(&[("gpu.csv", log)]);
    assert_eq!(summary["energy"]["joules"], 5800.0);
    assert!(summary["energy"]["components"]["gpu"]["coverage"].as_f64() < Some(0.01));
}

#[test]
fn a_job_that_timed_out_makes_its_run_incomplete() {
    let jobs = sacct(&[(7, "01:01:00", 64, 9)]).replace("COMPLETED", "TIMEOUT");
    let summary = summary_of(&[("slurm-7.out", fms(3600.0, 40)), ("jobs", jobs)]);
    assert_eq!(
        (&summary["run"]["complete"], &summary["run"]["cores"]),
        (&json!(false), &json!(64))
    );
}

#[test]
fn a_comparison_has_the_jobs_energy_and_says_when_it_drops_an_allocation() {
    let job = |id, joules| sacct(&[(id, "01:01:00", 64, joules)]);
    let folder = folder_of(&[
        ("a/a.out", fms(3600.0, 40)),
        ("a/jobs", job(7, 1000)),
        ("b/b.out", fms(3500.0, 40)),
        ("b/jobs", job(8, 1300)),
    ]);
    let text = run_in(&folder, &["compare", "a", "b"]).ok().stdout;
    let row = text
        .lines()
        .find(|line| line.trim().starts_with("Energy  "));
    assert!(row.unwrap().contains("+30.0%"), "{text}");
    let warnings = run_in(&folder, &["compare", "a", "b/b.out"]).ok().stderr;
    assert!(warnings.contains("a was allocated 64 cores"), "{warnings}");
}

#[test]
fn a_pasted_log_of_gpus_is_read_and_one_of_another_year_is_left_out() {
    let log = sample("nvidia-smi.csv");
    let pasted = summary_of(&[("gpus.csv", format!("$ cat gpus.csv\n{log}$\n"))]);
    assert_eq!(
        (&pasted["energy"]["joules"], &pasted["warnings"]),
        (&json!(1980.0), &json!([]))
    );
    let beside = |year| {
        let job = format!("JobID|Start|Elapsed\n7|{year}-03-01T09:00:00|00:00:07\n");
        summary_of(&[
            ("a.out", fms(6.0, 4)),
            ("jobs", job),
            ("gpus.csv", log.clone()),
        ])
    };
    assert_eq!(beside(2026)["energy"]["joules"], 1980.0);
    assert_eq!(beside(2021)["energy"], json!(null));
}

#[test]
fn the_energy_of_a_much_longer_job_says_so() {
    let warnings = |elapsed| {
        let jobs = sacct(&[(7, elapsed, 64, 9000)]);
        let folder = folder_of(&[("a.out", fms(3600.0, 40)), ("jobs", jobs)]);
        run_in(&folder, &["show", ".", "--simulated", "1y"])
            .ok()
            .stderr
    };
    assert!(warnings("01:30:00").contains("all 1 h 30 min of the job's record"));
    assert_eq!(warnings("01:01:00"), "");
}

#[test]
fn a_bundle_keeps_the_warning_of_jobs_that_were_left_out_and_not_the_jobs() {
    let jobs = sacct(&[(7, "01:01:00", 64, 9), (987_654, "09:00:00", 64, 9)]);
    let folder = folder_of(&[("run/slurm-7.out", fms(3600.0, 40)), ("run/jobs", jobs)]);
    run_in(
        &folder,
        &["export", "run", "--to", "bundle", "-o", "b.json"],
    )
    .ok();
    let bundle = folder.path().join("b.json");
    assert!(!std::fs::read_to_string(&bundle).unwrap().contains("987654"));
    let summary = show(bundle, &[]);
    assert_eq!(summary["run"]["cores"], 64);
    assert_eq!(summary["run"]["complete"], true);
    let warnings = summary["warnings"].to_string();
    assert_eq!(warnings.matches("1 job record").count(), 1, "{warnings}");
}

#[test]
fn other_delimiters_give_the_same_figures() {
    let figures = |text: String| {
        let summary = summary_of(&[("record", text)]);
        let run = ["seconds", "cores", "exit_status"].map(|field| &summary["run"][field]);
        json!([run, summary["energy"]["joules"], summary["warnings"]])
    };
    let (jobs, gpus) = (sample("sacct-bars.txt"), sample("nvidia-smi.csv"));
    for delimiter in [",", ";", "\t"] {
        let resaved = jobs.replace("0:0|", "0:00|").replace('|', delimiter);
        assert_eq!(figures(resaved), figures(jobs.clone()));
        assert_eq!(figures(gpus.replace(',', delimiter)), figures(gpus.clone()));
    }
}

#[test]
fn a_figure_that_sacct_did_not_write_is_a_warning_and_one_that_it_did_not_measure_is_none() {
    let warnings = |cores: &str, joules: &str| {
        let text = format!("JobID|Elapsed|NCPUS|ConsumedEnergyRaw\n7|00:02:00|{cores}|{joules}\n");
        let summary = show(folder_of(&[("job", text)]).path(), &[]);
        assert_eq!(summary["energy"], json!(null));
        summary["warnings"].to_string()
    };
    assert!(warnings("64", "73,000").contains("the figure 73,000 is left out"));
    assert!(warnings("64", "73.000").contains("the figure 73.000 is left out"));
    assert!(warnings("n/a", "0").contains("the figure n/a is left out"));
    for unmeasured in ["", "0", "18446744073709551614"] {
        assert_eq!(warnings("64", unmeasured), "[]");
    }
}
