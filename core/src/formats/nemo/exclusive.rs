//! The report of NEMO 3.6 to 4.2, whose times leave out the sections within each.

use super::Found;
use crate::formats::rows::{Words, count, decimal, resembles_row};
use crate::formats::times::DAY;
use crate::model::{Profile, Region};
use crate::prelude::*;

/// The width of a mean such as `0.2057108E+03`, which may touch the name.
const MEAN_WIDTH: usize = 13;
/// SYPD is printed to three decimals, so below this it gives the step's length to no better than 0.5%.
const LEAST_SYPD: f64 = 0.1;

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Other,
    Total,
    Averaged,
    Ranks,
    Detailed,
}

#[derive(Default)]
pub(super) struct Report {
    part: Part,
    has_averages: bool,
    has_ended: bool,
    /// Summed over the ranks.
    total: Option<f64>,
    slowest: Option<f64>,
    ranks: u32,
    /// The time of all steps but the first and the last, and the SYPD of those.
    inner_steps: Option<(f64, f64)>,
}

impl Report {
    pub(super) fn read(&mut self, text: &str) -> Found {
        let headings = [
            ("Total timing (sum)", Part::Total),
            ("Averaged timing on all", Part::Averaged),
            ("MPI summary report", Part::Ranks),
            ("Detailed timing for proc", Part::Detailed),
            ("Timing started on", Part::Other),
        ];
        if let Some(&(_, part)) = headings
            .iter()
            .find(|(heading, _)| text.starts_with(heading))
        {
            self.part = part;
            self.has_averages |= part == Part::Averaged;
            self.has_ended = part == Part::Other;
            return Found::Own;
        }
        let row = match self.part {
            Part::Averaged => averaged_row(text),
            Part::Detailed if !self.has_averages => detailed_row(text),
            _ => {
                return self
                    .read_figures(text)
                    .map_or(Found::Foreign, |()| Found::Own);
            }
        };
        match row {
            Some(region) => Found::Row(region),
            None if resembles_row(text, 2) || resembles_row(text, 3) => Found::DamagedRow,
            None => Found::Foreign,
        }
    }

    fn read_figures(&mut self, text: &str) -> Option<()> {
        if self.part == Part::Total && self.total.is_none() {
            let mut words = Words(text);
            words.decimal()?;
            self.total = Some(words.decimal().filter(|_| words.name().is_none())?);
        } else if self.part == Part::Ranks {
            let mut cells = text.split('|').map(str::trim);
            match (cells.next()?, cells.next()?) {
                ("Maximum", seconds) => self.slowest = decimal(seconds),
                (rank, _) => self.ranks += u32::from(rank.parse::<u32>().is_ok()),
            }
        } else if let Some((time, sypd)) = text.split_once("(SYPD:") {
            let time = decimal(time.rsplit(':').next()?);
            self.inner_steps = self
                .inner_steps
                .or(time.zip(decimal(sypd.split(')').next()?)));
        } else if !text.starts_with("timing step") && !text.contains("on MPI rank") {
            return None;
        }
        Some(())
    }

    /// Adds what is known only at the end, and says whether the report reached that.
    pub(super) fn complete(self, profile: &mut Profile) -> bool {
        let ranks = self.ranks.max(1);
        // Without all of the table of ranks, their number is not known.
        let is_counted = self.slowest.is_some() || self.has_ended;
        let mean_run = self
            .total
            .filter(|_| is_counted)
            .map(|total| total / f64::from(ranks));
        for region in &mut profile.regions {
            region.details.get_or_insert_default().stated_self = region.mean;
            if self.has_averages {
                let in_seconds = |percent: Option<f64>| Some(percent? / 100.0 * mean_run?);
                (region.min, region.max) = (in_seconds(region.min), in_seconds(region.max));
                region.ranks = is_counted.then_some(ranks);
            }
        }
        profile.facts.seconds = self.slowest.or(mean_run);
        profile.facts.ranks = is_counted.then_some(ranks);
        profile.facts.simulated_days = profile
            .region("stp")
            .and_then(|step| self.days(step.calls?));
        self.has_ended
    }

    /// The report gives no length, but its SYPD gives that of a step.
    fn days(&self, steps: u64) -> Option<f64> {
        let (seconds, sypd) = self.inner_steps.filter(|&(_, sypd)| sypd >= LEAST_SYPD)?;
        let inner_steps = steps.checked_sub(2).filter(|&inner| inner > 0)? as f64;
        let step = sypd * 365.0 * seconds / inner_steps;
        let whole = libm::round(step);
        let is_whole = (step - whole).abs() <= step * (0.001 / sypd + 1e-6 / seconds);
        Some(if is_whole { whole } else { step } * steps as f64 / DAY)
            .filter(|days| days.is_normal())
    }
}

/// Its `min` and `max` are still percentages of the mean run time.
fn averaged_row(text: &str) -> Option<Region> {
    let mut words = Words(text);
    let calls = count(words.word()?)?;
    let (min, max) = (words.decimal()?, words.decimal()?);
    let exponent = words.0.rfind("E+").max(words.0.rfind("E-"))?;
    let (before, mean) = text
        .get(..exponent + 4)?
        .split_at_checked((exponent + 4).checked_sub(MEAN_WIDTH)?)?;
    let sign = if before.ends_with('-') { -1.0 } else { 1.0 };
    Some(Region {
        name: Words(before.strip_suffix('-').unwrap_or(before))
            .name()?
            .to_owned(),
        calls: Some(calls),
        mean: Some(sign * decimal(mean)?),
        min: Some(min),
        max: Some(max),
        ..Region::default()
    })
}

fn detailed_row(text: &str) -> Option<Region> {
    let mut words = Words(text);
    let calls = words.integer()?;
    // The ratio of CPU time to elapsed time may have overflowed.
    words.word()?;
    let [_, _, _, seconds] = [
        words.decimal()?,
        words.decimal()?,
        words.decimal()?,
        words.decimal()?,
    ];
    Some(Region {
        calls: Some(calls.into()),
        ..Region::of_one_rank(words.name()?, Some(seconds))
    })
}
