//! Warnings about what could not be read in a file.

use crate::model::Format;
use crate::prelude::*;

/// Something in a file that could not be read, or that was corrected.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadingWarning {
    /// The file.
    pub file: String,
    /// The line, counted from 1.
    pub line: Option<u64>,
    /// What is wrong there.
    pub problem: ReadingProblem,
}

/// What is wrong in a file. A `reason` is what only the file's format can know, in that format's own terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum ReadingProblem {
    /// The text of an error that does not stop the reading, because something else could be read.
    Error(String),
    /// A line looks like a row of a table of this format, but its figures cannot be read.
    UnreadableRow(Format),
    /// A table of this format stops before its end.
    TableCutShort(Format),
    /// The file seems to stop before its end.
    FileCutShort { reason: &'static str },
    /// A figure is used, but may be wrong.
    Doubt { reason: &'static str },
    /// A line is not used.
    LineSkipped { reason: String },
    /// Nothing from this line on is used.
    RestSkipped { reason: &'static str },
    /// One `figure` of a line is not used.
    FigureLeftOut {
        figure: String,
        reason: &'static str,
    },
    /// The table of this `name` is there, but has no rows.
    NoRows { name: &'static str },
    /// The table has no header, and its columns are taken to be those `assumed`.
    NoHeader { assumed: &'static str },
    /// A row is read, but the migration will leave it out.
    NotMigrated { reason: &'static str },
    /// A row has unequal numbers of `values` and `times`.
    UnequalArrays { values: usize, times: usize },
    /// The run's length is `printed` in days, and the rest of the file shows it to be `actual`.
    LengthCorrected { printed: f64, actual: f64 },
    /// The run's length is `printed` in days, and its settings `asked` for more.
    LengthInDoubt { printed: f64, asked: f64 },
    /// The run's length is `printed` in days, but its settings allow at `most` so many, and nothing tells the true one.
    LengthImpossible { printed: f64, most: f64 },
    /// The model's `start` and `finish` give no length in its `calendar`.
    NoPeriod {
        start: String,
        finish: String,
        calendar: String,
    },
    /// This `count` of a trace's events cannot be read, the first for this `cause`.
    EventsSkipped { count: u64, cause: String },
    /// This many spans of a trace have a beginning or an end, and not both.
    UnpairedEdges(u64),
    /// This many spans of a trace outlast the one that they began in.
    OverlappingSpans(u64),
    /// A line that matters has bytes that are not UTF-8.
    NotUtf8,
    /// The file has this many warnings beyond those that are listed.
    Unlisted(u64),
}
