//! Cases whose answers rest on exact times, from journals written by hand.

use serde_json::json;

use crate::host::{RANGE, assert_joules, assert_says, component, find};
use crate::stored::{Stored, gpu, rapl, system, together};
use crate::support::assert_near;

const AMD_RANGE: u64 = 65_532_610_987;

#[test]
fn several_wraps_within_one_window() {
    let readings = [
        0,
        40_000_000_000,
        14_467_389_013,
        54_467_389_013,
        28_934_778_026,
        3_402_167_039,
    ];
    let summary = Stored::new(&[rapl("package-0", AMD_RANGE)])
        .rows(100.0, readings.map(|value| [value]))
        .summary(&[]);
    assert_joules(&summary, "cpu", 200_000.0);
    assert_eq!(
        (
            &component(&summary, "cpu")["coverage"],
            &summary["warnings"]
        ),
        (&1.0.into(), &json!([]))
    );
    assert_near(
        &find(&summary["series"], "name", "cpu_power")["max"],
        400.0,
        1e-6,
    );
}

#[test]
fn a_restart_is_no_wrap_and_a_long_silence_is_doubted() {
    let stored =
        || Stored::new(&[rapl("package-0", RANGE)]).rows(1.0, [[5_000_000_000], [5_100_000_000]]);
    let restarted = stored()
        .row(2.0, &[0])
        .row(4.0, &[200_000_000])
        .summary(&[]);
    assert_joules(&restarted, "cpu", 300.0);
    assert_eq!(component(&restarted, "cpu")["coverage"], 0.75);
    assert_says(
        &stored().row(7200.0, &[6_000_000_000]).summary(&[])["warnings"],
        "long enough to wrap unseen",
    );
    // After a suspend even a rise cannot be trusted.
    assert_joules(
        &stored()
            .add(json!({"reset": [0]}))
            .row(2.0, &[9_000_000_000])
            .summary(&[]),
        "cpu",
        100.0,
    );
}

#[test]
fn power_is_integrated_by_the_trapezoid() {
    let rows = [100_000, 200_000, 200_000, 100_000].map(|milliwatts| [-1, milliwatts]);
    let summary = Stored::new(&[gpu("energy"), gpu("power")])
        .rows(1.0, rows)
        .summary(&[]);
    assert_joules(&summary, "gpu", 500.0);
    assert_eq!(component(&summary, "gpu")["method"], "integrated");
}

#[test]
fn power_is_not_added_on_top_of_a_counter() {
    let stored = || Stored::new(&[gpu("energy"), gpu("power")]);
    assert_joules(
        &stored()
            .rows(
                1.0,
                [1_000_000, -1, 1_500_000].map(|energy| [energy, 250_000]),
            )
            .summary(&[]),
        "gpu",
        500.0,
    );
    let lost = stored()
        .rows(1.0, [[1_000_000, 250_000], [1_250_000, 250_000], [-1, -1]])
        .summary(&[]);
    assert_joules(&lost, "gpu", 250.0);
    assert_eq!(component(&lost, "gpu")["coverage"], 0.5);
}

#[test]
fn a_mostly_idle_gpu() {
    let rows = (0..=10).map(|second| {
        if second == 0 {
            [0, 0]
        } else {
            [250_000 + 50_000 * second, i64::from(second == 1)]
        }
    });
    let summary = Stored::new(&[gpu("energy"), gpu("gpu_util")])
        .rows(1.0, rows)
        .summary(&[]);
    assert_joules(&summary, "gpu", 750.0);
    assert_eq!(component(&summary, "gpu")["active_joules"], 300.0);
}

fn wrote(bytes: i64) -> Stored {
    Stored::new(&[system("job_read"), system("job_written")]).rows(10.0, [[0, 0], [0, bytes]])
}

#[test]
fn the_disk_is_active_for_as_long_as_its_bytes_take() {
    let summary = wrote(1_024_000_000).summary(&[
        "--disk-speed",
        "512000000",
        "--disk-active-watts",
        "6",
        "--disk-idle-watts",
        "1",
    ]);
    let disk = component(&summary, "disk");
    assert_eq!(
        [
            &disk["active_joules"],
            &disk["joules"],
            &summary["energy"]["modelled_joules"]
        ],
        [12.0, 20.0, 20.0]
    );
    assert!(disk["method"] == "model" && summary["energy"]["measured_joules"] == 0.0);

    let unset = wrote(1).summary(&["--disk-speed", "1GB"]);
    assert!(unset["energy"]["joules"].is_null());
    assert_says(&component(&unset, "disk")["reason"], "--disk-active-watts");
    assert_joules(
        &wrote(4_000_000_000).summary(&["--disk", "nvme", "--disk-idle-watts", "1"]),
        "disk",
        24.0,
    );
}

#[test]
fn the_disk_cannot_be_active_for_longer_than_the_run() {
    let summary = wrote(50_000_000_000).summary(&[
        "--disk-speed",
        "1GB",
        "--disk-active-watts",
        "6",
        "--disk-idle-watts",
        "1.42",
    ]);
    assert_joules(&summary, "disk", 60.0);
    assert_says(&summary["warnings"], "--disk-speed is set too low");
}

#[test]
fn bytes_sent_to_a_network_file_system_are_not_the_disks() {
    let stored = Stored::starting(
        json!({"network_folder": true}),
        &[system("job_written"), system("disk_written")],
    );
    let summary = stored
        .rows(10.0, [[0, 0], [9_000_000_000, 2_000_000_000]])
        .summary(&["--disk", "nvme"]);
    assert_eq!(component(&summary, "disk")["active_joules"], 8.0);
}

#[test]
fn stored_settings_apply_until_they_are_overridden() {
    let settings = json!({"settings": {"cpu_watts": 5.0, "carbon_intensity": 400.0}});
    let stored = || {
        Stored::starting(settings.clone(), &[system("job_cpu")])
            .rows(3600.0, [[0], [720_000_000_000]])
    };
    let summary = stored().summary(&["--pue", "1.5"]);
    assert_joules(&summary, "cpu", 3.6e6);
    assert_eq!(
        summary["energy"]["emissions"],
        json!({"grams": 600.0, "facility_joules": 5.4e6, "carbon_intensity": 400.0, "pue": 1.5})
    );
    assert_eq!(
        find(&summary["series"], "name", "cpu_power_modelled")["mean"],
        1000.0
    );
    assert_joules(&stored().summary(&["--cpu-watts", "1"]), "cpu", 720_000.0);
    assert!(wrote(1).summary(&["--disk", "ssd"])["energy"]["emissions"].is_null());
}

#[test]
fn the_jobs_share_of_a_shared_node_goes_by_busy_time() {
    let with = |own: i64| {
        let stored = Stored::new(&[
            rapl("package-0", RANGE),
            system("job_cpu"),
            system("cpu_busy"),
        ]);
        stored
            .rows(10.0, [[0, 0, 0], [1_000_000_000, own * 1_000_000, 80_000]])
            .summary(&[])
    };
    let (shared, alone) = (with(20), with(79));
    assert_joules(&shared, "cpu", 1000.0);
    assert_eq!(component(&shared, "cpu")["job_joules"], 250.0);
    assert_eq!(
        [
            &shared["energy"]["shared_node"],
            &alone["energy"]["shared_node"]
        ],
        [true, false]
    );
}

fn rank(rank: u32, host: &str, began: u64, readings: &[i64]) -> Stored {
    let start = json!({"host": host, "unix_us": 1_700_000_000_000_000 + began * 1_000_000, "launch": {"job": "7", "rank": rank}});
    Stored::starting(start, &[rapl("package-0", RANGE)])
        .rows(10.0, readings.iter().map(|&value| [value]))
        .finished()
}

#[test]
fn ranks_that_each_measure_the_node_count_it_once() {
    let mut ranks: Vec<_> = (0..4)
        .map(|index| rank(index, "n1", 0, &[0, 1_000_000_000]))
        .collect();
    ranks.push(rank(4, "n2", 0, &[0, 600_000_000]));
    let summary = together(&ranks, &[]);
    assert_joules(&summary, "cpu", 1600.0);
    assert_eq!(
        (&summary["run"]["seconds"], &summary["run"]["hosts"]),
        (&10.0.into(), &json!(["n1", "n2"]))
    );
}

#[test]
fn recordings_that_partly_overlap_are_joined_by_their_readings() {
    // The counter wraps within the overlap, and rises far from evenly.
    let at = |joules: i64| (RANGE as i64 - 300_000_000 + joules * 1_000_000) % RANGE as i64;
    let summary = together(
        &[
            rank(0, "n1", 0, &[at(0), at(900)]),
            rank(1, "n1", 5, &[at(100), at(950), at(2000)]),
        ],
        &[],
    );
    assert_joules(&summary, "cpu", 2000.0);
    assert_eq!(
        [
            &summary["run"]["seconds"],
            &component(&summary, "cpu")["coverage"]
        ],
        [25.0, 1.0]
    );
}

#[test]
fn a_clock_step_between_two_recordings_changes_no_duration() {
    let one = |rank: u64, step: u64| {
        let start = json!({"unix_us": 1_700_000_000_000_000 + step, "boot": "b", "monotonic_us": 2_000_000 * rank, "launch": {"job": "7", "rank": rank}});
        Stored::starting(start, &[]).rows(10.0, [[], []]).finished()
    };
    assert_eq!(
        together(&[one(0, 0), one(1, 3_600_000_000)], &[])["run"]["seconds"],
        12.0
    );
}

#[test]
fn recordings_that_follow_one_another_are_segments() {
    let summary = together(
        &[
            rank(0, "n1", 0, &[0, 5_000_000]),
            rank(0, "n1", 60, &[9_000_000, 11_000_000]),
        ],
        &[],
    );
    assert_joules(&summary, "cpu", 7.0);
    assert_eq!(
        (
            summary["run"]["segments"].as_array().unwrap().len(),
            &summary["run"]["seconds"]
        ),
        (2, &20.0.into())
    );
    assert_eq!(find(&summary["series"], "name", "cpu_power")["samples"], 2);
}

#[test]
fn a_window_marked_on_one_node_takes_in_the_others() {
    let start = json!({"host": "n2", "launch": {"job": "7", "rank": 1}});
    let marked = Stored::starting(start, &[rapl("package-0", RANGE)])
        .row(0.0, &[0])
        .row(2.0, &[1_000_000])
        .add(json!({"begin": "step"}));
    let marked = marked
        .row(7.0, &[31_000_000])
        .add(json!({"end": "step"}))
        .row(10.0, &[32_000_000])
        .finished();
    let summary = together(&[rank(0, "n1", 0, &[0, 100_000_000]), marked], &[]);
    let window = &summary["energy"]["windows"][0];
    assert!(
        window["joules"] == 80.0 && window["interpolated"] == true,
        "{window}"
    );
}
