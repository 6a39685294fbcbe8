//! The colours of Okabe and Ito (2008), which stay apart under the common kinds of colour blindness.

use plotters::style::RGBColor;

pub const PAPER: RGBColor = RGBColor(255, 255, 255);
pub const INK: RGBColor = RGBColor(26, 26, 26);
pub const FAINT: RGBColor = RGBColor(95, 95, 95);
pub const GREY: RGBColor = RGBColor(165, 165, 165);
pub const GRID: RGBColor = RGBColor(222, 222, 222);

pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const ORANGE: RGBColor = RGBColor(230, 159, 0);
pub const GREEN: RGBColor = RGBColor(0, 158, 115);
pub const PURPLE: RGBColor = RGBColor(204, 121, 167);
pub const SKY: RGBColor = RGBColor(86, 180, 233);
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);

/// In the order in which they are handed out. The first four are also those of CPU, DRAM, GPU and disk.
pub const SERIES: [RGBColor; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION];

/// A colour thinned with white to `strength`, so that dark text can be read on it.
pub fn tint(colour: RGBColor, strength: f64) -> RGBColor {
    let thin = |channel: u8| (255.0 - (255.0 - f64::from(channel)) * strength).round() as u8;
    RGBColor(thin(colour.0), thin(colour.1), thin(colour.2))
}
