//! What must hold of any recording.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sampler_core::analysis::energy::{self, Settings};
use sampler_core::export::bundle;
use sampler_core::formats::read::{Keep, Reader};
use sampler_core::{Options, Run, Summary};
use serde_json::json;

use crate::stored::{Stored, gpu, rapl, system};

const RANGE: i64 = 65_532_610_987;

/// Milliseconds to a row, the watts until then, whether its read fails, and whether a window ends there.
type Step = (i64, i64, bool, bool);

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec(
        (
            1..30_000i64,
            0..900i64,
            prop::bool::weighted(0.05),
            prop::bool::weighted(0.02),
        ),
        1..most,
    )
}

/// A journal in which each window begins where the last one ended, and the joules that its CPU used.
fn journal(start: serde_json::Value, steps: &[Step], from: (i64, i64)) -> (String, f64) {
    let channels = [
        rapl("package-0", RANGE as u64),
        gpu("energy"),
        gpu("power"),
        system("job_cpu"),
    ];
    let (mut time, mut microjoules) = from;
    let mut stored = Stored::starting(start, &channels)
        .row(time as f64 / 1e3, &[microjoules % RANGE, -1, 0, 0])
        .add(json!({"begin": "w"}));
    let mut has_failed = false;
    for (index, &(milliseconds, watts, fails, marks)) in steps.iter().enumerate() {
        (time, microjoules) = (
            time + milliseconds,
            microjoules + watts * milliseconds * 1000,
        );
        has_failed = fails && !has_failed && index + 1 < steps.len();
        let counter = if has_failed { -1 } else { microjoules % RANGE };
        stored = stored.row(
            time as f64 / 1e3,
            &[counter, -1, watts * 1000, time - from.0],
        );
        if marks {
            stored = stored.add(json!({"end": "w"})).add(json!({"begin": "w"}));
        }
    }
    (
        stored.add(json!({"end": "w"})).finished().text,
        (microjoules - from.1) as f64 / 1e6,
    )
}

fn read(texts: &[&[u8]], keep: Keep) -> Option<Run> {
    let mut documents = Vec::new();
    for text in texts {
        let mut reader = Reader::new("journal", keep);
        reader.feed(text).ok()?;
        documents.extend(reader.finish().ok()?);
    }
    Some(Run::assemble("run", documents))
}

fn summary(run: &Run) -> Summary {
    Summary::of(run, &Options::default()).unwrap()
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 + 1e-9 * b.abs()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn adjoining_windows_and_spans_add_up_to_the_run(steps in steps(700), cut in 0.0..1.0f64) {
        let (text, joules) = journal(json!({}), &steps, (0, 0));
        let run = read(&[text.as_bytes()], Keep::Readings).unwrap();
        let summary = summary(&run);
        let (seconds, energy) = (summary.run.seconds.unwrap(), summary.figures.energy.unwrap());
        prop_assert!(close(energy.components.cpu.joules.unwrap(), joules));
        prop_assert!(close(energy.windows[0].joules.unwrap(), energy.joules.unwrap()));
        let part = |span| energy::between(&run, &Settings::default(), span, Default::default()).unwrap().joules.unwrap();
        prop_assert!(close(part(-5.0..=seconds * cut) + part(seconds * cut..=f64::INFINITY), energy.joules.unwrap()));
    }

    #[test]
    fn the_summary_is_the_same_however_much_is_kept_and_from_a_bundle(steps in steps(700)) {
        let (text, _) = journal(json!({}), &steps, (0, 0));
        let whole = read(&[text.as_bytes()], Keep::Readings).unwrap();
        let mut stored = String::new();
        bundle::write(&whole, &mut stored).unwrap();
        prop_assert_eq!(summary(&read(&[text.as_bytes()], Keep::Totals).unwrap()), summary(&whole));
        prop_assert_eq!(summary(&read(&[stored.as_bytes()], Keep::Totals).unwrap()), summary(&whole));
    }

    #[test]
    fn two_recordings_of_one_counter_count_it_once(steps in steps(40), ends in any::<[prop::sample::Index; 2]>()) {
        let mut ends = ends.map(|end| end.index(steps.len()));
        ends.sort_unstable();
        let launch = |rank| json!({"launch": {"job": "1", "rank": rank}});
        let skipped = steps[..ends[0]].iter().fold((0, 0), |(time, energy), step| (time + step.0, energy + step.0 * step.1 * 1000));
        let (first, second) = (journal(launch(0), &steps[..=ends[1]], (0, 0)).0, journal(launch(1), &steps[ends[0]..], skipped).0);
        let energy = summary(&read(&[first.as_bytes(), second.as_bytes()], Keep::Totals).unwrap()).figures.energy.unwrap();
        let (_, joules) = journal(json!({}), &steps, (0, 0));
        prop_assert!(close(energy.components.cpu.joules.unwrap(), joules));
    }
}

#[test]
fn a_journal_cut_anywhere_reads_as_incomplete_with_no_more_than_it_had() {
    let (text, joules) = journal(
        json!({}),
        &[
            (100, 50, false, true),
            (200, 90, true, false),
            (100, 70, false, false),
        ],
        (0, 0),
    );
    let first_entry = text.match_indices('\n').nth(1).unwrap().0;
    for cut in 0..text.len() - 1 {
        let run = read(&[&text.as_bytes()[..cut]], Keep::Readings);
        assert_eq!(run.is_some(), cut >= first_entry, "{cut}");
        if let Some(summary) = run.as_ref().map(summary) {
            assert!(
                !summary.run.complete
                    && summary.figures.energy.unwrap().components.cpu.joules <= Some(joules),
                "{cut}"
            );
        }
    }
}

#[test]
fn no_number_in_a_journal_can_make_it_panic() {
    let start = json!({"boot": "b", "monotonic_us": 5, "launch": {"job": "1", "rank": 0, "ranks": 2, "nodes": "n[1-2]"}, "settings": {"pue": 2}});
    let (text, _) = journal(
        start,
        &[(100, 50, false, true), (100, 70, false, false)],
        (0, 0),
    );
    let twin = text
        .replace("\"rank\":0", "\"rank\":1")
        .replace("\"id\":\"", "\"id\":\"twin");
    let digits = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut read_at_all = 0;
    for at in (1..text.len()).filter(|&at| digits(at) > 0 && digits(at - 1) == 0) {
        for number in [
            "0",
            "-1",
            "4294967295",
            "9007199254740991",
            "9223372036854775807",
            "18446744073709551615",
            "1e308",
        ] {
            let damaged = format!("{}{number}{}", &text[..at], &text[at + digits(at)..]);
            if let Some(run) = read(&[damaged.as_bytes(), twin.as_bytes()], Keep::Readings) {
                assert!(
                    summary(&run)
                        .figures
                        .energy
                        .unwrap()
                        .joules
                        .is_none_or(|joules| joules.is_finite() && joules >= 0.0),
                    "{damaged}"
                );
                read_at_all += 1;
            }
        }
    }
    assert!(read_at_all > 100);
}
