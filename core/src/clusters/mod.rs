//! Groups of like processes, their busiest member, and what it was busy with.

use serde::{Deserialize, Serialize};

use crate::Run;
use crate::prelude::*;

/// The CPU and counter lines that one Hydro member printed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemberLog {}

/// The operators of one DFIR location, and how data flows between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {}

/// Processes that run the same program.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// The name that its members' files share.
    pub name: String,
    /// The index of the member with the greatest CPU use.
    pub busiest: Option<u32>,
    /// The share of the busiest member's samples that fell in no operator.
    pub unattributed: Option<f64>,
    /// Every member, by index.
    pub members: Vec<Member>,
    /// The busiest member's operators.
    pub operators: Vec<Operator>,
}

/// One process of a cluster.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// Its number in the cluster, or its rank.
    pub index: u32,
    /// CPU seconds for each second that it ran; 1 is one core.
    pub cpu: Option<f64>,
    /// The node that it ran on.
    pub host: Option<String>,
    /// The `source` of its folded stacks among the summary's profiles.
    pub profile: Option<String>,
}

/// One statement of a Hydro program.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Operator {
    /// The statement's id.
    pub id: String,
    /// The operator's name, such as `map`.
    pub name: Option<String>,
    /// Its share of the member's samples; for a network, that of sending.
    pub share: Option<f64>,
    /// A network's share for receiving.
    pub recv_share: Option<f64>,
    /// How many items had left it at the last count.
    pub count: Option<u64>,
}

/// The summary's `clusters`.
pub(crate) fn summarise(_run: &Run, _warnings: &mut Vec<String>) -> Vec<Cluster> {
    Vec::new()
}
