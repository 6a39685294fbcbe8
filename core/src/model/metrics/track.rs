//! The readings of one series in one file.

use super::totals::Totals;
use crate::prelude::*;

/// An element of a row's `values`, and that of its `ts`. Either may be NULL.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))] // Twelve bytes rather than sixteen, since there are millions.
pub(crate) struct Reading {
    micros: i64,
    bits: u32,
}

impl Reading {
    /// Within this many microseconds of 1970 (to the year 2112), times and their differences are exact in JSON.
    pub(crate) const TIME_LIMIT: i64 = 1 << 52;
    const NO_TIME: i64 = i64::MAX;
    /// A NaN that no value has, since `new` gives every NaN the usual bits.
    const NO_VALUE: u32 = u32::MAX;

    pub(crate) fn new(micros: Option<i64>, value: Option<f32>) -> Self {
        // Adding zero turns minus zero into zero, as the migration does.
        let bits = value.map(|value| {
            if value.is_nan() {
                f32::NAN
            } else {
                value + 0.0
            }
            .to_bits()
        });
        Self {
            micros: micros.unwrap_or(Self::NO_TIME),
            bits: bits.unwrap_or(Self::NO_VALUE),
        }
    }

    /// Microseconds since 1970.
    pub(crate) fn micros(self) -> Option<i64> {
        Some(self.micros).filter(|&micros| micros != Self::NO_TIME)
    }

    pub(crate) fn value(self) -> Option<f32> {
        (self.bits != Self::NO_VALUE).then(|| f32::from_bits(self.bits))
    }

    /// By time, those without one last. At one instant the greater value comes later, whatever the order of rows.
    pub(crate) fn order(&self) -> (i64, i32) {
        let bits = self.bits.cast_signed();
        (self.micros, if bits < 0 { bits ^ i32::MAX } else { bits })
    }

    /// SplitMix64's finaliser, over both fields.
    pub(crate) fn hash(self, migrated: bool) -> u64 {
        let mix = |x: u64| {
            let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            x ^ (x >> 31)
        };
        mix(mix(self.micros.cast_unsigned())
            ^ (u64::from(self.bits) << 2 | u64::from(migrated) << 1 | 1))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    /// The readings that the migration keeps, in file order.
    pub migrated: Vec<Reading>,
    /// The other nine in ten.
    pub others: Vec<Reading>,
    pub totals: Totals,
    /// The first and the last time.
    pub span: Option<(i64, i64)>,
    /// Tells tracks apart even when their readings were not kept.
    pub digest: u64,
}

/// Whether they were given the same readings, in any order.
impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        (self.digest, self.span, &self.totals) == (other.digest, other.span, &other.totals)
    }
}
