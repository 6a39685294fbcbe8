//! Panels with two axes.

use super::axis::Axis;
use super::palette::{FAINT, GRID, INK};
use super::{Align, Figure, Font, LEFT, Mark, Point, RIGHT};

/// The room for the labels of an upright axis. It is fixed, so that panels one above another line up.
const GUTTER: f64 = 52.0;
pub const WHOLE: (f64, f64) = (LEFT, RIGHT);
pub const HALVES: [(f64, f64); 2] = [
    (LEFT, (LEFT + RIGHT) / 2.0 - 6.0),
    ((LEFT + RIGHT) / 2.0 + 6.0, RIGHT),
];

/// The part of a figure between two axes.
pub struct Panel {
    x: Axis,
    y: Axis,
    across: (f64, f64),
    /// The bottom and the top.
    up: (f64, f64),
    /// Where its labels end.
    pub end: f64,
}

impl Panel {
    pub fn place(&self, (x, y): Point) -> Point {
        (self.x.place(x, self.across), self.y.place(y, self.up))
    }

    /// Draws a line through values, broken wherever one is not finite.
    pub fn line(&self, figure: &mut Figure, values: &[Point], mark: Mark) {
        for piece in values
            .split(|(x, y)| !x.is_finite() || !y.is_finite())
            .filter(|piece| !piece.is_empty())
        {
            figure.stroke(
                &piece
                    .iter()
                    .map(|&value| self.place(value))
                    .collect::<Vec<_>>(),
                mark,
            );
        }
    }

    /// The corners of a band of full height, wide enough to be seen.
    pub fn column(&self, from: f64, to: f64) -> (Point, Point) {
        let left = self.x.place(from, self.across);
        (
            (left, self.up.1),
            (self.x.place(to, self.across).max(left + 0.7), self.up.0),
        )
    }
}

impl Figure {
    /// Draws the axes and the grid of a panel at the figure's `y`, which the caller then moves to the panel's `end`.
    pub fn panel(&mut self, sides: (f64, f64), height: f64, x: Axis, y: Axis) -> Panel {
        self.panel_under(0.0, sides, height, x, y)
    }

    /// A panel with `room` left free above it.
    pub fn panel_under(
        &mut self,
        room: f64,
        (left, right): (f64, f64),
        height: f64,
        x: Axis,
        y: Axis,
    ) -> Panel {
        let title = Font::LABEL.shorten(&y.title, right - left);
        self.text((left, self.y + 8.0), &title, Font::LABEL, Align::Left, INK);
        let widest = y
            .ticks
            .iter()
            .map(|(_, label)| Font::SMALL.width(label) + 7.0)
            .fold(GUTTER, f64::max);
        let top = self.y + 26.0 + room;
        let (across, up) = ((left + widest, right - 14.0), (top + height, top));
        let mut free_above = f64::INFINITY;
        for (value, label) in &y.ticks {
            let level = y.place(*value, up);
            if level <= free_above {
                free_above = level - Font::SMALL.line() + 2.0;
                self.rule((across.0, level), (across.1, level), GRID);
                self.text(
                    (across.0 - 6.0, level),
                    label,
                    Font::SMALL,
                    Align::Right,
                    FAINT,
                );
            }
        }
        self.rule((across.0, up.0), (across.0, up.1), FAINT);
        let end = self.level_axis(&x, across, up.0) + 8.0;
        Panel {
            x,
            y,
            across,
            up,
            end,
        }
    }

    /// Draws a level axis at `y`, and returns where its labels end.
    pub(super) fn level_axis(&mut self, axis: &Axis, ends: (f64, f64), y: f64) -> f64 {
        self.rule((ends.0, y), (ends.1, y), FAINT);
        for (x, label) in axis.level_ticks(ends) {
            self.rule((x, y), (x, y + 4.0), FAINT);
            self.text((x, y + 13.0), label, Font::SMALL, Align::Centre, FAINT);
        }
        if axis.title.is_empty() {
            return y + 21.0;
        }
        let half = Font::LABEL.width(&axis.title) / 2.0;
        let middle = ends.0.midpoint(ends.1).min(RIGHT - half).max(LEFT + half);
        self.text(
            (middle, y + 31.0),
            &axis.title,
            Font::LABEL,
            Align::Centre,
            INK,
        );
        y + 40.0
    }

    /// A level axis across the figure, at its `y`.
    pub fn ruler(&mut self, axis: &Axis, ends: (f64, f64)) {
        self.y = self.level_axis(axis, ends, self.y) + 6.0;
    }
}
