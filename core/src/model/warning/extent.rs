//! Warnings about a run's time and cores.

use crate::prelude::*;

/// A doubt about a run's time or cores.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum ExtentWarning {
    /// Files disagree on the run's time. These are the `shortest` and the `longest`, each with its seconds.
    TimesDisagree {
        shortest: (String, f64),
        longest: (String, f64),
    },
    /// No table gives the time of a `segment`, or of a run that has only one. These regions are `likely` to span it.
    NoTime {
        segment: Option<String>,
        likely: Vec<String>,
    },
    /// The run's only job is queued or running.
    NotEnded,
    /// The simulated length of these segments is not known, so the throughput is that of the others.
    UnknownLengths(Vec<String>),
    /// Start-up is this `share` of the time that the throughput is of; without it that would be `sypd`.
    LongStartUp { share: f64, sypd: f64 },
    /// The cores are a count of ranks that each had this many threads.
    UncountedThreads(u32),
    /// The segments' times come from different sources.
    MixedSources,
    /// The segments ran on different numbers of cores.
    UnequalCores,
}
