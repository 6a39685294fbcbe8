//! What one figure did over a history of runs: its steps, its outliers and its drift.
//!
//! It is worked out on logarithms, so that noise and changes are parts of the figure's size.

use serde::Serialize;

use super::fit::{Fit, Series};
use super::levels::stretch;
use crate::analysis::compare::{ROUNDING, Verdict};
use crate::analysis::statistics::{MAD_TO_DEVIATION, median};
use crate::prelude::*;

/// No machine is steadier than this, whatever a few runs suggest.
const LEAST_NOISE: f64 = 0.0025;
/// A step, or a drift over the whole history, of less than this is not reported.
const LEAST_CHANGE: f64 = 0.01;
/// An outlier is this many standard deviations from its level, and twice [`LEAST_CHANGE`].
const OUTLIER_DEVIATIONS: f64 = 3.5;
/// The noise of N runs is raised by this many Nths.
const ALLOWANCE: f64 = 3.0;
/// Two estimates of the noise agree within this factor.
const AGREEMENT: f64 = 1.25;
/// Fewer runs than this do not make a first level that can be trusted.
const FEWEST_FOR_LEVEL: usize = 8;
/// Of this many runs, chance seldom makes each slower than the one before.
const FEWEST_FOR_SLOPE: usize = 6;
/// Fewer runs than this cannot show two levels.
const FEWEST_FOR_STEP: usize = 4;

/// What one figure did over the runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Course {
    /// The changes that last, in order.
    pub steps: Vec<Step>,
    /// The indices of the runs that are far from their level.
    pub outliers: Vec<usize>,
    /// The steady change from the first run to the last, apart from the steps; none if there is no sign of one.
    pub drift: Option<f64>,
    /// The latest level over the first, less 1.
    pub change: Option<f64>,
    /// The standard deviation from run to run, as a part of the figure.
    pub noise: Option<f64>,
    /// The level at each run; none for a run that has no figure.
    pub levels: Vec<Option<f64>>,
}

/// A change that lasts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step {
    /// The index of the first run after it.
    pub at: usize,
    /// `after / before − 1`.
    pub change: f64,
    /// The level before it.
    pub before: f64,
    /// The level after it.
    pub after: f64,
    /// The path of the region that explains half of it or more, if one does.
    pub cause: Option<Vec<String>>,
    /// The regions that changed most in its direction, the cause first.
    pub regions: Vec<StepRegion>,
}

/// A region's part in a step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StepRegion {
    /// Its name, with enough of its path to tell it from others.
    pub label: String,
    /// Its part of all the change in that direction.
    pub share: Option<f64>,
}

impl Course {
    /// `figures` has one for each run. Only positive ones count.
    pub fn of(figures: &[Option<f64>]) -> Self {
        let mut course = Self {
            levels: vec![None; figures.len()],
            ..Self::default()
        };
        let known = figures.iter().enumerate().filter_map(|(run, figure)| {
            let figure = figure.filter(|figure| figure.is_normal() && *figure > 0.0)?;
            Some((run, libm::log(figure)))
        });
        let (runs, logarithms): (Vec<_>, Vec<_>) = known.unzip();
        let Some(noise) = noise(&runs, &logarithms) else {
            return course;
        };
        let (series, fit) = fit_with(&runs, &logarithms, noise);
        let count = runs.len();
        let as_figure = |value: f64| libm::exp(value * noise);
        let level_at =
            |level: usize, run: usize| as_figure(fit.levels[level].value + fit.slope * run as f64);
        for (index, level) in fit.levels.iter().enumerate() {
            let own = stretch(&fit.levels, index, count);
            let distance = |at: usize| (fit.levelled[at] - level.value).abs();
            // One level's runs may be noisier than the others'.
            let own_noise =
                median(own.clone().map(|at| Some(distance(at)))).unwrap_or(0.0) * MAD_TO_DEVIATION;
            let furthest =
                (OUTLIER_DEVIATIONS * own_noise.max(1.0)).max(2.0 * LEAST_CHANGE / noise);
            for at in own {
                course.levels[runs[at]] = Some(level_at(index, runs[at]));
                if distance(at) > furthest {
                    course.outliers.push(runs[at]);
                }
            }
            if index > 0 {
                let at = runs[level.start];
                let (before, after) = (level_at(index - 1, at), level_at(index, at));
                let change = after / before - 1.0;
                course.steps.push(Step {
                    at,
                    change,
                    before,
                    after,
                    ..Step::default()
                });
            }
        }
        let (first, last) = (runs[0], runs[count - 1]);
        course.noise = Some(noise).filter(|_| count >= FEWEST_FOR_STEP);
        course.drift = (fit.slope != 0.0).then(|| as_figure(fit.slope * series.span()) - 1.0);
        course.change = course.levels[last]
            .zip(course.levels[first])
            .map(|(last, first)| last / first - 1.0);
        course
    }

    /// Fails if the latest level is more than `threshold` above the first. There is no verdict if the latest runs are,
    /// but are too few or too noisy to make a level.
    pub(super) fn judge(&self, figures: &[Option<f64>], threshold: f64) -> Verdict {
        let known = figures.iter().zip(&self.levels);
        let known: Vec<_> = known
            .filter_map(|(&figure, &level)| figure.zip(level))
            .collect();
        let ([(first, first_level), .., (last, _)], Some(change)) = (&known[..], self.change)
        else {
            return Verdict::Undecided;
        };
        let is_past = |change: f64| change > threshold + ROUNDING;
        // The level of a few runs lies among the latest, and a first run far below its level may be the only one before a step.
        let first_run = self.levels.iter().position(Option::is_some);
        let starts_low = self.outliers.first().copied() == first_run && first < first_level;
        let start = if known.len() < FEWEST_FOR_LEVEL || starts_low {
            first
        } else {
            first_level
        };
        let latest = if known.len() < FEWEST_FOR_STEP {
            *last
        } else {
            last.min(known[known.len() - 2].0)
        };
        let late_change = latest / start - 1.0;
        if is_past(change) {
            Verdict::Regression
        } else if is_past(late_change) {
            Verdict::Undecided
        } else {
            Verdict::Ok
        }
    }
}

fn fit_with<'a>(runs: &'a [usize], logarithms: &[f64], noise: f64) -> (Series<'a>, Fit) {
    let values = logarithms.iter().map(|value| value / noise).collect();
    let series = Series { runs, values };
    let fit = series.best_fit(LEAST_CHANGE / noise);
    (series, fit)
}

/// The standard deviation from run to run; none for fewer than two.
///
/// The differences between neighbours give it whatever the steps are, but each outlier spoils two of them. So it is
/// also judged by the distances from the levels that those lead to.
fn noise(runs: &[usize], values: &[f64]) -> Option<f64> {
    // A few values often lie closer together than their noise would have them.
    let allowance = 1.0 + ALLOWANCE / values.len() as f64;
    let deviation = |median: f64| (median * MAD_TO_DEVIATION * allowance).max(LEAST_NOISE);
    let differences = values.windows(2).map(|pair| pair[1] - pair[0]);
    let is_steady = values.is_sorted() || values.iter().rev().is_sorted();
    let slope = median(differences.clone().map(Some))
        .filter(|_| is_steady && values.len() >= FEWEST_FOR_SLOPE);
    let differences = differences.map(|difference| Some((difference - slope.unwrap_or(0.0)).abs()));
    let by_neighbours = deviation(median(differences)? / core::f64::consts::SQRT_2);

    let (_, fit) = fit_with(runs, values, by_neighbours);
    let mut distances = Vec::new();
    for (index, level) in fit.levels.iter().enumerate() {
        let own = &fit.levelled[stretch(&fit.levels, index, values.len())];
        distances.extend(own.iter().map(|value| Some((value - level.value).abs())));
    }
    let by_levels = deviation(median(distances)? * by_neighbours);
    // Where the two about agree, neither is better. Chance makes the lesser too small.
    Some(by_neighbours.min(by_levels * AGREEMENT))
}
