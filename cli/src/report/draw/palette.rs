//! The colours of Okabe and Ito (2008), which stay apart under the common kinds of colour blindness.

use plotters::style::RGBColor;
use sampler_core::present::charts::Colour;

pub const PAPER: RGBColor = RGBColor(255, 255, 255);
pub const INK: RGBColor = RGBColor(26, 26, 26);
pub const FAINT: RGBColor = RGBColor(95, 95, 95);
pub const GRID: RGBColor = RGBColor(222, 222, 222);
const GREY: RGBColor = RGBColor(165, 165, 165);

const BLUE: RGBColor = RGBColor(0, 114, 178);
const ORANGE: RGBColor = RGBColor(230, 159, 0);
const GREEN: RGBColor = RGBColor(0, 158, 115);
const PURPLE: RGBColor = RGBColor(204, 121, 167);
const SKY: RGBColor = RGBColor(86, 180, 233);
const VERMILION: RGBColor = RGBColor(213, 94, 0);

const SERIES: [RGBColor; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION];
const WINDOWS: [RGBColor; 4] = [FAINT, PURPLE, VERMILION, SKY];

pub fn of(colour: Colour) -> RGBColor {
    match colour {
        // A black whisker must show on it.
        Colour::Main => tint(BLUE, 0.85),
        Colour::Secondary | Colour::Good => SKY,
        Colour::Neutral => GREY,
        Colour::Guide => FAINT,
        Colour::Ink => INK,
        Colour::Highlight => ORANGE,
        Colour::Bad => VERMILION,
        Colour::New => PURPLE,
        Colour::Series(index) => SERIES[index % SERIES.len()],
        Colour::Window(index) => WINDOWS[index % WINDOWS.len()],
    }
}

/// A colour that dark text can be read on.
pub fn pale(colour: RGBColor) -> RGBColor {
    tint(colour, 0.5)
}

/// A colour thinned with white to `strength`.
fn tint(RGBColor(red, green, blue): RGBColor, strength: f64) -> RGBColor {
    let thin = |channel: u8| (255.0 - (255.0 - f64::from(channel)) * strength).round() as u8;
    RGBColor(thin(red), thin(green), thin(blue))
}
