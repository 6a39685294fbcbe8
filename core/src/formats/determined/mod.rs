//! Determined's `trial_profiler_metrics` and `trials` tables: psql's CSV, JSON lines, COPY text, a plain `pg_dump`
//! file, and the REST stream.
//!
//! The tables are those of <https://github.com/determined-ai/determined> before 0.30.0.

mod delimited;
mod json;
mod row;
mod time;
mod timing;

use self::delimited::Layout;
use self::row::{Arrays, Row};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::{Fault, Keep};
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::prelude::*;

pub(super) const SPEC: Spec = Spec {
    title: "Determined's profiler metrics",
    reading: Reading::Lines {
        recognises,
        start: |keep| {
            Box::new(Parser {
                keep,
                place: Place::Start,
                arrays: Arrays::default(),
                is_dump: false,
            })
        },
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: Some(timing::across_files),
};

const FORMAT: Format = Format(&TableSpec {
    name: "determined",
    noun: "table of Determined's timings",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Unknown,
    run_time: RunTime::None,
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

/// How many lines of a title, or of psql's own remarks, may come first.
const OPENING_LINES: usize = 10;

fn recognises(head: &str) -> bool {
    let lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut opening = lines.take(OPENING_LINES).peekable();
    let is_bare_trials =
        opening.peek().is_some() && opening.clone().all(|line| Layout::of_trial(line).is_some());
    is_bare_trials
        || opening.any(|line| {
            opens_dump(line)
                || json::is_row(line)
                || Layout::of_header(line).is_some()
                || Layout::of_row(line).is_some()
                || Layout::missing_from(line).is_some()
        })
}

fn opens_dump(line: &str) -> bool {
    matches!(
        line,
        "-- PostgreSQL database dump" | "-- PostgreSQL database cluster dump"
    ) || Layout::of_copy(line).flatten().is_some()
}

/// What the lines at this point of the file are.
enum Place {
    /// Before the first row; in a dump, SQL.
    Start,
    Json,
    Rows(Box<Layout>),
    /// The rows of some other table in a dump.
    Foreign,
}

impl Place {
    fn rows(layout: Layout) -> Self {
        Self::Rows(Box::new(layout))
    }
}

struct Parser {
    keep: Keep,
    place: Place,
    arrays: Arrays,
    is_dump: bool,
}

impl Parser {
    /// The row that a line holds, if it is meant to hold one.
    fn read(&mut self, line: &str) -> Result<Option<Row>, String> {
        match &mut self.place {
            _ if line == "\\." => self.place = Place::Start,
            Place::Foreign => {}
            Place::Start if self.is_dump || opens_dump(line) => {
                self.is_dump = true;
                self.place = Layout::of_copy(line).map_or(Place::Start, |ours| {
                    ours.map_or(Place::Foreign, Place::rows)
                });
            }
            _ if is_decoration(line) => {}
            Place::Json => return json::read(line, &mut self.arrays).map(Some),
            Place::Rows(layout) => match layout.read(line, &mut self.arrays) {
                Ok(row) => return Ok(Some(row)),
                // Exports that were joined with `cat` have several headers.
                Err(problem) => self.place = Place::rows(Layout::of_header(line).ok_or(problem)?),
            },
            Place::Start => {
                if let Some(layout) = Layout::of_header(line) {
                    self.place = Place::rows(layout);
                } else if let Some(place) = Layout::of_row(line).map(Place::rows) {
                    self.place = place;
                    return self.read(line);
                } else if line.trim_start_matches('[').starts_with('{') {
                    self.place = Place::Json;
                    return self.read(line);
                } else if line.contains('{') {
                    return Err("it has not the table's five columns".into());
                }
            }
        }
        Ok(None)
    }
}

/// A blank line, a comment, or the rule and the footer of psql's aligned output.
fn is_decoration(line: &str) -> bool {
    line.bytes().all(|byte| b",;\t\" -+".contains(&byte))
        || line.starts_with('#')
        || line.starts_with('(') && (line.ends_with(" rows)") || line.ends_with(" row)"))
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        let text = line.text.trim_matches([' ', '\u{feff}']);
        if matches!(self.place, Place::Start) && !self.is_dump {
            if let Some(column) = Layout::missing_from(text) {
                return Err(Fault::Malformed(format!(
                    "this table of Determined's lacks the column `{column}`; export it again with that column"
                )));
            }
            if let Some(layout) = Layout::of_trial(text) {
                // Any table may be two columns of numbers, so here alone the file's name must speak for it.
                if !out.origin.file_name().to_lowercase().contains("trial") {
                    return Err(Fault::Unrecognised);
                }
                out.warn(
                    line.number,
                    ReadingProblem::NoHeader {
                        assumed: "id and run_id",
                    },
                );
                self.place = Place::rows(layout);
            }
        }
        match self.read(text) {
            Ok(Some(row)) => row.store(&self.arrays, self.keep, line.number, out),
            Ok(None) => {}
            Err(_) if !line.ended => {
                out.warn_or_fail(line.number, "the last row is cut short, and is skipped")
            }
            Err(problem) => {
                out.warn_or_fail(line.number, format!("this row is skipped: {problem}"))
            }
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        if self.is_dump && !matches!(self.place, Place::Start) {
            out.warn_or_fail(
                last_line,
                "the dump is cut short within a table; make it again",
            );
        }
        if out.content.metrics.is_none() && self.is_dump {
            let advice = "make it with `pg_dump --data-only -t trial_profiler_metrics`, and without --inserts";
            out.warn_or_fail(
                last_line,
                format!("the dump has no rows of trial_profiler_metrics; {advice}"),
            );
        } else if out.content.metrics.is_none()
            && matches!(&self.place, Place::Rows(layout) if layout.is_of_trials())
        {
            // The table of trials is optional, so an empty one must not stop a migration.
            out.content.metrics.get_or_insert_default();
            out.warn(last_line, ReadingProblem::NoRows { name: "trials" });
        } else if out.content.metrics.is_none() {
            out.warn_or_fail(
                last_line,
                "the table has no rows; check the query that exported it",
            );
        }
        Ok(())
    }
}
