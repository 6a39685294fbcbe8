//! The model time that a CIME job covered. The length that the file prints is not always right.

use crate::formats::Sink;
use crate::formats::rows::decimal;
use crate::model::warning::ReadingProblem;
use crate::prelude::*;

/// Lengths that differ by less than this part are the same but for rounding.
const ROUNDING: f64 = 1e-4;
/// A printed length that is this many times what was asked for is wrong, not rounded.
const FAR_BEYOND: f64 = 1.5;
/// Half the last digit of the seconds for each model day.
const RATE_ROUNDING: f64 = 0.0005;

/// What the file says of the model time, in days.
#[derive(Default)]
pub(super) struct Length {
    /// The printed run length, with its line.
    printed: Option<(u64, f64)>,
    ocean: Option<f64>,
    /// What `stop_option` and `stop_n` ask for, where their unit has a fixed length.
    asked: Option<f64>,
    /// The most that they can mean in any calendar.
    most: Option<f64>,
    /// The total's seconds over its seconds for each model day.
    implied: Option<f64>,
}

fn first_number(text: &str) -> Option<f64> {
    text.split_whitespace().next().and_then(decimal)
}

/// The nearest whole number of days, if it is within `slack`.
fn whole(days: f64, slack: f64) -> Option<f64> {
    Some(libm::round(days)).filter(|whole| (whole - days).abs() <= slack && *whole > 0.0)
}

impl Length {
    /// Reads `2 days (1.998 for ocean)`.
    pub(super) fn read_printed(&mut self, line: u64, value: &str) {
        self.printed = first_number(value).map(|days| (line, days));
        self.ocean = value
            .split_once('(')
            .and_then(|(_, ocean)| first_number(ocean))
            .filter(|&days| days > 0.0);
    }

    /// Reads `ndays, stop_n = 2`.
    pub(super) fn read_stop_option(&mut self, value: &str) {
        let Some((unit, count)) = value.split_once(',') else {
            return;
        };
        let (usual_days, most_days) = match unit.trim().trim_end_matches('s') {
            "nsecond" => (Some(1.0 / 86_400.0), 1.0 / 86_400.0),
            "nminute" => (Some(1.0 / 1440.0), 1.0 / 1440.0),
            "nhour" => (Some(1.0 / 24.0), 1.0 / 24.0),
            "nday" => (Some(1.0), 1.0),
            "nmonth" => (None, 31.0),
            "nyear" => (Some(365.0), 366.0),
            _ => return,
        };
        let count = count.split_once('=').and_then(|(_, count)| decimal(count));
        // A negative count means that a date stops the run.
        if let Some(count) = count.filter(|&count| count > 0.0) {
            self.asked = usual_days.map(|days| count * days);
            self.most = Some(count * most_days);
        }
    }

    /// Reads `600.000 seconds  20.000 seconds/mday  11.84 myears/wday`.
    pub(super) fn read_total(&mut self, value: &str) {
        let words = value.split_whitespace().take(4);
        if let [seconds, _, rate, "seconds/mday"] = Vec::from_iter(words)[..]
            && let Some((seconds, rate)) = decimal(seconds).zip(decimal(rate))
            && rate > 0.0
        {
            let days = seconds / rate;
            self.implied = whole(days, days * RATE_ROUNDING / rate).or(Some(days));
        }
    }

    pub(super) fn days(&self, out: &mut Sink) -> Option<f64> {
        let Some((line, printed)) = self.printed else {
            return self.implied.filter(|&days| days > 0.0);
        };
        let printed = whole(printed, printed * ROUNDING).unwrap_or(printed);
        let days = match self.most {
            Some(most) if printed > most * FAR_BEYOND => {
                let ocean = self.ocean.filter(|&ocean| ocean <= most * (1.0 + ROUNDING));
                let ocean = ocean.map(|ocean| whole(ocean, 0.05).unwrap_or(ocean));
                let Some(days) = self.asked.or(ocean) else {
                    out.warn(line, ReadingProblem::LengthImpossible { printed, most });
                    return None;
                };
                days
            }
            _ => self.with_fraction(line, printed, out),
        };
        if days != printed {
            let actual = days;
            out.warn(line, ReadingProblem::LengthCorrected { printed, actual });
        }
        Some(days).filter(|&days| days > 0.0)
    }

    /// CIME derives the length from a rounded count of steps and then drops the fraction, so it can be up to a day
    /// short. The ocean's figure keeps the fraction; that it is lower is normal, since the ocean starts late.
    fn with_fraction(&self, line: u64, printed: f64, out: &mut Sink) -> f64 {
        let was_dropped =
            |days: &f64| *days > printed * (1.0 + ROUNDING) && *days <= printed + 1.0 + ROUNDING;
        let asked = self.asked.filter(was_dropped);
        match self.ocean {
            Some(ocean) if was_dropped(&ocean) => asked.or(whole(ocean, 0.05)).unwrap_or(ocean),
            None => asked.unwrap_or(printed),
            Some(_) => {
                if let Some(asked) = asked {
                    out.warn(line, ReadingProblem::LengthInDoubt { printed, asked });
                }
                printed
            }
        }
    }
}
