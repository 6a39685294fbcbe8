//! Warnings about how files were joined into a run.

use core::ops::RangeInclusive;

use crate::model::Format;
use crate::prelude::*;

/// A doubt about how files were joined into a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum AssemblingWarning {
    /// This `count` of jobs' records, in these `files`, are not shown to be of any one segment.
    RecordsLeftOut { count: usize, files: Vec<String> },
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
    /// A `file` reports a job that is queued or running, and would make the segment of this `number`.
    JobNotEnded {
        file: String,
        format: Format,
        number: Option<u32>,
    },
    /// A recording found a `file`, or unless it `is_whole_file` the start of it, to be older than its job.
    OlderThanJob { file: String, is_whole_file: bool },
    /// A `file` is a workflow's log that rolled over from one that is not there.
    LogLacksStart { file: String },
    /// This `count` of tables are earlier states of the one in `file`.
    Checkpoints { file: String, count: usize },
    /// Jobs of one case are added up, though their files do not say that they are restarts.
    RestartsAssumed,
    /// The segments of these numbers are missing from the sequence.
    SegmentsMissing(RangeInclusive<u32>),
    /// The `folder` of a task's last submission holds no table, though the task prints one.
    TaskWithoutTable { folder: String },
    /// The `folder` of a task's last submission is that of a job which is queued or running.
    TaskNotEnded { folder: String },
    /// These `files` have tables that are not shown to be of the job that made a segment's `folder`. If no other file
    /// times that job, the segment `is_lost`.
    OtherJobsInFolder {
        folder: String,
        files: Vec<String>,
        is_lost: bool,
    },
    /// A `file` has one rank's table from another run than the other ranks'.
    RankOfAnotherRun {
        file: String,
        rank_noun: &'static str,
    },
    /// These `files` are the traces of ranks that an earlier job had, and the last one did not.
    RanksOfEarlierJob { files: Vec<String> },
    /// These `files` are traces that were not taken during the recording beside them.
    TracesOfAnotherTime { files: Vec<String> },
    /// The trace in `file` has the spans of only the `traced` among a job's `ranks`, perhaps because it `was_killed`.
    RanksWithoutSpans {
        file: String,
        format: Format,
        traced: u32,
        ranks: u32,
        was_killed: bool,
    },
    /// These `files` are named like those of the runs beside them, but hold no table. One `is_latest` by its name.
    RunsWithoutTable { files: Vec<String>, is_latest: bool },
    /// The task that wrote a `file` failed afterwards.
    TaskFailed { file: String },
    /// A segment's `folder` holds no table.
    SegmentWithoutTable { folder: String },
    /// A `file` is named like a cluster member's output, but has none of its lines.
    MemberWithoutOutput { file: String },
}
