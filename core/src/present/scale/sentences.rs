//! A scaling study in words.

use crate::analysis::scale::ScalingFigures;
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::text::{counted, given_percent, join, number, percent, quantity};

/// A fit that misses a run by more than this does not describe the study.
const POOR_FIT: f64 = 0.1;
/// The most regions that one sentence names.
const MOST_NAMED: usize = 3;

fn cores(count: u32) -> String {
    counted(count.into(), "core")
}

/// How far the runs scale.
pub(super) fn lead(scaling: &ScalingFigures) -> String {
    let [first, .., last] = &scaling.runs[..] else {
        let name = scaling.configuration.as_deref().unwrap_or("it");
        return format!("Nothing shows how {name} scales: it ran on only one number of cores.");
    };
    let most = cores(last.cores);
    let fewest = cores(first.cores);
    let efficiency = percent(last.efficiency);
    let subject = match (&scaling.region, &scaling.configuration) {
        (Some(region), Some(name)) => format!("{region} in {name}"),
        (Some(name), None) | (None, Some(name)) => name.clone(),
        (None, None) => "the run".into(),
    };
    let outcome = if scaling.weak {
        let factor = number(1.0 / last.speedup);
        format!(
            "On {most} {subject} takes {factor} times as long as on {fewest}, a weak efficiency of {efficiency}."
        )
    } else {
        let factor = number(last.speedup);
        format!(
            "On {most} {subject} is {factor} times as fast as on {fewest}, an efficiency of {efficiency}."
        )
    };
    let target = given_percent(scaling.target_efficiency);
    let advice = if scaling.efficient_cores == last.cores {
        format!("That meets the target of {target}; more cores were not tried.")
    } else if scaling.efficient_cores == first.cores {
        format!("No run on more than {fewest} meets the target of {target}.")
    } else {
        format!(
            "The largest run that meets the target of {target} is on {}.",
            cores(scaling.efficient_cores)
        )
    };
    format!("{outcome} {advice}")
}

/// What else was found.
pub(super) fn findings(scaling: &ScalingFigures) -> Vec<String> {
    let findings = [
        limits(scaling),
        quickest(scaling),
        amdahl(scaling),
        least_energy(scaling),
    ];
    findings.into_iter().flatten().collect()
}

fn limits(scaling: &ScalingFigures) -> Option<String> {
    let limiting = || scaling.regions.iter().filter(|region| region.limits);
    let stop = limiting().next()?.stops_at?;
    let mut names: Vec<_> = limiting()
        .filter(|region| region.stops_at == Some(stop))
        .map(|region| region.label.clone())
        .collect();
    if names.len() > MOST_NAMED {
        let more = format!("{} more", names.len() - MOST_NAMED);
        names.truncate(MOST_NAMED);
        names.push(more);
    }
    let target = given_percent(scaling.target_efficiency);
    Some(format!(
        "First to stop scaling, with a speed-up below {target} of the run's ideal on {}: {}.",
        cores(stop),
        join(names)
    ))
}

fn quickest(scaling: &ScalingFigures) -> Option<String> {
    let best = scaling
        .runs
        .iter()
        .min_by(|a, b| a.time.total_cmp(&b.time))?;
    if scaling.weak || best.cores == scaling.runs.last()?.cores {
        return None;
    }
    Some(format!(
        "The run is quickest on {}; more make it no faster.",
        cores(best.cores)
    ))
}

fn amdahl(scaling: &ScalingFigures) -> Option<String> {
    let [first, .., last] = &scaling.runs[..] else {
        return None;
    };
    if scaling.weak {
        return None;
    }
    let Some(law) = scaling.amdahl else {
        let is_superlinear = last.speedup > 1.0 && last.efficiency > 1.0;
        let why = if is_superlinear {
            "beat the ideal"
        } else {
            "do not follow it"
        };
        return Some(format!("Amdahl's law is not fitted: the runs {why}."));
    };
    let trust = match law.worst_error {
        None => "Two core counts cannot show whether the law holds.".to_owned(),
        Some(error) if error > POOR_FIT => format!(
            "The fit is poor: it misses one core count by {}.",
            percent(error)
        ),
        Some(error) => format!("It fits every core count within {}.", percent(error)),
    };
    Some(format!(
        "By Amdahl's law, the serial fraction is {} of the time on {}. {trust}",
        percent(law.serial_fraction),
        cores(first.cores)
    ))
}

fn least_energy(scaling: &ScalingFigures) -> Option<String> {
    let least = scaling.least_energy_cores?;
    let best = scaling.runs.iter().find(|point| point.cores == least)?;
    let mut amount = if scaling.weak {
        quantity(best.energy? / f64::from(best.cores), "J") + " a core"
    } else {
        quantity(best.energy?, "J")
    };
    if scaling.per_simulated_day {
        amount += " per simulated day";
    }
    if let Some(caveat) = Provenance::new(best.measured, best.modelled).caveat() {
        amount += &format!(" ({caveat})");
    }
    Some(format!(
        "Of the core counts that were run, energy is least on {}: {amount}.",
        cores(best.cores)
    ))
}
