//! A comparison in words.

use super::{Cause, Causes, Change, Comparison, RegionChange, Verdict};
use crate::prelude::*;
use crate::present::text::{count, counted, duration, number, percent};

/// A change that would be printed as 0.0%.
const NO_CHANGE: f64 = 0.0005;

/// A connector that changed by less of the run's change than this goes unnamed.
const MATERIAL: f64 = 0.1;

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn join(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

pub(super) fn sentences(comparison: &Comparison) -> String {
    let is_steady = |region: &RegionChange| region.figures.verdict == Verdict::Ok;
    let cause = match &comparison.causes {
        _ if !is_changed(comparison) && comparison.regions.iter().all(is_steady) => None,
        Some(causes) if causes.unexplained => {
            waiting(causes, comparison).or_else(|| no_cause(comparison))
        }
        Some(causes) => cause(causes, comparison),
        None => no_cause(comparison),
    };
    let failure = failure(comparison, cause.as_deref().unwrap_or_default());
    [Some(time(comparison)), cause, failure, energy(comparison)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

fn time(comparison: &Comparison) -> String {
    let Some((candidate, baselines)) = comparison.runs.split_last() else {
        return String::new();
    };
    let (name, figures) = (&candidate.name, &comparison.seconds);
    let baseline = match baselines {
        [only] => only.name.clone(),
        _ => format!("the median of {} baselines", baselines.len()),
    };
    let Some((base, new)) = figures.base.zip(figures.new) else {
        return format!("The whole times of {name} and {baseline} are not known.");
    };
    let unit = if comparison.per_simulated_day {
        " per simulated day"
    } else {
        ""
    };
    let how = match figures.change {
        Some(change) if change.abs() < NO_CHANGE => {
            return format!(
                "{name} took the same time{unit} as {baseline} ({}).",
                duration(new)
            );
        }
        Some(change) if change < 0.0 => format!("{} less time", percent(-change)),
        Some(change) => format!("{} longer", percent(change)),
        None => "longer".into(),
    };
    // Times that round alike, as 5 h 11 min does, would seem to deny the percentage.
    let (after, before) = match (duration(new), duration(base)) {
        (after, before) if after == before => (format!("{new:.3} s"), format!("{base:.3} s")),
        apart => apart,
    };
    let cores = match (candidate.cores, baselines[0].cores) {
        (Some(new), Some(base))
            if new != base && baselines.iter().all(|each| each.cores == Some(base)) =>
        {
            format!(
                ", with {} against {}",
                counted(new.into(), "core"),
                count(base.into())
            )
        }
        _ => String::new(),
    };
    let range = if is_in_range(figures) {
        ", which is within their range"
    } else {
        ""
    };
    format!("{name} took {how}{unit} than {baseline} ({after} against {before}{cores}){range}.")
}

fn amount(cause: &Cause, causes: &Causes, comparison: &Comparison) -> String {
    let size = cause.seconds.abs();
    let size = if causes.unit == "s" {
        duration(size)
    } else {
        format!("{} {}", number(size), causes.unit)
    };
    let unit = if comparison.per_simulated_day {
        " a day"
    } else {
        ""
    };
    format!(
        "{}{size}{unit}",
        if cause.seconds < 0.0 { "-" } else { "+" }
    )
}

fn cause(causes: &Causes, comparison: &Comparison) -> Option<String> {
    let share = |cause: &Cause| format!("{:.0}%", cause.share.unwrap_or(0.0) * 100.0);
    let whole = match (
        causes.overlapping && comparison.seconds.change.is_some(),
        causes.slower,
    ) {
        (true, _) => "the change",
        (_, true) => "what regions added",
        (_, false) => "what regions saved",
    };
    let first = causes.regions.first()?;
    if causes.spread {
        let names = join(
            causes
                .regions
                .iter()
                .take(3)
                .map(|cause| format!("{} ({})", cause.label, share(cause))),
        );
        let within = causes
            .within
            .as_ref()
            .map(|outer| format!(" {} of it is within {}.", share(outer), outer.label));
        let within = within.unwrap_or_default();
        return Some(format!(
            "The change is spread: no region explains half, and the most is in {names}.{within}"
        ));
    }
    let state = match (first.appeared, first.vanished) {
        (true, _) => ", which is new",
        (_, true) => ", which is gone",
        _ => "",
    };
    let is_notable = !matches!(comparison.seconds.verdict, Verdict::Ok | Verdict::Unknown);
    let role = if is_notable {
        "The main cause is"
    } else {
        "The largest change is in"
    };
    Some(format!(
        "{role} {}{state}: {}, or {} of {whole}.",
        first.label,
        amount(first, causes, comparison),
        share(first)
    ))
}

fn waiting(causes: &Causes, comparison: &Comparison) -> Option<String> {
    let added = comparison.seconds.difference().unwrap_or(0.0);
    let material = |cause: &&Cause| {
        (cause.seconds > 0.0) == causes.slower && cause.seconds.abs() >= added.abs() * MATERIAL
    };
    let named = causes.waiting.iter().filter(material).take(3);
    let names =
        join(named.map(|cause| format!("{} ({})", cause.label, amount(cause, causes, comparison))));
    (!names.is_empty()).then(|| {
        format!("No region's own work accounts for it; the change is in waiting, in {names}.")
    })
}

fn is_changed(comparison: &Comparison) -> bool {
    !is_in_range(&comparison.seconds)
        && comparison
            .seconds
            .change
            .is_some_and(|change| change.abs() >= NO_CHANGE)
}

fn is_in_range(figures: &Change) -> bool {
    figures.base_min <= figures.new && figures.new <= figures.base_max
}

fn no_cause(comparison: &Comparison) -> Option<String> {
    let has = |verdict| {
        comparison
            .regions
            .iter()
            .any(|region| region.figures.verdict == verdict)
    };
    let words = if has(Verdict::Appeared) && has(Verdict::Vanished) {
        "The change lies outside the timed regions, or in one that seems to have been renamed."
    } else {
        "The change lies outside the timed regions."
    };
    (is_changed(comparison) && !comparison.regions.is_empty()).then(|| words.into())
}

/// A region can fail without being the cause: it was named, or only its slowest rank grew.
fn failure(comparison: &Comparison, said: &str) -> Option<String> {
    let failed = comparison
        .regions
        .iter()
        .filter(|region| region.figures.verdict == Verdict::Regression);
    let failed = failed.filter(|region| region.named || !region.wrapper);
    if failed
        .clone()
        .any(|region| region.path.last().is_some_and(|name| said.contains(name)))
    {
        return None;
    }
    let region = failed.min_by_key(|region| region.waiting)?;
    let by = region
        .figures
        .change
        .map(|change| format!(", {} longer on its slowest rank", percent(change)));
    Some(format!(
        "{} fails the gate{}.",
        region.label,
        by.unwrap_or_default()
    ))
}

fn energy(comparison: &Comparison) -> Option<String> {
    let energy = comparison.energy.as_ref()?;
    let (what, figures) = match (energy.gated.verdict, energy.comparable, energy.modelled) {
        (Verdict::Regression, ..) => ("Measured energy", &energy.gated),
        (_, false, _) => return None,
        (_, _, true) => ("Energy, not all of it measured,", &energy.joules),
        _ => ("Energy", &energy.joules),
    };
    let change = figures.change.filter(|change| change.abs() >= NO_CHANGE)?;
    Some(format!(
        "{what} {} by {}.",
        if change > 0.0 { "rose" } else { "fell" },
        percent(change.abs())
    ))
}
