//! The embedded DejaVu Sans, so that no system font is needed and every machine draws the same.

use ab_glyph::{Font as _, FontRef, ScaleFont};
use anyhow::anyhow;
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle, register_font};

use super::canvas::SCALE;
use super::text_fitting::drawable;

/// Those after the first are for programs that show an SVG and lack it.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters sizes a font by its height from ascent to descent, which for DejaVu Sans is this many ems.
const HEIGHT_IN_EMS: f64 = 1.164;
/// Plotters puts text that it centres this many ems above the middle of its digits.
const RISE_IN_EMS: f64 = 0.13;

/// Hands the font to plotters, which must happen before any text is measured or drawn.
pub fn register() -> anyhow::Result<()> {
    register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular())
        .and_then(|()| register_font(FAMILY, FontStyle::Bold, dejavu::sans::bold()))
        .map_err(|_| anyhow!("the built-in font cannot be read"))
}

/// Each character, and how many pixels from the start of the text its outline begins. `size` is plotters'.
pub fn left_edges(text: &str, size: f64, weight: FontStyle) -> Vec<(char, i32)> {
    let bytes = match weight {
        FontStyle::Bold => dejavu::sans::bold(),
        _ => dejavu::sans::regular(),
    };
    // `register` has already refused a font that cannot be read.
    let Ok(face) = FontRef::try_from_slice(bytes) else {
        return Vec::new();
    };
    let face = face.as_scaled(size as f32);
    let mut edges = Vec::new();
    let mut x = 0.0;
    let mut previous = None;
    for character in text.chars() {
        let glyph = face.glyph_id(character);
        x += previous.map_or(0.0, |previous| face.kern(previous, glyph));
        edges.push((character, (x + face.h_side_bearing(glyph)).floor() as i32));
        x += face.h_advance(glyph);
        previous = Some(glyph);
    }
    edges
}

#[derive(Clone, Copy)]
pub struct Font {
    /// The size of an em.
    pub size: f64,
    weight: FontStyle,
}

impl Font {
    pub const TITLE: Self = Self::new(16.0, FontStyle::Bold);
    pub const STRONG: Self = Self::new(12.0, FontStyle::Bold);
    pub const LABEL: Self = Self::new(12.0, FontStyle::Normal);
    pub const SMALL: Self = Self::new(11.0, FontStyle::Normal);

    const fn new(size: f64, weight: FontStyle) -> Self {
        Self { size, weight }
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.4).round()
    }

    /// How far down text must be moved to look centred.
    pub fn rise(self) -> f64 {
        self.size * RISE_IN_EMS
    }

    pub fn style(self, colour: RGBColor) -> TextStyle<'static> {
        self.description().color(&colour)
    }

    pub fn width(self, text: &str) -> f64 {
        let size = self.description().box_size(&drawable(text));
        size.map_or(0.0, |(width, _)| f64::from(width) / SCALE)
    }

    fn description(self) -> FontDesc<'static> {
        let size = self.size * SCALE * HEIGHT_IN_EMS;
        FontDesc::new(FontFamily::Name(FAMILY), size, self.weight)
    }
}
