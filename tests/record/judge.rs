//! What is made of each kind of bad reading, in files as the first release stored them.

use serde_json::{Value, json};

use crate::host::{RANGE, assert_joules, assert_says, component, find};
use crate::stored::{Stored, gpu, rapl};
use crate::support::assert_near;

/// A CPU counter read every 0.1 s.
fn cpu(readings: impl IntoIterator<Item = i64>) -> Value {
    let rows = readings.into_iter().map(|reading| [reading]);
    Stored::new(&[rapl("package-0", RANGE)])
        .rows(0.1, rows)
        .summary(&[])
}

/// Readings of 100 W for so many intervals of 0.1 s.
fn steady(from: i64, intervals: i64) -> impl Iterator<Item = i64> {
    (0..=intervals).map(move |index| from + index * 10_000_000)
}

#[track_caller]
fn assert_coverage(summary: &Value, name: &str, coverage: f64) {
    assert_near(&component(summary, name)["coverage"], coverage, 1e-6);
}

#[test]
fn an_impossible_first_or_last_reading_costs_its_interval() {
    let first = cpu([0].into_iter().chain(steady(200_000_000_000, 9)));
    // 0 would be a wrap of 2 kJ, and 1.5 kJ more a possible step for a counter that moves in jumps.
    let lasts = [0, RANGE as i64, 260_090_000_000 + 1_500_000_000]
        .map(|bad| cpu(steady(260_000_000_000, 9).chain([bad])));
    for summary in lasts.iter().chain([&first]) {
        assert_joules(summary, "cpu", 90.0);
        assert_coverage(summary, "cpu", 0.9);
        assert_says(
            &summary["warnings"],
            "package-0 had its counter restart or jump",
        );
        assert_near(
            &find(&summary["series"], "name", "cpu_power")["max"],
            100.0,
            1e-6,
        );
    }
}

#[test]
fn bad_readings_in_a_row_are_passed_over_if_the_count_goes_on() {
    let start = 9_000_000_000;
    let spike = start + 150_000_000;
    for bad in [
        [120, 340, 340],
        [RANGE as i64; 3],
        [0, 77_000_000_000, 5],
        [spike, spike + 1, spike + 2],
    ] {
        let mut readings: Vec<i64> = steady(start, 20).collect();
        readings[5..8].copy_from_slice(&bad);
        let summary = cpu(readings);
        assert_joules(&summary, "cpu", 200.0);
        assert_coverage(&summary, "cpu", 1.0);
        assert_eq!(summary["warnings"], json!([]));
        assert_near(
            &find(&summary["series"], "name", "cpu_power")["max"],
            100.0,
            1e-6,
        );
    }
}

#[test]
fn a_counter_that_moves_in_jumps_is_bridged_too() {
    let values = [
        9_000_000_000,
        9_000_050_000,
        120,
        340,
        9_000_200_000,
        9_000_250_000,
    ];
    let rows = values.into_iter().flat_map(|value| [[value, 100_000]; 5]);
    let summary = Stored::new(&[gpu("energy"), gpu("power")])
        .rows(0.1, rows)
        .summary(&[]);
    assert_joules(&summary, "gpu", 250.0);
    assert_eq!(component(&summary, "gpu")["method"], "counter");
}

#[test]
fn a_window_with_a_gap_in_its_readings_is_marked() {
    let mut stored = Stored::new(&[rapl("package-0", RANGE)]);
    for row in 0..=60 {
        let counted = if row < 30 { row } else { 30.max(row - 20) };
        stored = stored.row(f64::from(row) / 10.0, &[i64::from(counted) * 10_000_000]);
        match row {
            0 => stored = stored.add(json!({"begin": "whole"})),
            20 => {
                stored = stored
                    .add(json!({"end": "whole"}))
                    .add(json!({"begin": "holed"}))
            }
            60 => stored = stored.add(json!({"end": "holed"})),
            _ => {}
        }
    }
    let summary = stored.summary(&[]);
    let flags = ["whole", "holed"]
        .map(|name| &find(&summary["energy"]["windows"], "name", name)["interpolated"]);
    assert_eq!(flags, [false, true]);
}

#[test]
fn a_lasting_jump_is_not_believed_however_long_the_run_goes_on() {
    let summary = cpu(steady(0, 10).chain(steady(3_000_000_000, 389)));
    assert_joules(&summary, "cpu", 3990.0);
    assert_coverage(&summary, "cpu", 0.9975);
}

#[test]
fn a_reading_that_was_taken_long_after_its_time_loses_nothing() {
    let mut stored =
        Stored::new(&[rapl("package-0", RANGE)]).rows(0.1, steady(0, 9).map(|value| [value]));
    stored = stored
        .row(1.0, &[6_100_000_000])
        .row(61.001, &[6_100_100_000]);
    let summary = stored.summary(&[]);
    assert_joules(&summary, "cpu", 6100.1);
    assert_coverage(&summary, "cpu", 1.0);
}

#[test]
fn a_counter_that_stops_is_not_covered_and_one_that_is_only_late_is() {
    let stands = || steady(0, 10).chain([100_000_000; 29]);
    let frozen = cpu(stands().chain([100_000_000]));
    assert_joules(&frozen, "cpu", 100.0);
    assert_coverage(&frozen, "cpu", 0.25);
    assert_says(&frozen["warnings"], "package-0 had its counter stand still");
    assert_eq!(find(&frozen["series"], "name", "cpu_power")["min"], 100.0);

    let resumed = cpu(stands().chain(steady(110_000_000, 10)));
    assert_joules(&resumed, "cpu", 210.0);
    assert_coverage(&resumed, "cpu", 0.4);

    let late = cpu(stands().chain(steady(400_000_000, 10)));
    assert_joules(&late, "cpu", 500.0);
    assert_coverage(&late, "cpu", 1.0);
    assert_near(
        &find(&late["series"], "name", "cpu_power")["max"],
        100.0,
        1e-6,
    );
}

#[test]
fn each_counter_that_never_moves_is_judged_alone() {
    let channels = ["package-0", "package-1", "package-0/dram"].map(|zone| rapl(zone, RANGE));
    let summary = Stored::new(&channels)
        .rows(0.1, steady(0, 30).map(|value| [value, 5, 0]))
        .summary(&[]);
    assert_joules(&summary, "cpu", 300.0);
    assert_coverage(&summary, "cpu", 0.5);
    assert!(component(&summary, "dram")["joules"].is_null());
    assert_says(&summary["warnings"], "package-1 never moved");
    assert!(!summary["series"].to_string().contains("dram_power"));
}

#[test]
fn another_counter_of_the_same_silicon_stands_in_for_one_that_stopped() {
    let cray = json!({"quantity": "energy", "source": "cray", "device": "cpu_energy"});
    let rows = (0..=100).map(|row: i64| [row.min(5) * 10_000_000, row * 11]);
    let summary = Stored::new(&[rapl("package-0", RANGE), cray])
        .rows(0.1, rows)
        .summary(&[]);
    assert_joules(&summary, "cpu", 1100.0);
    assert_coverage(&summary, "cpu", 1.0);
}

#[test]
fn power_readings_stand_in_for_as_long_as_a_gpus_counter_stands_still() {
    let with = |millijoules: fn(i64) -> i64, milliwatts: fn(i64) -> i64| {
        let rows = (0..=100).map(|row| [1_000_000 + millijoules(row), milliwatts(row)]);
        Stored::new(&[gpu("energy"), gpu("power")])
            .rows(0.1, rows)
            .summary(&[])
    };
    let still = with(|_| 0, |_| 250_000);
    let half = with(|row| row.min(50) * 25_000, |_| 250_000);
    let impossible_power = with(
        |_| 0,
        |row| [250_000, 0, 250_000, 4_000_000_000][row as usize % 4],
    );
    for (summary, method) in [
        (still, "integrated"),
        (half, "mixed"),
        (impossible_power, "integrated"),
    ] {
        assert_joules(&summary, "gpu", 2500.0);
        assert_coverage(&summary, "gpu", 1.0);
        assert_eq!(component(&summary, "gpu")["method"], method);
        assert_near(
            &find(&summary["series"], "name", "gpu_power")["mean"],
            250.0,
            1e-6,
        );
    }
    assert_eq!(component(&with(|_| 0, |_| -1), "gpu")["method"], "missing");
}

#[test]
fn a_gpus_power_series_comes_from_its_counter() {
    // The counter is updated every 100 ms and read every 90, and the power readings leave a part out.
    let rows = (0..=200).map(|row: i64| [row * 90 / 100 * 50_000, 350_000]);
    let summary = Stored::new(&[gpu("energy"), gpu("power")])
        .rows(0.09, rows)
        .summary(&[]);
    let power = find(&summary["series"], "name", "gpu_power");
    assert_near(&power["mean"], 500.0, 1e-6);
    assert_near(&power["min"], 500.0, 60.0);
    assert_near(&power["max"], 500.0, 60.0);
}

#[test]
fn a_counter_of_a_sensor_that_is_not_known_must_describe_itself() {
    let mut channel = json!({"quantity": "energy", "source": "new", "device": "socket"});
    let undescribed = Stored::new(&[channel.clone()]).summary(&[]);
    assert_says(
        &undescribed["warnings"],
        "`socket` does not say what it measures",
    );

    channel["energy"] = json!({
        "units_per_joule": 100, "update_us": 1000, "max_watts": 300, "priority": 1, "owner": "node",
        "covers": {"role": "cpu", "place": ["socket", "0"]},
    });
    let rows = [[0, 0], [20_000, 1], [40_000, 2], [90_000, 3]];
    let summary = Stored::new(&[channel, rapl("package-0", RANGE)])
        .rows(1.0, rows)
        .summary(&[]);
    assert_joules(&summary, "cpu", 400.0);
    assert_eq!(
        find(&summary["energy"]["devices"], "source", "rapl")["counted"],
        false
    );
}
