//! What `sampler record` read on one node.

use serde::{Deserialize, Serialize};

use crate::Run;
use crate::energy::Settings;
use crate::prelude::*;
use crate::read::Keep;
use crate::series::Series;

/// One self-contained piece of a recording, the same in a journal and in a bundle.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {}

/// The readings that one sampling process took on one node.
#[derive(Clone, Debug, Default)]
pub struct Recording {}

impl Recording {
    /// Takes the next stored entry, or says what is wrong with it.
    pub(crate) fn apply(&mut self, entry: Entry, _keep: Keep) -> Result<(), String> {
        match entry {}
    }

    /// The entries that would make this recording again.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        core::iter::empty()
    }

    /// The same in every copy of this recording.
    pub(crate) fn id(&self) -> &str {
        ""
    }

    /// Of two copies, the greater holds more: a bundle outranks its journal.
    pub(crate) fn progress(&self) -> (bool, u64) {
        (false, 0)
    }
}

/// Sorts recordings into jobs that follow one another. Returns the indices of each job's recordings, earliest job first.
pub(crate) fn jobs(recordings: &[&Recording]) -> Vec<Vec<usize>> {
    (0..recordings.len()).map(|index| vec![index]).collect()
}

/// What the recordings of one job say of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Job {
    /// The name given to `record`, else the command's.
    pub name: Option<String>,
    pub seconds: Option<f64>,
    /// The scheduler's allocation.
    pub cores: Option<u32>,
    /// How many ranks the launcher started.
    pub ranks: Option<u32>,
    pub hosts: Vec<String>,
    pub exit_status: Option<i32>,
    pub complete: bool,
    pub warnings: Vec<String>,
}

impl Job {
    pub(crate) fn of(_recordings: &[&Recording]) -> Self {
        Self::default()
    }
}

/// What the job and the sampler used: the summary's `usage`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Usage {}

pub(crate) fn usage(_run: &Run) -> Option<Usage> {
    None
}

/// The CPU time of one rank of a recorded job.
#[derive(Clone, Debug)]
pub(crate) struct RankUse {
    pub rank: u32,
    pub host: String,
    pub cpu_seconds: f64,
    pub seconds: f64,
}

/// Every rank's CPU time, added over segments, in rank order.
pub(crate) fn ranks(_run: &Run) -> Vec<RankUse> {
    Vec::new()
}

/// The system metrics and the power of every node, one series for each key.
pub(crate) fn series(_run: &Run, _settings: &Settings) -> Vec<Series> {
    Vec::new()
}

/// Whether a file or folder is an earlier recording that `record` moved aside.
pub fn is_set_aside(_name: &str) -> bool {
    false
}
