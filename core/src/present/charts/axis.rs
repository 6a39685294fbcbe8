//! An axis's range, and the unit in which its values read best.

use serde::Serialize;

use crate::analysis::statistics::spread;
use crate::prelude::*;
use crate::present::text::count;

/// The unit of a fraction of 1, which is shown as a percentage.
pub(super) const SHARE: &str = "share";
/// Values are kept within this, so that the length of a range is finite.
const LARGEST: f64 = 1e300;
/// A range shorter than this, in the label's unit, is taken to be empty.
const SHORTEST: f64 = 1e-12;

/// An axis. A chart's values are seconds, joules, bytes or fractions of 1, whatever unit the label names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Axis {
    /// What it measures, with the unit of its ticks: `Energy (kJ)`.
    pub label: String,
    /// A value divided by this is in the label's unit.
    pub divisor: f64,
    /// The value at its start.
    pub min: f64,
    /// The value at its end, which is always the greater.
    pub max: f64,
    /// How values are spaced, and where ticks go.
    pub scale: Scale,
}

/// How an axis spaces its values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Scale {
    /// Evenly, with ticks at round numbers.
    Linear,
    /// Evenly, with ticks at whole numbers only.
    WholeNumbers,
    /// By their logarithms.
    Logarithmic {
        /// Where ticks go, in rising order.
        ticks: Vec<f64>,
    },
}

impl Axis {
    /// From 0, or below if `min` is, to `max`. `unit` may be empty.
    pub(super) fn linear(quantity: &str, unit: &str, min: f64, max: f64) -> Self {
        let (divisor, unit) = readable_unit(unit, max.abs().max(min.abs()));
        Self::in_unit(quantity, &unit, divisor, min, max)
    }

    /// An axis that starts at 0 and has a little room above the greatest of `values`.
    pub(super) fn holding(quantity: &str, unit: &str, values: impl Iterator<Item = f64>) -> Self {
        let (mut min, mut max) = (0.0_f64, 0.0_f64);
        for value in values {
            min = min.min(value);
            max = max.max(value);
        }
        Self::linear(quantity, unit, min * 1.05, max * 1.05)
    }

    /// An axis that holds these positive values but need not start at 0, so that a change of a few percent shows.
    pub(super) fn around(quantity: &str, unit: &str, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = spread(values.map(Some)).unwrap_or_default();
        // Noise that filled the plot would look like a change.
        let margin = ((most - least) * 0.08).max(most * 0.02);
        let axis = Self::linear(quantity, unit, 0.0, most + margin);
        Self {
            min: (least - margin).max(0.0).min(axis.max * 0.99),
            ..axis
        }
    }

    /// From 0 to `seconds`, shown as minutes, hours or days if there are at least three.
    pub(super) fn elapsed(quantity: &str, seconds: f64) -> Self {
        let units = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
        let fitting = units.into_iter().find(|(size, _)| seconds >= size * 3.0);
        let (divisor, unit) = fitting.unwrap_or((1.0, "s"));
        Self::in_unit(quantity, unit, divisor, 0.0, seconds)
    }

    /// An axis of things that are counted, such as ranks.
    pub(super) fn whole_numbers(quantity: &str, min: f64, max: f64) -> Self {
        Self {
            scale: Scale::WholeNumbers,
            ..Self::linear(quantity, "", min, max)
        }
    }

    /// An axis that holds all the positive `values`, with those of `ticks` that fall on it.
    pub(super) fn logarithmic(
        quantity: &str,
        values: impl Iterator<Item = f64>,
        mut ticks: Vec<f64>,
    ) -> Self {
        let values: Vec<_> = values
            .filter(|value| (1.0 / LARGEST..LARGEST).contains(value))
            .collect();
        let least = values.iter().copied().reduce(f64::min).unwrap_or(1.0);
        let greatest = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let margin = libm::pow(greatest / least, 0.05).clamp(1.02, 10.0);
        let (min, max) = (least / margin, greatest * margin);
        ticks.retain(|tick| (min..=max).contains(tick));
        Self {
            label: quantity.into(),
            divisor: 1.0,
            min,
            max,
            scale: Scale::Logarithmic { ticks },
        }
    }

    fn in_unit(quantity: &str, unit: &str, divisor: f64, min: f64, max: f64) -> Self {
        let bounded = |value: f64| {
            if value.is_nan() {
                0.0
            } else {
                value.clamp(-LARGEST, LARGEST)
            }
        };
        let min = bounded(min).min(0.0);
        let max = bounded(max).max(0.0);
        let is_empty = (max - min) / divisor < SHORTEST;
        Self {
            label: match unit {
                "" => quantity.into(),
                _ => format!("{quantity} ({unit})"),
            },
            divisor,
            min,
            max: if is_empty { divisor } else { max },
            scale: Scale::Linear,
        }
    }
}

/// The size and the name of the unit in which `value` reads best.
fn readable_unit(unit: &str, value: f64) -> (f64, String) {
    const PREFIXES: [(f64, &str); 5] =
        [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match unit {
        SHARE => (0.01, "%".into()),
        "s" if value > 0.0 && value < 0.1 => (0.001, "ms".into()),
        "J" | "W" | "B" | "B/s" => {
            let fitting = PREFIXES.into_iter().find(|(size, _)| value >= size * 2.0);
            let (size, prefix) = fitting.unwrap_or((1.0, ""));
            (size, format!("{prefix}{unit}"))
        }
        _ => (1.0, unit.into()),
    }
}

/// A round number as it is written at a tick: `0.25`, `12,000`, `2e12`.
pub fn tick_label(value: f64) -> String {
    let size = value.abs();
    let sign = if value < 0.0 { "-" } else { "" };
    if size < SHORTEST / 100.0 {
        "0".into()
    } else if !(1e-5..1e10).contains(&size) {
        format!("{value:.1e}").replace(".0e", "e")
    } else if size >= 1000.0 {
        format!("{sign}{}", count(libm::round(size) as u64))
    } else {
        let decimals = format!("{value:.6}");
        decimals.trim_end_matches('0').trim_end_matches('.').into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_show_no_rounding_error_and_no_spare_zeros() {
        let ticks = [0.0, 0.1 + 0.2, 100.0, -2.5, 12_000.0, 2e12, 1.5e-7];
        let labels = ["0", "0.3", "100", "-2.5", "12,000", "2e12", "1.5e-7"];
        assert_eq!(ticks.map(tick_label), labels);
    }

    #[test]
    fn every_axis_has_a_finite_length() {
        for value in [0.0, 1e-320, -1.0, f64::MAX, f64::INFINITY, f64::NAN] {
            let axes = [
                Axis::holding("", "J", [value].into_iter()),
                Axis::around("", "s", [value].into_iter()),
                Axis::elapsed("", value),
                Axis::logarithmic("", [value].into_iter(), Vec::new()),
            ];
            for axis in axes {
                let length = axis.max - axis.min;
                assert!(length > 0.0 && length.is_finite(), "{value}: {axis:?}");
            }
        }
    }
}
