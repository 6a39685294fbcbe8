//! Warnings about tables that are added up over a run's segments.

use crate::model::Format;
use crate::prelude::*;

/// A doubt about a table that is added up over segments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TotalsWarning {
    /// Some segments lack the table.
    MissingFromSegments {
        /// The name that its files share.
        source: String,
        /// The kind of table.
        format: Format,
        /// How many segments have it.
        found: usize,
        /// How many segments the run has.
        segments: usize,
    },
}
