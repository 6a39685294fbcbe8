//! What a job's processes, and their samplers, used.

use serde::Serialize;

use super::Node;
use crate::model::Run;
use crate::model::recording::{Launch, Quantity, Recording};
use crate::prelude::*;

/// What the job and the sampler used: the summary's `usage`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Usage {
    /// The CPU time of the job's whole process tree, on all nodes.
    pub cpu_seconds: Option<f64>,
    /// The most that its processes had resident together on one node. A page that several share counts once.
    pub peak_memory_bytes: Option<u64>,
    /// What it read at the block layer.
    pub read_bytes: Option<u64>,
    /// What it wrote at the block layer.
    pub written_bytes: Option<u64>,
    /// The CPU time of the samplers themselves, until their jobs ended.
    pub sampler_cpu_seconds: Option<f64>,
    /// How many samples were taken, on all nodes.
    pub samples: u64,
}

pub(crate) fn usage(run: &Run) -> Option<Usage> {
    let segments = run.recordings();
    let all = || segments.iter().flatten();
    all().next()?;
    let nodes: Vec<_> = segments
        .iter()
        .flat_map(|recordings| Node::all(recordings))
        .collect();
    let outermost = || nodes.iter().flat_map(Node::outermost);
    let total = |quantity| {
        outermost()
            .filter_map(|(_, each)| each.track(quantity)?.last)
            .reduce(u64::saturating_add)
    };
    let peak = |recording: &Recording| {
        let sampled = recording
            .track(Quantity::JobMemory)
            .map(|track| track.greatest);
        recording
            .exits()
            .map(|exit| exit.largest_process_bytes)
            .chain(sampled)
            .max()
            .unwrap_or(0)
    };
    let peaks = nodes.iter().map(|node| {
        node.outermost()
            .map(|(_, each)| peak(each))
            .fold(0, u64::saturating_add)
    });
    let exits = all()
        .flat_map(|recording| recording.exits())
        .filter(|exit| exit.status.is_some());
    Some(Usage {
        cpu_seconds: total(Quantity::JobCpu).map(seconds),
        peak_memory_bytes: peaks.max().filter(|&bytes| bytes > 0),
        read_bytes: total(Quantity::JobRead),
        written_bytes: total(Quantity::JobWritten),
        sampler_cpu_seconds: exits
            .map(|exit| exit.sampler_cpu_us)
            .reduce(u64::saturating_add)
            .map(seconds),
        samples: all().map(|recording| recording.samples).sum(),
    })
}

fn seconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1e6
}

/// The CPU time of one rank of a recorded job.
#[derive(Clone, Debug)]
pub(crate) struct RankUse {
    pub rank: u32,
    pub host: String,
    pub cpu_seconds: f64,
    pub seconds: f64,
}

/// Every rank's CPU time, added over segments, in rank order. A job that no launcher started has no ranks.
pub(crate) fn ranks(run: &Run) -> Vec<RankUse> {
    let mut ranks = BTreeMap::new();
    let mut launched = false;
    let nodes: Vec<_> = run
        .recordings()
        .iter()
        .flat_map(|recordings| Node::all(recordings))
        .collect();
    for (node, &(_, recording)) in nodes
        .iter()
        .flat_map(|node| node.recordings.iter().map(move |each| (node, each)))
    {
        let launch = &recording.start.launch;
        // A rank that is recorded twice over is still one rank.
        let is_same =
            |outer: &Launch| (outer.identity(), outer.ranks) == (launch.identity(), launch.ranks);
        if node
            .around(recording)
            .any(|outer| outer.start.launch.rank.is_some() && is_same(&outer.start.launch))
        {
            continue;
        }
        launched |= recording.start.launch.ranks.is_some();
        for (rank, exit) in recording
            .exits()
            .filter_map(|exit| Some((exit.rank?, exit)))
        {
            let host = recording.start.host.clone();
            let used = ranks.entry(rank).or_insert(RankUse {
                rank,
                host,
                cpu_seconds: 0.0,
                seconds: 0.0,
            });
            used.cpu_seconds += seconds(exit.cpu_us);
            used.seconds += seconds(exit.elapsed_us);
        }
    }
    if launched || ranks.len() > 1 {
        ranks.into_values().collect()
    } else {
        Vec::new()
    }
}
