//! Whatever goes wrong with a counter, and wherever, the joules are near the truth or `coverage` says what is missing.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sampler_core::formats::read::{Keep, Reader};
use sampler_core::model::recording::{ChunkBuilder, Entry};
use sampler_core::{Options, Run, Summary};
use serde_json::{Value, json};

use crate::stored::{Stored, gpu, rapl};

/// A stall shorter than this can go unnoticed.
const STALL_SECONDS: f64 = 3.0;
/// How many good readings it takes to tell a fault from what lies beside it.
const MARGIN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sensor {
    Rapl { range: i64 },
    Gpu { has_power: bool },
    Cray,
}

impl Sensor {
    fn units_per_joule(self) -> f64 {
        match self {
            Self::Rapl { .. } => 1e6,
            Self::Gpu { .. } => 1e3,
            Self::Cray => 1.0,
        }
    }

    /// What the manual gives as the most that it can draw.
    fn max_watts(self) -> f64 {
        match self {
            Self::Rapl { .. } => 2000.0,
            Self::Gpu { .. } => 2500.0,
            Self::Cray => 8000.0,
        }
    }

    /// The joules at which it wraps, or else as many as weeks of running give.
    fn top(self) -> f64 {
        match self {
            Self::Rapl { range } => range as f64 / 1e6,
            _ => 1e9,
        }
    }

    fn channels(self) -> Vec<Value> {
        match self {
            Self::Rapl { range } => vec![rapl("package-0", range as u64)],
            Self::Gpu { .. } => vec![gpu("energy"), gpu("power")],
            Self::Cray => {
                vec![json!({"quantity": "energy", "source": "cray", "device": "cpu_energy"})]
            }
        }
    }

    fn raw(self, joules: f64) -> i64 {
        let units = (joules * self.units_per_joule()) as i64;
        match self {
            Self::Rapl { range } => units.rem_euclid(range),
            _ => units.max(0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// Readings fail.
    Unread,
    /// Readings are 0.
    Zero,
    /// Each reading is another share of the counter's top.
    Garbage([f64; 6]),
    /// Readings are off by so many joules, up or down.
    Offset(f64),
    /// The counter stands still, and then shows all that it missed.
    Late,
    /// The counter stands still, and then carries on from there.
    Stall,
    /// It begins again from 0.
    Restart,
}

#[derive(Clone, Debug)]
struct Case {
    sensor: Sensor,
    interval: f64,
    /// The power in each interval.
    watts: Vec<f64>,
    /// Where the counter begins, as a share of its top; if none, so that it wraps at `wrap_at`.
    start: Option<f64>,
    wrap_at: Index,
    /// Each with its first row and its length.
    faults: Vec<(Fault, usize, usize)>,
}

fn fault() -> impl Strategy<Value = (Fault, usize)> {
    let offset = (0.0..6.0f64, any::<bool>()).prop_map(|(digits, is_up)| {
        Fault::Offset(10f64.powf(digits) * if is_up { 1.0 } else { -1.0 })
    });
    prop_oneof![
        (Just(Fault::Unread), 1..5usize),
        (Just(Fault::Zero), prop_oneof![1..7usize, 1..400usize]),
        (
            prop::array::uniform6(0.0..1.0f64).prop_map(Fault::Garbage),
            1..7usize
        ),
        (offset, 1..7usize),
        (Just(Fault::Late), 1..40usize),
        (Just(Fault::Stall), prop_oneof![1..40usize, 1..900usize]),
        (Just(Fault::Restart), Just(1usize)),
    ]
}

fn case() -> impl Strategy<Value = Case> {
    let sensors = vec![
        Sensor::Rapl {
            range: 262_143_328_850,
        },
        Sensor::Rapl {
            range: 65_532_610_987,
        },
        Sensor::Gpu { has_power: false },
        Sensor::Gpu { has_power: true },
        Sensor::Cray,
    ];
    let noise = prop_oneof![
        prop::collection::vec(0.8..1.2f64, 10..60),
        prop::collection::vec(0.8..1.2f64, 10..1200)
    ];
    // One in four lies at each end of the recording.
    let place = prop_oneof![Just(0.0), 0.0..1.0f64, 0.0..1.0f64, Just(1.0)];
    (
        (select(sensors), select(vec![0.1, 1.0, 20.0])),
        (60.0..250.0f64, noise, any::<Index>(), 0.5..2.0f64),
        (prop::option::of(0.0..1.0f64), any::<Index>()),
        prop::collection::vec((fault(), place), 0..4),
    )
        .prop_map(
            |((sensor, interval), (level, noise, change_at, change), (start, wrap_at), faults)| {
                let change_at = change_at.index(noise.len());
                let factor = |row| if row < change_at { 1.0 } else { change };
                let watts: Vec<f64> = (0..noise.len())
                    .map(|row| level * noise[row] * factor(row))
                    .collect();
                let rows = watts.len() + 1;
                let placed = |((fault, length), place): ((Fault, usize), f64)| {
                    let length = length.min(rows - 1);
                    (fault, ((rows - length) as f64 * place) as usize, length)
                };
                Case {
                    sensor,
                    interval,
                    start,
                    wrap_at,
                    faults: faults.into_iter().map(placed).collect(),
                    watts,
                }
            },
        )
}

impl Case {
    fn truth(&self) -> f64 {
        self.watts.iter().sum::<f64>() * self.interval
    }

    /// The counter's reading in each row; -1 where it fails.
    fn readings(&self) -> Vec<i64> {
        let before_wrap: f64 = self.watts[..self.wrap_at.index(self.watts.len())]
            .iter()
            .sum();
        let top = self.sensor.top();
        let mut count = self
            .start
            .map_or(top - before_wrap * self.interval - 1.0, |share| share * top);
        let mut shown = count;
        let mut readings = Vec::new();
        for row in 0..=self.watts.len() {
            let now: Vec<_> = (self.faults.iter())
                .filter(|(_, first, length)| (*first..first + length).contains(&row))
                .collect();
            let is_stalled = now.iter().any(|(fault, ..)| matches!(fault, Fault::Stall));
            if row > 0 && !is_stalled {
                count += self.watts[row - 1] * self.interval;
            }
            if now
                .iter()
                .any(|(fault, ..)| matches!(fault, Fault::Restart))
            {
                count = self.watts[row.saturating_sub(1)] * self.interval / 2.0;
            }
            if !now.iter().any(|(fault, ..)| matches!(fault, Fault::Late)) {
                shown = count;
            }
            let mut reading = self.sensor.raw(shown);
            for &&(fault, first, _) in &now {
                match fault {
                    Fault::Unread => reading = -1,
                    Fault::Zero => reading = 0,
                    Fault::Garbage(shares) => reading = self.sensor.raw(shares[row - first] * top),
                    Fault::Offset(joules) => reading = self.sensor.raw(shown + joules),
                    Fault::Late | Fault::Stall | Fault::Restart => {}
                }
            }
            readings.push(reading);
        }
        readings
    }

    /// The readings as they would be stored.
    fn chunk(&self) -> Entry {
        let mut rows = ChunkBuilder::default();
        for (row, reading) in self.readings().into_iter().enumerate() {
            let mut values = vec![u64::try_from(reading).ok()];
            if self.sensor == (Sensor::Gpu { has_power: true }) {
                values.push(Some((self.watts[row.saturating_sub(1)] * 1000.0) as u64));
            }
            let time = (row as f64 * self.interval * 1e6).round() as u64;
            assert!(rows.push(time, false, &values).is_none());
        }
        Entry::Chunk(rows.take().unwrap())
    }

    /// The joules and the coverage that Sampler gives.
    fn result(&self) -> (f64, f64) {
        let stored = Stored::new(&self.sensor.channels()).add(json!(self.chunk()));
        let mut reader = Reader::new("journal", Keep::Totals);
        reader.feed(stored.finished().text.as_bytes()).unwrap();
        let run = Run::assemble("run", reader.finish().unwrap());
        let summary = Summary::of(&run, &Options::default()).unwrap();
        let components = &summary.energy.as_ref().unwrap().components;
        let figure = if matches!(self.sensor, Sensor::Gpu { .. }) {
            &components.gpu
        } else {
            &components.cpu
        };
        (figure.joules.unwrap_or(0.0), figure.coverage.unwrap_or(0.0))
    }

    fn peak_watts(&self) -> f64 {
        self.watts.iter().copied().fold(0.0, f64::max)
    }

    /// Whether another fault lies so near that no good readings tell the two apart.
    fn meets_another(&self, index: usize) -> bool {
        let rows = |index: usize| {
            let (_, first, length) = self.faults[index];
            first..first + length + MARGIN
        };
        let own = rows(index);
        (0..self.faults.len()).any(|other| {
            other != index && rows(other).start < own.end && own.start < rows(other).end
        })
    }

    /// Whether good readings lie on both sides of a fault, so that it can be told from what really happened.
    fn stands_alone(&self, index: usize) -> bool {
        let (_, first, length) = self.faults[index];
        first >= MARGIN && first + length + MARGIN <= self.watts.len() && !self.meets_another(index)
    }

    /// The joules by which the readings allow a judge to be too high and too low.
    fn tolerances(&self) -> (f64, f64) {
        let step = self.peak_watts() * self.interval;
        let short_stall = self.peak_watts() * STALL_SECONDS;
        let possible_step = self.sensor.max_watts() * (self.interval.max(1.0) + 0.1);
        // Cray's counter has whole joules.
        let (mut over, mut under) = (1.0, 1.0);
        for (index, &(fault, _, length)) in self.faults.iter().enumerate() {
            let (more, less) = match fault {
                // A wrong reading beside a silence can be anything that the device could have used in it.
                _ if self.meets_another(index) => (
                    possible_step * (length + 1) as f64,
                    step * (length + 3) as f64 + short_stall,
                ),
                Fault::Unread => (0.0, 0.0),
                Fault::Stall => (0.0, short_stall),
                // Just below the top of its range a restart is a wrap, and just above 0 it is a dip.
                Fault::Restart => (3.0 * step, 4.0 * step + short_stall),
                // An offset of a few steps makes no jump that real power could not.
                Fault::Offset(joules) if joules.abs() < 10.0 * step && self.stands_alone(index) => {
                    (joules.abs(), joules.abs())
                }
                _ if self.stands_alone(index) => (0.0, 0.0),
                Fault::Late => (3.0 * step, short_stall),
                // With nothing good beyond it, a wrong reading that the device could have given is believed.
                Fault::Zero | Fault::Offset(_) | Fault::Garbage(_) => {
                    let wrong_steps = length.min(6) as f64;
                    (
                        possible_step * wrong_steps,
                        step * (wrong_steps + 4.0) + short_stall,
                    )
                }
            };
            // The trapezoid of power readings is not exact.
            let trapezoid = if self.sensor == (Sensor::Gpu { has_power: true }) {
                step
            } else {
                0.0
            };
            over += more + trapezoid;
            under += less + trapezoid;
        }
        (over, under)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(1000, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_joules_are_near_the_truth_or_coverage_says_what_is_missing(case in case()) {
        let (joules, coverage) = case.result();
        let (over, under) = case.tolerances();
        let truth = case.truth();
        let seconds = case.interval * case.watts.len() as f64;
        let could_be_missing = (1.0 - coverage) * seconds * case.peak_watts();
        prop_assert!(joules <= truth + over, "{joules} J is more than the true {truth} J");
        prop_assert!(joules + could_be_missing >= truth - under, "{joules} J of {truth} J, coverage {coverage}");

        // Giving up on everything would pass those two: no more may be uncovered than the faults took.
        if (0..case.faults.len()).all(|index| case.stands_alone(index)) {
            let rows: usize = case.faults.iter().map(|(_, _, length)| length + 1).sum();
            let uncovered = (1.0 - coverage) * case.watts.len() as f64;
            prop_assert!(uncovered <= rows as f64 + 1e-3, "{uncovered} intervals are not covered");
        }
    }
}
