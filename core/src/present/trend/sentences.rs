//! A trend in words.

use crate::analysis::trend::{Course, LeftOut, Step, TrendFigures};
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::text::{count, counted, first_few, join, percent, whole_percent};

/// What one of a trend's runs is called.
pub(in crate::present) fn noun(trend: &TrendFigures) -> &'static str {
    if trend.segments_of.is_some() {
        "segment"
    } else {
        "run"
    }
}

/// What is timed, at the start of a sentence.
pub(in crate::present) fn time_subject(trend: &TrendFigures) -> String {
    let subject = match &trend.region {
        Some(region) => format!("The time of {region}"),
        None => "Wall time".to_owned(),
    };
    subject + per_day(trend)
}

/// The same for energy.
pub(in crate::present) fn energy_subject(trend: &TrendFigures) -> String {
    let energy = trend.energy.as_ref();
    let provenance = energy.map(|energy| Provenance::new(energy.measured, energy.modelled));
    let subject = provenance.unwrap_or(Provenance::Measured).energy();
    match &trend.region {
        Some(region) => format!("{subject} of {region}{}", per_day(trend)),
        None => format!("{subject}{}", per_day(trend)),
    }
}

fn per_day(trend: &TrendFigures) -> &'static str {
    if trend.per_simulated_day {
        " per simulated day"
    } else {
        ""
    }
}

/// What changed and when.
pub(super) fn lead(trend: &TrendFigures) -> String {
    let mut sentences = course(trend, &trend.time, &time_subject(trend));
    sentences.extend(outliers(trend));
    if let Some(energy) = trend
        .energy
        .as_ref()
        .filter(|energy| energy.course.change.is_some())
    {
        sentences.extend(course(trend, &energy.course, &energy_subject(trend)));
    }
    sentences.extend(left_out(trend));
    sentences.join(" ")
}

fn course(trend: &TrendFigures, course: &Course, subject: &str) -> Vec<String> {
    let noun = noun(trend);
    let mut sentences = Vec::new();
    let largest = course
        .steps
        .iter()
        .max_by(|a, b| a.change.abs().total_cmp(&b.change.abs()));
    match (largest, course.steps.len(), course.noise) {
        (Some(only), 1, _) => sentences.push(format!("{subject} {}.", step(trend, only))),
        (Some(largest), steps, _) => sentences.push(format!(
            "{subject} took {steps} steps; in the largest it {}.",
            step(trend, largest)
        )),
        (None, _, None) => sentences.push(format!(
            "{subject} is known for too few {noun}s to show a step."
        )),
        (None, _, Some(_)) if course.drift.is_some() => {}
        (None, _, Some(noise)) => sentences.push(format!(
            "{subject} shows no step or drift, and varies by about {} from {noun} to {noun}.",
            percent(noise)
        )),
    }
    if let Some(drift) = course.drift {
        let direction = if drift > 0.0 { "up" } else { "down" };
        let opening = match largest {
            Some(_) => "Apart from that it".to_owned(),
            None => format!("{subject} took no step, but"),
        };
        sentences.push(format!(
            "{opening} drifted {direction} by {} from the first {noun} to the last.",
            percent(drift.abs())
        ));
    }
    if let Some(change) = course
        .change
        .filter(|_| course.steps.len() + course.drift.iter().len() > 1)
    {
        sentences.push(format!("Its latest level is {} the first.", above(change)));
    }
    sentences
}

/// `5.0% above`, or `below`.
pub(super) fn above(change: f64) -> String {
    let side = if change < 0.0 { "below" } else { "above" };
    format!("{} {side}", percent(change.abs()))
}

/// A step, in words that follow its subject.
pub(in crate::present) fn step(trend: &TrendFigures, step: &Step) -> String {
    let verb = if step.change > 0.0 { "rose" } else { "fell" };
    let mut text = format!(
        "{verb} by {} at {}",
        percent(step.change.abs()),
        trend.runs[step.at].name
    );
    if let Some(cores) = changed_cores(trend, step) {
        text += &format!(", with {cores}");
    }
    match (&step.cause, step.regions.first()) {
        (Some(path), _) if path.last() == trend.region.as_ref() => text,
        (Some(_), Some(cause)) => format!("{text}, through {}", cause.label),
        (None, Some(_)) => format!("{text}, spread over {}", regions(step)),
        _ => text,
    }
}

/// The regions of a step that no one explains, or else its cause, each with its share.
pub(super) fn regions(step: &Step) -> String {
    let named = if step.cause.is_some() {
        1
    } else {
        step.regions.len()
    };
    join(step.regions.iter().take(named).map(|region| {
        format!(
            "{} ({})",
            region.label,
            whole_percent(region.share.unwrap_or(0.0))
        )
    }))
}

/// Both core counts, if a step came with a change of them.
pub(super) fn changed_cores(trend: &TrendFigures, step: &Step) -> Option<String> {
    let (before, after) = trend.runs.split_at(step.at);
    let old = before.iter().rfind(|run| run.left_out.is_none())?.cores?;
    let new = after[0].cores.filter(|&new| new != old)?;
    Some(format!(
        "{} against {}",
        counted(new.into(), "core"),
        count(old.into())
    ))
}

/// The last run may be the first of a step, which only the next can show.
fn outliers(trend: &TrendFigures) -> Vec<String> {
    let noun = noun(trend);
    let last = trend.runs.len() - 1;
    let departure = |run: usize| {
        Some(above(
            trend.runs[run].seconds? / trend.time.levels[run]? - 1.0,
        ))
    };
    let mut earlier = trend.time.outliers.clone();
    let latest = earlier.pop_if(|run| *run == last).and_then(departure);
    let mut sentences = Vec::new();
    match earlier[..] {
        [] => {}
        [run] => sentences.extend(departure(run).map(|departure| {
            format!(
                "{} is an outlier, {departure} its level.",
                trend.runs[run].name
            )
        })),
        _ => sentences.push(format!(
            "{} are outliers.",
            counted(earlier.len() as u64, noun)
        )),
    }
    sentences.extend(latest.map(|departure| {
        format!(
            "The latest {noun} is {departure} its level; it is too early to say whether that lasts."
        )
    }));
    sentences
}

fn left_out(trend: &TrendFigures) -> Vec<String> {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for run in &trend.runs {
        if let Some(reason) = run.left_out {
            by_reason.entry(reason).or_default().push(&run.name);
        }
    }
    let sentence =
        |(why, names): (_, Vec<_>)| format!("Left out ({}): {}.", reason(why), first_few(names));
    by_reason.into_iter().map(sentence).collect()
}

pub(super) fn reason(reason: LeftOut) -> &'static str {
    match reason {
        LeftOut::Failed => "failed or incomplete",
        LeftOut::NoTime => "no time",
        LeftOut::OtherSource => "timed in another way",
        LeftOut::UnknownLength => "simulated length unknown",
    }
}
