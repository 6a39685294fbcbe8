//! The tables of Determined's profiler: `trial_profiler_metrics`, and `trials` beside it.
//!
//! Readings are held as the table has them, 32-bit and in the old profiler's units, so that the migration can still
//! be made from a bundle. They come into base units when they become series.

mod entry;
mod totals;
mod track;

use serde::{Deserialize, Serialize};

pub(crate) use self::entry::{Entry, Float4};
pub(crate) use self::totals::Totals;
pub(crate) use self::track::{Reading, Track};
use crate::prelude::*;

/// Determined's `metricType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    System,
    Timing,
    /// `MISC`, or none.
    Other,
}

/// What names the series that a row belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Labels {
    /// The trial's id.
    pub trial: Option<i32>,
    /// The agent's id.
    pub agent: Option<String>,
    /// Determined's `metricType`.
    pub kind: Kind,
    /// The name as the table has it, such as `free_memory`.
    pub name: String,
    /// The GPU's UUID.
    pub gpu: Option<String>,
    /// A master of 0.30 or later sent it. Such a master reads `system_metrics`, where units may be old or new.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub from_new_master: bool,
}

/// The rows of `trial_profiler_metrics` and `trials` that one file holds. Their order makes no difference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    pub(crate) tracks: BTreeMap<Labels, Track>,
    /// Each trial's `run_id`.
    pub(crate) restarts: BTreeMap<i32, i32>,
}

impl Metrics {
    pub(crate) fn is_empty(&self) -> bool {
        self.tracks.is_empty() && self.restarts.is_empty()
    }
}
