//! The rule by which a change passes, fails or gets no verdict.

use super::{Change, Verdict};
use crate::analysis::statistics::robust_deviation;

/// Where no gate is set, a figure is called slower or faster past this change.
const NOTABLE: f64 = 0.05;
/// Keeps the rounding of floats from deciding a change that is exactly at the threshold.
pub(crate) const ROUNDING: f64 = 1e-12;
/// The baselines' noise explains a change of up to this many of their standard deviations, as in Hampel's identifier.
const NOISE_DEVIATIONS: f64 = 3.0;

/// The threshold, and whether crossing it fails.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub threshold: f64,
    pub is_set: bool,
    /// How many of a figure's values are the baselines'. The rest are the candidate's.
    baselines: usize,
}

impl Gate {
    pub(super) fn new(fail_over: Option<f64>, baselines: usize) -> Self {
        Self {
            threshold: fail_over.unwrap_or(NOTABLE),
            is_set: fail_over.is_some(),
            baselines,
        }
    }

    /// The same threshold, for figures that are shown but cannot fail.
    pub(super) fn open(self) -> Self {
        Self {
            is_set: false,
            ..self
        }
    }

    /// `values` has one for each run.
    pub(super) fn judge(self, values: &[Option<f64>]) -> Change {
        self.judge_if(values, |_| true)
    }

    /// Small regions swing by tens of percent between repeats, so one is gated only if it adds the threshold's share
    /// of the whole run.
    pub(super) fn judge_part(self, values: &[Option<f64>], whole: Option<f64>) -> Change {
        let least = whole.map(|whole| whole * (self.threshold - ROUNDING));
        self.judge_if(values, |added| least.is_some_and(|least| added >= least))
    }

    fn judge_if(self, values: &[Option<f64>], matters: impl Fn(f64) -> bool) -> Change {
        let (baselines, candidates) = values.split_at(self.baselines);
        let mut figures = Change::unjudged(baselines, candidates);
        let Some((base, added)) = figures.base.zip(figures.difference()) else {
            return figures;
        };
        if added.abs() <= base * (self.threshold + ROUNDING) {
            return figures;
        }
        let noise = robust_deviation(baselines).unwrap_or(0.0) * NOISE_DEVIATIONS;
        // The candidate's own noise can carry its median far, so its nearest repeat counts.
        let nearest = if added > 0.0 {
            figures.new_min
        } else {
            figures.new_max
        };
        let is_beyond_noise =
            nearest.is_some_and(|nearest| (nearest - base) * added.signum() > noise);
        figures.verdict = if self.is_set && added > 0.0 && matters(added) {
            if is_beyond_noise || figures.is_real() == Some(true) {
                Verdict::Regression
            } else {
                Verdict::Undecided
            }
        } else if !figures.is_real().unwrap_or(is_beyond_noise) {
            Verdict::Ok
        } else if added > 0.0 {
            Verdict::Slower
        } else {
            Verdict::Faster
        };
        figures
    }
}
