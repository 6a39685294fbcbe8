//! Amdahl's law (1967): a fixed part of the time does not shrink as cores are added.

use serde::Serialize;

use super::Point;

/// `T / T0 = s + (1 − s) P0 / P`, fitted by least squares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Amdahl {
    /// `s`: the serial part of the time on the fewest cores that were run, not on one core.
    pub serial_fraction: f64,
    /// How far the fitted time is from the measured one at worst, as a fraction of it. None for two counts, through
    /// which the law passes whether or not it holds.
    pub worst_error: Option<f64>,
}

impl Amdahl {
    /// The fitted speed-up at `ratio` times the fewest cores.
    pub fn speedup(&self, ratio: f64) -> f64 {
        1.0 / (self.serial_fraction + (1.0 - self.serial_fraction) / ratio)
    }
}

/// None where the runs beat the ideal or get slower, which no serial fraction describes.
pub(super) fn fit(points: &[Point]) -> Option<Amdahl> {
    let (mut covariance, mut variance) = (0.0, 0.0);
    for point in points {
        let (ideal, measured) = (1.0 / point.ideal_speedup, 1.0 / point.speedup);
        covariance += (measured - ideal) * (1.0 - ideal);
        variance += (1.0 - ideal) * (1.0 - ideal);
    }
    let fraction =
        Some(covariance / variance).filter(|fraction| (-1e-9..=1.0).contains(fraction))?;
    let law = Amdahl {
        serial_fraction: fraction.max(0.0),
        worst_error: None,
    };
    let errors = points
        .iter()
        .map(|point| (point.speedup / law.speedup(point.ideal_speedup) - 1.0).abs());
    Some(Amdahl {
        worst_error: errors.reduce(f64::max).filter(|_| points.len() > 2),
        ..law
    })
}
