//! From values to places along an axis, with ticks at round numbers in a unit that suits them.

use sampler_core::present::text::count;

use super::Font;

#[derive(Clone)]
pub struct Axis {
    /// What it measures, with the unit.
    pub title: String,
    least: f64,
    most: f64,
    is_logarithmic: bool,
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// From 0, or below if the data go there, to a round number at or above `most`. `unit` may be empty.
    pub fn new(name: &str, unit: &str, least: f64, most: f64) -> Self {
        Self::linear(
            name,
            scaled(unit, most.abs().max(least.abs())),
            least,
            most,
            true,
        )
    }

    /// From 0 to exactly `most`.
    pub fn exact(name: &str, unit: &str, most: f64) -> Self {
        Self::linear(name, scaled(unit, most), 0.0, most, false)
    }

    /// Seconds from 0 to exactly `most`, shown as minutes, hours or days if there are many.
    pub fn elapsed(name: &str, most: f64) -> Self {
        let units = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
        let (size, unit) = units
            .into_iter()
            .find(|(size, _)| most >= size * 3.0)
            .unwrap_or((1.0, "s"));
        Self::linear(name, (size, unit.into()), 0.0, most, false)
    }

    /// Without ticks between whole numbers.
    pub fn in_whole_numbers(mut self) -> Self {
        self.ticks
            .retain(|(value, _)| (value - value.round()).abs() < 1e-9);
        self.ticks
            .iter_mut()
            .for_each(|(value, label)| *label = count(value.round() as u64));
        self
    }

    /// With `room` more at each end.
    pub fn widened(self, room: f64) -> Self {
        Self {
            least: self.least - room,
            most: self.most + room,
            ..self
        }
    }

    /// A logarithmic axis that holds all `values`, with these ticks.
    pub fn logarithmic(
        name: &str,
        values: impl Iterator<Item = f64>,
        ticks: Vec<(f64, String)>,
    ) -> Self {
        let logs = values.map(f64::ln).filter(|log| log.is_finite());
        let (least, most) = logs
            .map(|log| (log, log))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let room = ((most - least) * 0.05).max(0.02);
        let axis = Self {
            title: name.into(),
            least: least - room,
            most: most + room,
            is_logarithmic: true,
            ticks,
        };
        let inside = |(value, _): &&(f64, String)| (axis.least..=axis.most).contains(&value.ln());
        Self {
            ticks: axis.ticks.iter().filter(inside).cloned().collect(),
            ..axis
        }
    }

    fn linear(
        name: &str,
        (size, unit): (f64, String),
        least: f64,
        most: f64,
        rounded: bool,
    ) -> Self {
        let usable = |value: f64| {
            if value.is_normal() {
                (value / size).clamp(-1e300, 1e300)
            } else {
                0.0
            }
        };
        let (least, most) = (usable(least).min(0.0), usable(most).max(0.0));
        let most = if most - least > 1e-300 { most } else { 1.0 };
        let rough = (most - least) / 6.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| factor * power >= rough)
            .unwrap_or(10.0)
            * power;
        let (first, last) = ((least / step).floor(), most / step);
        let last = if rounded {
            (last - 1e-9).ceil()
        } else {
            (last + 1e-9).floor()
        };
        let ticks = (first as i32..=last as i32).map(|index| f64::from(index) * step);
        Self {
            title: if unit.is_empty() {
                name.into()
            } else {
                format!("{name} ({unit})")
            },
            least: first * step * size,
            most: if rounded { last * step } else { most } * size,
            is_logarithmic: false,
            ticks: ticks
                .map(|value| (value * size, tick_label(value, step)))
                .collect(),
        }
    }

    /// The place of a value between the two ends. One that is out of range is put at the nearer end.
    pub fn place(&self, value: f64, (start, end): (f64, f64)) -> f64 {
        let value = if self.is_logarithmic {
            value.ln()
        } else {
            value
        };
        let part = (value - self.least) / (self.most - self.least);
        start
            + if part.is_nan() {
                0.0
            } else {
                part.clamp(0.0, 1.0)
            } * (end - start)
    }

    /// The ticks of a level axis with their places, less those whose labels would touch.
    pub(super) fn level_ticks(&self, ends: (f64, f64)) -> Vec<(f64, &str)> {
        let mut free_from = f64::NEG_INFINITY;
        let mut ticks = Vec::new();
        for (value, label) in &self.ticks {
            let (x, half) = (self.place(*value, ends), Font::SMALL.width(label) / 2.0);
            if x - half >= free_from {
                free_from = x + half + 6.0;
                ticks.push((x, label.as_str()));
            }
        }
        ticks
    }
}

/// The size and name of the unit in which `value` reads best. `share` is a fraction shown as a percentage.
fn scaled(unit: &str, value: f64) -> (f64, String) {
    let prefixes = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match unit {
        "share" => (0.01, "%".into()),
        "s" if value > 0.0 && value < 0.1 => (0.001, "ms".into()),
        "J" | "W" | "B" | "B/s" => {
            let (size, prefix) = prefixes
                .into_iter()
                .find(|(size, _)| value >= size * 2.0)
                .unwrap_or((1.0, ""));
            (size, format!("{prefix}{unit}"))
        }
        _ => (1.0, unit.into()),
    }
}

fn tick_label(value: f64, step: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        _ if !(1e-5..1e9).contains(&step) => format!("{value:.1e}"),
        size if step >= 1.0 => format!(
            "{}{}",
            if value < 0.0 { "-" } else { "" },
            count(size.round() as u64)
        ),
        _ => format!("{value:.*}", (-step.log10() - 1e-9).ceil() as usize),
    }
}
