//! Sensors and samplers that fail for a moment must never give a confident wrong figure.

use serde_json::json;

use crate::host::{Host, RANGE, assert_joules, assert_says, component, find};
use crate::stored::{Stored, gpu, rapl, system};

#[test]
fn a_card_that_fails_keeps_its_number_and_a_forbidden_one_does_not() {
    let host = Host::new();
    let Some(()) = (0..3).try_for_each(|index| host.gpu(index, &[("energy", "0")])) else {
        return;
    };
    let script = "add gpu/1/energy 100000; add gpu/2/energy 900000";
    let with = |error, visible| {
        host.put("gpu/0/handle", error);
        host.summary_of(
            host.recorder(&[], script)
                .env("CUDA_VISIBLE_DEVICES", visible),
        )
    };
    assert_joules(&with("error 15", "1"), "gpu", 100.0);
    assert_joules(&with("error 4", "1"), "gpu", 900.0);
    let partial = with("error 999", "0,1");
    assert_joules(&partial, "gpu", 100.0);
    assert_says(&partial["warnings"], "GPU 0 cannot be reached");
    assert_eq!(component(&partial, "gpu")["coverage"], 0.5);
}

#[test]
fn a_counter_that_dips_and_comes_back_only_failed_to_be_read() {
    // From the second start, 0 is also a likely wrap.
    for (start, dip) in [
        (100_000_000_000, 0),
        (RANGE as i64 - 300_000_000, 0),
        (100_000_000_000, 7),
    ] {
        let at = |joules: i64| start + joules * 1_000_000;
        let rows = [at(0), at(100), dip, dip, at(100), at(200)].map(|value| [value]);
        let summary = Stored::new(&[rapl("package-0", RANGE)])
            .rows(0.1, rows)
            .summary(&[]);
        assert_joules(&summary, "cpu", 200.0);
        assert_eq!(
            (
                &component(&summary, "cpu")["coverage"],
                &summary["warnings"]
            ),
            (&1.0.into(), &json!([]))
        );
    }
    let rows = [5_000_000, 5_100_000, 0, 5_200_000].map(|value| [value]);
    assert_joules(
        &Stored::new(&[gpu("energy")]).rows(1.0, rows).summary(&[]),
        "gpu",
        200.0,
    );
    // A counter with a small range can really wrap and then pass its old value.
    let small = [900_000_000, 1, 950_000_000].map(|value| [value]);
    assert_joules(
        &Stored::new(&[rapl("package-0", 1_000_000_000)])
            .rows(1.0, small)
            .summary(&[]),
        "cpu",
        1050.0,
    );
}

#[test]
fn counters_that_all_stand_still_measure_nothing() {
    let with = |second: i64, flags| {
        let stored = Stored::new(&[
            rapl("package-0", RANGE),
            rapl("package-1", RANGE),
            system("job_cpu"),
        ]);
        stored
            .rows(3.0, [[5, 0, 0], [5, second, 2_000_000]])
            .summary(flags)
    };
    let stuck = with(0, &["--no-model"]);
    assert!(
        stuck["energy"]["joules"].is_null() && component(&stuck, "cpu")["method"] == "missing",
        "{stuck}"
    );
    assert_says(&stuck["warnings"], "never moved");
    assert!(
        !stuck["series"].to_string().contains("cpu_power"),
        "{}",
        stuck["series"]
    );
    assert_eq!(component(&with(0, &[]), "cpu")["method"], "model");
    assert_joules(&with(9_000_000, &[]), "cpu", 9.0);
}

#[test]
fn a_window_whose_reading_failed_is_flagged() {
    for failed in [-1, 0] {
        let stored =
            Stored::new(&[rapl("package-0", RANGE), gpu("energy")]).row(0.0, &[0, 1_000_000]);
        let stored = stored
            .add(json!({"begin": "good"}))
            .row(1.0, &[5, 1_000_000])
            .add(json!({"end": "good"}));
        let stored = stored
            .add(json!({"begin": "bad"}))
            .row(2.0, &[9, failed])
            .add(json!({"end": "bad"}));
        let summary = stored.row(9.0, &[20, 1_100_000]).summary(&[]);
        let flags = ["good", "bad"]
            .map(|name| &find(&summary["energy"]["windows"], "name", name)["interpolated"]);
        assert_eq!(flags, [false, true]);
        assert_says(&summary["warnings"], "window `bad`");
    }
}

#[test]
fn marks_that_were_seen_late_are_flagged() {
    let marks =
        "echo begin late >>$SAMPLER_MARKS; add cpu 100000000; echo end late >>$SAMPLER_MARKS";
    let script = format!("kill -STOP $PPID; sleep 0.2; {marks}; sleep 0.6; kill -CONT $PPID");
    let summary = Host::with_package().record(&[], &script);
    assert_joules(&summary, "cpu", 100.0);
    let window = &summary["energy"]["windows"][0];
    assert!(
        window["interpolated"] == true && window["joules"].is_null(),
        "{window}"
    );
    assert_says(&summary["warnings"], "window `late`");
}
