//! Series as something that can be read on a page, however long or many they are.

use plotters::style::RGBColor;
use sampler_core::analysis::series::{Series, downsample, envelope};

use crate::report::draw::lines::Panel;
use crate::report::draw::{Figure, Mark, Point};

/// A line, with times counted from an origin. NaN marks a gap.
pub struct Curve {
    line: Vec<Point>,
    /// For each point of a line of means, the least and the greatest reading that it stands for.
    band: Vec<Point>,
}

impl Curve {
    /// One series with few readings is drawn as it is. Otherwise each of `columns` parts of `seconds` gets the mean
    /// and the range of all the readings in it. Each series comes with its origin.
    pub fn of(members: &[(&Series, f64)], seconds: f64, columns: usize) -> Self {
        if let [(series, origin)] = members
            && series.times().len() <= columns * 2
        {
            let (times, values) =
                downsample(series, *origin..=origin + seconds + 1e-3, columns * 8);
            return Self {
                line: times.iter().map(|time| time - origin).zip(values).collect(),
                band: Vec::new(),
            };
        }
        let bands = envelope(members, seconds, columns).into_iter();
        let (line, band) = bands
            .map(|band| ((band.time, band.mean), (band.least, band.greatest)))
            .unzip();
        Self { line, band }
    }

    pub fn has_band(&self) -> bool {
        self.band.iter().any(|(least, most)| least < most)
    }

    /// The least and the greatest value of them all, with 0 between.
    pub fn reach<'a>(curves: impl Iterator<Item = &'a Self>) -> (f64, f64) {
        let values = curves.flat_map(|curve| {
            curve
                .line
                .iter()
                .map(|&(_, value)| (value, value))
                .chain(curve.band.iter().copied())
        });
        values.fold((0.0, 0.0), |all, (least, most)| {
            (least.min(all.0), most.max(all.1))
        })
    }

    /// The band has edges, without which a lone spike would be too faint to see.
    pub fn draw_band(&self, figure: &mut Figure, panel: &Panel, colour: RGBColor) {
        let columns: Vec<_> = self
            .line
            .iter()
            .zip(&self.band)
            .map(|(&(time, _), &range)| (time, range))
            .collect();
        for piece in columns
            .split(|(_, (least, _))| least.is_nan())
            .filter(|piece| !piece.is_empty())
        {
            let above = piece.iter().map(|&(time, (_, most))| (time, most));
            let below = piece.iter().rev().map(|&(time, (least, _))| (time, least));
            figure.area(
                above.chain(below).map(|point| panel.place(point)).collect(),
                colour,
            );
        }
    }

    pub fn draw_line(&self, figure: &mut Figure, panel: &Panel, mark: Mark) {
        panel.line(figure, &self.line, mark);
    }
}
