//! Level bars, which leave room for long names.

use super::axis::Axis;
use super::palette::{FAINT, GRID, INK};
use super::{Align, Figure, Font, LEFT, Mark, RIGHT};

const NAME_ROOM: f64 = 300.0;

/// A name and its bars.
pub struct Row {
    pub name: String,
    pub bars: Vec<Bar>,
}

#[derive(Default)]
pub struct Bar {
    /// Lengths that follow one another from 0.
    pub parts: Vec<(f64, Mark)>,
    pub whisker: Option<(f64, f64)>,
    /// Written after its end.
    pub text: String,
}

impl Bar {
    pub fn new(length: Option<f64>, mark: Mark, text: String) -> Self {
        Self {
            parts: length.map(|length| (length, mark)).into_iter().collect(),
            whisker: None,
            text,
        }
    }

    fn reach(&self) -> f64 {
        self.parts
            .iter()
            .map(|(length, _)| length)
            .sum::<f64>()
            .max(self.whisker.map_or(0.0, |(_, most)| most))
    }
}

impl Figure {
    /// `quantity` and `unit` make the title of the axis.
    pub fn bars(&mut self, rows: &[Row], quantity: &str, unit: &str) {
        let font = Font::LABEL;
        let all = || rows.iter().flat_map(|row| &row.bars);
        let most = all().map(Bar::reach).fold(0.0, f64::max);
        let axis = Axis::exact(quantity, unit, most);
        let names: Vec<_> = rows
            .iter()
            .map(|row| font.wrap(&row.name, NAME_ROOM, 2))
            .collect();
        let left = LEFT
            + names
                .iter()
                .flatten()
                .map(|line| font.width(line))
                .fold(0.0, f64::max)
            + 10.0;
        // The axis is as long as lets every bar's text end within the figure.
        let longest = |bar: &Bar| {
            (RIGHT - left - 8.0 - Font::SMALL.width(&bar.text))
                / axis.place(bar.reach(), (0.0, 1.0))
        };
        let ends = (
            left,
            left + all()
                .map(longest)
                .fold(RIGHT - left - 16.0, f64::min)
                .max(160.0),
        );

        let thickness = if rows.iter().any(|row| row.bars.len() > 1) {
            13.0
        } else {
            16.0
        };
        let bars_height = |row: &Row| row.bars.len() as f64 * (thickness + 1.0);
        let height = |(row, name): (&Row, &Vec<String>)| {
            bars_height(row).max(name.len() as f64 * 14.0) + 8.0
        };
        let bottom = self.y + rows.iter().zip(&names).map(height).sum::<f64>();
        for (x, _) in axis.level_ticks(ends) {
            self.rule((x, self.y), (x, bottom), GRID);
        }
        let top = self.y;
        for (row, name) in rows.iter().zip(&names) {
            let middle = self.y + height((row, name)) / 2.0;
            for (index, line) in name.iter().enumerate() {
                let y = middle + (index as f64 - (name.len() - 1) as f64 / 2.0) * 14.0;
                self.text((left - 10.0, y), line, font, Align::Right, INK);
            }
            for (index, bar) in row.bars.iter().enumerate() {
                let y = middle - bars_height(row) / 2.0 + (index as f64 + 0.5) * (thickness + 1.0);
                self.bar(bar, y, thickness, |value| axis.place(value, ends));
            }
            self.y += height((row, name));
        }
        self.rule((left, top), (left, bottom), FAINT);
        self.y = self.level_axis(&axis, ends, bottom) + 6.0;
    }

    fn bar(&mut self, bar: &Bar, y: f64, thickness: f64, place: impl Fn(f64) -> f64) {
        let mut start = 0.0;
        for &(length, mark) in bar.parts.iter().filter(|(length, _)| *length > 0.0) {
            self.fill(
                (place(start), y - thickness / 2.0),
                (place(start + length), y + thickness / 2.0),
                mark,
            );
            start += length;
        }
        if let Some((least, most)) = bar.whisker.filter(|(least, most)| least < most) {
            self.whisker((place(least), y), (place(most), y));
        }
        let x = place(bar.reach()) + 6.0;
        let text = Font::SMALL.shorten(&bar.text, RIGHT - x + 1.0);
        self.fill(
            (x - 2.0, y - 6.0),
            (x + Font::SMALL.width(&text) + 2.0, y + 6.0),
            Mark::Solid(super::palette::PAPER),
        );
        self.text(
            (x, y),
            &text,
            Font::SMALL,
            Align::Left,
            if bar.parts.is_empty() { FAINT } else { INK },
        );
    }
}
