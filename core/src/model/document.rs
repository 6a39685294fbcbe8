//! Everything that one file holds.

use core::fmt::Display;

use super::Profile;
use crate::analysis::clusters::{Graph, MemberLog};
use crate::analysis::metrics::Metrics;
use crate::model::recording::Recording;
use crate::prelude::*;

/// Warnings past this many in one file are only counted, so that a damaged file cannot bury the result.
const MAX_WARNINGS: usize = 100;

/// What was read from one file. A bundle gives one for each file that it was made from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Document {
    /// The file's name as messages and tables show it.
    pub source: String,
    /// The file's place, with `/` between folders. Folder names such as `output003` decide its segment.
    pub path: String,
    /// The id of the recording whose job wrote it.
    pub recorded_by: Option<String>,
    /// The name of the run that its bundle holds.
    pub run_name: Option<String>,
    /// Its tables, in file order.
    pub profiles: Vec<Profile>,
    /// What one `sampler record` read on one node.
    pub recording: Option<Recording>,
    /// Rows of Determined's tables.
    pub metrics: Option<Metrics>,
    /// The CPU and counter lines of a Hydro member.
    pub member: Option<MemberLog>,
    /// A DFIR graph.
    pub graph: Option<Graph>,
    /// What could not be read, each naming its file and line.
    pub warnings: Vec<String>,
    /// It shows that the run is not all there: it stands for the lost end of an archive, or for a lost segment.
    pub(crate) cut_short: bool,
    /// How many warnings were left out of `warnings`.
    pub(crate) unlisted_warnings: u64,
    /// Why the file is of no use, should nothing else be found in it.
    pub(crate) problem: Option<(u64, String)>,
}

impl Document {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            path: source.to_owned(),
            ..Self::default()
        }
    }

    /// Stands for a file that could not be read, so that the run's warnings say so.
    pub(crate) fn unreadable(source: &str, warning: String) -> Self {
        Self {
            warnings: vec![warning],
            ..Self::new(source)
        }
    }

    /// Whether it holds nothing but warnings.
    pub fn is_empty(&self) -> bool {
        self.profiles.is_empty()
            && self.recording.is_none()
            && self
                .metrics
                .as_ref()
                .is_none_or(|metrics| *metrics == Metrics::default())
            && self.member.is_none()
            && self.graph.is_none()
    }

    /// The file's name without its folders or a `.gz` ending.
    pub(crate) fn file_name(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.strip_suffix(".gz").unwrap_or(name)
    }

    pub(crate) fn warn(&mut self, line: u64, message: impl Display) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings
                .push(format!("{}:{line}: {message}", self.source));
        } else {
            self.unlisted_warnings += 1;
        }
    }

    /// Notes a fault that is an error if the file holds nothing else, and otherwise a warning.
    pub(crate) fn complain(&mut self, line: u64, message: impl Display) {
        self.warn(line, &message);
        self.problem
            .get_or_insert_with(|| (line, message.to_string()));
    }
}
