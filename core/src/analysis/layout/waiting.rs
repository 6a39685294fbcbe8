//! Finds components whose own timer runs while they wait for another, so that more ranks would not shorten it.

use super::observed::Observed;
use crate::analysis::coupling::Component;
use crate::prelude::*;

/// Components that take this much of the run loop may be what another is waiting for.
const EXPLAINS: f64 = 0.7;
/// The ranks of a component that waits in its timer are in one timer or another for this much of the run loop.
const FILLS: f64 = 0.95;
/// A coupler that takes this much of the run loop is doing more than coupling.
const LONG_FOR_A_COUPLER: f64 = 0.25;
/// Times within this ratio may differ by noise alone.
const NOISE: f64 = 1.1;
/// On this many times the ranks, a component that works is quicker.
const MANY_MORE: f64 = 1.4;

/// One component in one run.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    run: &'a Observed,
    component: &'a Component,
    pub ranks: u32,
    pub time: f64,
    /// Its ranks are never seen to wait, while other ranks are busy for long enough to have held them up.
    pub may_wait: bool,
}

pub(super) fn sightings<'a>(runs: &'a [Observed], name: &str) -> Vec<Sighting<'a>> {
    runs.iter().filter_map(|run| sighting(run, name)).collect()
}

fn sighting<'a>(run: &'a Observed, name: &str) -> Option<Sighting<'a>> {
    let components = &run.coupling.components;
    let index = components.iter().position(|each| each.name == name)?;
    let (times, whole) = (run.times(), run.seconds());
    let may_wait = run.arrangement().is_some_and(|arrangement| {
        let busiest_with = |time: f64| {
            let mut times = times.clone();
            times[index] = time;
            arrangement.time(&times)
        };
        // Made longer than all the rest, it is on the busiest ranks.
        let extra: f64 = times.iter().sum();
        let its_ranks = busiest_with(times[index] + extra) - extra;
        let other_ranks = busiest_with(-extra);
        its_ranks >= whole * FILLS && other_ranks >= whole * EXPLAINS
    });
    Some(Sighting {
        run,
        component: &components[index],
        ranks: components[index].ranks?,
        time: times[index],
        may_wait,
    })
}

/// Whether the runs show that a component waits within its timer.
pub(super) fn waits(sightings: &[Sighting<'_>]) -> bool {
    let by_layout: BTreeMap<_, _> = (sightings.iter())
        .map(|each| ((each.ranks, each.ranks_of_others()), each))
        .collect();
    by_layout.values().filter(|each| each.may_wait).any(|each| {
        let is_coupler = each.run.is_coupler(each.component);
        each.component.clues.named_waits * 2.0 > each.component.seconds
            || is_coupler && each.time > each.run.seconds() * LONG_FOR_A_COUPLER
            || by_layout
                .values()
                .any(|other| each.is_too_long_beside(other))
    })
}

impl Sighting<'_> {
    fn ranks_of_others(&self) -> BTreeMap<&str, Option<u32>> {
        let all = self.run.coupling.components.iter();
        let others = all.filter(|each| each.name != self.component.name);
        others
            .map(|each| (each.name.as_str(), each.ranks))
            .collect()
    }

    /// Its own ranks cannot be why it took this long, given what it took in the other run.
    fn is_too_long_beside(&self, other: &Self) -> bool {
        let ratio = f64::from(self.ranks) / f64::from(other.ranks);
        let excess = self.time - other.time * (1.0 / ratio).max(1.0) * NOISE;
        let followed_the_run = self.run.seconds() - other.run.seconds() > excess;
        if excess > self.run.seconds() * (1.0 - FILLS) && followed_the_run {
            return self.ranks_of_others() != other.ranks_of_others();
        }
        // A run can also be held up by a component that has stopped scaling. Then the others have time to spare.
        let is_no_quicker = ratio >= MANY_MORE && self.time * NOISE > other.time;
        is_no_quicker && other.may_wait && self.others_fill_the_run() && other.others_fill_the_run()
    }

    fn others_fill_the_run(&self) -> bool {
        let mut times = self.run.times();
        for (time, each) in times.iter_mut().zip(&self.run.coupling.components) {
            if each.name == self.component.name {
                *time = 0.0;
            }
        }
        let is_material = self.time > self.run.seconds() * LONG_FOR_A_COUPLER;
        let busiest = self.run.arrangement().map(|all| all.time(&times));
        is_material && busiest >= Some(self.time * FILLS)
    }
}
