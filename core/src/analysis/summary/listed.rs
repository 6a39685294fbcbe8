//! The figures of a path that holds several runs: a line for each, and all their tables.

use serde::Serialize;

use super::{Figures, RunSummary};
use crate::analysis::coupling::Coupling;
use crate::prelude::*;

/// One of several runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ListedRun {
    /// What its own summary has as `run`.
    #[serde(flatten)]
    pub run: RunSummary,
    /// The model time that its throughput rests on.
    pub simulated_days: Option<f64>,
    /// Simulated years for each day of running.
    pub sypd: Option<f64>,
    /// Core-hours for each simulated year.
    pub chsy: Option<f64>,
    /// Its energy.
    pub joules: Option<f64>,
    /// Part of that is from a model.
    pub modelled: bool,
    /// The components that are its bottleneck, where its files show that.
    pub bottleneck: Vec<String>,
}

impl ListedRun {
    pub(crate) fn of(figures: &Figures, coupling: Option<&Coupling>) -> Self {
        let throughput = figures.throughput.as_ref();
        let energy = figures.energy.as_ref();
        Self {
            run: figures.run.clone(),
            simulated_days: throughput.map(|throughput| throughput.simulated_days),
            sypd: throughput.map(|throughput| throughput.sypd),
            chsy: throughput.and_then(|throughput| throughput.chsy),
            joules: energy.and_then(|energy| energy.joules),
            modelled: energy.is_some_and(|energy| energy.modelled().contains(&true)),
            bottleneck: coupling.map_or(Vec::new(), |coupling| coupling.bottleneck.clone()),
        }
    }
}

impl Figures {
    /// A list with no runs in it yet. Runs are never added up, so it has no figure of its own.
    pub(crate) fn of_list(name: &str) -> Self {
        let run = RunSummary {
            name: name.to_owned(),
            complete: true,
            ..RunSummary::default()
        };
        Self {
            run,
            ..Self::default()
        }
    }

    /// Adds a run to the list, and takes its tables.
    pub(crate) fn list(&mut self, figures: &mut Self, coupling: Option<&Coupling>) {
        for table in figures.profiles.iter_mut().chain(&mut figures.totals) {
            table.run = Some(self.runs.len());
        }
        self.profiles.append(&mut figures.profiles);
        self.totals.append(&mut figures.totals);
        self.run.complete &= figures.run.complete;
        self.runs.push(ListedRun::of(figures, coupling));
    }
}
