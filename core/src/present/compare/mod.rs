//! A comparison with its sentences. Its JSON is what `sampler compare --format json` prints.

mod causes;
mod columns;
mod csv;
mod gate;
mod region_energy;
mod regions;
mod sentences;
mod totals;
mod windows;

use core::ops::Deref;

use serde::Serialize;

use super::table::{Tone, View};
use super::text::counted;
use super::{Document, Error, warnings};
use crate::analysis::compare::{Causes, Changes, RegionChange, RunFacts, Settings, Verdict};
use crate::analysis::summary::Options;
use crate::model::Run;
use crate::prelude::*;

/// A change that would be printed as 0.0%.
const NO_CHANGE: f64 = 0.0005;
/// A change that is less than this part of the largest is not shown at first.
const SLIGHT: f64 = 0.01;

/// A candidate against its baselines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Comparison {
    /// `sampler.compare/1`.
    pub schema: &'static str,
    /// What changed and why, in a sentence or two.
    pub lead: String,
    /// The figures.
    #[serde(flatten)]
    pub figures: Changes,
    /// What could not be read, and what makes the runs unlike.
    pub warnings: Vec<String>,
}

impl Comparison {
    /// Compares the last runs, which are the candidate's repeats, with the others.
    pub fn of(runs: &[&Run], options: &Options, settings: &Settings) -> Result<Self, Error> {
        let mut found = Vec::new();
        let figures = Changes::of(runs, options, settings, &mut found)
            .map_err(|cause| Error::new(cause, options.front_end))?;
        let mut comparison = Self {
            schema: "sampler.compare/1",
            lead: String::new(),
            figures,
            warnings: warnings::word_all(&found, options.front_end),
        };
        comparison.lead = sentences::lead(&comparison);
        Ok(comparison)
    }

    /// Which runs are compared, as a title.
    pub fn title(&self) -> String {
        let (baselines, candidates) = self.sides();
        format!(
            "{} against {}",
            side_name(candidates, "new run"),
            side_name(baselines, "baseline")
        )
    }

    /// The baselines, and the candidate's repeats.
    pub(super) fn sides(&self) -> (&[RunFacts], &[RunFacts]) {
        self.runs.split_at(self.baselines)
    }

    /// The same as [`title`](Self::title), saying that repeats are taken by their median.
    pub(super) fn subtitle(&self) -> String {
        let (baselines, candidates) = self.sides();
        format!(
            "{} against {}",
            median_name(candidates, "new run"),
            median_name(baselines, "baseline")
        )
    }

    /// All that is worth saying of the comparison.
    pub fn document(&self, view: View) -> Document {
        let mut document = Document::default();
        document.title(self.title());
        document.text(&self.lead, Tone::Plain);
        if let Some((verdict, tone)) = self.gate() {
            document.text(verdict, tone);
        }
        document.tables([self.run_table(view)]);
        document.tables(self.windows_table(view));
        document.tables(self.region_energy_table(view));
        document.tables(self.causes_table(view));
        document.tables(self.waiting_table(view));
        if let Some(note) = self.no_change_note() {
            document.note(note);
        }
        document.tables(self.region_tables(view));
        document
    }

    /// A unit of time or energy as it is compared.
    fn unit(&self, unit: &str) -> String {
        if self.per_simulated_day {
            format!("{unit}/day")
        } else {
            unit.to_owned()
        }
    }

    fn unit_in_heading(&self, unit: &str) -> String {
        format!(" ({})", self.unit(unit))
    }

    /// Whether the wall time changed visibly, and by its interval or else the baselines' range not by chance.
    fn time_changed(&self) -> bool {
        let is_visible = |change: f64| change.abs() >= NO_CHANGE;
        let is_real = self
            .seconds
            .is_real()
            .unwrap_or(!self.seconds.is_within_range());
        is_real && self.seconds.change.is_some_and(is_visible)
    }

    /// The causes, if there is a change to explain: in the wall time, or in some region.
    fn causes_of_change(&self) -> Option<&Causes> {
        let is_steady = |region: &RegionChange| region.figures.verdict == Verdict::Ok;
        let is_changed = self.time_changed() || !self.regions.iter().all(is_steady);
        self.causes.as_ref().filter(|_| is_changed)
    }

    /// The causes, if any may be named: something changed, and these regions' own time accounts for it.
    pub fn named_causes(&self) -> Option<&Causes> {
        self.causes_of_change().filter(|causes| !causes.unexplained)
    }

    /// The regions to show first, the greatest change first: those that were named or fail the gate, and up to `limit`
    /// whose change is neither slight nor a repetition of the run's or their parent's. Only regions that are `wanted`
    /// are considered.
    pub fn notable_regions(&self, limit: usize, wanted: fn(&RegionChange) -> bool) -> Vec<usize> {
        let size = |region: &RegionChange| region.figures.difference().map_or(0.0, f64::abs);
        let largest = self.regions.iter().find(|region| wanted(region));
        let slight = largest.map_or(0.0, size) * SLIGHT;
        let mut notable = Vec::new();
        let mut room = limit;
        for (index, region) in self.regions.iter().enumerate() {
            if !wanted(region) {
                continue;
            }
            let verdict = region.figures.verdict;
            let repeats = region.wrapper || region.with_parent;
            let matters = size(region) > slight || verdict != Verdict::Ok;
            if room > 0 && matters && !repeats {
                room -= 1;
                notable.push(index);
            } else if region.named || verdict.stops_gate() {
                notable.push(index);
            }
        }
        notable
    }
}

/// The name of a side's one run, or else how many it has.
fn side_name(runs: &[RunFacts], noun: &str) -> String {
    match runs {
        [only] => only.name.clone(),
        _ => counted(runs.len() as u64, noun),
    }
}

fn median_name(runs: &[RunFacts], noun: &str) -> String {
    let opening = if runs.len() > 1 { "the median of " } else { "" };
    format!("{opening}{}", side_name(runs, noun))
}

impl Deref for Comparison {
    type Target = Changes;

    fn deref(&self) -> &Changes {
        &self.figures
    }
}
