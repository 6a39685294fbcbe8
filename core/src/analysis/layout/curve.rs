//! One component's time against its own ranks.
//!
//! Between two counts that were run it follows Amdahl's law through both, and beyond the last it goes on as it ended.

use crate::analysis::statistics::{median, usual_spread};
use crate::prelude::*;

/// The part of its time that a component which ran on one count is taken to keep, however many ranks it has.
pub(crate) const ASSUMED_SERIAL: Estimate = Estimate {
    low: 0.0,
    middle: 0.15,
    high: 0.4,
};
/// How far the serial part beyond the counts that were run may be from that between the last two.
const SERIAL_DOUBT: f64 = 0.15;
/// How far the curve may sag or bulge between two counts: this part of its time, for each unit of their logarithms.
const BEND: f64 = 0.1;
/// Counts within this ratio are too close for their difference to show through the noise.
const DISTINCT: f64 = 1.2;

/// A figure with its range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    pub low: f64,
    pub middle: f64,
    pub high: f64,
}

/// The runs at about one count.
#[derive(Clone, Copy)]
struct Knot {
    ranks: f64,
    time: Estimate,
}

#[derive(Default)]
pub(super) struct Curve {
    /// Fewest ranks first. There is none for a component whose own work is not known.
    knots: Vec<Knot>,
}

/// Amdahl's law: the time on `ratio` times the ranks, as a part of the time now.
fn amdahl(serial: f64, ratio: f64) -> f64 {
    serial + (1.0 - serial) / ratio
}

impl Curve {
    /// Takes each run's ranks and time.
    pub(super) fn through(points: &[(u32, f64)]) -> Self {
        let mut by_ranks: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
        for &(ranks, time) in points {
            by_ranks.entry(ranks).or_default().push(time);
        }
        let mut knots = Vec::new();
        while let Some(&fewest) = by_ranks.keys().next() {
            let limit = libm::ceil(f64::from(fewest) * DISTINCT) as u32;
            let rest = by_ranks.split_off(&limit);
            let near = core::mem::replace(&mut by_ranks, rest);
            knots.push(Knot::of(&near));
        }
        Self { knots }
    }

    /// Whether it rests on one count, and so on the assumed scaling.
    pub(super) fn is_assumed(&self) -> bool {
        self.knots.len() == 1
    }

    /// The count at which the runs differ most, and by what part of their time.
    pub(super) fn widest_spread(&self) -> Option<(u32, f64)> {
        let spreads = (self.knots.iter())
            .map(|knot| (knot.ranks as u32, knot.time.high / knot.time.low - 1.0));
        spreads.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn at(&self, ranks: u32) -> Estimate {
        let ranks = f64::from(ranks);
        let above = self.knots.partition_point(|knot| knot.ranks < ranks);
        match self.knots[..] {
            [] => Estimate::default(),
            [only] => only.extended(ranks, ASSUMED_SERIAL),
            [first, second, ..] if above == 0 => {
                first.extended(ranks, first.serial_towards(second))
            }
            [.., other, last] if above == self.knots.len() => {
                last.extended(ranks, last.serial_towards(other))
            }
            _ => between(self.knots[above - 1], self.knots[above], ranks),
        }
    }
}

impl Knot {
    /// Takes the times at counts that are close together, of which there is at least one.
    fn of(near: &BTreeMap<u32, Vec<f64>>) -> Self {
        let ranks = f64::from(near.keys().nth(near.len() / 2).copied().unwrap_or(1));
        let mut times = Vec::new();
        for (&own, at_own) in near {
            let factor = amdahl(ASSUMED_SERIAL.middle, ranks / f64::from(own));
            times.extend(at_own.iter().map(|time| Some(time * factor)));
        }
        let (low, high) = usual_spread(times.clone()).unwrap_or_default();
        let middle = median(times).unwrap_or_default();
        let time = Estimate { low, middle, high };
        Self { ranks, time }
    }

    /// The serial part of its time, by the law that leads to `other`.
    fn serial_towards(self, other: Self) -> Estimate {
        let ideal = self.ranks / other.ranks;
        let middle = (other.time.middle / self.time.middle - ideal) / (1.0 - ideal);
        // Better than ideal scaling comes of caches, and does not go on.
        let (least, most) = if ideal > 1.0 { (0.0, 2.0) } else { (-0.5, 1.0) };
        let within = |serial: f64| serial.max(least).min(most);
        let middle = within(middle);
        Estimate {
            low: within(middle - SERIAL_DOUBT),
            middle,
            high: within(middle + SERIAL_DOUBT),
        }
    }

    fn extended(self, ranks: f64, serial: Estimate) -> Estimate {
        let ratio = ranks / self.ranks;
        let ends = [amdahl(serial.low, ratio), amdahl(serial.high, ratio)];
        Estimate {
            low: self.time.low * ends[0].min(ends[1]),
            middle: self.time.middle * amdahl(serial.middle, ratio),
            high: self.time.high * ends[0].max(ends[1]),
        }
    }
}

fn between(below: Knot, above: Knot, ranks: f64) -> Estimate {
    let along = (1.0 / below.ranks - 1.0 / ranks) / (1.0 / below.ranks - 1.0 / above.ranks);
    let mix = |from: f64, to: f64| from + (to - from) * along;
    let (before, after) = (
        libm::log(ranks / below.ranks),
        libm::log(above.ranks / ranks),
    );
    let bend = 1.0 + BEND * before * after / (before + after);
    Estimate {
        low: mix(below.time.low, above.time.low) / bend,
        middle: mix(below.time.middle, above.time.middle),
        high: mix(below.time.high, above.time.high) * bend,
    }
}
