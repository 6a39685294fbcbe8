//! The count, extremes and sum of 32-bit readings. The sum is exact, so the order of rows cannot change a mean.

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Totals {
    pub count: u64,
    pub min: f32,
    pub max: f32,
    /// Fixed-point sums, one for each quarter of the range of exponents. Each has room for 2^40 readings.
    sums: [i128; 4],
}

impl Default for Totals {
    fn default() -> Self {
        Self {
            count: 0,
            min: f32::INFINITY,
            max: f32::NEG_INFINITY,
            sums: [0; 4],
        }
    }
}

impl Totals {
    /// Passes over a value that is not finite.
    pub(crate) fn add(&mut self, value: f32) {
        if !value.is_finite() {
            return;
        }
        self.count += 1;
        self.min = self.min.min(value);
        self.max = self.max.max(value);
        // The value is mantissa × 2^(exponent − 150).
        let (exponent, fraction) = (value.to_bits() >> 23 & 0xff, value.to_bits() & 0x7f_ffff);
        let mantissa = if exponent == 0 {
            fraction << 1
        } else {
            fraction | 1 << 23
        };
        let size = i128::from(mantissa) << (exponent % 64);
        let sum = &mut self.sums[exponent as usize / 64];
        *sum = sum.wrapping_add(if value < 0.0 { -size } else { size });
    }

    pub(crate) fn and(mut self, other: &Self) -> Self {
        for (sum, more) in self.sums.iter_mut().zip(other.sums) {
            *sum = sum.wrapping_add(more);
        }
        Self {
            count: self.count + other.count,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            ..self
        }
    }

    pub(crate) fn sum(&self) -> f64 {
        self.sums
            .iter()
            .zip(0..)
            .map(|(&sum, quarter)| libm::scalbn(sum as f64, quarter * 64 - 150))
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_reading_survives_between_huge_ones() {
        let mut totals = Totals::default();
        for value in [3e38, 0.25, f32::NAN, 1e10, -3e38, -1e10] {
            totals.add(value);
        }
        assert_eq!((totals.count, totals.sum()), (5, 0.25));
    }
}
