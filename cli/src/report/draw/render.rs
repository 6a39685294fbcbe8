//! A figure as PNG or SVG, through plotters. The same figure gives the same bytes.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Align, Figure, Font, Label, MARGIN, Point, Shape, WIDTH, palette};

/// Plotters counts in whole pixels, so this many go to one unit of length.
const SCALE: f64 = 3.0;
/// Makes a figure 8 inches wide in programs that heed it.
const DOTS_PER_METRE: u32 = 11_811;
/// Plotters divides a font's size by this to get its em.
const EM: f64 = 1.24;
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

fn pixel((x, y): Point) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

impl Figure {
    fn pixels(&self) -> (u32, u32) {
        (
            (WIDTH * SCALE) as u32,
            ((self.y + MARGIN - 4.0).ceil() * SCALE) as u32,
        )
    }

    pub fn svg(&self) -> anyhow::Result<Vec<u8>> {
        let (mut text, (width, height)) = (String::new(), self.pixels());
        let area = SVGBackend::with_string(&mut text, (width, height)).into_drawing_area();
        self.draw(&area, svg_line, svg_text)?;
        drop(area);
        let size = |scale: f64| {
            format!(
                "width=\"{}\" height=\"{}\"",
                f64::from(width) / scale,
                f64::from(height) / scale
            )
        };
        Ok(text.replacen(&size(1.0), &size(SCALE), 1).into_bytes())
    }

    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        let (width, height) = self.pixels();
        let mut image = vec![0; width as usize * height as usize * 3];
        self.draw(
            &BitMapBackend::with_buffer(&mut image, (width, height)).into_drawing_area(),
            png_line,
            png_text,
        )?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::FilterType::Up);
        encoder.set_compression(png::Compression::Default);
        let density = png::PixelDimensions {
            xppu: DOTS_PER_METRE,
            yppu: DOTS_PER_METRE,
            unit: png::Unit::Meter,
        };
        encoder.set_pixel_dims(Some(density));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&image)?;
        writer.finish()?;
        Ok(bytes)
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        line: impl Fn(&DrawingArea<B, Shift>, &[(i32, i32)], RGBColor, u32) -> Drawn<B>,
        text: impl Fn(&DrawingArea<B, Shift>, &Label) -> Drawn<B>,
    ) -> Drawn<B> {
        area.fill(&palette::PAPER)?;
        let pixels = |points: &[Point]| points.iter().copied().map(pixel).collect::<Vec<_>>();
        for shape in &self.shapes {
            match shape {
                Shape::Box(from, to, colour, opacity) => {
                    area.draw(&Rectangle::new(
                        [pixel(*from), pixel(*to)],
                        colour.mix(*opacity).filled(),
                    ))?;
                }
                Shape::Area(outline, colour, opacity) => {
                    area.draw(&Polygon::new(pixels(outline), colour.mix(*opacity)))?
                }
                Shape::Line(points, colour, width) => line(
                    area,
                    &pixels(points),
                    *colour,
                    (width * SCALE).round() as u32,
                )?,
                Shape::Dot(at, radius, colour) => area.draw(&Circle::new(
                    pixel(*at),
                    (radius * SCALE) as u32,
                    colour.filled(),
                ))?,
                Shape::Text(label) => text(area, label)?,
            }
        }
        area.present()
    }
}

fn svg_line<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    points: &[(i32, i32)],
    colour: RGBColor,
    width: u32,
) -> Drawn<B> {
    area.draw(&PathElement::new(points, colour.stroke_width(width)))
}

/// Plotters smooths only hairlines, and its wide lines grow spikes at sharp turns. So a wide line is several
/// hairlines side by side.
fn png_line<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    points: &[(i32, i32)],
    colour: RGBColor,
    width: u32,
) -> Drawn<B> {
    for (from, to) in points.iter().zip(points.iter().skip(1)) {
        let is_level = (to.0 - from.0).abs() >= (to.1 - from.1).abs();
        for step in (0..width as i32).map(|step| step - width as i32 / 2) {
            let shifted = |&(x, y): &(i32, i32)| {
                if is_level {
                    (x, y + step)
                } else {
                    (x + step, y)
                }
            };
            area.draw(&PathElement::new([shifted(from), shifted(to)], colour))?;
        }
        if width > 3 {
            area.draw(&Circle::new(*to, width / 2, colour.filled()))?;
        }
    }
    Ok(())
}

fn svg_text<B: DrawingBackend>(area: &DrawingArea<B, Shift>, label: &Label) -> Drawn<B> {
    let &Label {
        at: (x, y),
        ref text,
        font,
        align,
        colour,
    } = label;
    let side = match align {
        Align::Left => HPos::Left,
        Align::Centre => HPos::Center,
        Align::Right => HPos::Right,
    };
    let weight = if font.bold {
        FontStyle::Bold
    } else {
        FontStyle::Normal
    };
    let style =
        FontDesc::new(FontFamily::Name(FAMILY), font.size * SCALE * EM, weight).color(&colour);
    area.draw_text(
        text,
        &style.pos(Pos::new(side, VPos::Center)),
        pixel((x, y + font.size * 0.08)),
    )
}

fn png_text<B: DrawingBackend>(area: &DrawingArea<B, Shift>, label: &Label) -> Drawn<B> {
    let &Label {
        at: (x, y),
        ref text,
        font,
        align,
        colour,
    } = label;
    let before = match align {
        Align::Left => 0.0,
        Align::Centre => font.width(text) / 2.0,
        Align::Right => font.width(text),
    };
    let (left, baseline) = pixel((x - before, y + font.size * 0.35));
    let mut drawn = Ok(());
    Font {
        size: font.size * SCALE,
        ..font
    }
    .rasterise(text, |dx, dy, cover| {
        if cover > 0.0 && drawn.is_ok() {
            drawn = area.draw_pixel(
                (left + dx, baseline + dy),
                &colour.mix(cover.min(1.0).into()),
            );
        }
    });
    drawn
}
