//! Finds the node that each trace was taken on, and lines it up with that node's readings.

use super::occupancy::PlacedThread;
use crate::analysis::recording::Node;
use crate::model::spans::short_host;
use crate::model::warning::Unplaced;
use crate::model::{Clock, Spans};
use crate::prelude::*;

/// With the time of day set by more than this during a run, regions of a second can no longer be told apart well.
const GREATEST_STEP_US: i64 = 20_000;
/// Ranks that start together do so within about this many seconds.
const TOGETHER_SECONDS: f64 = 0.02;

/// One file's spans on their node.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub spans: &'a Spans,
    pub node: usize,
    /// Their time 0, in seconds from the start of the node's recording.
    pub origin: f64,
}

impl<'a> Placed<'a> {
    pub(super) fn threads(self) -> impl Iterator<Item = PlacedThread<'a>> {
        let Self { spans, origin, .. } = self;
        spans.threads.iter().map(move |thread| PlacedThread {
            spans,
            thread,
            origin,
        })
    }
}

/// The nodes of a job, by what traces may know them by.
struct Directory<'a> {
    nodes: &'a [Node<'a>],
    by_name: BTreeMap<String, BTreeSet<usize>>,
    /// The node of each rank that a launcher started.
    by_rank: BTreeMap<u32, usize>,
    launched: Option<u32>,
}

impl<'a> Directory<'a> {
    fn of(nodes: &'a [Node<'a>]) -> Self {
        let mut directory = Self {
            nodes,
            by_name: BTreeMap::new(),
            by_rank: BTreeMap::new(),
            launched: None,
        };
        for (index, node) in nodes.iter().enumerate() {
            for (_, recording) in &node.recordings {
                let start = &recording.start;
                for name in start.hostname.iter().chain([&start.host]) {
                    directory
                        .by_name
                        .entry(short_host(name))
                        .or_default()
                        .insert(index);
                }
                directory.launched = directory.launched.max(start.launch.ranks);
            }
            let ranks = launched_ranks(node).into_iter();
            directory.by_rank.extend(ranks.map(|rank| (rank, index)));
        }
        directory
    }

    /// By its host's name, and where several nodes or none have that, by its rank.
    fn node_of(&self, spans: &Spans) -> Option<usize> {
        let named = spans
            .host
            .as_ref()
            .and_then(|host| self.by_name.get(&short_host(host)));
        if let Some(only) = named.filter(|named| named.len() == 1) {
            return only.first().copied();
        }
        // The processes that a rank starts may have ranks of their own.
        let has_launchers_rank = spans.ranks.is_none() || spans.ranks == self.launched;
        let by_rank = spans
            .rank
            .filter(|_| has_launchers_rank)
            .and_then(|rank| self.by_rank.get(&rank));
        let by_rank = by_rank.filter(|node| named.is_none_or(|named| named.contains(node)));
        let only = (spans.host.is_none() && self.nodes.len() == 1).then_some(0);
        by_rank.copied().or(only)
    }
}

/// The ranks that a launcher started on a node.
pub(super) fn launched_ranks(node: &Node<'_>) -> BTreeSet<u32> {
    let recordings = node.recordings.iter().map(|&(_, recording)| recording);
    let launched = recordings.filter(|recording| {
        let launch = &recording.start.launch;
        launch.ranks.is_some() || launch.step.is_some() || recording.processes.len() > 1
    });
    launched
        .flat_map(|recording| recording.processes.keys().flatten().copied())
        .collect()
}

/// Where each of a table's traces is, or why it cannot be used.
pub(super) fn place<'a>(all: &'a [Spans], nodes: &[Node<'_>]) -> Vec<Result<Placed<'a>, Unplaced>> {
    let directory = Directory::of(nodes);
    let mut placed = Vec::new();
    for spans in all {
        let node = directory.node_of(spans);
        let node = node.ok_or_else(|| Unplaced::UnrecordedHost(spans.host.clone()));
        placed.push(match spans.clock {
            Clock::Unknown => Err(Unplaced::NoClock),
            _ if spans.is_of_another_job && node.is_ok() => Err(Unplaced::AnotherJob),
            _ => node.and_then(|node| on_node(spans, node, &nodes[node])),
        });
    }
    if have_one_nodes_clock(all, &directory) {
        placed.fill(Err(Unplaced::NoClock));
    }
    placed
}

/// When spans begin, in microseconds of a node's clock.
fn origin_us(spans: &Spans, node: &Node<'_>) -> i64 {
    let (zero, recording) = node.recordings[0];
    let at_zero = match spans.clock {
        Clock::Monotonic => recording.start.monotonic_us,
        _ => recording.start.unix_us,
    };
    zero + spans.origin_us as i64 - at_zero as i64
}

fn on_node<'a>(spans: &'a Spans, index: usize, node: &Node<'_>) -> Result<Placed<'a>, Unplaced> {
    let exits = node
        .recordings
        .iter()
        .flat_map(|(_, recording)| recording.exits());
    let mut steps = exits.filter_map(|exit| exit.clock_step_us);
    if spans.clock == Clock::Wall && steps.any(|step| step.unsigned_abs() > GREATEST_STEP_US as u64)
    {
        return Err(Unplaced::ClockWasSet);
    }
    let origin = (origin_us(spans, node) - node.span.start) as f64 / 1e6;
    if origin > node.seconds() || origin + (spans.length_ns as f64 / 1e9) < 0.0 {
        return Err(Unplaced::AnotherTime);
    }
    Ok(Placed {
        spans,
        node: index,
        origin,
    })
}

/// Whether the monotonic stamps of several nodes were all set to one node's clock: as they stand, the ranks then begin
/// closer together than they do by each node's own.
fn have_one_nodes_clock(all: &[Spans], directory: &Directory<'_>) -> bool {
    let mut as_stamped = Vec::new();
    let mut by_own_clocks = Vec::new();
    for spans in all
        .iter()
        .filter(|spans| spans.clock == Clock::Monotonic && spans.period_ns.is_none())
    {
        if let Some(node) = directory.node_of(spans) {
            as_stamped.push(spans.origin_us as f64 / 1e6);
            by_own_clocks.push(origin_us(spans, &directory.nodes[node]) as f64 / 1e6);
        }
    }
    let width = |times: &[f64]| {
        let range = crate::analysis::statistics::spread(times.iter().copied().map(Some));
        range.map_or(0.0, |(first, last)| last - first)
    };
    2.0 * width(&as_stamped) + TOGETHER_SECONDS < width(&by_own_clocks)
}
