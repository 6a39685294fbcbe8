//! Where a parser puts what it finds in a file.

use core::fmt::Display;

use super::read::Fault;
use crate::model::{Content, Document, Origin};
use crate::prelude::*;

/// Warnings past this many in one file are only counted, so that a damaged file cannot bury the result.
const MAX_WARNINGS: usize = 100;

/// Collects a file's content and warnings while it is read.
pub(crate) struct Sink {
    pub origin: Origin,
    pub content: Content,
    warnings: Vec<String>,
    /// How many warnings were left out of `warnings`.
    unlisted_warnings: u64,
    /// Why the file is of no use, should nothing else be found in it.
    first_failure: Option<(u64, String)>,
}

impl Sink {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            origin: Origin::new(source),
            content: Content::default(),
            warnings: Vec::new(),
            unlisted_warnings: 0,
            first_failure: None,
        }
    }

    pub(crate) fn warn(&mut self, line: u64, message: impl Display) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings
                .push(format!("{}:{line}: {message}", self.origin.source));
        } else {
            self.unlisted_warnings += 1;
        }
    }

    /// Notes what is an error if the file holds nothing else, and otherwise a warning.
    pub(crate) fn warn_or_fail(&mut self, line: u64, message: impl Display) {
        self.warn(line, &message);
        self.first_failure
            .get_or_insert_with(|| (line, message.to_string()));
    }

    /// The finished document, or why nothing was found.
    pub(crate) fn finish(mut self) -> Result<Document, Fault> {
        if self.content.is_empty() {
            return Err(match self.first_failure {
                Some((line, message)) => Fault::Malformed(message).at(line),
                None => Fault::Unrecognised,
            });
        }
        // Parsers hand tables over as they end, which is not always the order that they began in.
        self.content
            .profiles
            .sort_by_key(|profile| profile.regions.first().and_then(|region| region.line));
        if self.unlisted_warnings > 0 {
            self.warnings.push(format!(
                "{}: {} more warnings are not listed",
                self.origin.source, self.unlisted_warnings
            ));
        }
        Ok(Document {
            origin: self.origin,
            content: self.content,
            warnings: self.warnings,
            cut_short: false,
        })
    }
}
