//! A scaling study with its sentences. Its JSON is what `sampler scale --format json` prints.

mod sentences;
mod tables;

use core::ops::Deref;

use serde::Serialize;

use super::provenance::Provenance;
use super::table::{Table, Tone, View};
use super::{Document, Error, warnings};
use crate::analysis;
use crate::analysis::scale::{ScalingFigures, Settings};
use crate::analysis::summary::Options;
use crate::model::Run;
use crate::prelude::*;

/// Speed-up, efficiency and cost by core count.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scaling {
    /// `sampler.scale/1`.
    pub schema: &'static str,
    /// How far the runs scale, in a sentence or two.
    pub lead: String,
    /// What else was found, a sentence or two each.
    pub findings: Vec<String>,
    /// The figures.
    #[serde(flatten)]
    pub figures: ScalingFigures,
    /// The study's other configurations, each scaled by itself.
    pub others: Vec<Scaling>,
    /// What could not be read, and what to beware of.
    pub warnings: Vec<String>,
}

impl Scaling {
    /// Sets runs against those with the fewest cores.
    pub fn of(runs: &[&Run], options: &Options, settings: &Settings) -> Result<Self, Error> {
        let mut found = Vec::new();
        let error = |cause| Error::new(cause, options.front_end);
        let each = ScalingFigures::of_each(runs, options, settings, &mut found).map_err(error)?;
        let mut each = each.into_iter().map(|figures| Self {
            schema: "sampler.scale/1",
            lead: sentences::lead(&figures),
            findings: sentences::findings(&figures),
            figures,
            others: Vec::new(),
            warnings: Vec::new(),
        });
        let mut first = each.next().ok_or(error(analysis::Error::TooFewRuns))?;
        first.others = each.collect();
        first.warnings = warnings::word_all(&found, options.front_end);
        Ok(first)
    }

    /// This configuration, and then the others.
    pub fn configurations(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    /// Which kind of study it is, as a title.
    pub fn title(&self) -> &'static str {
        if self.weak {
            "Weak scaling"
        } else {
            "Strong scaling"
        }
    }

    /// All that is worth saying of the study.
    pub fn document(&self, view: View) -> Document {
        let mut document = Document::default();
        document.title(self.title());
        for each in self.configurations() {
            if let Some(name) = &each.configuration {
                document.heading(format!("Configuration {name}"));
            }
            document.text(&each.lead, Tone::Plain);
            for finding in &each.findings {
                document.text(finding, Tone::Plain);
            }
            document.tables(each.tables(view));
        }
        document
    }

    /// This configuration's tables, any of which may be empty.
    pub fn tables(&self, view: View) -> [Table; 3] {
        [
            self.runs_table(view),
            self.planned_table(),
            self.regions_table(view),
        ]
        .map(|mut table| {
            if let Some(name) = self.configuration.as_ref().filter(|_| view == View::Page) {
                table.title += &format!(", in {name}");
            }
            table
        })
    }

    /// Where the runs' energy came from, taken together.
    pub fn provenance(&self) -> Provenance {
        Provenance::new(
            self.runs.iter().any(|run| run.measured),
            self.runs.iter().any(|run| run.modelled),
        )
    }
}

impl Deref for Scaling {
    type Target = ScalingFigures;

    fn deref(&self) -> &ScalingFigures {
        &self.figures
    }
}
