//! Advice on a layout with its sentences. Its JSON is what `sampler layout --format json` prints.

mod paste;
mod sentences;
mod tables;

use core::ops::Deref;

use serde::Serialize;

pub use self::paste::Paste;
use super::table::{Tone, View};
use super::{Document, Error, warnings};
use crate::analysis::layout::{LayoutFigures, Settings};
use crate::analysis::summary::Options;
use crate::model::Run;
use crate::prelude::*;

/// How to share cores between a coupled model's components.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Layout {
    /// `sampler.layout/1`.
    pub schema: &'static str,
    /// What to do and what it would gain, in a sentence or two.
    pub lead: String,
    /// What else to consider, a sentence or two each.
    pub findings: Vec<String>,
    /// What the prediction rests on, a sentence each.
    pub basis: Vec<String>,
    /// The figures.
    #[serde(flatten)]
    pub figures: LayoutFigures,
    /// The layout as each tool takes it. It is empty if nothing changes.
    pub paste: Vec<Paste>,
    /// What could not be read, and what to beware of.
    pub warnings: Vec<String>,
}

impl Layout {
    /// Fits the runs, and keeps the arrangement of the last.
    pub fn of(runs: &[&Run], options: &Options, settings: &Settings) -> Result<Self, Error> {
        let front_end = options.front_end;
        let mut found = Vec::new();
        let figures = LayoutFigures::of(runs, options, settings, &mut found)
            .map_err(|cause| Error::new(cause, front_end))?;
        Ok(Self {
            schema: "sampler.layout/1",
            lead: sentences::lead(&figures),
            findings: sentences::findings(&figures, settings, front_end),
            basis: sentences::basis(&figures, front_end),
            paste: paste::all(&figures),
            figures,
            warnings: warnings::word_all(&found, front_end),
        })
    }

    /// Its title.
    pub fn title(&self) -> &'static str {
        "Layout"
    }

    /// All that is worth saying of it.
    pub fn document(&self, view: View) -> Document {
        let mut document = Document::default();
        document.title(self.title());
        document.text(&self.lead, Tone::Plain);
        for finding in &self.findings {
            document.text(finding, Tone::Plain);
        }
        document.tables([self.components_table(), self.plans_table(view)]);
        for paste in &self.paste {
            document.heading(paste.title);
            document.code(&paste.text);
        }
        document.heading("What it rests on");
        document.text(self.basis.join(" "), Tone::Plain);
        document
    }

    /// The unit of its times.
    pub(super) fn time_unit(&self) -> &'static str {
        if self.per_simulated_day { "s/day" } else { "s" }
    }
}

impl Deref for Layout {
    type Target = LayoutFigures;

    fn deref(&self) -> &LayoutFigures {
        &self.figures
    }
}
