//! A comparison in words.

use super::{Comparison, NO_CHANGE, median_name, side_name};
use crate::analysis::compare::{Cause, Causes, Change, RunFacts, Verdict};
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::text::{
    count, counted, duration, join, number, percent, signed_percent, whole_percent,
};

/// A connector that changed by less of the run's change than this goes unnamed.
const MATERIAL_WAIT: f64 = 0.1;
/// The most regions that one sentence names.
const MOST_NAMED: usize = 3;

/// What changed and why.
pub(super) fn lead(comparison: &Comparison) -> String {
    let cause = match (comparison.named_causes(), comparison.causes_of_change()) {
        (Some(causes), _) if causes.spread => Some(spread_causes(causes, comparison)),
        (Some(causes), _) => main_cause(causes, comparison),
        (None, Some(causes)) => waiting(causes, comparison).or_else(|| no_cause(comparison)),
        (None, None) => no_cause(comparison),
    };
    let failure = failure(comparison, cause.as_deref().unwrap_or_default());
    let sentences = [
        time(comparison),
        cause,
        failure,
        energy(comparison),
        added_segments(comparison),
    ];
    sentences
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

fn time(comparison: &Comparison) -> Option<String> {
    let (baselines, candidates) = comparison.sides();
    let figures = &comparison.seconds;
    let baseline = median_name(baselines, "baseline");
    let name = match candidates {
        [only] => only.name.clone(),
        _ => format!("The median of {}", side_name(candidates, "new run")),
    };
    let Some((base, new)) = figures.base.zip(figures.new) else {
        return Some(format!(
            "The wall times of {} and {baseline} cannot be compared.",
            side_name(candidates, "new run")
        ));
    };
    let unit = match &comparison.region {
        Some(region) => format!("{} in {region}", per_day(comparison)),
        None => per_day(comparison).to_owned(),
    };
    let noise = match figures.is_real() {
        Some(true) => format!("; the difference is real{}", interval(figures)),
        Some(false) => format!("; the difference is within the noise{}", interval(figures)),
        None => String::new(),
    };
    let how = match figures.change {
        Some(change) if change.abs() < NO_CHANGE => {
            return Some(format!(
                "{name} took the same time{unit} as {baseline} ({}){noise}.",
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
    let cores = changed_cores(candidates, baselines).unwrap_or_default();
    let range = if figures.is_within_range() && noise.is_empty() && figures.verdict == Verdict::Ok {
        ", which is within their range"
    } else {
        ""
    };
    Some(format!(
        "{name} took {how}{unit} than {baseline} ({times}{cores}){range}{noise}."
    ))
}

/// A change's interval in brackets, if it has one.
fn interval(figures: &Change) -> String {
    let ends = figures.interval.map(|ends| ends.map(signed_percent));
    ends.map_or(String::new(), |[low, high]| {
        format!(" (95% interval: {low} to {high})")
    })
}

/// Recordings that follow one another are segments too, so what was meant as repeats may have been added up.
fn added_segments(comparison: &Comparison) -> Option<String> {
    let counts = comparison.runs.iter().map(|run| run.segments as u64);
    let (fewest, most) = (
        counts.clone().min()?,
        counts.max().filter(|&most| most > 1)?,
    );
    let segments = counted(most, "segment");
    Some(if fewest == most {
        format!("Each run is the sum of {segments}.")
    } else {
        format!(
            "Each run is the sum of its segments, which number {} to {}.",
            count(fewest),
            count(most)
        )
    })
}

fn per_day(comparison: &Comparison) -> &'static str {
    if comparison.per_simulated_day {
        " per simulated day"
    } else {
        ""
    }
}

/// Both core counts, if the baselines all had one and the candidate another.
fn changed_cores(candidates: &[RunFacts], baselines: &[RunFacts]) -> Option<String> {
    let shared = |runs: &[RunFacts]| {
        let cores = runs.first()?.cores;
        cores.filter(|_| runs.iter().all(|run| run.cores == cores))
    };
    let base = shared(baselines)?;
    let new = shared(candidates).filter(|&new| new != base)?;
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

/// A region can fail the gate in a run that is quicker as a whole. The causes are then those of the time added.
fn go_against_run(causes: &Causes, comparison: &Comparison) -> bool {
    let added = comparison.seconds.difference();
    causes.slower && added.is_some_and(|added| added < 0.0)
}

fn spread_causes(causes: &Causes, comparison: &Comparison) -> String {
    let subject = if go_against_run(causes, comparison) {
        "Some regions grew all the same. The time added"
    } else {
        "The change"
    };
    let largest = causes.regions.iter().take(MOST_NAMED);
    let names = join(largest.map(|cause| format!("{} ({})", cause.label, share(cause))));
    let mut text =
        format!("{subject} is spread: no region explains half, and the most is in {names}.");
    if let Some(outer) = &causes.within {
        text += &format!(" {} of it is within {}.", share(outer), outer.label);
    }
    text
}

fn main_cause(causes: &Causes, comparison: &Comparison) -> Option<String> {
    let cause = causes.regions.first()?;
    let is_against_run = go_against_run(causes, comparison);
    let role = match comparison.seconds.verdict {
        _ if is_against_run => "Some regions grew all the same, and most of all",
        Verdict::Ok | Verdict::Undecided | Verdict::Unknown => "The largest change is in",
        _ => "The main cause is",
    };
    let state = match (cause.appeared, cause.vanished) {
        (true, _) if cause.net => ", which is new, less what it replaces",

        (true, _) => ", which is new",
        (_, true) => ", which is gone",
        _ => "",
    };
    let whole = if causes.overlapping && comparison.seconds.change.is_some() && !is_against_run {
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
    if comparison.has_unlike_traces {
        return Some("The traces cover unlike parts of the runs, so they cannot show why.".into());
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
    let mut names = failed.iter().map(|region| region.path.name());
    if names.any(|name| said.contains(name)) {
        return None;
    }
    let region = failed.iter().min_by_key(|region| region.waiting)?;
    let label = &region.label;
    let on_rank = if region.window {
        ""
    } else {
        " on its slowest rank"
    };
    Some(match region.figures.change {
        Some(change) => format!(
            "{label} fails the gate, {} longer{on_rank}.",
            percent(change)
        ),
        None => format!("{label} fails the gate."),
    })
}

fn energy(comparison: &Comparison) -> Option<String> {
    let energy = comparison.energy.as_ref()?;
    let (subject, figures) = if energy.gated.verdict.stops_gate() {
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
    let doubt = if figures.is_real() == Some(false) {
        ", which may be chance"
    } else {
        ""
    };
    let mut text = format!(
        "{subject} {verb} by {}{doubt}{}.",
        percent(change.abs()),
        interval(figures)
    );
    let is_along_whole = energy
        .joules
        .change
        .is_some_and(|whole| whole * change > 0.0);
    if doubt.is_empty()
        && is_along_whole
        && let Some(cause) = super::region_energy::sentence(energy, &comparison.unit("J"))
    {
        text += &format!(" {cause}");
    }
    Some(text)
}
