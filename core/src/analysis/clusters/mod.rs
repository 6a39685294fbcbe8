//! Groups of like processes, their busiest member, and what it was busy with.

mod files;
mod flow;
mod frames;
mod graph;
mod hottest;
mod operators;

use serde::Serialize;

use self::files::{Files, Group};
pub(crate) use self::flow::Flow;
use self::frames::Samples;
use crate::model::warning::ClusterWarning;
use crate::model::{Document, Run, Warning};

pub use self::hottest::{Hottest, hottest};
use crate::prelude::*;

/// Processes that run the same program.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cluster {
    /// The name that its members' files share; `ranks` for those of a recorded job.
    pub name: String,
    /// The index of the member with the greatest CPU use.
    pub busiest: Option<u32>,
    /// The members' mean CPU use over the greatest: 1 when all are as busy. None unless two are known.
    pub balance: Option<f64>,
    /// The share of the busiest member's samples that fell in no operator.
    pub unattributed: Option<f64>,
    /// Every member, by index.
    pub members: Vec<Member>,
    /// The busiest member's operators.
    pub operators: Vec<Operator>,
}

/// One process of a cluster.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Member {
    /// Its number in the cluster, or its rank.
    pub index: u32,
    /// CPU seconds for each second that it ran, or for a rank that the longest-lived rank ran; 1 is one core.
    pub cpu: Option<f64>,
    /// The node that it ran on.
    pub host: Option<String>,
    /// The `source` of its folded stacks among the summary's profiles.
    pub profile: Option<String>,
    /// Its own operators, which show how evenly the data was spread.
    pub operators: Vec<Operator>,
}

/// One statement of a Hydro program.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Operator {
    /// The statement's id. In DFIR written by hand, a node's key or a counter's tag.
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

impl Operator {
    /// Its share of the samples, sending and receiving together.
    pub fn whole_share(&self) -> Option<f64> {
        self.share
            .into_iter()
            .chain(self.recv_share)
            .reduce(|send, receive| send + receive)
    }
}

impl Cluster {
    /// The least and the greatest count of each operator that several members count, by its id.
    pub(crate) fn count_ranges(&self) -> BTreeMap<&str, (u64, u64)> {
        let mut counts: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for operator in self.members.iter().flat_map(|member| &member.operators) {
            counts
                .entry(&operator.id)
                .or_default()
                .extend(operator.count);
        }
        let mut ranges = BTreeMap::new();
        for (id, mut counts) in counts {
            counts.sort_unstable();
            if let [least, .., most] = counts[..] {
                ranges.insert(id, (least, most));
            }
        }
        ranges
    }
}

/// A run's clusters, and its graphs with what is known of their nodes.
pub(crate) struct Analysis<'a> {
    pub clusters: Vec<Cluster>,
    /// Each graph, with the index of its cluster. Its figures are those of the busiest member.
    pub flows: Vec<(&'a Document, Option<usize>, Flow<'a>)>,
}

pub(crate) fn analyse<'a>(run: &'a Run, warnings: &mut Vec<ClusterWarning>) -> Analysis<'a> {
    let groups = files::groups(run, warnings);
    let (paired, left_over) = graph::pair(run, &groups, warnings);
    let mut analysis = Analysis {
        clusters: Vec::new(),
        flows: Vec::new(),
    };
    for (group, own) in groups.iter().zip(paired) {
        let flow = |files: &Files<'_>| {
            own.map(|(_, graph)| Flow::of(graph, files.samples.as_ref(), files.log()))
        };
        let member = |(&index, files): (&u32, &Files<'_>)| Member {
            index,
            cpu: files.cpu,
            host: files.host.clone(),
            profile: files.stacks.map(|document| document.origin.source.clone()),
            operators: operators::list(files.samples.as_ref(), files.log(), flow(files).as_ref()),
        };
        let members: Vec<_> = group.members.iter().map(member).collect();
        let Some((place, (&index, files))) = busiest(group, warnings) else {
            continue;
        };
        let samples = files
            .samples
            .as_ref()
            .filter(|samples| !group.is_recorded || samples.has_operators());
        if let Some(((file, _), flow)) = own.zip(flow(files)) {
            analysis
                .flows
                .push((file, Some(analysis.clusters.len()), flow));
        }
        analysis.clusters.push(Cluster {
            name: group.name.clone(),
            busiest: Some(index),
            balance: balance(&members),
            unattributed: samples.and_then(Samples::unattributed),
            operators: members[place].operators.clone(),
            members,
        });
    }
    analysis.flows.extend(
        left_over
            .into_iter()
            .map(|(file, graph)| (file, None, Flow::of(graph, None, None))),
    );
    analysis
}

/// The member with the greatest CPU use, the first on a tie, with its place in the group.
fn busiest<'g, 'a>(
    group: &'g Group<'a>,
    warnings: &mut Vec<ClusterWarning>,
) -> Option<(usize, (&'g u32, &'g Files<'a>))> {
    let has_cpu = group.members.values().any(|files| files.cpu.is_some());
    let load = |files: &Files<'_>| {
        if has_cpu {
            files.cpu
        } else {
            files.samples.as_ref().map(Samples::total)
        }
    };
    let members = group.members.iter().enumerate();
    let found = members.reduce(|best, next| {
        if load(next.1.1) > load(best.1.1) {
            next
        } else {
            best
        }
    })?;
    let (_, (&member, files)) = found;
    if !has_cpu && group.members.len() > 1 {
        warnings.push(ClusterWarning::BusiestUnknown {
            cluster: group.name.clone(),
            member,
            by_samples: files.samples.is_some(),
        });
    }
    if files.stacks.is_none() && !group.is_recorded {
        warnings.push(ClusterWarning::BusiestWithoutStacks {
            cluster: group.name.clone(),
            member,
        });
    }
    Some(found)
}

fn balance(members: &[Member]) -> Option<f64> {
    let known: Vec<_> = members.iter().filter_map(|member| member.cpu).collect();
    let greatest = known
        .iter()
        .copied()
        .reduce(f64::max)
        .filter(|&greatest| greatest > 0.0 && known.len() > 1)?;
    Some(known.iter().map(|cpu| cpu / greatest).sum::<f64>() / known.len() as f64)
}

/// The summary's `clusters`.
pub(crate) fn summarise(run: &Run, warnings: &mut Vec<Warning>) -> Vec<Cluster> {
    let mut found = Vec::new();
    let clusters = analyse(run, &mut found).clusters;
    warnings.extend(found.into_iter().map(Warning::Cluster));
    clusters
}
