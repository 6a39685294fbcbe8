//! A run's figures with their sentences. Its JSON is what `sampler show --format json` prints.

use core::ops::{Deref, DerefMut};

use serde::Serialize;

use super::caveats::Caveats;
use super::coupling::CouplingSummary;
use super::{Error, warnings};
use crate::analysis::coupling;
use crate::analysis::summary::{Figures, Options};
use crate::model::warning::StudyWarning;
use crate::model::{Run, Warning};
use crate::prelude::*;

const SCHEMA: &str = "sampler.summary/1";

/// Everything that is shown of a run. Times are seconds, energy is joules, and shares are fractions of 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Summary {
    /// `sampler.summary/1`.
    #[cfg_attr(feature = "schema", schemars(extend("const" = SCHEMA)))]
    pub schema: &'static str,
    /// The figures.
    #[serde(flatten)]
    pub figures: Figures,
    /// The balance between a coupled model's components.
    pub coupling: Option<CouplingSummary>,
    /// What could not be read, and what to beware of.
    pub warnings: Vec<String>,
    /// The same, by the figures that they bear on.
    #[serde(skip)]
    pub caveats: Caveats,
    /// The summary of each of several runs, less its tables.
    #[serde(skip)]
    pub(super) of_each: Vec<Summary>,
}

impl Summary {
    /// Works out a run's figures, and words what was found.
    pub fn of(run: &Run, options: &Options) -> Result<Self, Error> {
        if !run.runs().is_empty() {
            return Self::of_several(run, options);
        }
        let mut found = Vec::new();
        let mut figures = Figures::of(run, options, &mut found)
            .map_err(|cause| Error::new(cause, options.front_end))?;
        // The run loop is found in the tree, so this comes before the flat view.
        let coupling = coupling::summarise(&figures).map(CouplingSummary::from);
        if options.flat {
            figures.flatten();
        }
        if let Some(energy) = &mut figures.energy {
            super::energy_reasons::add_to(&mut energy.components, options.front_end);
        }
        Ok(Self {
            schema: SCHEMA,
            caveats: Caveats::of(&figures.run, &found, options.front_end),
            figures,
            coupling,
            warnings: warnings::word_all(&found, options.front_end),
            of_each: Vec::new(),
        })
    }

    fn of_several(all: &Run, options: &Options) -> Result<Self, Error> {
        let own = all.placed.iter().map(|placed| &placed.document);
        let mut found: Vec<_> = own.flat_map(|each| each.warnings.clone()).collect();
        let mut figures = Figures::of_list(all.name());
        let mut of_each = Vec::new();
        for run in all.runs() {
            let mut summary = Self::of(run, options)?;
            figures.list(&mut summary.figures, summary.coupling.as_deref());
            for text in core::mem::take(&mut summary.warnings) {
                found.push(Warning::Study(StudyWarning::OfRun {
                    run: run.name().to_owned(),
                    warning: Box::new(Warning::Stored(text)),
                }));
            }
            of_each.push(summary);
        }
        Ok(Self {
            schema: SCHEMA,
            caveats: Caveats::of(&figures.run, &found, options.front_end),
            figures,
            coupling: None,
            warnings: warnings::word_all(&found, options.front_end),
            of_each,
        })
    }
}

impl Deref for Summary {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

impl DerefMut for Summary {
    fn deref_mut(&mut self) -> &mut Figures {
        &mut self.figures
    }
}
