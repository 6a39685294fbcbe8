//! The area that a chart is drawn on, in CSS pixels from its top left corner.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::Font;
use super::text_fitting::{drawable, wrap};

/// The width of a pull request's text. Printed 7 inches wide, the labels are 8 points.
pub const WIDTH: f64 = 800.0;
pub const MARGIN: f64 = 16.0;
pub const LEFT: f64 = MARGIN;
pub const RIGHT: f64 = WIDTH - MARGIN;
/// Plotters counts in whole pixels, so this many go to one CSS pixel.
pub const SCALE: f64 = 3.0;
const MAX_PARAGRAPH_LINES: usize = 3;

pub type Point = (f64, f64);

/// A length in plotters' pixels.
pub fn pixels(length: f64) -> i32 {
    (length * SCALE).round() as i32
}

/// A place in plotters' pixels.
pub fn pixel((x, y): Point) -> (i32, i32) {
    (pixels(x), pixels(y))
}

pub struct Canvas<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
    /// Where the next thing goes.
    pub y: f64,
}

impl<B: DrawingBackend<ErrorType: 'static>> Canvas<B> {
    pub fn new(area: DrawingArea<B, Shift>) -> Self {
        let y = MARGIN - 4.0;
        Self { area, y }
    }

    /// Writes one line of text, whose middle is at the height of `at`.
    pub fn text(
        &self,
        text: &str,
        at: Point,
        align: HPos,
        font: Font,
        colour: RGBColor,
    ) -> Result<()> {
        if !text.is_empty() {
            let style = font.style(colour).pos(Pos::new(align, VPos::Center));
            let at = pixel((at.0, at.1 + font.rise()));
            self.area.draw_text(&drawable(text), &style, at)?;
        }
        Ok(())
    }

    /// Writes text across the chart, and moves down past it.
    pub fn paragraph(&mut self, text: &str, font: Font, colour: RGBColor) -> Result<()> {
        for line in wrap(text, font, RIGHT - LEFT, MAX_PARAGRAPH_LINES) {
            let middle = self.y + font.line_height() / 2.0;
            self.text(&line, (LEFT, middle), HPos::Left, font, colour)?;
            self.y += font.line_height();
        }
        Ok(())
    }

    pub fn rectangle(
        &self,
        top_left: Point,
        bottom_right: Point,
        colour: impl Color,
    ) -> Result<()> {
        let corners = [pixel(top_left), pixel(bottom_right)];
        Ok(self.area.draw(&Rectangle::new(corners, colour.filled()))?)
    }

    /// A thin line through the points.
    pub fn path(&self, points: &[Point], colour: RGBColor) -> Result<()> {
        let points: Vec<_> = points.iter().copied().map(pixel).collect();
        let style = colour.stroke_width(pixels(1.0) as u32);
        Ok(self.area.draw(&PathElement::new(points, style))?)
    }
}
