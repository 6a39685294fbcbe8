//! Where a run's time and cores come from.

use core::fmt;

use serde::Serialize;

use crate::model::Format;
use crate::model::format::Cores;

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
            Self::Table(format) if let Some(timer) = format.timer() => timer.description,
            other => other.in_general(),
        }
    }

    /// The source of a core count, in words that can follow "from".
    pub fn of_cores(self) -> &'static str {
        match self {
            Self::Table(format) if let Cores::Counted { description, .. } = format.spec().cores => {
                description
            }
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
