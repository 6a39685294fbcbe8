//! What a file says of whose it is. Files are joined into runs by this, and by their folders and times.

use core::ops::Not;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// Whose a table is, as far as its file says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Identity {
    /// The name of the experiment: CIME's case, or Cylc's workflow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The machine that it ran on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// The job's identifier: CIME's `LID`, or the scheduler's id. The members of an ensemble share it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    /// Whether it follows on from an earlier file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beginning: Option<Beginning>,
    /// When the job started, in seconds since 1970 by the clock of its site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<f64>,
    /// When the table was printed, by the same clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended: Option<f64>,
    /// The file gave its time zone, so these times are UTC.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_utc: bool,
}

/// How a file follows on from an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Beginning {
    /// Its job began a run.
    ColdStart,
    /// Its job went on from where an earlier one had stopped.
    Restart,
    /// Its job began in an earlier file.
    Rollover,
}

/// A log, or the start of one, that was there before a recorded job began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OlderLog {
    /// Its path from the job's working folder.
    pub name: String,
    /// If the job appended to it, the last line of the last table that it already had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_line: Option<u64>,
}

impl OlderLog {
    /// Without `last_line`, the job did not write to it at all.
    pub fn new(name: String, last_line: Option<u64>) -> Self {
        Self { name, last_line }
    }
}
