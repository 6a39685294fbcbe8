//! Warnings that come of setting runs side by side, in a comparison, a trend or a scaling study.

use super::Warning;
use crate::prelude::*;

/// A doubt about a comparison, a trend or a scaling study. Runs, tables and regions are given by name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StudyWarning {
    /// One run's own warning.
    OfRun { run: String, warning: Box<Warning> },
    /// Only some of a run's segments were recorded, so its energy is left out.
    PartlyRecorded { run: String },
    /// Some segments lack a table, whose figures are multiplied by `factor` to stand for the whole run.
    ScaledTable {
        run: String,
        table: String,
        covered: usize,
        segments: usize,
        factor: f64,
        /// The factor is a ratio of simulated days, and not of segments.
        by_days: bool,
    },
    /// Figures are per simulated day, and the time includes start-up.
    FixedCosts,
    /// Runs of unknown length have different numbers of segments. Each number has a run that has it.
    UnlikeSegments(Vec<(usize, String)>),
    /// The simulated length of this run is not known, though that of another is.
    UnknownLength { run: String },
    /// A region's calls suggest runs of different lengths.
    UnlikeCalls {
        region: String,
        least: u64,
        most: u64,
    },
    /// The core counts come from different sources.
    UnlikeCoreSources,
    /// A `run` is counted with fewer cores than it was `allocated`, since another has no record of its job.
    AllocationLeftOut { run: String, allocated: u32 },
    /// Compared runs had these different core counts.
    UnlikeCores(Vec<u32>),
    /// The runs have no source of time in common.
    NoSharedTime,
    /// Only the candidate has a table, or only baselines have it.
    UnpairedTable { table: String, in_candidate: bool },
    /// Some compared runs have no energy.
    EnergyOfSomeRuns,
    /// These components are modelled with other settings in one run than in another.
    UnlikeModels(Vec<&'static str>),
    /// These components' energy was found in one way in one run, and in another in another.
    UnlikeComponents {
        components: Vec<&'static str>,
        bases: [EnergyBasis; 2],
    },
    /// These runs of a trend have no energy, or have it in another way than the latest.
    EnergyLeftOut(Vec<String>),
    /// Some core counts have no energy.
    EnergyOfSomeCounts,
    /// The runs of a scaling study are not measured or modelled alike.
    UnlikeEnergy,
    /// Some energy is of a whole node that ran other jobs too.
    SharedNode,
    /// The runs of a scaling study share no region.
    NoSharedRegion,
    /// A table that is no tree cannot tell which regions lie within the one that times the run.
    UnknownNesting { region: String },
    /// A run or a segment that failed or was cut short is left out of the advice on a layout.
    Unfinished { run: String },
    /// Runs of unknown length are brought to the last one's by the calls of this component.
    LengthByCalls { component: String },
    /// A component's time on this many ranks differs between runs by this fraction.
    UnsteadyComponent {
        component: String,
        ranks: u32,
        spread: f64,
    },
}

/// What a component's energy rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EnergyBasis {
    Measured,
    Modelled,
    Missing,
}

impl From<StudyWarning> for Warning {
    fn from(warning: StudyWarning) -> Self {
        Self::Study(warning)
    }
}
