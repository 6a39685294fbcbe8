//! What a recording says of itself, and of the launch that it is a part of.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::model::energy_settings::Settings;
use crate::prelude::*;

/// What was recorded, where and when.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Start {
    /// The same in every copy of this recording, and in no other.
    pub id: String,
    /// The name given to `record`, else the command's.
    pub name: String,
    /// The launcher's name for the node, else its host name.
    pub host: String,
    /// Its host name, where that is not `host`. Traces name their nodes by this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hostname: Option<String>,
    /// The model of the node's CPUs, as the kernel names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_model: Option<String>,
    /// The time of day at time 0, in microseconds since 1970.
    pub unix_us: u64,
    /// The kernel's id for this boot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boot: Option<String>,
    /// The monotonic clock at time 0, which lines up the recordings of one boot.
    #[serde(default)]
    pub monotonic_us: u64,
    /// What the scheduler and the launcher said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub launch: Launch,
    /// The ids of the recordings whose jobs started this one, and so count its processes too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<String>,
    /// Which repeat of its command it is, under `record --repeat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    /// How the job was watched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub watch: Watch,
    /// Whether the job's working folder is on a network file system.
    #[serde(default, skip_serializing_if = "is_default")]
    pub network_folder: bool,
    /// The settings of the energy models.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Settings,
}

/// How a job was watched. Only one that was launched is known to begin and end with its recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Watch {
    /// From its start to its end.
    #[default]
    Launched,
    /// It was running already.
    Attached,
    /// Another tool took the readings, by a clock of unknown zone.
    Imported,
}

/// One of several runs of a command that were recorded together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Repeat {
    /// What they all share.
    pub series: String,
    /// Its place among them, from 1.
    pub number: u32,
}

impl Repeat {
    /// The repeat of this number in a series.
    pub fn new(series: String, number: u32) -> Self {
        Self { series, number }
    }
}

/// What the scheduler and the launcher said of a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Launch {
    /// The scheduler's id for the job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    /// The launcher's id for this launch within it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// What tells this launch from the next on this node, where `step` may be the same for both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_step: Option<String>,
    /// The rank that began this recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// How many ranks were started on all nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<u32>,
    /// How many of them on this node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_ranks: Option<u32>,
    /// The nodes that they were started on, as Slurm lists them: `n[01-04,07]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<String>,
    /// The physical cores allocated on all nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// The node was split from the others of its launch, to be a run by itself.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub alone: bool,
}

impl Launch {
    /// What all the ranks of one launch share, if anything names it. A script that is not itself launched, such as
    /// a batch script, has a job's id but may record many times.
    pub fn identity(&self) -> Option<(Option<&str>, Option<&str>)> {
        (self.rank.is_some() && (self.job.is_some() || self.step.is_some()))
            .then_some((self.job.as_deref(), self.step.as_deref()))
    }
}
