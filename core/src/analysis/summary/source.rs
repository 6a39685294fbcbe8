//! Where a run's time and cores come from.

use core::fmt;

use serde::Serialize;

use crate::Format;

/// Where a run's time or cores came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The user gave it.
    Option,
    /// The region that the user named.
    Region,
    /// Sampler's own recording.
    Recording,
    /// The scheduler's allocation.
    Scheduler,
    /// Not the same in every segment.
    Mixed,
    /// A table of this format.
    #[serde(untagged)]
    Table(Format),
}

/// The name that the JSON uses.
impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Option => "option",
            Self::Region => "region",
            Self::Recording => "recording",
            Self::Scheduler => "scheduler",
            Self::Mixed => "mixed",
            Self::Table(format) => return format.fmt(formatter),
        })
    }
}

impl Source {
    /// The source of a time, in words that can follow "from".
    pub fn of_time(self) -> &'static str {
        match self {
            Self::Table(Format::Payu) => "payu's model run",
            Self::Table(Format::Cime) => "CIME's TOT, without start-up",
            Self::Table(Format::EsmfSummary | Format::EsmfPet) => "ESMF's top-level regions",
            Self::Table(Format::Um) => "UM's elapsed time",
            Self::Table(Format::Fms) => "FMS's Total runtime",
            Self::Table(Format::Cice) => "CICE's Total",
            Self::Table(Format::CylcLog) => "the Cylc log",
            other => other.in_general(),
        }
    }

    /// The source of a core count, in words that can follow "from".
    pub fn of_cores(self) -> &'static str {
        match self {
            Self::Table(Format::Cime) => "CIME's costed count",
            Self::Table(Format::EsmfSummary) => "ESMF's summary",
            Self::Table(_) => "a table's ranks (--cores if the job had more)",
            Self::Recording => "the launcher's ranks",
            other => other.in_general(),
        }
    }

    fn in_general(self) -> &'static str {
        match self {
            Self::Option => "--cores",
            Self::Region => "--region",
            Self::Recording => "the recording",
            Self::Scheduler => "the scheduler's allocation",
            Self::Table(_) => "a table",
            Self::Mixed => "different sources in different segments",
        }
    }
}
