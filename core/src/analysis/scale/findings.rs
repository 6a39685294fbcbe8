//! A scaling study in words.

use super::Scaling;
use crate::analysis::compare::join;
use crate::prelude::*;
use crate::present::text::{counted, number, percent, quantity};

/// A fit that misses a run by more than this does not describe the study.
const POOR_FIT: f64 = 0.1;

fn cores(count: u32) -> String {
    counted(count.into(), "core")
}

fn target(scaling: &Scaling) -> String {
    percent(scaling.target_efficiency).replace(".0%", "%")
}

pub(super) fn lead(scaling: &Scaling) -> String {
    let [first, .., last] = &scaling.runs[..] else {
        return String::new();
    };
    let (most, fewest, efficiency) = (
        cores(last.cores),
        cores(first.cores),
        percent(last.efficiency),
    );
    let outcome = if scaling.weak {
        let factor = number(1.0 / last.speedup);
        format!(
            "On {most} the run takes {factor} times as long as on {fewest}, a weak efficiency of {efficiency}."
        )
    } else {
        let factor = number(last.speedup);
        format!(
            "On {most} the run is {factor} times as fast as on {fewest}, an efficiency of {efficiency}."
        )
    };
    let (target, best) = (target(scaling), cores(scaling.efficient_cores));
    let advice = if scaling.efficient_cores == last.cores {
        format!("The largest count that was run keeps {target}; more cores were not tried.")
    } else if scaling.efficient_cores == first.cores {
        format!("No count above {fewest} that was run keeps {target}.")
    } else {
        format!("The largest count that keeps {target} is {best}.")
    };
    format!("{outcome} {advice}")
}

pub(super) fn others(scaling: &Scaling) -> Vec<String> {
    [
        limits(scaling),
        quickest(scaling),
        amdahl(scaling),
        energy(scaling),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn limits(scaling: &Scaling) -> Option<String> {
    let limiting: Vec<_> = scaling
        .regions
        .iter()
        .filter(|region| region.limits)
        .collect();
    let at = limiting.first()?.stops_at?;
    let first = limiting.iter().filter(|region| region.stops_at == Some(at));
    let more = first
        .clone()
        .count()
        .checked_sub(3)
        .filter(|&more| more > 0)
        .map(|more| format!("{more} more"));
    let names = join(first.take(3).map(|region| region.label.clone()).chain(more));
    Some(format!(
        "First to stop scaling, below {} on {}: {names}.",
        target(scaling),
        cores(at)
    ))
}

fn quickest(scaling: &Scaling) -> Option<String> {
    let best = scaling
        .runs
        .iter()
        .min_by(|a, b| a.time.total_cmp(&b.time))
        .filter(|_| !scaling.weak)?;
    (best.cores != scaling.runs.last()?.cores).then(|| {
        format!(
            "The run is quickest on {}; more make it no faster.",
            cores(best.cores)
        )
    })
}

fn amdahl(scaling: &Scaling) -> Option<String> {
    let [first, .., last] = &scaling.runs[..] else {
        return None;
    };
    let Some(law) = scaling.amdahl else {
        let why = if last.speedup > 1.0 && last.efficiency > 1.0 {
            "beat the ideal"
        } else {
            "do not follow it"
        };
        return (!scaling.weak).then(|| format!("Amdahl's law is not fitted: the runs {why}."));
    };
    let trust = match law.worst_error {
        None => "Two counts cannot show whether the law holds.".to_owned(),
        Some(error) if error > POOR_FIT => format!(
            "The fit is poor: it misses one count by {}.",
            percent(error)
        ),
        Some(error) => format!("It fits every count within {}.", percent(error)),
    };
    let (serial, fewest) = (percent(law.serial_fraction), cores(first.cores));
    Some(format!(
        "By Amdahl's law, the serial fraction is {serial} of the time on {fewest}. {trust}"
    ))
}

fn energy(scaling: &Scaling) -> Option<String> {
    let best = scaling
        .runs
        .iter()
        .find(|point| Some(point.cores) == scaling.least_energy_cores)?;
    let (amount, mut units) = (best.energy?, String::new());
    let amount = if scaling.weak {
        amount / f64::from(best.cores)
    } else {
        amount
    };
    let qualifiers = [
        (scaling.weak, " a core"),
        (scaling.per_simulated_day, " per simulated day"),
        (best.modelled, ", not all of it measured"),
    ];
    units.extend(
        qualifiers
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, words)| words),
    );
    Some(format!(
        "Of the counts that were run, energy is least on {}: {}{units}.",
        cores(best.cores),
        quantity(amount, "J")
    ))
}
