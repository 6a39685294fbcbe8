//! Warnings about how files were joined into a run.

use crate::model::Format;
use crate::prelude::*;

/// A doubt about how files were joined into a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum AssemblingWarning {
    /// A `file` is of a task that was submitted again.
    TaskResubmitted { file: String },
    /// A `file` reports a job that failed. If it `was_retried`, another job made its segment.
    JobFailed {
        file: String,
        format: Format,
        was_retried: bool,
    },
    /// A `file` reports a job whose segment a later job made again.
    JobRepeated { file: String, format: Format },
    /// This many experiments are added up.
    SeveralExperiments(usize),
    /// A job outside the segments' folders counts as one more segment.
    SegmentOutsideFolders,
    /// The `first` and the `second` file are each a segment, but of the same `job`.
    SameJobTwice {
        first: String,
        second: String,
        job: String,
    },
    /// A `file` has one rank's table from another run than the other ranks'.
    RankOfAnotherRun {
        file: String,
        rank_noun: &'static str,
    },
    /// A segment's `folder` holds no table.
    SegmentWithoutTable { folder: String },
    /// A `file` is named like a cluster member's output, but has none of its lines.
    MemberWithoutOutput { file: String },
}
