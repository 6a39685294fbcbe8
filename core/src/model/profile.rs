//! One table of timed regions, in the terms that every format is translated to.

use core::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Format, Identity, Spans};
use crate::prelude::*;

/// One table of regions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The kind of table.
    pub format: Format,
    /// What tells it from other tables of its file or run, such as `thread 1`.
    pub label: Option<String>,
    /// What the file says of the run beside the table.
    pub facts: Facts,
    /// The rows in file order. In a tree a parent comes right before its descendants.
    pub regions: Vec<Region>,
    /// Its time stamps, if it has any: those of its file, or of each file that it combines.
    pub spans: Vec<Spans>,
}

impl Profile {
    pub(crate) fn new(format: Format) -> Self {
        Self {
            format,
            label: None,
            facts: Facts::default(),
            regions: Vec::new(),
            spans: Vec::new(),
        }
    }

    /// The line of its file that its last row was read from.
    pub fn last_line(&self) -> Option<u64> {
        self.regions.iter().filter_map(|region| region.line).max()
    }

    pub(crate) fn region(&self, name: &str) -> Option<&Region> {
        self.regions.iter().find(|region| region.name == name)
    }
}

/// What a file says of the run beside its table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Facts {
    /// The run's length, where it is stated outside the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// How many ranks the table covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<u32>,
    /// The threads of each rank, which may have shared cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<u32>,
    /// The one rank that the table is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// The cores that the scheduler allocated, or that the program counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// The cores of one node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_size: Option<u32>,
    /// The model's grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<String>,
    /// The models and their options: CIME's compset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<String>,
    /// The model time that the run covered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulated_days: Option<f64>,
    /// The energy of the job's nodes, by the scheduler's accounting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joules: Option<f64>,
    /// The status that the job ended with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_status: Option<i32>,
    /// The time that the program took to start up, where it is stated outside the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub init_seconds: Option<f64>,
    /// Whose the table is.
    #[serde(flatten)]
    pub identity: Identity,
    /// Where each component of a coupled model ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<ComponentLayout>,
    /// The table stops before its end.
    #[serde(skip_serializing_if = "Not::not")]
    pub cut_short: bool,
    /// It is a scheduler's record of a job that is still running.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_not_ended: bool,
    /// It is of a part of its job's ranks or time, and the job's own table is another.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_aside: bool,
    /// It combines some of a job's ranks, and not all.
    #[serde(skip)]
    pub(crate) lacks_ranks: bool,
}

/// The ranks that one component of a coupled model ran on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ComponentLayout {
    /// Its class in capitals, as its region is named: `ATM`.
    pub name: String,
    /// The model that fills the class: `cam`.
    pub model: String,
    /// Its lowest rank.
    pub first_rank: u32,
    /// How many ranks it has.
    pub tasks: u32,
    /// Threads for each rank.
    pub threads: u32,
    /// The step from one of its ranks to the next.
    pub stride: u32,
}

/// One rank's total in a region.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RankTime {
    /// The rank.
    pub rank: u32,
    /// Its time, children included.
    pub seconds: f64,
}

/// A timed region. `mean`, `min` and `max` are always of a rank's total, children included, across ranks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Region {
    /// Its name, without indentation or quotes.
    pub name: String,
    /// Its level in the tree: 0 is the top, and it is at most one more than the row before.
    pub depth: u32,
    /// Calls on each rank.
    pub calls: Option<u64>,
    /// How many ranks entered it.
    pub ranks: Option<u32>,
    /// The average rank's total.
    pub mean: Option<f64>,
    /// The quickest rank's total.
    pub min: Option<f64>,
    /// The slowest rank's total.
    pub max: Option<f64>,
    /// The quickest rank.
    pub min_rank: Option<u32>,
    /// The slowest rank.
    pub max_rank: Option<u32>,
    /// The line of its file that it was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The processing elements that its ranks own (ESMF).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pes: Option<u32>,
    /// Columns that few formats have.
    #[serde(flatten)]
    pub details: Option<Box<Details>>,
}

/// The columns of a [`Region`] that few formats have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The threads that entered it, over all ranks (GPTL).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<u32>,
    /// The median rank's total (UM).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median: Option<f64>,
    /// The standard deviation of the ranks' totals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub std_dev: Option<f64>,
    /// Time outside its children, where the file prints it (ESMF's per-PET table, NEMO, AMReX).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated_self: Option<f64>,
    /// The average single call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_mean: Option<f64>,
    /// The shortest single call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_min: Option<f64>,
    /// The longest single call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_max: Option<f64>,
    /// The level of detail that the clock was registered at (FMS). It says nothing of nesting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain: Option<u32>,
    /// The lowest rank of those that it runs on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_rank: Option<u32>,
    /// The highest rank of those that it runs on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_rank: Option<u32>,
    /// It is called from several parents, and its time is that of all of them (GPTL's `*`).
    #[serde(skip_serializing_if = "Not::not")]
    pub several_parents: bool,
    /// Each rank's total, where per-rank tables were combined.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rank_times: Vec<RankTime>,
    /// The time of all its ranks together, where it was added over segments with different rank counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank_seconds: Option<f64>,
}

impl Region {
    /// A region that one rank spent `total` in.
    pub(crate) fn of_one_rank(name: &str, total: Option<f64>) -> Self {
        Self {
            name: name.to_owned(),
            ranks: Some(1),
            mean: total,
            min: total,
            max: total,
            ..Self::default()
        }
    }

    /// The slowest rank's total, or the mean where the file gives none.
    pub fn slowest(&self) -> Option<f64> {
        self.max.or(self.mean)
    }

    /// The average rank's total, or the slowest rank's where the file gives no mean.
    pub fn typical(&self) -> Option<f64> {
        self.mean.or(self.max)
    }

    /// The time of all its ranks together. Unlike the mean, this fits inside the parent's.
    pub fn rank_seconds(&self) -> Option<f64> {
        let stated = self
            .details
            .as_ref()
            .and_then(|details| details.rank_seconds);
        stated.or_else(|| Some(self.typical()? * f64::from(self.ranks.unwrap_or(1))))
    }

    pub(crate) fn with(self, details: Details) -> Self {
        Self {
            details: (details != Details::default()).then(|| Box::new(details)),
            ..self
        }
    }

    pub(crate) fn has_several_parents(&self) -> bool {
        self.details
            .as_ref()
            .is_some_and(|details| details.several_parents)
    }
}
