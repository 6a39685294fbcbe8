//! When each thread was in which region. This is what lets energy be given to regions.

use alloc::sync::Arc;
use core::ops::{Not, Range};

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// The row of a step at which a thread is in no region.
pub(crate) const OUTSIDE: u32 = u32::MAX;

/// The time stamps that one file has for the rows of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Spans {
    /// The clock that stamped them.
    pub clock: Clock,
    /// What that clock read at time 0, in microseconds.
    pub origin_us: u64,
    /// From time 0 to the last stamp.
    pub length_ns: u64,
    /// The host that they were taken on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The rank that they are of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// How many ranks its job had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<u32>,
    /// The id of the process that they are of, where the tracer is known to give it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<u32>,
    /// That process was none of the recorded job's.
    #[serde(skip)]
    pub(crate) is_of_another_job: bool,
    /// How many GPUs its process could see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible_gpus: Option<u32>,
    /// For stack samples, the time that each stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period_ns: Option<u64>,
    /// The process went on after the last stamp, and what it did then is lost.
    #[serde(skip_serializing_if = "Not::not")]
    pub cut_short: bool,
    /// Empty if the file has totals alone.
    #[serde(skip)]
    pub(crate) threads: Arc<Vec<Thread>>,
    /// In a table that combines several, the row that each row of the steps has become.
    #[serde(skip)]
    pub(crate) combined_rows: Option<Vec<u32>>,
}

/// A clock that stamps spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Clock {
    /// The time of day, since 1970.
    Wall,
    /// The host's monotonic clock.
    Monotonic,
    /// One that cannot be lined up with any other.
    #[default]
    Unknown,
}

/// A thread, or a stream of a GPU.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Thread {
    pub name: String,
    /// The number by which its process knew the GPU.
    pub gpu: Option<u32>,
    /// When it entered or left a region, in nanoseconds from time 0. They never fall.
    pub times: Vec<u64>,
    /// The innermost region from each of those times to the next, or [`OUTSIDE`].
    pub rows: Vec<u32>,
}

impl Thread {
    /// From `time` on it is in `row`. A time before the last one counts as that one.
    pub(crate) fn step(&mut self, time: u64, row: u32) {
        let earliest = self.times.last().copied().unwrap_or(0);
        self.times.push(time.max(earliest));
        self.rows.push(row);
    }
}

impl Spans {
    /// From time 0 to the last stamp, in microseconds of its clock.
    pub fn extent_us(&self) -> Range<u64> {
        self.origin_us..self.origin_us.saturating_add(self.length_ns.div_ceil(1000))
    }

    /// Whether they are of work on GPUs.
    pub(crate) fn is_on_gpus(&self) -> bool {
        self.threads.iter().any(|thread| thread.gpu.is_some())
    }

    /// The table's row for a row of the steps.
    pub(crate) fn table_row(&self, row: u32) -> Option<usize> {
        match &self.combined_rows {
            _ if row == OUTSIDE => None,
            Some(rows) => rows.get(row as usize).map(|&row| row as usize),
            None => Some(row as usize),
        }
    }
}

/// A host's name without its domain, or the `#2` of a node that shares its name.
pub(crate) fn short_host(name: &str) -> String {
    let is_address = name.parse::<core::net::Ipv4Addr>().is_ok();
    let ends: &[char] = if is_address { &[] } else { &['#', '.'] };
    name.split(ends).next().unwrap_or(name).to_ascii_lowercase()
}
