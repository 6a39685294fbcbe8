//! A comparison in words.

use super::{Cause, Causes, Comparison, Verdict};
use crate::prelude::*;
use crate::text::{count, duration, number, percent};

/// A change that would be printed as 0.0%.
const NO_CHANGE: f64 = 0.0005;

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn join(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub(super) fn sentences(comparison: &Comparison) -> String {
    let cause = comparison.causes.as_ref().map(|causes| cause(causes, comparison.per_simulated_day));
    let parts = [Some(time(comparison)), cause.or_else(|| no_cause(comparison)), energy(comparison)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn time(comparison: &Comparison) -> String {
    let Some((candidate, baselines)) = comparison.runs.split_last() else { return String::new() };
    let (name, figures) = (&candidate.name, &comparison.seconds);
    let baseline = match baselines {
        [only] => only.name.clone(),
        _ => format!("the median of {} baselines", baselines.len()),
    };
    let Some((base, new)) = figures.base.zip(figures.new) else {
        return format!("The whole times of {name} and {baseline} are not known.");
    };
    let unit = if comparison.per_simulated_day { " per simulated day" } else { "" };
    let how = match figures.change {
        Some(change) if change.abs() < NO_CHANGE => {
            return format!("{name} took the same time{unit} as {baseline} ({}).", duration(new));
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
        (Some(new), Some(base)) if new != base && baselines.iter().all(|each| each.cores == Some(base)) => {
            format!(", with {} cores against {}", count(new.into()), count(base.into()))
        }
        _ => String::new(),
    };
    let in_range = figures.base_min.zip(figures.base_max).is_some_and(|(least, most)| (least..=most).contains(&new));
    let range = if in_range { ", which is within their range" } else { "" };
    format!("{name} took {how}{unit} than {baseline} ({after} against {before}{cores}){range}.")
}

fn cause(causes: &Causes, per_simulated_day: bool) -> String {
    let amount = |cause: &Cause| {
        let size = cause.seconds.abs();
        let size = if causes.unit == "s" { duration(size) } else { format!("{} {}", number(size), causes.unit) };
        let unit = if per_simulated_day { " a day" } else { "" };
        format!("{}{size}{unit}", if cause.seconds < 0.0 { "-" } else { "+" })
    };
    let share = |cause: &Cause| format!("{:.0}%", cause.share.unwrap_or(0.0) * 100.0);
    let what = if causes.slower { "added" } else { "saved" };
    match &causes.regions[..] {
        [] => {
            let names = join(causes.waiting.iter().take(3).map(|cause| format!("{} ({})", cause.label, amount(cause))));
            format!("No region's own work accounts for it; the change is in waiting, in {names}.")
        }
        [first, ..] if !causes.spread => {
            let state = match (first.appeared, first.vanished) {
                (true, _) => ", which is new",
                (_, true) => ", which is gone",
                _ => "",
            };
            format!(
                "The main cause is {}{state}: {}, or {} of the time {what}.",
                first.label,
                amount(first),
                share(first)
            )
        }
        several => {
            let names = join(several.iter().take(3).map(|cause| format!("{} ({})", cause.label, share(cause))));
            let within = causes.within.as_ref();
            let within = within.map(|outer| format!(" {} of it is within {}.", share(outer), outer.label));
            let within = within.unwrap_or_default();
            format!(
                "The change is spread: no region explains half of the time {what}, and the most is in {names}.{within}"
            )
        }
    }
}

fn no_cause(comparison: &Comparison) -> Option<String> {
    let changed = comparison.seconds.change.is_none_or(|change| change.abs() >= NO_CHANGE);
    (changed && !comparison.regions.is_empty()).then(|| "No timed region accounts for a change.".into())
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
    Some(format!("{what} {} by {}.", if change > 0.0 { "rose" } else { "fell" }, percent(change.abs())))
}
