//! What lets a plot of millions of readings be drawn without looking at each: the extremes of blocks, and the gaps.

use core::ops::Range;

use crate::prelude::*;

/// With ten million readings on a screen, blocks of this size cost about as much as the buckets' ragged ends.
const BLOCK: usize = 64;
/// A pause is a gap when it is this many times the usual interval on both sides of it. The rule is local because a
/// recording slows down as it grows.
const GAP_RATIO: f64 = 10.0;
/// A busy machine can hold a sampler up for this many seconds with nothing amiss.
const LONGEST_DELAY: f64 = 2.0;
/// How many intervals on each side of a pause say what is usual.
const NEIGHBOURS: usize = 9;

/// The least and the greatest of some readings, each with its position.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Extremes {
    least: (f64, usize),
    greatest: (f64, usize),
}

impl Extremes {
    const NONE: Self = Self {
        least: (f64::INFINITY, 0),
        greatest: (f64::NEG_INFINITY, 0),
    };

    /// NaN compares as neither less nor greater, and so is passed over.
    fn and(self, later: Self) -> Self {
        Self {
            least: if later.least.0 < self.least.0 {
                later.least
            } else {
                self.least
            },
            greatest: if later.greatest.0 > self.greatest.0 {
                later.greatest
            } else {
                self.greatest
            },
        }
    }

    fn of(values: &[f64], range: Range<usize>) -> Self {
        let readings = values[range.clone()].iter().copied().zip(range);
        readings.fold(Self::NONE, |all, reading| {
            all.and(Self {
                least: reading,
                greatest: reading,
            })
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Index {
    /// One for each whole block.
    blocks: Vec<Extremes>,
    /// The positions that no line leads to: unknown readings, and those that follow one or a long pause.
    breaks: Vec<usize>,
}

impl Index {
    /// Steps mark all their own gaps, so only for other series does a long pause mean one.
    pub(crate) fn of(times: &[f64], values: &[f64], pauses_are_gaps: bool) -> Self {
        let blocks = (0..values.len() / BLOCK)
            .map(|block| Extremes::of(values, block * BLOCK..(block + 1) * BLOCK));
        let breaks = |&at: &usize| {
            values[at].is_nan()
                || values[at - 1].is_nan()
                || pauses_are_gaps && follows_long_pause(times, at)
        };
        Self {
            blocks: blocks.collect(),
            breaks: (1..values.len()).filter(breaks).collect(),
        }
    }

    /// The positions of the least and the greatest reading in `range`, the earlier first. None if all are unknown.
    pub(crate) fn extremes(&self, values: &[f64], range: Range<usize>) -> Option<(usize, usize)> {
        let whole = range.start.div_ceil(BLOCK)..range.end / BLOCK;
        let Extremes { least, greatest } = match self.blocks.get(whole.clone()) {
            Some(blocks) => (blocks.iter().copied())
                .fold(
                    Extremes::of(values, range.start..whole.start * BLOCK),
                    Extremes::and,
                )
                .and(Extremes::of(values, whole.end * BLOCK..range.end)),
            None => Extremes::of(values, range),
        };
        (least.0 <= greatest.0).then(|| (least.1.min(greatest.1), least.1.max(greatest.1)))
    }

    /// Whether a gap lies between two readings.
    pub(crate) fn is_broken(&self, from: usize, to: usize) -> bool {
        self.breaks
            .get(self.breaks.partition_point(|&at| at <= from))
            .is_some_and(|&at| at <= to)
    }
}

fn follows_long_pause(times: &[f64], at: usize) -> bool {
    let pause = times[at] - times[at - 1];
    if pause <= LONGEST_DELAY {
        return false;
    }
    // At least half of a side's intervals are far shorter.
    let is_far_longer_than = |side: &[f64]| {
        let short = side
            .windows(2)
            .filter(|pair| (pair[1] - pair[0]) * GAP_RATIO < pause)
            .count();
        short * 2 + 1 >= side.len()
    };
    let (before, after) = times.split_at(at);
    let (before, after) = (
        &before[at.saturating_sub(NEIGHBOURS + 1)..],
        &after[..after.len().min(NEIGHBOURS + 1)],
    );
    times.len() > 2 && is_far_longer_than(before) && is_far_longer_than(after)
}
