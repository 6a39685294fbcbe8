//! Draws a chart as PNG or SVG with plotters. The same chart gives the same bytes.

mod axes;
mod bars;
mod bitmap;
mod canvas;
mod flame;
mod font;
mod lanes;
mod legend;
mod marks;
mod palette;
mod plot;
mod text_fitting;

use plotters::prelude::{BitMapBackend, DrawingBackend, IntoDrawingArea, SVGBackend};
use sampler_core::present::charts::{Chart, Panel};

use self::bitmap::Bitmap;
use self::canvas::{Canvas, LEFT, MARGIN, RIGHT, SCALE, WIDTH};
use self::font::Font;
use self::palette::{FAINT, INK, PAPER};

/// 300 dots an inch, which makes a plot 8 inches wide in programs that heed it.
const DOTS_PER_METRE: u32 = 11_811;
/// Taller than any chart.
const TRIAL_HEIGHT: u32 = 1 << 24;
const COLUMN_GAP: f64 = 12.0;
const TALL_PLOT: f64 = 280.0;
const SHORT_PLOT: f64 = 100.0;

pub fn png(chart: &Chart) -> anyhow::Result<Vec<u8>> {
    let (width, height) = size_in_pixels(chart)?;
    let mut pixels = vec![0; width as usize * height as usize * 3];
    let bitmap = BitMapBackend::with_buffer(&mut pixels, (width, height));
    draw(chart, Bitmap(bitmap))?;

    // Plotters' own encoder needs the whole `image` crate, and writes no resolution.
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::FilterType::Up);
    encoder.set_compression(png::Compression::Default);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: DOTS_PER_METRE,
        yppu: DOTS_PER_METRE,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

pub fn svg(chart: &Chart) -> anyhow::Result<Vec<u8>> {
    let (width, height) = size_in_pixels(chart)?;
    let mut text = String::new();
    draw(chart, SVGBackend::with_string(&mut text, (width, height)))?;
    // The view box keeps the fine grid that plotters drew on, while the picture gets its size on a page.
    let size = |scale: f64| {
        let (width, height) = (f64::from(width) / scale, f64::from(height) / scale);
        format!("width=\"{width}\" height=\"{height}\"")
    };
    Ok(text.replacen(&size(1.0), &size(SCALE), 1).into_bytes())
}

/// A chart is as tall as its content needs, but a backend takes its size first. So the chart is drawn once on trial.
fn size_in_pixels(chart: &Chart) -> anyhow::Result<(u32, u32)> {
    let width = (WIDTH * SCALE) as u32;
    let mut discarded = String::new();
    let height = draw(
        chart,
        SVGBackend::with_string(&mut discarded, (width, TRIAL_HEIGHT)),
    )?;
    Ok((width, (height.ceil() * SCALE) as u32))
}

/// Draws the chart from the top down, and returns its height.
fn draw<B: DrawingBackend<ErrorType: 'static>>(chart: &Chart, backend: B) -> anyhow::Result<f64> {
    font::register()?;
    let area = backend.into_drawing_area();
    area.fill(&PAPER)?;
    let mut canvas = Canvas::new(area);
    canvas.paragraph(&chart.title, Font::TITLE, INK)?;
    canvas.paragraph(&chart.subtitle, Font::LABEL, FAINT)?;
    canvas.y += 8.0;
    legend::draw(&mut canvas, &chart.legend, LEFT..RIGHT)?;

    let mut notes = draw_panels(&mut canvas, &chart.panels)?;
    notes.extend_from_slice(&chart.notes);
    for note in &notes {
        canvas.paragraph(note, Font::SMALL, FAINT)?;
    }
    canvas.area.present()?;
    Ok(canvas.y + MARGIN - 4.0)
}

/// Several plots go in two columns, and many are short. Returns notes on what there was no room to write.
fn draw_panels<B: DrawingBackend<ErrorType: 'static>>(
    canvas: &mut Canvas<B>,
    panels: &[Panel],
) -> anyhow::Result<Vec<String>> {
    let plots = panels
        .iter()
        .filter(|panel| matches!(panel, Panel::Plot(_)))
        .count();
    let height = if plots > 2 { SHORT_PLOT } else { TALL_PLOT };
    let middle = LEFT.midpoint(RIGHT);
    let mut notes = Vec::new();
    // The top of the plot in the left column, while the right one is free.
    let mut open_row = None;
    for panel in panels {
        let beside = open_row.take();
        match panel {
            Panel::Bars(bars) => bars::draw(canvas, bars)?,
            Panel::Flame(flame) => flame::draw(canvas, flame)?,
            Panel::Plot(plot) => {
                let bottom = canvas.y;
                let sides = if plots == 1 {
                    LEFT..RIGHT
                } else if let Some(top) = beside {
                    canvas.y = top;
                    middle + COLUMN_GAP / 2.0..RIGHT
                } else {
                    open_row = Some(canvas.y);
                    LEFT..middle - COLUMN_GAP / 2.0
                };
                let side = match (plots, beside) {
                    (1, _) => "",
                    (_, None) => " on the left",
                    (_, Some(_)) => " on the right",
                };
                let unlabelled = plot::draw(canvas, plot, sides, height)?;
                notes.extend(
                    unlabelled.map(|blocks| format!("Too small to label{side}: {blocks}.")),
                );
                canvas.y = canvas.y.max(bottom);
            }
        }
    }
    Ok(notes)
}
