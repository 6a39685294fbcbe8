//! Where a parser puts what it finds in a file.

use core::fmt::Display;

use super::read::Fault;
use crate::model::warning::{ReadingProblem, ReadingWarning};
use crate::model::{Content, Document, Origin, Warning};
use crate::prelude::*;

/// Warnings past this many in one file are only counted, so that a damaged file cannot bury the result.
const MAX_WARNINGS: usize = 100;
/// How many lines that are not UTF-8 are remembered.
const MAX_INVALID_LINES: usize = 100_000;

/// Collects a file's content and warnings while it is read.
pub(crate) struct Sink {
    pub origin: Origin,
    pub content: Content,
    warnings: Vec<(Option<u64>, ReadingProblem)>,
    /// How many warnings were left out of `warnings`.
    unlisted_warnings: u64,
    /// Why the file is of no use, should nothing else be found in it.
    first_failure: Option<Fault>,
    /// The lines that a parser was shown and that are not UTF-8.
    invalid_lines: BTreeSet<u64>,
}

impl Sink {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            origin: Origin::new(source),
            content: Content::default(),
            warnings: Vec::new(),
            unlisted_warnings: 0,
            first_failure: None,
            invalid_lines: BTreeSet::new(),
        }
    }

    pub(crate) fn warn(&mut self, line: u64, problem: ReadingProblem) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push((Some(line), problem));
        } else {
            self.unlisted_warnings += 1;
        }
    }

    /// Warns of something that is in no one line.
    pub(crate) fn warn_of_file(&mut self, problem: ReadingProblem) {
        self.warnings.push((None, problem));
    }

    /// Warns that a line is not used.
    pub(crate) fn skip_line(&mut self, line: u64, reason: impl Display) {
        let reason = reason.to_string();
        self.warn(line, ReadingProblem::LineSkipped { reason });
    }

    /// Warns that one figure of a line is not used.
    pub(crate) fn leave_out(&mut self, line: u64, figure: impl Display, reason: &'static str) {
        let figure = figure.to_string();
        self.warn(line, ReadingProblem::FigureLeftOut { figure, reason });
    }

    /// Notes what is an error if the file holds nothing else, and otherwise a warning.
    pub(crate) fn warn_or_fail(&mut self, line: u64, message: impl Display) {
        let message = message.to_string();
        if self.first_failure.is_none() {
            self.first_failure = Some(Fault::Malformed(message.clone()).at(line));
        }
        self.warn(line, ReadingProblem::Error(message));
    }

    /// Says what the file is and why it has no table, should nothing else be found in it.
    pub(crate) fn explain_absence(&mut self, explanation: &'static str) {
        self.first_failure
            .get_or_insert(Fault::NoFigures(explanation));
    }

    pub(super) fn note_invalid_bytes(&mut self, line: u64) {
        if self.invalid_lines.len() < MAX_INVALID_LINES {
            self.invalid_lines.insert(line);
        }
    }

    /// The first line whose invalid bytes may have changed the result. Other output around a table cannot have.
    fn first_invalid_line_used(&self) -> Option<u64> {
        let &first = self.invalid_lines.first()?;
        if self.content.profiles.is_empty() {
            return Some(first);
        }
        let regions = self
            .content
            .profiles
            .iter()
            .flat_map(|profile| &profile.regions);
        let rows = regions.filter_map(|region| region.line);
        let warned_of = self.warnings.iter().filter_map(|(line, _)| *line);
        rows.chain(warned_of)
            .filter(|line| self.invalid_lines.contains(line))
            .min()
    }

    /// The finished document, or why nothing was found.
    pub(crate) fn finish(mut self) -> Result<Document, Fault> {
        let invalid_line = self.first_invalid_line_used();
        if self.content.is_empty() {
            let not_utf8 = invalid_line.map(|line| Fault::NotUtf8.at(line));
            return Err(self
                .first_failure
                .or(not_utf8)
                .unwrap_or(Fault::Unrecognised));
        }
        // Parsers hand tables over as they end, which is not always the order that they began in.
        self.content
            .profiles
            .sort_by_key(|profile| profile.regions.first().and_then(|region| region.line));
        if invalid_line.is_some() {
            self.warnings.push((invalid_line, ReadingProblem::NotUtf8));
        }
        if self.unlisted_warnings > 0 {
            self.warnings
                .push((None, ReadingProblem::Unlisted(self.unlisted_warnings)));
        }
        let warnings = self.warnings.into_iter().map(|(line, problem)| {
            let file = self.origin.source.clone();
            Warning::Reading(ReadingWarning {
                file,
                line,
                problem,
            })
        });
        Ok(Document {
            warnings: warnings.collect(),
            origin: self.origin,
            content: self.content,
            cut_short: false,
        })
    }
}
