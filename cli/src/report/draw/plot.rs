//! Shadings, blocks and lines between two axes.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use sampler_core::present::charts::{Block, BlockLabel, Line, Plot, Shading, Style};

use super::axes::{self, Context, Coordinate, X_LABELS_HEIGHT, place};
use super::canvas::{Canvas, Point, pixels};
use super::font::Font;
use super::palette::{self, INK};
use super::text_fitting::{shorten, wrap};
use super::{lanes, legend, marks};

/// The room above a plot for the label of its vertical axis. Turned on its side, a label would not fit a short plot.
const Y_LABEL_HEIGHT: f64 = 26.0;
/// Room for half of the last tick's label.
const RIGHT_INSET: f64 = 14.0;
const STRIP_HEIGHT: f64 = 7.0;
/// The least width of a shading or a block, and the gap between two that touch.
const HAIRLINE: f64 = 0.7;
const BLOCK_LINE_HEIGHT: f64 = 15.0;
/// The most lines that a narrow block's figures are broken into.
const DETAIL_LINES: usize = 4;

/// Returns a list of the blocks that were too small to label, if any were.
pub fn draw<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &mut Canvas<B>,
    plot: &Plot,
    sides: Range<f64>,
    height: f64,
) -> Result<Option<String>> {
    let label = shorten(&plot.y.label, Font::LABEL, sides.end - sides.start);
    canvas.text(
        &label,
        (sides.start, canvas.y + 8.0),
        HPos::Left,
        Font::LABEL,
        INK,
    )?;
    let strips_top = canvas.y + Y_LABEL_HEIGHT;
    let top = strips_top + plot.shadings.len() as f64 * STRIP_HEIGHT;
    let y = Coordinate::vertical(&plot.y, height);
    let across = sides.start + y.labels_width()..sides.end - RIGHT_INSET;
    let context = axes::draw_both(canvas, &plot.x, y, across, top..top + height)?;

    for (index, shading) in plot.shadings.iter().enumerate() {
        let strip_top = strips_top + index as f64 * STRIP_HEIGHT;
        draw_shading(canvas, &context, shading, top..top + height, strip_top)?;
    }
    let mut unlabelled = Vec::new();
    for block in &plot.blocks {
        if let Some(label) = draw_block(canvas, &context, block)? {
            unlabelled.push(format!("{} ({})", label.name, label.detail));
        }
    }
    for line in &plot.lines {
        draw_band(&context, line)?;
    }
    for line in &plot.lines {
        draw_line(canvas, &context, line)?;
    }

    canvas.y = top + height + X_LABELS_HEIGHT + 4.0;
    for each in &plot.lanes {
        lanes::draw(canvas, &context, each, sides.clone())?;
    }
    legend::draw(canvas, &plot.legend, sides)?;
    canvas.y += 6.0;
    Ok((!unlabelled.is_empty()).then(|| unlabelled.join("; ")))
}

/// The shades of nested windows mix, so each window also has a strip of its own above the plot.
fn draw_shading<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    context: &Context<'_, B>,
    shading: &Shading,
    down: Range<f64>,
    strip_top: f64,
) -> Result<()> {
    let mut columns: Vec<Range<f64>> = Vec::new();
    for &[start, end] in &shading.spans {
        let left = place(context, (start, 0.0)).0;
        let right = place(context, (end, 0.0)).0.max(left + HAIRLINE);
        // Spans that overlap, or that touch and are too narrow to tell apart, are drawn as one.
        let is_narrow = right - left < HAIRLINE * 4.0;
        let reach = if is_narrow { HAIRLINE } else { -HAIRLINE };
        match columns.last_mut() {
            Some(last) if left < last.end + reach => last.end = last.end.max(right),
            _ => columns.push(left..right),
        }
    }
    let colour = palette::of(shading.colour);
    for column in columns {
        let (left, right) = (
            column.start,
            (column.end - HAIRLINE).max(column.start + HAIRLINE),
        );
        canvas.rectangle((left, down.start), (right, down.end), colour.mix(0.12))?;
        canvas.rectangle(
            (left, strip_top),
            (right, strip_top + STRIP_HEIGHT - 1.5),
            palette::pale(colour),
        )?;
    }
    Ok(())
}

/// Returns the block's label if there was no room for it.
fn draw_block<'a, B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    context: &Context<'_, B>,
    block: &'a Block,
) -> Result<Option<&'a BlockLabel>> {
    let (left, top) = place(context, (block.x[0], block.y[1]));
    let (right, bottom) = place(context, (block.x[1], block.y[0]));
    let Some(label) = &block.label else {
        marks::fill(canvas, (left, top), (right, bottom), block.mark)?;
        return Ok(None);
    };
    let (width, height) = (right - left, bottom - top);
    let (dx, dy) = ((width / 4.0).min(HAIRLINE), (height / 4.0).min(HAIRLINE));
    marks::fill(
        canvas,
        (left + dx, top + dy),
        (right - dx, bottom - dy),
        block.mark,
    )?;

    let (x, y) = (left.midpoint(right), top.midpoint(bottom));
    let fits = |text: &str, font: Font| font.width(text) <= width - 4.0 && font.size <= height;
    let BlockLabel { name, detail, .. } = label;
    let lines = wrap(detail, Font::SMALL, width - 4.0, DETAIL_LINES);
    let are_words_whole = lines.join(" ") == *detail;
    let text_height = (lines.len() + 1) as f64 * BLOCK_LINE_HEIGHT;
    if are_words_whole && text_height + 4.0 <= height && fits(name, Font::STRONG) {
        let mut y = y - (text_height - BLOCK_LINE_HEIGHT) / 2.0;
        canvas.text(name, (x, y), HPos::Center, Font::STRONG, INK)?;
        for line in &lines {
            y += BLOCK_LINE_HEIGHT;
            canvas.text(line, (x, y), HPos::Center, Font::SMALL, INK)?;
        }
        return Ok(None);
    }
    for text in [&format!("{name}: {detail}"), name] {
        if fits(text, Font::SMALL) {
            canvas.text(text, (x, y), HPos::Center, Font::SMALL, INK)?;
            return Ok(None);
        }
    }
    Ok(Some(label))
}

fn has_dots(line: &Line) -> bool {
    matches!(line.mark.style, Style::Dots | Style::Rings)
}

/// The band has an edge, without which a lone spike would be too faint to see.
fn draw_band<B: DrawingBackend<ErrorType: 'static>>(
    context: &Context<'_, B>,
    line: &Line,
) -> Result<()> {
    if has_dots(line) {
        return Ok(());
    }
    let colour = palette::of(line.mark.colour);
    let edge = palette::pale(colour).stroke_width(pixels(HAIRLINE) as u32);
    for piece in line.points.split(|point| point.range.is_none()) {
        let ranges = piece
            .iter()
            .filter_map(|point| Some((point.x, point.range?)));
        let upper = ranges.clone().map(|(x, [_, greatest])| (x, greatest));
        let lower = ranges.rev().map(|(x, [least, _])| (x, least));
        let outline: Vec<Point> = upper.chain(lower).collect();
        if !outline.is_empty() {
            let area = context.plotting_area();
            area.draw(&Polygon::new(outline.clone(), colour.mix(0.2)))?;
            area.draw(&PathElement::new(outline, edge))?;
        }
    }
    Ok(())
}

fn draw_line<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    context: &Context<'_, B>,
    line: &Line,
) -> Result<()> {
    for piece in line.points.split(|point| point.y.is_none()) {
        let values: Vec<Point> = piece
            .iter()
            .filter_map(|point| Some((point.x, point.y?)))
            .collect();
        marks::line(context.plotting_area(), &values, line.mark)?;
        marks::dots(context.plotting_area(), &values, line.mark)?;
    }
    if has_dots(line) {
        for point in &line.points {
            if let Some([least, greatest]) = point.range
                && least < greatest
            {
                marks::whisker(
                    canvas,
                    place(context, (point.x, least)),
                    place(context, (point.x, greatest)),
                )?;
            }
        }
    }
    Ok(())
}
