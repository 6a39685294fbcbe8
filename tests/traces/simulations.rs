//! How far resolved figures are from the truth over many random models. `docs/regions.md` quotes what this prints.

use crate::made_up::{Counter, EPOCH, IDLE_WATTS, Node, Stream, folder_of};
use crate::support::show;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
const RANKS: u32 = 4;
const SECONDS: f64 = 60.0;
const MODELS: u64 = 60;

/// The relative error of each resolved region of one model, and of each that is not.
///
/// Its regions take turns. Each lasts from 30 ms to 5 s and draws 20 to 60 W a rank; from call to call and from rank
/// to rank, the time varies by 5% and the power by 20%. The ranks wait for one another after each region.
fn errors(seed: u64, update: f64, clock_error: f64) -> [Vec<f64>; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    let kinds = NAMES.map(|name| {
        (
            name,
            0.03 * 167_f64.powf(random.f64()),
            20.0 + 40.0 * random.f64(),
        )
    });
    let mut streams: Vec<_> = (0..RANKS).map(|pet| Stream::new(pet, "n1", &[])).collect();
    let mut loads = Vec::new();
    let mut truth = [0.0; NAMES.len()];
    let mut now = 0.5;
    for (index, &(name, seconds, watts)) in kinds.iter().enumerate().cycle() {
        if now + seconds > SECONDS - 1.0 {
            break;
        }
        for stream in &mut streams {
            let length = seconds * (1.0 - 0.05 * random.f64());
            let watts = watts * (0.9 + 0.2 * random.f64());
            stream.spans.push((name, now, now + length));
            stream.zero = EPOCH + clock_error;
            loads.push((now, now + length, watts));
            truth[index] += (watts + IDLE_WATTS / f64::from(RANKS)) * length;
        }
        now += seconds;
    }
    let mut counter = Counter::cpu(loads);
    counter.update = update;
    counter.channel["energy"]["update_us"] = ((update * 1e6) as u64).into();
    let summary = show(
        folder_of(&[&Node::new("n1", SECONDS, vec![counter])], &streams).path(),
        &[],
    );
    let mut errors = [Vec::new(), Vec::new()];
    for (name, truth) in NAMES.into_iter().zip(truth) {
        let region = crate::region(&summary["profiles"][0], name);
        let error = (region["joules"].as_f64().unwrap() / truth - 1.0).abs();
        errors[usize::from(region["resolved"] == false)].push(error);
    }
    errors
}

#[test]
fn resolved_regions_are_near_the_truth_where_others_are_far_from_it() {
    for (case, update, clock_error, limit) in [
        ("a counter of 1 ms", 0.001, 0.0, 0.05),
        ("a counter of 100 ms", 0.1, 0.0, 0.05),
        ("a clock 20 ms out", 0.001, 0.02, 0.1),
    ] {
        let all: Vec<_> = (0..MODELS)
            .map(|seed| errors(seed, update, clock_error))
            .collect();
        let [resolved, shared] = [0, 1].map(|kind| {
            let mut errors: Vec<_> = all.iter().flat_map(|each| each[kind].clone()).collect();
            errors.sort_by(f64::total_cmp);
            (
                errors.len(),
                errors[errors.len() / 2],
                errors[errors.len() - 1],
            )
        });
        println!(
            "{case}: count, median and worst error of the resolved {resolved:.3?}, and of the others {shared:.3?}"
        );
        assert!(resolved.0 >= 50 && resolved.2 < limit && shared.2 > 0.3);
    }
}
