//! Warnings about imported metrics, and about their export.

use crate::prelude::*;

/// A doubt about imported metrics.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum MetricsWarning {
    /// The `first` and the `second` file hold different readings of a `metric` for the same time.
    Overlap {
        first: String,
        second: String,
        metric: String,
    },
    /// The unit of the network rates in a `file` cannot be told.
    UnknownRateUnit { file: String },
    /// The table of trials came without readings.
    OnlyTrials,
    /// A trial was given for the export, but there is no recording to file under it.
    TrialUnused,
    /// The table of trials lacks the `first` of the exported trials and so many `others`, which get this `run_id`.
    TrialsMissing {
        first: i32,
        others: usize,
        run_id: i32,
    },
}
