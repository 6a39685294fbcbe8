//! What the gate checked, and what it made of it.

use super::Comparison;
use crate::analysis::compare::{Gated, NotGated, Verdict};
use crate::prelude::*;
use crate::present::table::Tone;
use crate::present::text::{counted, given_percent, join, whole_percent};

impl Comparison {
    /// Whether the gate was passed, why not, and what it checked; none if no gate was set.
    pub fn gate(&self) -> Option<(String, Tone)> {
        let threshold = given_percent(self.fail_over?);
        let (outcome, tone) = match self.verdict {
            Verdict::Regression => {
                let failures = self.figures_with(Verdict::Regression).join(", ");
                (
                    format!("Failed the gate of {threshold}: {failures}."),
                    Tone::Bad,
                )
            }
            Verdict::Undecided => (
                format!("The gate of {threshold} has no verdict."),
                Tone::Caution,
            ),
            _ => (format!("Passed the gate of {threshold}."), Tone::Good),
        };
        let mut sentences = vec![outcome];
        if self.verdict == Verdict::Undecided {
            sentences.extend(self.within_noise());
            sentences.extend(self.missing_part());
        }
        if self.seconds.verdict == Verdict::Regression && self.seconds.is_real() == Some(false) {
            sentences.push(
                "Every new run is still beyond the noise of the baselines, leaving out any outlier.".into(),
            );
        }
        sentences.push(self.checked());
        sentences.extend(self.ungated_energy());
        Some((sentences.join(" "), tone))
    }

    /// The figures that have this verdict.
    fn figures_with(&self, verdict: Verdict) -> Vec<String> {
        let mut figures = Vec::new();
        if self.seconds.verdict == verdict {
            figures.push("wall time".to_owned());
        }
        if self
            .energy
            .as_ref()
            .is_some_and(|energy| energy.gated.verdict == verdict)
        {
            figures.push("measured energy".to_owned());
        }
        for (window, noun) in [(false, "region"), (true, "window")] {
            let mut regions: Vec<_> = self.regions.iter().collect();
            regions.retain(|region| region.window == window && region.figures.verdict == verdict);
            regions.sort_by_key(|region| region.wrapper || region.with_parent || region.waiting);
            figures.extend(named(regions.iter().map(|region| &region.label), noun));
        }
        let windows = self.energy.iter().flat_map(|energy| &energy.windows);
        let windows = windows.filter(|window| window.gated.verdict == verdict);
        let windows = named(windows.map(|window| &window.name), "window");
        figures.extend(windows.map(|windows| format!("the energy of {windows}")));
        figures
    }

    fn within_noise(&self) -> Option<String> {
        let figures = self.figures_with(Verdict::Undecided);
        if figures.is_empty() {
            return None;
        }
        Some(format!(
            "The change in {} is past it, but noise could explain that; \
             repeat both sides, or widen the gate.",
            join(figures)
        ))
    }

    fn missing_part(&self) -> Option<String> {
        let part = self.missing.as_ref()?;
        Some(format!(
            "The new run lacks regions that were {} of the baseline's, such as {}; \
             check that its file is whole, or renew the baselines if they were meant to go.",
            whole_percent(part.share),
            part.largest
        ))
    }

    fn checked(&self) -> String {
        let count = |window: bool, noun: &str| {
            let regions = self.regions.iter().filter(|region| region.gated);
            counted(
                regions.filter(|region| region.window == window).count() as u64,
                noun,
            )
        };
        let components = self.energy.iter().flat_map(|energy| &energy.components);
        let components = join(components.filter(|each| each.gated).map(|each| each.name));
        let name = |kind: &Gated| match kind {
            Gated::Time => "wall time".to_owned(),
            Gated::Energy => format!("measured energy ({components})"),
            Gated::Regions => count(false, "region"),
            Gated::Windows => count(true, "window"),
        };
        format!("It checked {}.", join(self.gated.iter().map(name)))
    }

    /// Says so if there is energy that the gate did not check.
    fn ungated_energy(&self) -> Option<String> {
        let Some(energy) = &self.energy else {
            let has_some = self.runs.iter().any(|run| run.joules.is_some());
            return has_some.then(|| "No energy was gated, since not every run has it.".into());
        };
        let mut by_reason: BTreeMap<NotGated, Vec<&str>> = BTreeMap::new();
        for component in &energy.components {
            if let Some(reason) = component.reason {
                by_reason.entry(reason).or_default().push(component.name);
            }
        }
        let reasons = by_reason.into_iter();
        let reasons: Vec<_> = reasons
            .map(|(reason, names)| format!("{} ({reason})", join(names)))
            .collect();
        let opening = match self.gated.contains(&Gated::Energy) {
            true => "Not gated",
            false => "No energy was gated",
        };
        (!reasons.is_empty()).then(|| format!("{opening}: {}.", reasons.join("; ")))
    }
}

/// How many there are, and the first few; none if there are none.
fn named<'a>(names: impl Iterator<Item = &'a String>, noun: &str) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let names: Vec<_> = names.collect();
    let among = if names.len() > MOST_NAMED {
        "among them "
    } else {
        ""
    };
    let first = join(names.iter().take(MOST_NAMED).copied());
    let count = counted(names.len() as u64, noun);
    (!names.is_empty()).then(|| format!("{count} ({among}{first})"))
}
