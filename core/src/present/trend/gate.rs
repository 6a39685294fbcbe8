//! What a trend's gate checked, and what it made of it.

use super::Trend;
use super::sentences::{above, noun};
use crate::analysis::compare::Verdict;
use crate::prelude::*;
use crate::present::table::Tone;
use crate::present::text::{given_percent, join};

impl Trend {
    /// Whether the gate was passed, why not, and what it checked; none if no gate was set.
    pub fn gate(&self) -> Option<(String, Tone)> {
        let threshold = given_percent(self.fail_over?);
        let noun = noun(self);
        let time = match &self.region {
            Some(region) => format!("the time of {region}"),
            None => "wall time".to_owned(),
        };
        let mut checked = vec![(time, self.time_verdict, self.time.change)];
        if let Some(energy) = &self.energy
            && let Some(verdict) = energy.verdict
        {
            let name = format!("measured energy ({})", join(energy.gated.iter().copied()));
            checked.push((name, verdict, energy.gated_change));
        }
        let with_verdict = checked.iter().filter(|(_, own, _)| *own == self.verdict);
        let (mut text, tone) = match self.verdict {
            Verdict::Regression => {
                let failures = with_verdict.map(|(name, _, change)| {
                    format!("{name} is {} its first level", above(change.unwrap_or(0.0)))
                });
                (
                    format!("Failed the gate of {threshold}: {}.", join(failures)),
                    Tone::Bad,
                )
            }
            Verdict::Undecided => {
                let why = if self.lacks_latest {
                    format!("the latest {noun} has no time to check")
                } else {
                    format!(
                        "{} has lately been past it, in {noun}s too few or too noisy to make a level",
                        join(with_verdict.map(|(name, ..)| name))
                    )
                };
                (
                    format!("The gate of {threshold} has no verdict: {why}."),
                    Tone::Caution,
                )
            }
            _ => (format!("Passed the gate of {threshold}."), Tone::Good),
        };
        text += &format!(
            " It checked {}.",
            join(checked.iter().map(|(name, ..)| name))
        );
        if self
            .energy
            .as_ref()
            .is_some_and(|energy| energy.verdict.is_none())
        {
            text += " No energy was gated: sensors must have measured it, of the job alone, in the latest run and an earlier one.";
        }
        Some((text, tone))
    }
}
