//! How far an energy figure can be trusted: whether sensors measured it, and over how much of the run.

use crate::analysis::energy::Energy;

/// Coverage above this would be printed as 100.0%.
const FULL_COVERAGE: f64 = 0.9995;

/// The share of a run that readings covered, if it is worth saying that they did not cover all of it.
pub fn partial_coverage(coverage: Option<f64>) -> Option<f64> {
    coverage.filter(|&share| share < FULL_COVERAGE)
}

/// Where an energy figure came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provenance {
    /// Sensors measured all of it.
    Measured,
    /// Sensors measured a part, and a model gave the rest.
    PartlyModelled,
    /// A model gave all of it.
    Modelled,
}

impl Provenance {
    /// From whether any part of the figure is measured, and whether any is modelled.
    pub fn new(measured: bool, modelled: bool) -> Self {
        match (measured, modelled) {
            (_, false) => Self::Measured,
            (true, true) => Self::PartlyModelled,
            (false, true) => Self::Modelled,
        }
    }

    /// That of a run's total.
    pub fn of(energy: &Energy) -> Self {
        Self::new(
            energy.measured_joules > Some(0.0),
            energy.modelled().contains(&true),
        )
    }

    /// What to say beside the figure; nothing if it is all measured.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Measured => None,
            Self::PartlyModelled => Some("partly modelled"),
            Self::Modelled => Some("modelled"),
        }
    }

    /// What to call the figure, at the start of a sentence or a title.
    pub fn energy(self) -> &'static str {
        match self {
            Self::Measured => "Energy",
            Self::PartlyModelled => "Partly modelled energy",
            Self::Modelled => "Modelled energy",
        }
    }
}
