//! The time of any layout: each component's curve, the arrangement, and what those leave unexplained.

use super::arrangement::Arrangement;
use super::curve::{Curve, Estimate};
use super::nodes::Nodes;
use super::observed::Observed;
use super::waiting;
use crate::analysis::LayoutError;
use crate::analysis::statistics::{median, usual_spread};
use crate::prelude::*;

/// The part by which a run differs from its repeat, where no repeat shows more.
const NOISE: f64 = 0.02;
/// With one layout, another's unexplained time may be anything from none to this much more of the run.
const OVERHEAD_DOUBT: f64 = 0.05;
/// A layout whose counts differ by this ratio from any that was run is a new one altogether.
const NOVEL: f64 = 1.5;
/// Sets of ranks take turns if the busiest works for less of the run than this, and their times add up to it within that.
const FAR_FROM_BUSY: f64 = 0.7;
const ADDS_UP: f64 = 0.1;

/// One of the last run's components.
pub(super) struct Part {
    pub name: String,
    pub curve: Curve,
    /// Each run's ranks and time.
    pub points: Vec<(u32, f64)>,
    /// Its timer runs while it waits for others.
    pub waits: bool,
}

/// The runs on one layout.
pub(super) struct Tried {
    pub counts: Vec<u32>,
    /// For each, the run loop's time over its busiest ranks'.
    pub factors: Vec<f64>,
}

pub(super) struct Model {
    pub parts: Vec<Part>,
    pub arrangement: Arrangement,
    /// The sets of ranks run one after another.
    pub alternates: bool,
    pub nodes: Nodes,
    /// The last run's counts.
    pub present: Vec<u32>,
    /// Ranks of the job that run none of the components, such as I/O servers.
    pub other_ranks: u32,
    pub tried: Vec<Tried>,
}

impl Model {
    /// `last` is the last of `runs`.
    pub(super) fn new(
        runs: &[Observed],
        last: &Observed,
        node_size: Option<u32>,
    ) -> Result<Self, LayoutError> {
        let run = last.name.clone();
        let mut arrangement = last
            .arrangement()
            .ok_or(LayoutError::NoArrangement { run })?;
        let alternates = runs.iter().all(sets_take_turns);
        if alternates {
            arrangement = arrangement.alternating();
        }
        let components = &last.coupling.components;
        let present = last.counts();
        let used = arrangement.ranks(&present);
        let ranks = last.coupling.ranks.unwrap_or(0).max(used);
        let mut model = Self {
            parts: components
                .iter()
                .map(|each| Part::new(runs, &each.name))
                .collect(),
            arrangement,
            alternates,
            nodes: Nodes::new(runs, last, ranks, node_size),
            present,
            other_ranks: ranks - used,
            tried: Vec::new(),
        };
        for run in runs {
            model.calibrate(run);
        }
        Ok(model)
    }

    fn calibrate(&mut self, run: &Observed) {
        let Some(mut arrangement) = run.arrangement() else {
            return;
        };
        if self.alternates {
            arrangement = arrangement.alternating();
        }
        let mut counts = self.present.clone();
        let mut times = run.times();
        for (component, time) in run.coupling.components.iter().zip(&mut times) {
            let index = self
                .parts
                .iter()
                .position(|part| part.name == component.name);
            if let Some((index, ranks)) = index.zip(component.ranks) {
                counts[index] = ranks;
                if self.parts[index].waits {
                    *time = self.parts[index].curve.at(ranks).middle;
                }
            }
        }
        let known = self.tried.iter().position(|tried| tried.counts == counts);
        let tried = match known {
            Some(index) => &mut self.tried[index],
            None => self.tried.push_mut(Tried {
                counts,
                factors: Vec::new(),
            }),
        };
        tried.factors.push(run.seconds() / arrangement.time(&times));
    }

    pub(super) fn cores(&self, counts: &[u32]) -> u32 {
        let ranks = self.arrangement.ranks(counts);
        self.nodes.cores(ranks.saturating_add(self.other_ranks))
    }

    pub(super) fn times(&self, counts: &[u32]) -> Vec<Estimate> {
        let by_part = self.parts.iter().zip(counts);
        by_part.map(|(part, &ranks)| part.curve.at(ranks)).collect()
    }

    /// The time of the busiest ranks, which is what the search makes least.
    pub(super) fn busiest(&self, counts: &[u32]) -> f64 {
        self.busiest_of(&self.times(counts)).middle
    }

    pub(super) fn busiest_of(&self, times: &[Estimate]) -> Estimate {
        let by = |end: fn(&Estimate) -> f64| {
            self.arrangement
                .time(&Vec::from_iter(times.iter().map(end)))
        };
        Estimate {
            low: by(|time| time.low),
            middle: by(|time| time.middle),
            high: by(|time| time.high),
        }
    }

    /// The run loop's time. Its three doubts are independent, so they add as squares.
    pub(super) fn predict(&self, counts: &[u32]) -> Estimate {
        let times = self.times(counts);
        let busiest = self.busiest_of(&times);
        let factor = self.factor(counts, &times);
        let longest = times.iter().map(|time| time.middle).fold(0.0, f64::max);
        let middle = (busiest.middle * factor.middle).max(longest);
        let doubt = |curves: f64, unexplained: f64| {
            let (curves, unexplained) = (libm::log(curves), libm::log(unexplained));
            libm::exp(libm::hypot(libm::hypot(curves, unexplained), NOISE))
        };
        Estimate {
            low: middle / doubt(busiest.middle / busiest.low, factor.middle / factor.low),
            middle,
            high: middle * doubt(busiest.high / busiest.middle, factor.high / factor.middle),
        }
    }

    /// The run loop's time over the busiest ranks', from the layouts that were run, and most from the nearest.
    fn factor(&self, counts: &[u32], times: &[Estimate]) -> Estimate {
        let (mut sum, mut weights, mut nearest) = (0.0, 0.0, f64::INFINITY);
        for tried in &self.tried {
            let distance = distance(counts, &tried.counts, times);
            let weight = 1.0 / (distance * distance + 1e-12);
            sum += weight * median(tried.factors.iter().copied().map(Some)).unwrap_or(1.0);
            weights += weight;
            nearest = nearest.min(distance);
        }
        let middle = sum / weights;
        let (mut least, mut most) = self.factors();
        if self.tried.len() == 1 {
            (least, most) = (least.min(1.0), most + OVERHEAD_DOUBT);
        }
        let novelty = (nearest / libm::log(NOVEL)).min(1.0);
        Estimate {
            low: middle + (least - middle) * novelty,
            middle,
            high: middle + (most - middle) * novelty,
        }
    }

    /// The usual least and greatest of the runs' times over their busiest ranks'.
    pub(super) fn factors(&self) -> (f64, f64) {
        let all = self.tried.iter().flat_map(|tried| &tried.factors);
        usual_spread(all.copied().map(Some)).unwrap_or((1.0, 1.0))
    }
}

impl Part {
    fn new(runs: &[Observed], name: &str) -> Self {
        let sightings = waiting::sightings(runs, name);
        let waits = waiting::waits(&sightings);
        let working = sightings.iter().filter(|each| !(waits && each.may_wait));
        Self {
            name: name.to_owned(),
            curve: Curve::through(&Vec::from_iter(working.map(|each| (each.ranks, each.time)))),
            points: sightings
                .iter()
                .map(|each| (each.ranks, each.time))
                .collect(),
            waits,
        }
    }

    /// The counts that were run, fewest first.
    pub(super) fn measured_at(&self) -> Vec<u32> {
        Vec::from_iter(BTreeSet::from_iter(self.points.iter().map(|point| point.0)))
    }
}

/// The mean logarithm of the ratios of two layouts' counts, with the components that take longest counting most.
fn distance(a: &[u32], b: &[u32], times: &[Estimate]) -> f64 {
    let whole: f64 = times.iter().map(|time| time.middle).sum();
    let apart = a
        .iter()
        .zip(b)
        .map(|(&a, &b)| libm::log(f64::from(a) / f64::from(b)).abs());
    apart
        .zip(times)
        .map(|(apart, time)| apart * time.middle / whole)
        .sum()
}

fn sets_take_turns(run: &Observed) -> bool {
    run.arrangement().is_some_and(|arrangement| {
        let times = run.times();
        let in_turn = arrangement.alternating().time(&times);
        arrangement.time(&times) < run.seconds() * FAR_FROM_BUSY
            && (in_turn / run.seconds() - 1.0).abs() < ADDS_UP
    })
}
