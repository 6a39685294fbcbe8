//! One figure before and after.

use core::fmt;

use serde::Serialize;

use crate::analysis::statistics::{interval_of_change, median, spread};

/// What a change amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Within the threshold; for a figure that cannot fail, within the noise too.
    Ok,
    /// It fails the gate.
    Regression,
    /// The gate can neither pass nor fail it, as when it is past the threshold but within the noise.
    Undecided,
    /// Above the threshold and the noise, but too small a part of the run to fail, or not gated.
    Slower,
    /// Below the threshold and the noise.
    Faster,
    /// Only the candidate has it.
    Appeared,
    /// Only baselines have it.
    Vanished,
    /// A figure is missing on one side, or the two are not of one kind.
    Unknown,
}

impl Verdict {
    /// Whether it keeps a gate from passing.
    pub fn stops_gate(self) -> bool {
        matches!(self, Self::Regression | Self::Undecided)
    }

    /// Whether it is of a region that only one side has.
    pub(crate) fn is_one_sided(self) -> bool {
        matches!(self, Self::Appeared | Self::Vanished)
    }

    /// What a gate makes of these together.
    pub(crate) fn of_gate(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let mut outcome = Self::Ok;
        for verdict in verdicts {
            if verdict.stops_gate() && outcome != Self::Regression {
                outcome = verdict;
            }
        }
        outcome
    }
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
    /// The candidate's; the median, if it has repeats.
    pub new: Option<f64>,
    /// The least of the candidate's repeats.
    pub new_min: Option<f64>,
    /// The greatest of the candidate's repeats.
    pub new_max: Option<f64>,
    /// `new / base − 1`; none from a baseline of 0.
    pub change: Option<f64>,
    /// A 95% interval of `change`, where both sides have repeats.
    pub interval: Option<[f64; 2]>,
    /// What that amounts to.
    pub verdict: Verdict,
}

impl Change {
    /// From each baseline's figure, and that of each of the candidate's repeats.
    pub(super) fn unjudged(baselines: &[Option<f64>], candidates: &[Option<f64>]) -> Self {
        let base = median(baselines.iter().copied());
        let new = median(candidates.iter().copied());
        let (base_min, base_max) = spread(baselines.iter().copied()).unzip();
        let (new_min, new_max) = spread(candidates.iter().copied()).unzip();
        let ratio = |(base, new): (f64, f64)| if base == new { 0.0 } else { new / base - 1.0 };
        let change = base.zip(new).map(ratio).filter(|change| change.is_finite());
        // The interval is about trimmed means, so the change of the medians can lie just outside it.
        let interval = interval_of_change(baselines, candidates)
            .zip(change)
            .map(|([low, high], change)| [low.min(change), high.max(change)]);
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
            new_min,
            new_max,
            change,
            interval,
            verdict,
        }
    }

    /// For figures that go as 1 / time. Each side is the rate at its median time, which the median rate of an even
    /// number of runs is not.
    pub(super) fn of_rates(baselines: &[Option<f64>], candidates: &[Option<f64>]) -> Self {
        let at_median_time = |rates: &[Option<f64>]| match spread(rates.iter().copied()) {
            Some((least, most)) if least == most => Some(least),
            _ => median(rates.iter().map(|rate| rate.map(f64::recip))).map(f64::recip),
        };
        let (base, new) = (at_median_time(baselines), at_median_time(candidates));
        Self {
            base,
            new,
            change: Self::unjudged(&[base], &[new]).change,
            ..Self::unjudged(baselines, candidates)
        }
    }

    /// Keeps both sides, but no change between them unless they are `alike`.
    pub(super) fn only_if(self, alike: bool) -> Self {
        if alike {
            self
        } else {
            Self {
                change: None,
                interval: None,
                verdict: Verdict::Unknown,
                ..self
            }
        }
    }

    /// Whether the candidate lies between the least and the greatest baseline.
    pub(crate) fn is_within_range(&self) -> bool {
        self.base_min <= self.new && self.new <= self.base_max
    }

    /// Whether its interval leaves out 0; none without an interval.
    pub(crate) fn is_real(&self) -> Option<bool> {
        self.interval.map(|[low, high]| low > 0.0 || high < 0.0)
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
