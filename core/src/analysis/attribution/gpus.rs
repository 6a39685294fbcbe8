//! Tells which of a node's counters a trace means by a GPU's number.

use crate::analysis::energy::Measured;
use crate::analysis::recording::Node;
use crate::model::Spans;
use crate::model::recording::{Channel, Role};
use crate::prelude::*;

/// The index among `meters` of the GPU that the process of these spans knew by `number`.
///
/// A process numbers the GPUs that it can see from 0. The recording has the list that its rank was given, and that
/// holds only if the process saw as many: a script in between may have narrowed it.
pub(super) fn meter_of(
    number: u32,
    spans: &Spans,
    node: &Node<'_>,
    meters: &[Measured<'_>],
) -> Option<usize> {
    let list = list_of(spans, node);
    let listed = list.map_or_else(|| gpus_of_node(node), <[_]>::len);
    let visible = spans
        .visible_gpus
        .map_or(listed, |visible| visible as usize);
    let by_list = || {
        let entry = match list {
            Some(list) => list.get(number as usize)?.clone(),
            None => number.to_string(),
        };
        meters
            .iter()
            .position(|meter| is_named(meter.channel, &entry))
    };
    let only = (meters.len() == 1 && visible == 1 && number == 0).then_some(0);
    only.or_else(|| by_list().filter(|_| visible == listed))
}

/// The list of the trace's rank, or the one that all the node's ranks have.
fn list_of<'a>(spans: &Spans, node: &Node<'a>) -> Option<&'a [String]> {
    let (_, recording) = node.recordings.last()?;
    let lists = &recording.gpu_lists;
    let first = lists.values().next()?;
    if lists.values().all(|list| list == first) {
        return Some(first);
    }
    let is_launchers_rank = spans.ranks == recording.start.launch.ranks;
    let own = lists.get(&spans.rank).filter(|_| is_launchers_rank);
    Some(own.map_or(&[], Vec::as_slice))
}

fn gpus_of_node(node: &Node<'_>) -> usize {
    let tracks = node
        .recordings
        .iter()
        .flat_map(|(_, recording)| &recording.tracks);
    let channels = tracks.map(|track| &track.channel);
    let is_gpu = |channel: &&Channel| {
        channel
            .energy
            .as_ref()
            .is_some_and(|counter| counter.role() == Role::Gpu)
    };
    let numbers = channels.filter(is_gpu).filter_map(|channel| channel.number);
    BTreeSet::from_iter(numbers).len()
}

fn is_named(channel: &Channel, entry: &str) -> bool {
    match entry.parse::<u32>() {
        Ok(number) => channel.number == Some(number),
        Err(_) => {
            !entry.is_empty()
                && channel
                    .device
                    .as_ref()
                    .is_some_and(|id| id.starts_with(entry))
        }
    }
}
