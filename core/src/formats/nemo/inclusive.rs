//! The report of NEMO 5: a table each of means, imbalances, minima and maxima, and one of the rank that wrote it.
//!
//! Each is cut off at 50 rows, so they differ in their members. All come again for an inner window of steps, which is not read.

use super::Found;
use crate::formats::rows::decimal;
use crate::model::{Details, Profile, Region};
use crate::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Other,
    Elapsed,
    /// The table whose rows are kept.
    Kept,
    Least,
    Greatest,
}

#[derive(Default)]
pub(super) struct Report {
    part: Part,
    /// How many stretches of the run have begun: the first is all of it.
    stretches: u32,
    has_means: bool,
    has_own_table: bool,
    slowest: Option<f64>,
    own: Option<f64>,
    /// By name; none for one that two sections share, since names are cut at 12 characters.
    least: BTreeMap<String, Option<f64>>,
    greatest: BTreeMap<String, Option<f64>>,
}

impl Report {
    pub(super) fn has_begun(&self) -> bool {
        self.stretches > 0
    }

    pub(super) fn read(&mut self, text: &str) -> Found {
        if text.starts_with("Elapsed Time mesured") && !self.has_begun() {
            self.part = Part::Elapsed;
        } else if text.starts_with("=====") {
            self.part = Part::Other;
        } else if text.contains("Performance statistics") {
            self.stretches += 1;
        } else if let Some(title) = text
            .strip_prefix("Timing :")
            .filter(|_| self.stretches == 1)
        {
            self.begin_table(title.trim_start());
        } else if self.part == Part::Elapsed {
            let seconds = text.rsplit('=').next().and_then(in_seconds);
            if text.starts_with("max over") {
                self.slowest = seconds;
            } else if text.starts_with("local") {
                self.own = seconds;
            }
        } else if self.has_begun() && text.contains("%)") {
            return self.read_row(text);
        } else {
            return Found::Foreign;
        }
        Found::Own
    }

    fn begin_table(&mut self, title: &str) {
        self.part = match title.split(' ').take(2).collect::<Vec<_>>()[..] {
            ["AVG", _] => {
                self.has_means = true;
                Part::Kept
            }
            ["MIN", "values"] => Part::Least,
            ["MAX", "values"] => Part::Greatest,
            ["MAX", _] => Part::Other,
            _ => {
                self.has_own_table = true;
                if self.has_means {
                    Part::Other
                } else {
                    Part::Kept
                }
            }
        };
    }

    fn read_row(&mut self, text: &str) -> Found {
        let by_name = match self.part {
            Part::Kept => return row(text).map_or(Found::DamagedRow, Found::Row),
            Part::Least => &mut self.least,
            Part::Greatest => &mut self.greatest,
            Part::Other | Part::Elapsed => return Found::Own,
        };
        if let Some(Region { name, mean, .. }) = row(text) {
            by_name
                .entry(name)
                .and_modify(|time| *time = None)
                .or_insert(mean);
        }
        Found::Own
    }

    /// Adds what is known only at the end, and says whether the report reached that.
    pub(super) fn complete(self, profile: &mut Profile) -> bool {
        let mut uses: BTreeMap<String, u32> = BTreeMap::new();
        for region in &profile.regions {
            *uses.entry(region.name.clone()).or_default() += 1;
        }
        for region in &mut profile.regions {
            let is_unique = uses[&region.name] == 1;
            let of = |table: &BTreeMap<String, Option<f64>>| {
                table
                    .get(&region.name)
                    .filter(|_| is_unique)
                    .copied()
                    .flatten()
            };
            (region.min, region.max, region.ranks) = match self.has_means {
                true => (of(&self.least), of(&self.greatest), None),
                false => (region.mean, region.mean, Some(1)),
            };
        }
        profile.facts.seconds = self.slowest.or(self.own);
        self.has_own_table && (self.has_means || self.part != Part::Kept)
    }
}

/// Reads `0.545660s`, whatever follows it.
fn in_seconds(cell: &str) -> Option<f64> {
    decimal(cell.split_once('s')?.0)
}

/// Reads `name | net time | full time | calls`.
fn row(text: &str) -> Option<Region> {
    let mut cells = text.rsplitn(4, '|');
    let region = Region {
        calls: cells.next()?.trim().parse().ok(),
        mean: Some(in_seconds(cells.next()?)?),
        ..Region::default()
    };
    let details = Details {
        stated_self: Some(in_seconds(cells.next()?)?),
        ..Details::default()
    };
    let name = cells.next()?.trim().to_owned();
    Some(Region { name, ..region }.with(details))
}
