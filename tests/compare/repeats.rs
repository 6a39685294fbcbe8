//! Repeats on both sides of a comparison.

use serde_json::json;

use crate::inputs::{Folder, Job, assert_says, steps};
use crate::support::assert_near;

/// Files `a0`, `a1`, … and `b0`, `b1`, … with these times, and the same in the folders `a` and `b`.
fn sides(base: &[f64], new: &[f64]) -> Folder {
    let mut files = Vec::new();
    for (side, times) in [("a", base), ("b", new)] {
        for (index, &seconds) in times.iter().enumerate() {
            let text = steps(4, &[("solve", seconds - 10.0), ("io", 10.0)]);
            files.extend([
                (format!("{side}{index}"), text.clone()),
                (format!("{side}/{index}"), text),
            ]);
        }
    }
    Folder::with(files)
}

#[test]
fn a_real_difference_has_welchs_interval_and_its_cause() {
    let folder = sides(&[100.0, 102.0, 101.0], &[110.0, 113.0, 111.0]);
    let result = folder.json("compare a0 a1 a2 --new b0 b1 b2 --fail-over 5%", 1);
    assert_eq!(
        [&result["seconds"]["base"], &result["seconds"]["new"]],
        [101.0, 111.0]
    );
    // From SciPy's `ttest_ind` of the logarithms, with unequal variances.
    assert_near(&result["seconds"]["interval"][0], 0.07166, 1e-4);
    assert_near(&result["seconds"]["interval"][1], 0.13377, 1e-4);
    assert_says(
        &result["lead"],
        &["the difference is real", "The main cause is solve"],
    );
    assert_eq!(
        folder.json("compare a --new b", 0)["seconds"]["interval"],
        result["seconds"]["interval"]
    );
}

#[test]
fn a_difference_within_the_noise_names_no_cause() {
    let result = sides(&[100.0, 104.0, 97.0], &[103.0, 99.0, 105.0])
        .json("compare a --new b --fail-over 5%", 0);
    assert_says(&result["lead"], &["the difference is within the noise"]);
    assert!(!result["lead"].as_str().unwrap().contains("solve"));
}

#[test]
fn enough_repeats_decide_what_one_run_cannot() {
    let base = [94.0, 96.0, 98.0, 100.0, 100.0, 102.0, 104.0, 106.0];
    let folder = sides(&base, &base.map(|seconds| seconds * 1.08));
    folder.json("compare a b3 --fail-over 5%", 2);
    folder.json("compare a --new b --fail-over 5%", 1);
}

#[test]
fn an_interval_needs_repeats_on_both_sides() {
    let folder = sides(&[100.0, 102.0], &[110.0, 113.0]);
    for command in ["compare a0 --new b", "compare a b0"] {
        let result = folder.json(command, 0);
        assert_eq!(result["seconds"]["interval"], json!(null));
        assert!(!result["lead"].as_str().unwrap().contains("difference is"));
    }
    folder.run("compare a b").refused(&["--new", "--run"]);
}

#[test]
fn energy_has_an_interval_too() {
    let watts = [
        ("a0", 100),
        ("a1", 101),
        ("a2", 102),
        ("b0", 120),
        ("b1", 121),
        ("b2", 123),
    ];
    let journal = |watts| {
        Job {
            cpu_watts: Some(watts),
            ..Job::default()
        }
        .journal()
    };
    let folder = Folder::with(watts.map(|(name, watts)| (name, journal(watts))));
    let result = folder.json("compare a0 a1 a2 --new b0 b1 b2 --fail-over 5%", 1);
    let [low, high] = [0, 1].map(|end| result["energy"]["interval"][end].as_f64().unwrap());
    assert!(
        0.15 < low && low < 0.19 && 0.21 < high && high < 0.25,
        "{low} to {high}"
    );
    assert_says(
        &result["lead"],
        &["Measured energy rose by 19.8% (95% interval"],
    );
}

#[test]
fn noisy_repeats_past_the_threshold_get_no_verdict_unless_each_is_beyond_the_noise() {
    sides(&[100.0, 100.5, 130.0], &[100.0, 108.0, 130.0])
        .json("compare a --new b --fail-over 5%", 2);
    sides(&[100.0, 100.5, 130.0], &[110.0, 111.0, 150.0])
        .json("compare a --new b --fail-over 5%", 1);
}
