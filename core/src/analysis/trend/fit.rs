//! Chooses between levels alone and levels along a slope, so that a slow drift is not taken for a row of steps.

use super::levels::{self, CAP, Level, stretch};
use crate::analysis::statistics::median;
use crate::prelude::*;

/// How often a slope is fitted again to the levels that it gave.
const REFITS: usize = 3;

/// The runs that have a figure, of which there is at least one.
pub(super) struct Series<'a> {
    pub runs: &'a [usize],
    /// In units of the noise.
    pub values: Vec<f64>,
}

/// Levels along a line of one slope.
pub(super) struct Fit {
    /// The change from one run to the next.
    pub slope: f64,
    pub levels: Vec<Level>,
    /// The values without that slope.
    pub levelled: Vec<f64>,
    cost: f64,
}

impl Series<'_> {
    /// The runs from the first to the last.
    pub fn span(&self) -> f64 {
        (self.runs[self.runs.len() - 1] - self.runs[0]) as f64
    }

    /// Levels alone, unless a slope saves more than one more level costs.
    pub fn best_fit(&self, least_change: f64) -> Fit {
        let mut best = self.fit(0.0);
        let count = self.values.len();
        // A short lag sees past steps, and a long one sees a slight slope.
        for lag in [count / 10, count / 2] {
            let Some(mut slope) = self.median_slope(lag) else {
                continue;
            };
            for _ in 0..REFITS {
                let fit = self.fit(slope);
                slope = self.refitted_slope(&fit);
                if fit.cost < best.cost && (fit.slope * self.span()).abs() >= least_change {
                    best = fit;
                }
            }
        }
        best.levels = levels::settle(&best.levels, &best.levelled, least_change);
        best
    }

    fn fit(&self, slope: f64) -> Fit {
        let pairs = self.runs.iter().zip(&self.values);
        let levelled: Vec<_> = pairs
            .map(|(&run, value)| value - slope * run as f64)
            .collect();
        let (levels, mut cost) = levels::divide(&levelled);
        if slope != 0.0 {
            cost += levels::penalty(levelled.len());
        }
        Fit {
            slope,
            levels,
            levelled,
            cost,
        }
    }

    /// The median slope between values that are `lag` apart; none for a lag of 0.
    fn median_slope(&self, lag: usize) -> Option<f64> {
        median((lag..self.values.len()).map(|late| {
            let runs = (self.runs[late] - self.runs[late - lag]) as f64;
            Some((self.values[late] - self.values[late - lag]) / runs)
        }))
    }

    /// The least-squares slope within a fit's levels, without their outliers.
    fn refitted_slope(&self, fit: &Fit) -> f64 {
        let (mut products, mut squares) = (0.0, 0.0);
        for (index, level) in fit.levels.iter().enumerate() {
            let own = stretch(&fit.levels, index, self.values.len());
            let mut points: Vec<_> = own
                .map(|at| (self.runs[at] as f64, fit.levelled[at] - level.value))
                .collect();
            points.retain(|(_, residual)| residual.abs() < CAP);
            let middle = points.iter().map(|(run, _)| run).sum::<f64>() / points.len() as f64;
            for (run, residual) in points {
                products += (run - middle) * residual;
                squares += (run - middle) * (run - middle);
            }
        }
        if squares > 0.0 {
            fit.slope + products / squares
        } else {
            fit.slope
        }
    }
}
