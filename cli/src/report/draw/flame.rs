//! A flame graph over an axis of shares.

use anyhow::Result;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;
use sampler_core::present::charts::{Flame, Style};

use super::axes::{self, X_LABELS_HEIGHT};
use super::canvas::{Canvas, LEFT, RIGHT};
use super::font::Font;
use super::marks;
use super::palette::{INK, PAPER};
use super::text_fitting::abbreviate;

const LEVEL_HEIGHT: f64 = 18.0;
/// Room for half of the first and the last tick's label.
const INSET: f64 = 4.0;
const BOX_GAP: f64 = 0.7;
const TEXT_INSET: f64 = 3.0;

pub fn draw<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &mut Canvas<B>,
    flame: &Flame,
) -> Result<()> {
    let levels = flame.boxes.last().map_or(0, |deepest| deepest.level + 1);
    let bottom = canvas.y + levels as f64 * LEVEL_HEIGHT + 4.0;
    let context = axes::draw_horizontal(
        canvas,
        &flame.axis,
        LEFT + INSET..RIGHT - INSET,
        bottom - 1.0..bottom,
    )?;
    for each in &flame.boxes {
        let left = axes::place(&context, (each.left, 0.0)).0;
        let right = axes::place(&context, (each.left + each.width, 0.0)).0;
        let top = canvas.y + each.level as f64 * LEVEL_HEIGHT;
        marks::fill(
            canvas,
            (left, top),
            (right - BOX_GAP, top + LEVEL_HEIGHT - 1.0),
            each.mark,
        )?;
        let room = right - left - TEXT_INSET * 2.0;
        let full = each
            .detail
            .as_ref()
            .map(|detail| format!("{} {detail}", each.name));
        let full = full.filter(|full| Font::SMALL.width(full) <= room);
        let name = abbreviate(full.as_ref().unwrap_or(&each.name), Font::SMALL, room);
        // Text cannot be read over stripes.
        if each.mark.style == Style::Hatched && !name.is_empty() {
            let end = left + TEXT_INSET + Font::SMALL.width(&name) + 1.0;
            canvas.rectangle(
                (left + TEXT_INSET - 1.0, top + 2.5),
                (end, top + LEVEL_HEIGHT - 3.0),
                PAPER,
            )?;
        }
        let start = (left + TEXT_INSET, top + LEVEL_HEIGHT / 2.0 - 0.5);
        let colour = if each.mark.style == Style::Solid {
            PAPER
        } else {
            INK
        };
        canvas.text(&name, start, HPos::Left, Font::SMALL, colour)?;
    }
    canvas.y = bottom + X_LABELS_HEIGHT + 8.0;
    Ok(())
}
