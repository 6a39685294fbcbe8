//! Fills, lines and whiskers, drawn the same in a chart and in its legend.

use anyhow::Result;
use plotters::coord::CoordTranslate;
use plotters::prelude::*;
use sampler_core::present::charts::{Mark, Style};

use super::canvas::{Canvas, Point, pixels};
use super::palette::{self, INK, PAPER};

const LINE_WIDTH: f64 = 1.5;
const DASH_LENGTH: f64 = 5.0;
const DASH_GAP: f64 = 4.0;
const DOT_RADIUS: f64 = 3.5;
const POINT_RADIUS: f64 = 2.5;
const STRIPE_SPACING: f64 = 6.0;
const CAP_LENGTH: f64 = 6.0;

/// Fills a rectangle, given its top left and bottom right corners.
pub fn fill<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    from: Point,
    to: Point,
    mark: Mark,
) -> Result<()> {
    let colour = palette::of(mark.colour);
    match mark.style {
        Style::Pale => canvas.rectangle(from, to, palette::pale(colour)),
        Style::Hatched => hatch(canvas, from, to, colour),
        _ => canvas.rectangle(from, to, colour),
    }
}

/// Plotters has no patterned fills.
fn hatch<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    (left, top): Point,
    (right, bottom): Point,
    colour: RGBColor,
) -> Result<()> {
    canvas.rectangle((left, top), (right, bottom), colour.mix(0.18))?;
    let height = bottom - top;
    // Each stripe rises at 45 degrees from `foot`, and is cut off at the sides.
    let mut foot = left - height;
    while foot < right {
        let ends = [foot.max(left), (foot + height).min(right)];
        canvas.path(&ends.map(|x| (x, bottom - (x - foot))), colour)?;
        foot += STRIPE_SPACING;
    }
    let outline = [
        (left, top),
        (right, top),
        (right, bottom),
        (left, bottom),
        (left, top),
    ];
    canvas.path(&outline, colour)
}

/// A solid or dashed line through the points, or only the points. A lone point, which no line could show, gets a small dot.
pub fn line<B, C>(area: &DrawingArea<B, C>, points: &[C::From], mark: Mark) -> Result<()>
where
    B: DrawingBackend<ErrorType: 'static>,
    C: CoordTranslate<From: Copy + 'static>,
{
    let colour = palette::of(mark.colour);
    let style = colour.stroke_width(pixels(LINE_WIDTH) as u32);
    if mark.style == Style::Points {
        for &point in points {
            area.draw(&Circle::new(point, pixels(POINT_RADIUS), colour.filled()))?;
        }
    } else if let [point] = points {
        area.draw(&Circle::new(*point, pixels(LINE_WIDTH), colour.filled()))?;
    } else if matches!(mark.style, Style::Dashed | Style::Rings) {
        let (dash, gap) = (pixels(DASH_LENGTH), pixels(DASH_GAP));
        for element in DashedLineSeries::new(points.iter().copied(), dash, gap, style) {
            area.draw(&element)?;
        }
    } else {
        for element in LineSeries::new(points.iter().copied(), style) {
            area.draw(&element)?;
        }
    }
    Ok(())
}

/// A dot or a ring at each point, if the mark has them.
pub fn dots<B, C>(area: &DrawingArea<B, C>, points: &[C::From], mark: Mark) -> Result<()>
where
    B: DrawingBackend<ErrorType: 'static>,
    C: CoordTranslate<From: Copy>,
{
    let colour = palette::of(mark.colour);
    for &point in points {
        if matches!(mark.style, Style::Dots | Style::Rings) {
            area.draw(&Circle::new(point, pixels(DOT_RADIUS), colour.filled()))?;
        }
        if mark.style == Style::Rings {
            area.draw(&Circle::new(
                point,
                pixels(DOT_RADIUS - LINE_WIDTH),
                PAPER.filled(),
            ))?;
        }
    }
    Ok(())
}

/// A horizontal or vertical line with a cap at each end. Plotters' `ErrorBar` would add a dot as wide as the caps.
pub fn whisker<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    from: Point,
    to: Point,
) -> Result<()> {
    let half = CAP_LENGTH / 2.0;
    let (dx, dy) = if from.1 == to.1 {
        (0.0, half)
    } else {
        (half, 0.0)
    };
    canvas.path(&[from, to], INK)?;
    for (x, y) in [from, to] {
        canvas.path(&[(x - dx, y - dy), (x + dx, y + dy)], INK)?;
    }
    Ok(())
}
