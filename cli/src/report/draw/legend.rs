//! A legend in rows outside the axes. Plotters draws its own inside them, where it covers data.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;
use sampler_core::present::charts::{LegendEntry, Mark, Style};

use super::canvas::{Canvas, Point, pixel};
use super::font::Font;
use super::marks;
use super::palette::INK;
use super::text_fitting::shorten;

const SWATCH_WIDTH: f64 = 22.0;
const SWATCH_HEIGHT: f64 = 11.0;
const LABEL_OFFSET: f64 = SWATCH_WIDTH + 6.0;
const ENTRY_GAP: f64 = 18.0;

/// Draws the entries between `sides`, and moves down past them.
pub fn draw<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &mut Canvas<B>,
    entries: &[LegendEntry],
    sides: Range<f64>,
) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let font = Font::LABEL;
    let mut x = sides.start;
    for entry in entries {
        let label = shorten(&entry.label, font, sides.end - sides.start - LABEL_OFFSET);
        let width = LABEL_OFFSET + font.width(&label);
        if x > sides.start && x + width > sides.end {
            x = sides.start;
            canvas.y += font.line_height();
        }
        let y = canvas.y + font.line_height() / 2.0;
        swatch(canvas, (x, y), entry.mark)?;
        canvas.text(&label, (x + LABEL_OFFSET, y), HPos::Left, font, INK)?;
        x += width + ENTRY_GAP;
    }
    canvas.y += font.line_height() + 6.0;
    Ok(())
}

fn swatch<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    (left, y): Point,
    mark: Mark,
) -> Result<()> {
    let right = left + SWATCH_WIDTH;
    match mark.style {
        Style::Solid | Style::Pale | Style::Hatched => {
            let half = SWATCH_HEIGHT / 2.0;
            marks::fill(canvas, (left, y - half), (right, y + half), mark)
        }
        Style::Line | Style::Dashed | Style::Dots | Style::Rings => {
            marks::line(&canvas.area, &[pixel((left, y)), pixel((right, y))], mark)?;
            marks::dots(&canvas.area, &[pixel((left.midpoint(right), y))], mark)
        }
        Style::Points => marks::line(&canvas.area, &[pixel((left.midpoint(right), y))], mark),
        Style::Whisker => marks::whisker(canvas, (left, y), (right, y)),
    }
}
