//! A chart's axes as plotters' coordinates, with their ticks, labels and grid.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use sampler_core::present::charts::{Axis, Scale, tick_label};

use super::canvas::{Canvas, Point, SCALE, pixel, pixels};
use super::font::Font;
use super::palette::{FAINT, GRID, INK};

/// The room under a horizontal axis for its ticks and its label.
pub const X_LABELS_HEIGHT: f64 = 38.0;
/// The least room left of a vertical axis. It is ample, so that plots one above another line up.
const MIN_Y_LABELS_WIDTH: f64 = 52.0;
const TICK_LENGTH: f64 = 4.0;
/// The least distance between the ticks of a linear axis, across and up.
const X_TICK_SPACING: f64 = 70.0;
const Y_TICK_SPACING: f64 = 25.0;

pub type Context<'a, B> = ChartContext<'a, B, Cartesian2d<Coordinate, Coordinate>>;

/// One type for linear and logarithmic axes. With a type for each, all the drawing would be compiled for each pair.
#[derive(Clone)]
pub struct Coordinate {
    axis: Axis,
    ticks: Vec<f64>,
}

impl Coordinate {
    pub fn horizontal(axis: &Axis, width: f64) -> Self {
        let room = |label: &str| Font::SMALL.width(label) + 6.0;
        Self::new(axis, width, X_TICK_SPACING, room)
    }

    pub fn vertical(axis: &Axis, height: f64) -> Self {
        Self::new(axis, height, Y_TICK_SPACING, |_| Font::SMALL.line_height())
    }

    /// `room` gives the length of axis that a label takes. A tick is dropped if its label would touch the last one.
    fn new(axis: &Axis, length: f64, spacing: f64, room: impl Fn(&str) -> f64) -> Self {
        let in_units = RangedCoordf64::from(axis.min / axis.divisor..axis.max / axis.divisor);
        let round_numbers = in_units
            .key_points((length / spacing) as usize + 1)
            .into_iter();
        let candidates = match &axis.scale {
            Scale::Linear => round_numbers.map(|tick| tick * axis.divisor).collect(),
            Scale::WholeNumbers => round_numbers
                .filter(|tick| (tick - tick.round()).abs() < 1e-9)
                .collect(),
            Scale::Logarithmic { ticks } => ticks.clone(),
        };
        let mut coordinate = Self {
            axis: axis.clone(),
            ticks: Vec::new(),
        };
        let mut free_from = f64::NEG_INFINITY;
        for tick in candidates {
            let place = f64::from(coordinate.map(&tick, (0, pixels(length)))) / SCALE;
            let half = room(&coordinate.format_ext(&tick)) / 2.0;
            if place - half >= free_from {
                free_from = place + half;
                coordinate.ticks.push(tick);
            }
        }
        coordinate
    }

    /// The room that a vertical axis needs for its ticks' labels.
    pub fn labels_width(&self) -> f64 {
        let widths = self
            .ticks
            .iter()
            .map(|tick| Font::SMALL.width(&self.format_ext(tick)));
        (widths.fold(0.0, f64::max) + TICK_LENGTH * 2.0).max(MIN_Y_LABELS_WIDTH)
    }
}

impl Ranged for Coordinate {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// A value that is out of range is put at the nearer end.
    fn map(&self, value: &f64, ends: (i32, i32)) -> i32 {
        let Axis { min, max, .. } = self.axis;
        let value = value.max(min).min(max);
        match self.axis.scale {
            Scale::Linear | Scale::WholeNumbers => RangedCoordf64::from(min..max).map(&value, ends),
            Scale::Logarithmic { .. } => {
                RangedCoordf64::from(min.ln()..max.ln()).map(&value.ln(), ends)
            }
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.clone()
        }
    }

    fn range(&self) -> Range<f64> {
        self.axis.min..self.axis.max
    }
}

impl ValueFormatter<f64> for Coordinate {
    fn format_ext(&self, value: &f64) -> String {
        tick_label(value / self.axis.divisor)
    }
}

/// Where a pair of values lies on the canvas.
pub fn place<B: DrawingBackend>(context: &Context<'_, B>, values: Point) -> Point {
    let (x, y) = context.backend_coord(&values);
    (f64::from(x) / SCALE, f64::from(y) / SCALE)
}

/// Draws two axes around `across` and `down`, with a horizontal line at each tick of `y`.
pub fn draw_both<'a, B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    x: &Axis,
    y: Coordinate,
    across: Range<f64>,
    down: Range<f64>,
) -> Result<Context<'a, B>> {
    let mut context = context(canvas, x, y, across, down)?;
    mesh(&mut context, &x.label).disable_x_mesh().draw()?;
    Ok(context)
}

/// Draws an axis under `across` and `down`, with a vertical line at each tick.
pub fn draw_horizontal<'a, B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    x: &Axis,
    across: Range<f64>,
    down: Range<f64>,
) -> Result<Context<'a, B>> {
    let unused = Coordinate {
        axis: x.clone(),
        ticks: Vec::new(),
    };
    let mut context = context(canvas, x, unused, across, down)?;
    mesh(&mut context, &x.label).disable_y_axis().draw()?;
    Ok(context)
}

fn context<'a, B: DrawingBackend<ErrorType: 'static>>(
    canvas: &Canvas<B>,
    x: &Axis,
    y: Coordinate,
    across: Range<f64>,
    down: Range<f64>,
) -> Result<Context<'a, B>> {
    let (width, height) = (across.end - across.start, down.end - down.start);
    let labels_width = y.labels_width().min(across.start);
    let top_left = pixel((across.start - labels_width, down.start));
    let size = pixel((labels_width + width, height + X_LABELS_HEIGHT));
    let area = canvas.area.clone().shrink(top_left, size);
    let context = ChartBuilder::on(&area)
        .x_label_area_size(pixels(X_LABELS_HEIGHT))
        .y_label_area_size(pixels(labels_width))
        .build_cartesian_2d(Coordinate::horizontal(x, width), y)?;
    Ok(context)
}

fn mesh<'a, 'b, B: DrawingBackend>(
    context: &'b mut Context<'a, B>,
    x_label: &str,
) -> plotters::chart::MeshStyle<'a, 'b, Coordinate, Coordinate, B> {
    let hairline = pixels(0.5) as u32;
    let mut mesh = context.configure_mesh();
    mesh.x_desc(x_label)
        .axis_desc_style(Font::LABEL.style(INK))
        .label_style(Font::SMALL.style(FAINT))
        .y_label_offset(pixels(Font::SMALL.rise()))
        .axis_style(FAINT.stroke_width(hairline))
        .bold_line_style(GRID.stroke_width(hairline))
        .set_all_tick_mark_size(pixels(TICK_LENGTH));
    mesh
}
