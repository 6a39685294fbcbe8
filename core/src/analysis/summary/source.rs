//! Where a run's time and cores come from.

use core::fmt;

use serde::Serialize;

use crate::model::Format;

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
    /// The ranks, since the files count fewer cores than that.
    Ranks,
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
            Self::Ranks => "ranks",
            Self::Mixed => "mixed",
            Self::Table(format) => return format.fmt(formatter),
        })
    }
}
