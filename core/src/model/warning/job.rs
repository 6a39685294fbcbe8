//! Warnings about the nodes and ranks of a recorded job.

use crate::prelude::*;

/// A doubt about what the recordings of one job say together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum JobWarning {
    /// The journals of these nodes have no end.
    Unfinished(Vec<String>),
    /// The `record` of each of these ranks, on its node, did not say how its job ended.
    KilledSamplers(Vec<(u32, String)>),
    /// These nodes ran ranks, and left no recording.
    MissingNodes(Vec<String>),
    /// These nodes of the job left no recording, and the launcher does not say whether it used them.
    UnrecordedNodes(Vec<String>),
    /// Some ranks are in no recording.
    MissingRanks {
        /// The first few.
        first: Vec<u32>,
        /// How many.
        count: usize,
        /// How many were started, if the launcher says.
        ranks: Option<u32>,
    },
    /// The scheduler's jobs of these ids ran at the same time.
    OverlappingJobs(Vec<String>),
    /// This many launches ran at the same time, on several nodes.
    OverlappingLaunches(usize),
    /// Some of several nodes stored the same warning.
    StoredOnNodes {
        /// Their names.
        hosts: Vec<String>,
        /// The warning.
        text: String,
    },
}
