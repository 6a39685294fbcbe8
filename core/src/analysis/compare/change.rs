//! One figure before and after, and the rule of the gate.

use core::fmt;

use serde::Serialize;

use crate::prelude::*;

/// Where no gate is set, a figure is called slower or faster past this change.
const NOTABLE: f64 = 0.05;
/// Keeps the rounding of floats from deciding a change that is exactly at the threshold.
const ROUNDING: f64 = 1e-12;

/// What a change amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Within the threshold, or within the baselines' range.
    Ok,
    /// It fails the gate.
    Regression,
    /// Above the threshold and every baseline, but too small a part of the run to fail, or not gated.
    Slower,
    /// Below the threshold and every baseline.
    Faster,
    /// Only the candidate has it.
    Appeared,
    /// Only baselines have it.
    Vanished,
    /// A figure is missing on one side, or the two are not of one kind.
    Unknown,
}

/// The name that the JSON uses.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// One figure before and after.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Change {
    /// The median of the baselines that have it.
    pub base: Option<f64>,
    /// The least of the baselines.
    pub base_min: Option<f64>,
    /// The greatest of the baselines.
    pub base_max: Option<f64>,
    /// The candidate's.
    pub new: Option<f64>,
    /// `new / base − 1`; none from a baseline of 0.
    pub change: Option<f64>,
    /// What that amounts to.
    pub verdict: Verdict,
}

impl Change {
    /// From each run's figure, the candidate's last.
    pub(super) fn unjudged(values: &[Option<f64>]) -> Self {
        let (new, baselines) = values
            .split_last()
            .map_or((None, values), |(new, baselines)| (*new, baselines));
        let base = median(baselines.iter().copied());
        let new = new.filter(|new| new.is_finite());
        let (base_min, base_max) = spread(baselines.iter().copied()).unzip();
        let ratio = |(base, new): (f64, f64)| if base == new { 0.0 } else { new / base - 1.0 };
        let change = base.zip(new).map(ratio).filter(|change| change.is_finite());
        let verdict = if base.is_some() && new.is_some() {
            Verdict::Ok
        } else {
            Verdict::Unknown
        };
        Self {
            base,
            base_min,
            base_max,
            new,
            change,
            verdict,
        }
    }

    /// For figures that go as 1 / time. The base is the rate at the median time, which the median rate of an even
    /// number of baselines is not.
    pub(super) fn of_rates(values: &[Option<f64>]) -> Self {
        let plain = Self::unjudged(values);
        if plain.base_min == plain.base_max {
            return plain;
        }
        let base =
            median(values.iter().rev().skip(1).map(|rate| rate.map(f64::recip))).map(f64::recip);
        Self {
            base,
            change: Self::unjudged(&[base, plain.new]).change,
            ..plain
        }
    }

    /// Keeps both sides, but no change between them unless they are `alike`.
    pub(super) fn only_if(self, alike: bool) -> Self {
        if alike {
            self
        } else {
            Self {
                change: None,
                verdict: Verdict::Unknown,
                ..self
            }
        }
    }

    /// Whether the candidate lies between the least and the greatest baseline.
    pub(crate) fn is_within_range(&self) -> bool {
        self.base_min <= self.new && self.new <= self.base_max
    }

    /// `new − base`, a side that lacks the region counting as 0.
    pub fn difference(&self) -> Option<f64> {
        match self.verdict {
            Verdict::Appeared => self.new,
            Verdict::Vanished => self.base.map(|base| -base),
            _ => Some(self.new? - self.base?),
        }
    }
}

/// The threshold, and whether crossing it fails.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    threshold: f64,
    pub is_set: bool,
}

impl Gate {
    pub(super) fn new(fail_over: Option<f64>) -> Self {
        Self {
            threshold: fail_over.unwrap_or(NOTABLE),
            is_set: fail_over.is_some(),
        }
    }

    /// The same threshold, for figures that are shown but cannot fail.
    pub(super) fn open(self) -> Self {
        Self {
            is_set: false,
            ..self
        }
    }

    pub(super) fn judge(self, values: &[Option<f64>]) -> Change {
        let mut figures = Change::unjudged(values);
        if let Change {
            base: Some(base),
            base_min: Some(least),
            base_max: Some(most),
            new: Some(new),
            ..
        } = figures
        {
            let margin = base * (self.threshold + ROUNDING);
            if new > most && new - base > margin {
                figures.verdict = if self.is_set {
                    Verdict::Regression
                } else {
                    Verdict::Slower
                };
            } else if new < least && base - new > margin {
                figures.verdict = Verdict::Faster;
            }
        }
        figures
    }

    /// Small regions swing by tens of percent between repeats, so one fails only if it adds the threshold's share
    /// of the whole run.
    pub(super) fn judge_part(self, values: &[Option<f64>], whole: Option<f64>) -> Change {
        let mut figures = self.judge(values);
        let added = figures.difference().zip(whole);
        let matters =
            added.is_some_and(|(added, whole)| added >= whole * (self.threshold - ROUNDING));
        if figures.verdict == Verdict::Regression && !matters {
            figures.verdict = Verdict::Slower;
        }
        figures
    }
}

/// The median of those that are known.
pub(crate) fn median(values: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let mut known: Vec<_> = values
        .into_iter()
        .flatten()
        .filter(|value| value.is_finite())
        .collect();
    known.sort_by(f64::total_cmp);
    Some(known[known.len().checked_sub(1)? / 2].midpoint(known[known.len() / 2]))
}

/// The least and the greatest of those that are known.
pub(crate) fn spread(values: impl IntoIterator<Item = Option<f64>>) -> Option<(f64, f64)> {
    let known = values
        .into_iter()
        .flatten()
        .filter(|value| value.is_finite());
    known
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
