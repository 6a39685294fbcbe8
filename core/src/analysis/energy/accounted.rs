//! Energy by a scheduler's accounting, which is of whole nodes and has no components.

use super::meters::Meters;
use super::total::emissions;
use super::{Component, Components, Energy, Reason, Settings};
use crate::analysis::recording::{Job, Node, Resolution};
use crate::model::Run;
use crate::model::recording::{Recording, Role};
use crate::model::warning::EnergyWarning;
use crate::prelude::*;

/// Readings that were asked for during a job stand for it if they cover this share of it, less these seconds for the first answer.
const LEAST_COVERAGE: (f64, f64) = (0.99, 0.5);
/// A job must last this many of the meter's updates, since it can gain or lose one at each end.
const LEAST_UPDATES: f64 = 20.0;

/// The sum over a run's segments, if every one has a figure.
pub(super) fn joules(run: &Run, warnings: &mut Vec<EnergyWarning>) -> Option<f64> {
    let mut jobs = vec![Vec::new(); run.segments.len()];
    for (placed, table) in run.profiles().filter(|(_, table)| table.is_allocation()) {
        if let Some(segment) = placed.segment {
            jobs[segment].push(table.facts.joules);
        }
    }
    let mut is_partial = false;
    let of_segment = |(jobs, recordings): (&Vec<Option<f64>>, Vec<&Recording>)| match jobs[..] {
        [Some(joules)] => Some(joules),
        _ if !was_asked(&recordings) => None,
        _ => {
            let joules = asked_during(&recordings);
            is_partial |= joules.is_none();
            joules
        }
    };
    let each: Vec<_> = jobs.iter().zip(run.recordings()).map(of_segment).collect();
    if is_partial {
        warnings.push(EnergyWarning::PartlyAccounted);
    }
    let (accounted, segments) = (each.iter().flatten().count(), each.len());
    if (1..segments).contains(&accounted) {
        warnings.push(EnergyWarning::UnaccountedSegments {
            accounted,
            segments,
        });
    }
    each.into_iter()
        .sum::<Option<f64>>()
        .filter(|_| accounted > 0)
}

fn was_asked(recordings: &[&Recording]) -> bool {
    let tracks = recordings.iter().flat_map(|recording| &recording.tracks);
    let mut counters = tracks.filter_map(|track| track.channel.energy.as_ref());
    counters.any(|counter| counter.role() == Role::Step)
}

/// What the scheduler told the recorders of one job, if that is of all its nodes for all its time.
fn asked_during(recordings: &[&Recording]) -> Option<f64> {
    let job = Job::of(recordings);
    let seconds = job.seconds?;
    let (mut joules, mut nodes) = (0.0, 0);
    for node in &Node::all(recordings) {
        let meters = Meters::of(node, &Settings::default(), Resolution::Thinned);
        for meter in meters.counted(Role::Step) {
            let is_long_enough = seconds * 1e6 >= meter.counter.update_us as f64 * LEAST_UPDATES;
            let figure = meter.over(&node.span).filter(|_| is_long_enough)?;
            joules += (figure.covered >= seconds * LEAST_COVERAGE.0 - LEAST_COVERAGE.1)
                .then_some(figure.joules)?;
            nodes += usize::from(meter.counter.covers.place.last()?.parse::<u16>().ok()?);
        }
    }
    (nodes == job.hosts.len() + job.missing_nodes).then_some(joules)
}

/// The energy of a run of which nothing else was measured. `recorded` is what its recordings give without models.
pub(super) fn as_total(joules: f64, recorded: Option<Energy>, settings: Settings) -> Energy {
    let mut components = Components::<Component>::default();
    for component in components.each_mut() {
        component.reasons.push(Reason::WithinAccounting);
    }
    Energy {
        joules: Some(joules),
        measured_joules: Some(joules),
        modelled_joules: Some(0.0),
        scheduler_joules: Some(joules),
        is_from_scheduler: true,
        has_every_segment: true,
        components,
        emissions: emissions(&[(joules, settings)]),
        ..recorded.unwrap_or_default()
    }
}
