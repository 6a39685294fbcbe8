//! The regions that explain each step, found by comparing the runs just after it with those just before.

use super::course::StepRegion;
use super::points::Point;
use super::{Course, Settings, Step};
use crate::analysis::compare::summaries::for_run;
use crate::analysis::compare::{self, Cause, Changes};
use crate::analysis::members::Members;
use crate::analysis::summary::Options;
use crate::prelude::*;

/// This many runs on each side of a step are compared, at most.
const RUNS_EACH_SIDE: usize = 5;
const MOST_REGIONS: usize = 3;

pub(super) fn explain(
    course: &mut Course,
    points: &[Point],
    members: &Members<'_>,
    options: &Options,
    settings: &Settings,
    name_regions: fn(&mut Step, &Changes),
) {
    let is_typical =
        |run: &usize| course.levels[*run].is_some() && course.outliers.binary_search(run).is_err();
    let starts = course.steps.iter().map(|step| step.at);
    let edges: Vec<_> = [0]
        .into_iter()
        .chain(starts)
        .chain([points.len()])
        .collect();
    for (step, edges) in course.steps.iter_mut().zip(edges.windows(3)) {
        let before = (edges[0]..edges[1])
            .rev()
            .filter(is_typical)
            .take(RUNS_EACH_SIDE);
        let after = (edges[1]..edges[2]).filter(is_typical).take(RUNS_EACH_SIDE);
        let candidates = after.clone().count();
        let chosen: Vec<_> = before.chain(after).map(|run| points[run].member).collect();
        let comparing = compare::Settings {
            candidates: Some(candidates),
            cores: chosen
                .iter()
                .map(|&member| for_run(&settings.cores, member))
                .collect(),
            simulated_days: chosen
                .iter()
                .map(|&member| for_run(&settings.simulated_days, member))
                .collect(),
            ..compare::Settings::default()
        };
        let runs: Vec<_> = chosen.iter().map(|&member| members.get(member)).collect();
        let runs: Vec<_> = runs.iter().map(|run| &**run).collect();
        // Runs that share no region still have their step.
        if let Ok(changes) = Changes::of(&runs, options, &comparing, &mut Vec::new()) {
            name_regions(step, &changes);
        }
    }
}

/// Names the region that explains a step of energy, if the runs were traced.
pub(super) fn of_energy(step: &mut Step, changes: &Changes) {
    let Some(energy) = &changes.energy else {
        return;
    };
    let is_along_step = energy
        .joules
        .change
        .is_some_and(|change| change * step.change > 0.0);
    if let Some((index, share)) = energy.cause_index.filter(|_| is_along_step) {
        let region = &energy.regions[index];
        step.cause = Some(region.path.names().into_iter().map(String::from).collect());
        step.regions = vec![StepRegion {
            label: region.name(),
            share: Some(share),
        }];
    }
}

/// Names the regions that explain a step of time.
pub(super) fn of_time(step: &mut Step, changes: &Changes) {
    let Some(causes) = &changes.causes else {
        return;
    };
    if causes.unexplained || causes.slower != (step.change > 0.0) {
        return;
    }
    let cause = match causes.spread {
        true => causes.within.as_ref(),
        false => causes.regions.first(),
    };
    step.cause = cause.map(|cause| cause.path.names().into_iter().map(String::from).collect());
    let region = |cause: &Cause| StepRegion {
        label: cause.label.clone(),
        share: cause.share,
    };
    let ranked = causes.within.iter().chain(&causes.regions);
    step.regions = ranked.take(MOST_REGIONS).map(region).collect();
}
