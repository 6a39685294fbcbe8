//! Restarted runs, whose segments differ in number or lack a table.

use serde_json::json;

use crate::inputs::{Folder, Job, assert_says, region, steps};
use crate::support::assert_near;

fn table(run: &str, segment: usize, cores: u32, ocean: f64) -> (String, String) {
    (
        format!("{run}/output00{segment}/ESMF_Profile.summary"),
        steps(cores, &[("ocean", ocean), ("ice", ocean)]),
    )
}

/// A run of payu jobs, each with its simulated years and its ocean's time if it left a table. A year takes 100 s.
fn payu(run: &str, cores: u32, jobs: &[(u32, Option<f64>)]) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (index, &(years, ocean)) in jobs.iter().enumerate() {
        let job = json!({
            "scheduler_job_id": index.to_string(),
            "timings": { "payu_model_run_duration_seconds": 100 * years, "payu_total_duration_seconds": 110 * years },
            "payu_model_run_status": 0,
            "payu_run_status": 0,
            "model_start_time": "1900-01-01T00:00:00",
            "model_finish_time": format!("{}-01-01T00:00:00", 1900 + years),
            "model_calendar": "noleap",
        });
        files.push((
            format!("{run}/payu_jobs/{index}/run/{index}.json"),
            job.to_string(),
        ));
        let note = (
            format!("{run}/output00{index}/note"),
            "no table\n".to_owned(),
        );
        files.push(ocean.map_or(note, |ocean| table(run, index, cores, ocean)));
    }
    files
}

#[test]
fn unlike_counts_of_segments_need_a_length() {
    let three = (0..3).map(|segment| table("three", segment, 8, 50.0));
    let folder = Folder::with(three.chain((0..2).map(|segment| table("two", segment, 8, 70.0))));
    let advice = [
        "2 in two and 3 in three",
        "--simulated",
        "--lengths",
        "--segments",
    ];
    let ran = folder.run("compare three two --fail-over 5%");
    assert_eq!(ran.status, Some(2));
    assert_says(&json!(ran.stderr), &advice);
    for command in [
        "compare three two",
        "scale three two --cores 8,16",
        "scale three two --cores 8,16 --weak",
    ] {
        assert_says(&folder.json(command, 0)["warnings"], &advice);
    }
    assert_near(
        &folder.json("compare three two --fail-over 5% --simulated 1d", 1)["seconds"]["change"],
        0.4,
        1e-9,
    );
    folder.json("compare three two --fail-over 5% --lengths 2d,3d", 0);
}

#[test]
fn a_table_that_a_segment_lacks_is_scaled_by_days() {
    let folder = Folder::with(
        [
            payu(
                "whole",
                8,
                &[(1, Some(30.0)), (1, Some(30.0)), (2, Some(60.0))],
            ),
            payu("same", 8, &[(1, Some(30.0)), (1, Some(30.0)), (2, None)]),
            payu("slow", 8, &[(1, None), (1, Some(42.0)), (2, Some(84.0))]),
        ]
        .concat(),
    );
    let same = folder.json("compare same whole --fail-over 5%", 0);
    assert_eq!(
        (&region(&same, "ocean")["base"], &same["causes"]),
        (&json!(120.0), &json!(null))
    );
    assert_says(
        &same["warnings"],
        &[
            "covers 2 of 3 segments",
            "multiplied by 2",
            "simulated days",
        ],
    );
    let slow = folder.json("compare whole slow --fail-over 5% --region ocean", 1);
    assert_near(&region(&slow, "ocean")["new"], 168.0, 1e-9);
    assert_near(&slow["causes"]["regions"][0]["seconds"], 48.0, 1e-9);
    let scaling = folder.json("scale whole same --cores 8,16", 0);
    assert_eq!(region(&scaling, "ocean")["seconds"], json!([120.0, 120.0]));
    assert_says(&scaling["warnings"], &["multiplied by 2"]);
}

#[test]
fn without_days_it_is_scaled_by_segments() {
    let run = |name| payu(name, 8, &[(1, Some(30.0)); 3]);
    let gap = run("gap")
        .into_iter()
        .filter(|(name, _)| !name.ends_with("1.json"));
    let result = Folder::with(gap.chain(run("whole"))).json("compare whole gap --fail-over 5%", 0);
    assert_near(
        &region(&result, "payu_model_run_duration_seconds")["new"],
        300.0,
        1e-9,
    );
    assert_eq!(
        result["lead"],
        "gap took the same time as whole (3 min 0 s). Each run is the sum of 3 segments."
    );
    assert_says(
        &result["warnings"],
        &["multiplied by 1.5", "ratio of segments"],
    );
}

#[test]
fn the_energy_of_a_partly_recorded_run_is_not_gated() {
    let journal = |name: &str, host: &str| {
        (
            name.to_owned(),
            Job {
                host: host.into(),
                ..Job::default()
            }
            .journal(),
        )
    };
    let tables = ["part", "whole"]
        .into_iter()
        .flat_map(|run| [0, 1].map(|segment| table(run, segment, 2, 9.0)));
    let journals = [
        ("part/output000/j", "a"),
        ("whole/output000/j", "a"),
        ("whole/output001/j", "b"),
    ];
    let folder = Folder::with(tables.chain(journals.map(|(name, host)| journal(name, host))));
    let result = folder.json("compare part whole --fail-over 5%", 0);
    assert_eq!(result["energy"], json!(null));
    assert_says(
        &result["warnings"],
        &["part: only some segments were recorded"],
    );
}

#[test]
fn a_repeat_of_unknown_length_leaves_its_row_without_throughput() {
    let others = vec![table("bare", 0, 8, 10.0), table("wide", 0, 16, 10.0)];
    let folder = Folder::with([payu("dated", 8, &[(1, Some(30.0))]), others].concat());
    let row = &folder.json("scale dated bare wide", 0)["runs"][0];
    assert_eq!(
        json!(["time", "sypd", "chsy"].map(|field| &row[field])),
        json!([40.0, null, null])
    );
}
