//! The nodes and ranks of a launch that left no recording.

use super::{Node, hostlist};
use crate::model::recording::Recording;
use crate::model::warning::JobWarning;
use crate::prelude::*;

/// More ranks than a warning names. A launcher may claim billions, so not all are listed.
const MAX_LISTED_RANKS: usize = 100;

pub(super) struct Missing {
    /// How many nodes; where the launcher lists none, the fewest that could hold the missing ranks.
    pub nodes: usize,
    pub warning: JobWarning,
}

/// How many ranks a launch had. If its launcher does not say, at least those up to the highest that was recorded.
pub(super) fn ranks(launch: &[&Recording]) -> Option<u32> {
    let stated = &launch.first()?.start.launch;
    if is_whole_node(launch) {
        return stated
            .ranks
            .and(recorded_ranks(launch).len().try_into().ok());
    }
    if stated.ranks.is_some() || stated.step.is_none() {
        return stated.ranks;
    }
    Some(recorded_ranks(launch).last()?.saturating_add(1))
}

/// None if the launch is whole.
pub(super) fn of(launch: &[&Recording]) -> Option<Missing> {
    if is_whole_node(launch) {
        return None;
    }
    let stated_ranks = launch.first()?.start.launch.ranks;
    let ranks = ranks(launch).unwrap_or(0);
    let recorded = recorded_ranks(launch);
    let unrecorded = ranks as usize - recorded.range(..ranks).count();
    // PBS's list of nodes may be known on the first of them alone.
    let listed = launch
        .iter()
        .find_map(|each| each.start.launch.nodes.as_deref());
    let absent = absent_hosts(
        launch,
        listed.and_then(hostlist::expand).unwrap_or_default(),
    );

    // A node may be listed and yet be given no rank, which only the number of ranks can show.
    if !absent.is_empty() && (unrecorded > 0 || stated_ranks.is_none()) {
        let nodes = absent.len();
        let warning = match stated_ranks {
            Some(_) => JobWarning::MissingNodes(absent),
            None => JobWarning::UnrecordedNodes(absent),
        };
        return Some(Missing { nodes, warning });
    }
    if unrecorded == 0 {
        return None;
    }
    let missing = (0..ranks).filter(|rank| !recorded.contains(rank));
    Some(Missing {
        nodes: match listed {
            Some(_) => 0,
            None => nodes_unaccounted_for(launch, ranks as usize),
        },
        warning: JobWarning::MissingRanks {
            first: missing.take(MAX_LISTED_RANKS).collect(),
            count: unrecorded,
            ranks: stated_ranks,
        },
    })
}

/// Whether it is a node that was set apart, and has all its own ranks.
fn is_whole_node(launch: &[&Recording]) -> bool {
    let stated = || launch.iter().map(|each| &each.start.launch);
    let own_ranks = stated().filter_map(|each| each.local_ranks).max();
    stated().all(|each| each.alone)
        && recorded_ranks(launch).len() >= own_ranks.unwrap_or(0) as usize
}

fn recorded_ranks(launch: &[&Recording]) -> BTreeSet<u32> {
    let ranks = launch
        .iter()
        .flat_map(|recording| recording.processes.keys());
    ranks.flatten().copied().collect()
}

/// The listed nodes that have no recording.
fn absent_hosts(launch: &[&Recording], mut listed: Vec<String>) -> Vec<String> {
    let present: BTreeSet<_> = launch.iter().map(|each| each.start.host.as_str()).collect();
    // A scheduler may know nodes by other names than their own.
    let missing = listed.len().saturating_sub(present.len());
    let short_names: BTreeSet<_> = present
        .iter()
        .filter_map(|host| host.split('.').next())
        .collect();
    listed.retain(|host| !present.contains(host.as_str()) && !short_names.contains(host.as_str()));
    listed.split_off(listed.len().saturating_sub(missing))
}

/// How many more nodes, as full as the fullest, it takes to hold all the ranks.
fn nodes_unaccounted_for(launch: &[&Recording], ranks: usize) -> usize {
    let mut unplaced = ranks;
    let mut fullest = 1;
    for node in Node::all(launch) {
        let mut recorded = 0;
        let mut stated = 0;
        for (_, recording) in &node.recordings {
            recorded += recording.processes.len();
            stated = stated.max(recording.start.launch.local_ranks.unwrap_or(0) as usize);
        }
        let held = usize::max(recorded, stated);
        unplaced = unplaced.saturating_sub(held);
        fullest = fullest.max(held);
    }
    unplaced.div_ceil(fullest)
}
