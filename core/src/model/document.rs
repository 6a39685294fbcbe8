//! What was read from one file.

use super::metrics::Metrics;
use super::{Given, Graph, MemberLog, OlderLog, Profile, Warning};
use crate::model::recording::Recording;
use crate::prelude::*;

/// What was read from one file. A bundle gives one for each file that it was made from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Document {
    /// Where the file is, and whose it is.
    pub origin: Origin,
    /// What it holds.
    pub content: Content,
    /// What could not be read.
    pub warnings: Vec<Warning>,
    /// It shows that the run is not all there: it stands for the lost end of an archive, or for a lost segment.
    pub(crate) cut_short: bool,
}

/// Where a file is, and whose it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Origin {
    /// The file's name as messages and tables show it.
    pub source: String,
    /// The file's place, with `/` between folders. Folder names such as `output003` decide its segment.
    pub path: String,
    /// The id of the recording whose job wrote it.
    pub recorded_by: Option<String>,
    /// The name of the run that its bundle holds.
    pub run_name: Option<String>,
    /// Its bundle was written as that of one run.
    pub is_in_bundle_of_one_run: bool,
    /// The flags that were given when its bundle was written.
    pub given: Option<Box<Given>>,
    /// The path of the bundle that holds it, unless `path` already begins with that bundle's folder.
    pub bundle: Option<String>,
    /// How much of `path` is its bundle's folder, and was not stored.
    pub(crate) inherited_bytes: usize,
    /// For a recording, the logs that it found to be older than its job.
    pub older_logs: Vec<OlderLog>,
    /// The segments between the one of this number and its own were left out on purpose.
    pub chosen_after: Option<u32>,
}

/// What a file holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Content {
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
}

impl Document {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            origin: Origin::new(source),
            ..Self::default()
        }
    }

    /// Stands for a file that gave nothing but a warning, so that the run's warnings say so.
    pub(crate) fn of_warning(source: &str, warning: Warning) -> Self {
        Self {
            warnings: vec![warning],
            ..Self::new(source)
        }
    }

    /// Drops the tables that end no later than this line, and the warnings about those lines.
    pub fn drop_up_to(&mut self, line: u64) {
        let tables = &mut self.content.profiles;
        tables.retain(|table| table.last_line() > Some(line));
        self.warnings
            .retain(|warning| warning.line().is_none_or(|own| own > line));
    }

    /// Whether any of its tables has time stamps.
    pub fn has_spans(&self) -> bool {
        let mut tables = self.content.profiles.iter();
        tables.any(|table| !table.spans.is_empty())
    }

    /// Whether it holds nothing but warnings.
    pub fn is_empty(&self) -> bool {
        self.content.is_empty()
    }
}

impl Origin {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            path: source.to_owned(),
            ..Self::default()
        }
    }

    /// Its path, with its bundle as a folder that holds it.
    pub(crate) fn place(&self) -> String {
        match &self.bundle {
            Some(bundle) => format!("{bundle}/{}", self.path),
            None => self.path.clone(),
        }
    }

    /// The file's name without its folders or the ending of its compression.
    pub(crate) fn file_name(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        without_compression(name)
    }
}

/// A file's name without an ending such as `.gz`.
pub(crate) fn without_compression(name: &str) -> &str {
    let mut endings = [".gz", ".bz2", ".xz", ".zst"].iter();
    endings
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name)
}

impl Content {
    pub(crate) fn is_empty(&self) -> bool {
        self.profiles.is_empty()
            && self.recording.is_none()
            && self.metrics.as_ref().is_none_or(Metrics::is_empty)
            && self.member.is_none()
            && self.graph.is_none()
    }
}
