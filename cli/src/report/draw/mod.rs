//! A figure as a list of shapes, laid out from the top down, so that it is as tall as its content needs.

pub mod axis;
pub mod bars;
mod font;
pub mod lines;
pub mod palette;
mod render;

use plotters::style::RGBColor;

pub use self::font::Font;
use self::palette::{FAINT, INK};

/// Lengths are in CSS pixels. This is the width of a pull request's text, and at 7 inches the labels are 8 points.
const WIDTH: f64 = 800.0;
const MARGIN: f64 = 16.0;
pub const LEFT: f64 = MARGIN;
pub const RIGHT: f64 = WIDTH - MARGIN;

pub type Point = (f64, f64);

enum Shape {
    /// Two corners, and the opacity.
    Box(Point, Point, RGBColor, f64),
    Area(Vec<Point>, RGBColor, f64),
    /// The points, and the width.
    Line(Vec<Point>, RGBColor, f64),
    /// The centre, and the radius.
    Dot(Point, f64, RGBColor),
    Text(Label),
}

struct Label {
    /// At the height of the middle of the line.
    at: Point,
    text: String,
    font: Font,
    align: Align,
    colour: RGBColor,
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// How something is drawn, in the plot and in its legend. Whatever is modelled is hatched or dashed.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Solid(RGBColor),
    Hatched(RGBColor),
    Shade(RGBColor),
    Line(RGBColor),
    Dashed(RGBColor),
    /// A line through readings, each of which has a dot.
    Dots(RGBColor),
    /// Such a line, dashed and with hollow dots.
    Rings(RGBColor),
    Whisker,
}

pub struct Figure {
    shapes: Vec<Shape>,
    /// Where the next thing goes.
    pub y: f64,
}

impl Figure {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let mut figure = Self {
            shapes: Vec::new(),
            y: MARGIN - 4.0,
        };
        figure.paragraph(title, Font::TITLE, INK, 2);
        figure.paragraph(subtitle, Font::LABEL, FAINT, 3);
        figure.y += 8.0;
        figure
    }

    pub fn note(&mut self, text: &str) {
        self.paragraph(text, Font::SMALL, FAINT, 3);
    }

    fn paragraph(&mut self, text: &str, font: Font, colour: RGBColor, most_lines: usize) {
        for line in font.wrap(text, RIGHT - LEFT, most_lines) {
            self.text(
                (LEFT, self.y + font.line() / 2.0),
                &line,
                font,
                Align::Left,
                colour,
            );
            self.y += font.line();
        }
    }

    /// A legend across the figure, where it can cover no data.
    pub fn legend(&mut self, keys: &[(Mark, String)]) {
        if !keys.is_empty() {
            self.y = self.legend_within(keys, (LEFT, self.y), RIGHT) + 6.0;
        }
    }

    /// Returns where the legend ends.
    pub fn legend_within(
        &mut self,
        keys: &[(Mark, String)],
        (left, top): Point,
        right: f64,
    ) -> f64 {
        const SWATCH: f64 = 22.0;
        let font = Font::LABEL;
        let (mut x, mut y) = (left, top + font.line() / 2.0);
        for (mark, label) in keys {
            let label = font.shorten(label, right - left - SWATCH - 6.0);
            let width = SWATCH + 6.0 + font.width(&label);
            if x > left && x + width > right {
                (x, y) = (left, y + font.line());
            }
            match mark {
                Mark::Solid(_) | Mark::Hatched(_) | Mark::Shade(_) => {
                    self.fill((x, y - 5.5), (x + SWATCH, y + 5.5), *mark)
                }
                Mark::Whisker => self.whisker((x, y), (x + SWATCH, y)),
                Mark::Dots(colour) | Mark::Rings(colour) => {
                    self.stroke(
                        &[(x, y), (x + SWATCH, y)],
                        if *mark == Mark::Dots(*colour) {
                            Mark::Line
                        } else {
                            Mark::Dashed
                        }(*colour),
                    );
                    self.stroke(&[(x + SWATCH / 2.0, y)], *mark);
                }
                Mark::Line(_) | Mark::Dashed(_) => self.stroke(&[(x, y), (x + SWATCH, y)], *mark),
            }
            self.text((x + SWATCH + 6.0, y), &label, font, Align::Left, INK);
            x += width + 18.0;
        }
        y + font.line() / 2.0
    }

    pub fn text(&mut self, at: Point, text: &str, font: Font, align: Align, colour: RGBColor) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text(Label {
                at,
                text: font::drawable(text),
                font,
                align,
                colour,
            }));
        }
    }

    pub fn rule(&mut self, from: Point, to: Point, colour: RGBColor) {
        self.shapes.push(Shape::Line(vec![from, to], colour, 0.5));
    }

    pub fn area(&mut self, outline: Vec<Point>, colour: RGBColor) {
        self.shapes.push(Shape::Area(outline.clone(), colour, 0.2));
        self.shapes
            .push(Shape::Line(outline, palette::tint(colour, 0.6), 0.7));
    }

    /// A box from its top left to its bottom right corner.
    pub fn fill(&mut self, (left, top): Point, (right, bottom): Point, mark: Mark) {
        let (colour, opacity) = match mark {
            Mark::Solid(colour) => (colour, 1.0),
            Mark::Hatched(colour) => (colour, 0.18),
            Mark::Shade(colour) => (colour, 0.12),
            _ => return,
        };
        self.shapes
            .push(Shape::Box((left, top), (right, bottom), colour, opacity));
        if mark == Mark::Hatched(colour) {
            let height = bottom - top;
            for start in (0..)
                .map(|step| left - height + f64::from(step) * 6.0)
                .take_while(|&start| start < right)
            {
                let (from, to) = (start.max(left), (start + height).min(right));
                let ends = vec![(from, bottom - (from - start)), (to, bottom - (to - start))];
                self.shapes.push(Shape::Line(ends, colour, 1.0));
            }
            let outline = vec![
                (left, top),
                (right, top),
                (right, bottom),
                (left, bottom),
                (left, top),
            ];
            self.shapes.push(Shape::Line(outline, colour, 1.0));
        }
    }

    /// A line through the points; a dot, if there is only one.
    pub fn stroke(&mut self, points: &[Point], mark: Mark) {
        match mark {
            Mark::Line(colour) | Mark::Dashed(colour) if points.len() == 1 => {
                self.shapes.push(Shape::Dot(points[0], 1.5, colour));
            }
            Mark::Line(colour) | Mark::Dots(colour) => {
                self.shapes.push(Shape::Line(points.to_vec(), colour, 1.5))
            }
            Mark::Dashed(colour) | Mark::Rings(colour) => {
                self.shapes.extend(
                    dashes(points)
                        .into_iter()
                        .map(|dash| Shape::Line(dash, colour, 1.5)),
                );
            }
            _ => {}
        }
        if let Mark::Dots(colour) | Mark::Rings(colour) = mark {
            self.shapes
                .extend(points.iter().map(|&point| Shape::Dot(point, 3.5, colour)));
        }
        if let Mark::Rings(_) = mark {
            self.shapes.extend(
                points
                    .iter()
                    .map(|&point| Shape::Dot(point, 2.0, palette::PAPER)),
            );
        }
    }

    /// A level or upright line with a cap at each end.
    pub fn whisker(&mut self, from: Point, to: Point) {
        let (dx, dy) = if from.1 == to.1 {
            (0.0, 3.0)
        } else {
            (3.0, 0.0)
        };
        let cap = |(x, y): Point| vec![(x - dx, y - dy), (x + dx, y + dy)];
        self.shapes.extend(
            [vec![from, to], cap(from), cap(to)].map(|points| Shape::Line(points, INK, 1.0)),
        );
    }
}

/// Dashes are measured along the x axis, so that a jagged line keeps gaps that can be seen.
fn dashes(points: &[Point]) -> Vec<Vec<Point>> {
    const PERIOD: f64 = 8.0;
    const DASH: f64 = 5.0;
    let mut dashes: Vec<Vec<Point>> = Vec::new();
    let origin = points.first().map_or(0.0, |point| point.0);
    for (from, to) in points.iter().zip(points.iter().skip(1)) {
        let at = |x: f64| (x, from.1 + (to.1 - from.1) * (x - from.0) / (to.0 - from.0));
        for period in ((from.0 - origin) / PERIOD) as u32..=((to.0 - origin) / PERIOD) as u32 {
            let (start, end) = (
                origin + f64::from(period) * PERIOD,
                origin + f64::from(period) * PERIOD + DASH,
            );
            if end <= from.0 || start > to.0 {
                continue;
            }
            let ends = [
                if start > from.0 { at(start) } else { *from },
                if end < to.0 { at(end) } else { *to },
            ];
            match dashes
                .last_mut()
                .filter(|dash| dash.last() == Some(&ends[0]))
            {
                Some(dash) => dash.push(ends[1]),
                None => dashes.push(ends.to_vec()),
            }
        }
    }
    dashes
}
