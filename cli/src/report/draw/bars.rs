//! Horizontal bars, with their names on the left and their figures on the right.

use anyhow::Result;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;
use sampler_core::present::charts::{Bar, BarGroup, Bars};

use super::axes::{self, X_LABELS_HEIGHT};
use super::canvas::{Canvas, LEFT, RIGHT};
use super::font::Font;
use super::marks;
use super::palette::{FAINT, INK, PAPER};
use super::text_fitting::{shorten, wrap};

const MAX_NAME_WIDTH: f64 = 300.0;
const MAX_NAME_LINES: usize = 2;
const NAME_LINE_HEIGHT: f64 = 14.0;
const NAME_GAP: f64 = 10.0;
const TEXT_GAP: f64 = 6.0;
const GROUP_GAP: f64 = 8.0;
const MIN_AXIS_LENGTH: f64 = 160.0;
/// From the top of one bar to the top of the next in its group.
const BAR_PITCH: f64 = 15.0;

/// A group with its name broken into lines.
struct Row<'a> {
    name: Vec<String>,
    bars: &'a [Bar],
}

impl<'a> Row<'a> {
    fn of(group: &'a BarGroup) -> Self {
        Self {
            name: wrap(&group.name, Font::LABEL, MAX_NAME_WIDTH, MAX_NAME_LINES),
            bars: &group.bars,
        }
    }

    fn height(&self) -> f64 {
        let of_bars = self.bars.len() as f64 * BAR_PITCH;
        let of_name = self.name.len() as f64 * NAME_LINE_HEIGHT;
        of_bars.max(of_name) + GROUP_GAP
    }
}

pub fn draw<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &mut Canvas<B>,
    bars: &Bars,
) -> Result<()> {
    let rows: Vec<_> = bars.groups.iter().map(Row::of).collect();
    let name_widths = rows
        .iter()
        .flat_map(|row| &row.name)
        .map(|line| Font::LABEL.width(line));
    let left = LEFT + name_widths.fold(0.0, f64::max) + NAME_GAP;
    let right = left + axis_length(bars, RIGHT - left);
    let bottom = canvas.y + rows.iter().map(Row::height).sum::<f64>();
    let context = axes::draw_horizontal(canvas, &bars.axis, left..right, canvas.y..bottom)?;
    let place = |value| axes::place(&context, (value, 0.0)).0;

    for row in &rows {
        let middle = canvas.y + row.height() / 2.0;
        // The height of one of `count` things that are `pitch` apart and centred on the row.
        let centred = |index: usize, count: usize, pitch: f64| {
            middle + (index as f64 + 0.5 - count as f64 / 2.0) * pitch
        };
        for (index, line) in row.name.iter().enumerate() {
            let y = centred(index, row.name.len(), NAME_LINE_HEIGHT);
            canvas.text(line, (left - NAME_GAP, y), HPos::Right, Font::LABEL, INK)?;
        }
        for (index, bar) in row.bars.iter().enumerate() {
            draw_bar(
                canvas,
                bar,
                centred(index, row.bars.len(), BAR_PITCH),
                &place,
            )?;
        }
        canvas.y += row.height();
    }
    canvas.y += X_LABELS_HEIGHT + 8.0;
    Ok(())
}

/// The greatest length at which every bar's text ends within `room`.
fn axis_length(bars: &Bars, room: f64) -> f64 {
    let mut length = room - 16.0;
    for bar in bars.groups.iter().flat_map(|group| &group.bars) {
        let for_bar = room - TEXT_GAP - 2.0 - Font::SMALL.width(&bar.text);
        if bar.end() > 0.0 {
            length = length.min(for_bar * bars.axis.max / bar.end());
        }
    }
    length.max(MIN_AXIS_LENGTH)
}

fn draw_bar<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    bar: &Bar,
    y: f64,
    place: &impl Fn(f64) -> f64,
) -> Result<()> {
    let half = (BAR_PITCH - 1.0) / 2.0;
    let mut start = 0.0;
    for part in bar.parts.iter().filter(|part| part.length > 0.0) {
        let end = start + part.length;
        marks::fill(
            canvas,
            (place(start), y - half),
            (place(end), y + half),
            part.mark,
        )?;
        start = end;
    }
    if let Some([least, greatest]) = bar.range {
        marks::whisker(canvas, (place(least), y), (place(greatest), y))?;
    }

    let x = place(bar.end()) + TEXT_GAP;
    let text = shorten(&bar.text, Font::SMALL, RIGHT - x + 1.0);
    // The grid would strike through the text.
    let text_end = x + Font::SMALL.width(&text);
    canvas.rectangle((x - 2.0, y - 6.0), (text_end + 2.0, y + 6.0), PAPER)?;
    let colour = if bar.parts.is_empty() { FAINT } else { INK };
    canvas.text(&text, (x, y), HPos::Left, Font::SMALL, colour)
}
