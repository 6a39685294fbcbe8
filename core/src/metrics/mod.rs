//! The tables of Determined's profiler.

use serde::{Deserialize, Serialize};

use crate::prelude::*;
use crate::read::Keep;
use crate::series::Series;
use crate::{Document, Run};

/// One self-contained piece of a file's rows, as a bundle stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {}

/// The rows of `trial_profiler_metrics` and `trials` that one file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {}

impl Metrics {
    /// Takes the next stored entry, or says what is wrong with it.
    pub(crate) fn apply(&mut self, entry: Entry, _keep: Keep) -> Result<(), String> {
        match entry {}
    }

    /// The entries that would make these rows again.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        core::iter::empty()
    }
}

/// The timing rows of all these files as profiles, in documents of their own.
pub(crate) fn timing_documents(_documents: &[&Document]) -> Vec<Document> {
    Vec::new()
}

/// The run's system metrics, one series for each key.
pub(crate) fn series(_run: &Run) -> Vec<Series> {
    Vec::new()
}
