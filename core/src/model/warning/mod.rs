//! What could not be read, and what to beware of. `present::warnings` words them.

mod assembling;
mod clusters;
mod energy;
mod extent;
mod job;
mod metrics;
mod reading;
mod study;
mod totals;

pub use self::assembling::AssemblingWarning;
pub use self::clusters::ClusterWarning;
pub use self::energy::{EnergyDoubt, EnergyWarning, Unplaced};
pub use self::extent::ExtentWarning;
pub use self::job::JobWarning;
pub use self::metrics::MetricsWarning;
pub use self::reading::{ReadingProblem, ReadingWarning};
pub(crate) use self::study::{EnergyBasis, StudyWarning};
pub use self::totals::TotalsWarning;
use crate::prelude::*;

/// A doubt about a result, with its kind and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// One that a bundle or a journal holds, as it was worded when the file was written.
    Stored(String),
    /// About something in a file that could not be read.
    Reading(ReadingWarning),
    /// About how files were joined into a run.
    Assembling(AssemblingWarning),
    /// About a run's time or cores.
    Extent(ExtentWarning),
    /// About energy, or a marked window.
    Energy(EnergyWarning),
    /// About the nodes and ranks of a recorded job.
    Job(JobWarning),
    /// About imported metrics.
    Metrics(MetricsWarning),
    /// About a cluster.
    Cluster(ClusterWarning),
    /// About a table that is added up over segments.
    Totals(TotalsWarning),
    /// About a comparison or a scaling study.
    #[expect(private_interfaces, reason = "only the core makes and words these")]
    Study(StudyWarning),
}

impl Warning {
    /// The files of runs that seem to have crashed, and whether one is the latest run's.
    pub(crate) fn crashed_runs(&self) -> Option<(&[String], bool)> {
        match self {
            Self::Assembling(AssemblingWarning::RunsWithoutTable { files, is_latest }) => {
                Some((files, *is_latest))
            }
            Self::Study(StudyWarning::OfRun { warning, .. }) => warning.crashed_runs(),
            _ => None,
        }
    }

    /// The line of a file that it is about.
    pub(crate) fn line(&self) -> Option<u64> {
        match self {
            Self::Reading(warning) => warning.line,
            _ => None,
        }
    }
}
