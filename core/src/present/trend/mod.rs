//! A trend with its sentences. Its JSON is what `sampler trend --format json` prints.

mod gate;
pub(super) mod sentences;
mod tables;

use core::ops::Deref;

use serde::Serialize;

use super::table::{Tone, View};
use super::text::counted;
use super::{Document, Error, warnings};
use crate::analysis::summary::Options;
use crate::analysis::trend::{Settings, TrendFigures};
use crate::model::Run;
use crate::prelude::*;

/// When the time or the energy of a history of runs changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Trend {
    /// `sampler.trend/1`.
    pub schema: &'static str,
    /// What changed and when, in a few sentences.
    pub lead: String,
    /// The figures.
    #[serde(flatten)]
    pub figures: TrendFigures,
    /// What could not be read, and what makes the runs unlike.
    pub warnings: Vec<String>,
}

impl Trend {
    /// One run stands for its segments.
    pub fn of(runs: &[&Run], options: &Options, settings: &Settings) -> Result<Self, Error> {
        let mut found = Vec::new();
        let figures = TrendFigures::of(runs, options, settings, &mut found)
            .map_err(|cause| Error::new(cause, options.front_end))?;
        Ok(Self {
            schema: "sampler.trend/1",
            lead: sentences::lead(&figures),
            figures,
            warnings: warnings::word_all(&found, options.front_end),
        })
    }

    /// What the history is of.
    pub fn title(&self) -> String {
        let runs = counted(self.runs.len() as u64, sentences::noun(self));
        match &self.segments_of {
            Some(run) => format!("{runs} of {run}"),
            None => runs,
        }
    }

    /// All that is worth saying of the trend.
    pub fn document(&self, view: View) -> Document {
        let mut document = Document::default();
        document.title(format!("Trend over {}", self.title()));
        document.text(&self.lead, Tone::Plain);
        if let Some((verdict, tone)) = self.gate() {
            document.text(verdict, tone);
        }
        document.tables([self.steps_table(view), self.runs_table(view)]);
        document
    }
}

impl Deref for Trend {
    type Target = TrendFigures;

    fn deref(&self) -> &TrendFigures {
        &self.figures
    }
}
