//! A comparison in words.

use super::{Comparison, NO_CHANGE};
use crate::analysis::compare::{Cause, Causes, RunFacts, Verdict};
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::text::{count, counted, duration, join, number, percent, whole_percent};

/// A connector that changed by less of the run's change than this goes unnamed.
const MATERIAL_WAIT: f64 = 0.1;
/// The most regions that one sentence names.
const MOST_NAMED: usize = 3;

/// What changed and why.
pub(super) fn lead(comparison: &Comparison) -> String {
    let cause = match (comparison.named_causes(), comparison.causes_of_change()) {
        (Some(causes), _) if causes.spread => Some(spread_causes(causes)),
        (Some(causes), _) => main_cause(causes, comparison),
        (None, Some(causes)) => waiting(causes, comparison).or_else(|| no_cause(comparison)),
        (None, None) => no_cause(comparison),
    };
    let failure = failure(comparison, cause.as_deref().unwrap_or_default());
    let sentences = [time(comparison), cause, failure, energy(comparison)];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

fn time(comparison: &Comparison) -> Option<String> {
    let (candidate, baselines) = comparison.runs.split_last()?;
    let name = &candidate.name;
    let figures = &comparison.seconds;
    let baseline = match baselines {
        [only] => only.name.clone(),
        _ => format!("the median of {} baselines", baselines.len()),
    };
    let Some((base, new)) = figures.base.zip(figures.new) else {
        return Some(format!(
            "The wall times of {name} and {baseline} cannot be compared."
        ));
    };
    let unit = per_day(comparison);
    let how = match figures.change {
        Some(change) if change.abs() < NO_CHANGE => {
            return Some(format!(
                "{name} took the same time{unit} as {baseline} ({}).",
                duration(new)
            ));
        }
        Some(change) if change < 0.0 => format!("{} less time", percent(-change)),
        Some(change) => format!("{} longer", percent(change)),
        None => "longer".into(),
    };
    // Times that round alike, as 5 h 11 min does, would seem to deny the percentage.
    let times = if duration(new) == duration(base) {
        format!("{new:.3} s against {base:.3} s")
    } else {
        format!("{} against {}", duration(new), duration(base))
    };
    let cores = changed_cores(candidate, baselines).unwrap_or_default();
    let range = if figures.is_within_range() {
        ", which is within their range"
    } else {
        ""
    };
    Some(format!(
        "{name} took {how}{unit} than {baseline} ({times}{cores}){range}."
    ))
}

fn per_day(comparison: &Comparison) -> &'static str {
    if comparison.per_simulated_day {
        " per simulated day"
    } else {
        ""
    }
}

/// Both core counts, if the baselines all had one and the candidate another.
fn changed_cores(candidate: &RunFacts, baselines: &[RunFacts]) -> Option<String> {
    let new = candidate.cores?;
    let base = baselines.first()?.cores?;
    if new == base || baselines.iter().any(|each| each.cores != Some(base)) {
        return None;
    }
    Some(format!(
        ", with {} against {}",
        counted(new.into(), "core"),
        count(base.into())
    ))
}

/// A region's change with its sign and unit.
fn amount(cause: &Cause, causes: &Causes, comparison: &Comparison) -> String {
    let sign = if cause.seconds < 0.0 { "-" } else { "+" };
    let size = match causes.unit {
        "s" => duration(cause.seconds.abs()),
        unit => format!("{} {unit}", number(cause.seconds.abs())),
    };
    format!("{sign}{size}{}", per_day(comparison))
}

fn share(cause: &Cause) -> String {
    whole_percent(cause.share.unwrap_or(0.0))
}

fn spread_causes(causes: &Causes) -> String {
    let largest = causes.regions.iter().take(MOST_NAMED);
    let names = join(largest.map(|cause| format!("{} ({})", cause.label, share(cause))));
    let mut text =
        format!("The change is spread: no region explains half, and the most is in {names}.");
    if let Some(outer) = &causes.within {
        text += &format!(" {} of it is within {}.", share(outer), outer.label);
    }
    text
}

fn main_cause(causes: &Causes, comparison: &Comparison) -> Option<String> {
    let cause = causes.regions.first()?;
    let role = match comparison.seconds.verdict {
        Verdict::Ok | Verdict::Unknown => "The largest change is in",
        _ => "The main cause is",
    };
    let state = match (cause.appeared, cause.vanished) {
        (true, _) => ", which is new",
        (_, true) => ", which is gone",
        _ => "",
    };
    let whole = if causes.overlapping && comparison.seconds.change.is_some() {
        "the change"
    } else if causes.slower {
        "the time added"
    } else {
        "the time saved"
    };
    let amount = amount(cause, causes, comparison);
    Some(format!(
        "{role} {}{state}: {amount}, or {} of {whole}.",
        cause.label,
        share(cause)
    ))
}

fn waiting(causes: &Causes, comparison: &Comparison) -> Option<String> {
    let least = comparison.seconds.difference().unwrap_or(0.0).abs() * MATERIAL_WAIT;
    let is_material =
        |cause: &&Cause| (cause.seconds > 0.0) == causes.slower && cause.seconds.abs() >= least;
    let named = causes.waiting.iter().filter(is_material).take(MOST_NAMED);
    let names =
        join(named.map(|cause| format!("{} ({})", cause.label, amount(cause, causes, comparison))));
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "No region's own work accounts for it; the change is in waiting, in {names}."
    ))
}

fn no_cause(comparison: &Comparison) -> Option<String> {
    let regions = &comparison.regions;
    if !comparison.time_changed() || regions.is_empty() {
        return None;
    }
    let has = |verdict| {
        regions
            .iter()
            .any(|region| region.figures.verdict == verdict)
    };
    let renamed = if has(Verdict::Appeared) && has(Verdict::Vanished) {
        ", or in one that seems to have been renamed"
    } else {
        ""
    };
    Some(format!(
        "The change lies outside the timed regions{renamed}."
    ))
}

/// A region can fail without being the cause: it was named, or only its slowest rank grew.
fn failure(comparison: &Comparison, said: &str) -> Option<String> {
    let failed: Vec<_> = comparison
        .regions
        .iter()
        .filter(|region| region.figures.verdict == Verdict::Regression)
        .filter(|region| region.named || !region.wrapper)
        .collect();
    let mut names = failed.iter().filter_map(|region| region.path.last());
    if names.any(|name| said.contains(name)) {
        return None;
    }
    let region = failed.iter().min_by_key(|region| region.waiting)?;
    let label = &region.label;
    Some(match region.figures.change {
        Some(change) => format!(
            "{label} fails the gate, {} longer on its slowest rank.",
            percent(change)
        ),
        None => format!("{label} fails the gate."),
    })
}

fn energy(comparison: &Comparison) -> Option<String> {
    let energy = comparison.energy.as_ref()?;
    let (subject, figures) = if energy.gated.verdict == Verdict::Regression {
        ("Measured energy", &energy.gated)
    } else if energy.comparable {
        (
            Provenance::new(energy.measured, energy.modelled).energy(),
            &energy.joules,
        )
    } else {
        return None;
    };
    let change = figures.change.filter(|change| change.abs() >= NO_CHANGE)?;
    let verb = if change > 0.0 { "rose" } else { "fell" };
    Some(format!("{subject} {verb} by {}.", percent(change.abs())))
}
