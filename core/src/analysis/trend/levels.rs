//! Divides a series into levels that last, whatever outliers it has.
//!
//! The loss is squared error capped at a few standard deviations, with a penalty for each change: Fearnhead and
//! Rigaill, "Changepoint detection in the presence of outliers", JASA 114, 2019,
//! <https://doi.org/10.1080/01621459.2017.1385466>. Their recursion is worked here on a grid of levels.
//!
//! Every value is in units of the noise's standard deviation.

use core::ops::Range;

use crate::analysis::statistics::median;
use crate::prelude::*;

/// A value further than this from its level costs no more.
pub(super) const CAP: f64 = 3.0;
/// The grid has this many levels for each unit, for one unit either side of each value.
const GRID_STEPS: i64 = 4;
/// A departure from a level that is over within this many runs has not lasted.
const LONGEST_PASSING: usize = 4;
/// Keeps the rounding of floats from deciding between divisions of one cost.
const ROUNDING: f64 = 1e-9;

/// A stretch of the series, which ends where the next starts.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub start: usize,
    pub value: f64,
    /// How many of its values are no outliers.
    weight: f64,
}

/// The cost of one more level. It is above one outlier's, and for all but very long series below two's.
pub(super) fn penalty(values: usize) -> f64 {
    (3.5 * libm::log(values as f64)).max(14.0)
}

/// The cheapest division, and its cost.
pub(super) fn divide(values: &[f64]) -> (Vec<Level>, f64) {
    let penalty = penalty(values.len());
    // For each level of the grid, the least cost of a division that ends on it, and where its last stretch starts.
    let mut ways: Vec<_> = grid(values)
        .into_iter()
        .map(|level| (level, 0.0, 0))
        .collect();
    // The last level of the cheapest division of the values up to each.
    let mut best = Vec::with_capacity(values.len());
    let mut least = 0.0;
    for (index, value) in values.iter().enumerate() {
        let restart = least + penalty;
        let mut cheapest = (0.0, f64::INFINITY, 0);
        for (level, cost, start) in &mut ways {
            // An outlier between two levels costs the same in either, and is left in the earlier.
            if *cost >= restart - ROUNDING {
                (*cost, *start) = (restart, index);
            }
            let distance = (value - *level).abs().min(CAP);
            *cost += distance * distance;
            if *cost < cheapest.1 {
                cheapest = (*level, *cost, *start);
            }
        }
        least = cheapest.1;
        best.push((cheapest.0, cheapest.2));
    }

    let mut levels = Vec::new();
    let mut end = values.len();
    while end > 0 {
        let (near, start) = best[end - 1];
        let own = values[start..end]
            .iter()
            .filter(|value| (*value - near).abs() < CAP);
        let weight = own.clone().count().max(1) as f64;
        let value = near + own.map(|value| value - near).sum::<f64>() / weight;
        levels.push(Level {
            start,
            value,
            weight,
        });
        end = start;
    }
    levels.reverse();
    (levels, least)
}

fn grid(values: &[f64]) -> Vec<f64> {
    let mut steps = BTreeSet::new();
    for value in values {
        let nearest = libm::round(value * GRID_STEPS as f64) as i64;
        steps.extend(nearest.saturating_sub(GRID_STEPS)..=nearest.saturating_add(GRID_STEPS));
    }
    let level = |step: i64| step as f64 / GRID_STEPS as f64;
    steps.into_iter().map(level).collect()
}

/// The levels that last and differ by at least `least_step`, each at the median of its values.
pub(super) fn settle(levels: &[Level], values: &[f64], least_step: f64) -> Vec<Level> {
    let mut levels = lasting(levels, values.len(), least_step);
    // Outliers just before a step are its first runs if they are about as far from the old level as it is.
    for later in 1..levels.len() {
        let (before, level) = (levels[later - 1], &mut levels[later]);
        let half_step = (level.value - before.value).abs() / 2.0;
        while level.start > before.start + 1 {
            let value = values[level.start - 1];
            if (value - before.value).abs() < CAP || (value - level.value).abs() >= half_step {
                break;
            }
            level.start -= 1;
        }
    }
    for index in 0..levels.len() {
        let own = &values[stretch(&levels, index, values.len())];
        levels[index].value = median(own.iter().copied().map(Some)).unwrap_or(levels[index].value);
    }
    levels
}

/// The indices of one level's values.
pub(super) fn stretch(levels: &[Level], index: usize, values: usize) -> Range<usize> {
    levels[index].start..levels.get(index + 1).map_or(values, |next| next.start)
}

/// Without the levels that passed within a few runs, or that differ too little from the one before.
fn lasting(levels: &[Level], values: usize, least_step: f64) -> Vec<Level> {
    let mut kept: Vec<Level> = Vec::new();
    for (index, &level) in levels.iter().enumerate() {
        let Some(before) = kept.last_mut() else {
            kept.push(level);
            continue;
        };
        let step = level.value - before.value;
        let has_passed = levels.get(index + 1).is_some_and(|next| {
            next.start - level.start <= LONGEST_PASSING && (next.value - level.value) * step < 0.0
        });
        if has_passed {
            continue;
        }
        let weight = before.weight + level.weight;
        let saved_cost = step * step * before.weight * level.weight / weight;
        if step.abs() < least_step || saved_cost < penalty(values) {
            before.value += step * level.weight / weight;
            before.weight = weight;
        } else {
            kept.push(level);
        }
    }
    kept
}
