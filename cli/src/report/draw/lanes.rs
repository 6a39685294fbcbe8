//! Regions over time, under the plot whose horizontal axis they share.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;
use sampler_core::present::charts::lanes::Lanes;

use super::axes::{Context, place};
use super::canvas::Canvas;
use super::font::Font;
use super::palette::INK;
use super::text_fitting::abbreviate;
use super::{legend, marks};

const TITLE_HEIGHT: f64 = 18.0;
const LANE_HEIGHT: f64 = 28.0;
const LANE_GAP: f64 = 3.0;
const TEXT_INSET: f64 = 2.0;

pub fn draw<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &mut Canvas<B>,
    context: &Context<'_, B>,
    lanes: &Lanes,
    sides: Range<f64>,
) -> Result<()> {
    canvas.text(
        &lanes.title,
        (sides.start, canvas.y + 6.0),
        HPos::Left,
        Font::LABEL,
        INK,
    )?;
    canvas.y += TITLE_HEIGHT;
    for lane in lanes.levels.iter().filter(|lane| !lane.bands.is_empty()) {
        for band in &lane.bands {
            let [left, right] = band.x.map(|time| place(context, (time, 0.0)).0);
            let [top, bottom] = band.y.map(|part| canvas.y + part * LANE_HEIGHT);
            marks::fill(canvas, (left, top), (right, bottom), band.mark)?;
            if bottom - top >= Font::SMALL.size {
                let room = right - left - TEXT_INSET * 2.0;
                let name = abbreviate(&lanes.names[band.name], Font::SMALL, room);
                let middle = (left.midpoint(right), top.midpoint(bottom));
                canvas.text(&name, middle, HPos::Center, Font::SMALL, INK)?;
            }
        }
        canvas.y += LANE_HEIGHT + LANE_GAP;
    }
    legend::draw(canvas, &lanes.legend, sides)
}
