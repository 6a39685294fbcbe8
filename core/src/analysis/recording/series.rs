//! The series of a whole run, from those of its recordings.

use core::cmp::Reverse;
use core::ops::Range;

use super::plots::JOB_CPU;
use super::{Node, Recording};
use crate::Run;
use crate::analysis::energy::{Settings, unmeasured};
use crate::analysis::series::{Series, SeriesKey};
use crate::prelude::*;

/// The system metrics and the power of every node, one series for each key.
pub(crate) fn series(run: &Run, settings: &Settings) -> Vec<Series> {
    let mut all: Vec<Series> = Vec::new();
    let mut indices = BTreeMap::new();
    let mut add = |key: SeriesKey, piece: &Series, factor: f64| {
        let index = *indices.entry(key).or_insert_with_key(|key| {
            all.push(Series::new(key.clone()));
            all.len() - 1
        });
        all[index].absorb(piece, factor);
    };
    let segments = run.recordings();
    let mut nodes: Vec<_> = segments
        .iter()
        .map(|recordings| Node::all(recordings))
        .collect();
    nodes.sort_by_key(|nodes| nodes.first().map(|node| node.span.start));
    for node in nodes.iter().flatten() {
        let (watts, stuck) = unmeasured(node, settings);
        let watts = watts.filter(|&watts| watts > 0.0);
        let is_stuck = |piece: &Series| {
            stuck
                .iter()
                .any(|role| piece.key().name.strip_suffix("_power") == Some(role.name()))
        };
        for piece in pieces(node).into_iter().filter(|piece| !is_stuck(piece)) {
            add(piece.key().clone(), piece, 1.0);
            if let Some(watts) = watts.filter(|_| piece.key().name == JOB_CPU) {
                let key = SeriesKey::new("power", "cpu_power_modelled", "W");
                add(
                    SeriesKey {
                        host: piece.key().host.clone(),
                        ..key
                    },
                    piece,
                    watts / 100.0,
                );
            }
        }
    }
    all
}

/// A node's series in time order. Of recordings that overlap, the longest speaks for the node. A sum over one
/// recording's own processes or GPUs would pass for the node's, and is left out.
fn pieces<'a>(node: &Node<'a>) -> Vec<&'a Series> {
    let of = |recording: &'a Recording| recording.plots.series(&recording.tracks);
    let gpus = |recording: &'a Recording| -> BTreeSet<_> {
        of(recording)
            .filter(|series| series.key().name == "gpu_power")
            .map(|series| &series.key().device)
            .collect()
    };
    let span = |index: usize| -> Range<i64> {
        let (zero, recording) = node.recordings[index];
        zero + recording.span().start..zero + recording.span().end
    };
    let overlap = |a: usize, b: usize| span(a).start < span(b).end && span(b).start < span(a).end;
    let mut order: Vec<_> = (0..node.recordings.len()).collect();
    let neighbours = || order.windows(2).map(|pair| (pair[0], pair[1]));
    let shares_processes = neighbours().any(|(a, b)| overlap(a, b));
    let shares_gpus = shares_processes
        && neighbours().any(|(a, b)| gpus(node.recordings[a].1) != gpus(node.recordings[b].1));
    order.sort_by_key(|&index| Reverse(span(index).end - span(index).start));

    let mut taken: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut pieces = Vec::new();
    for index in order {
        for series in of(node.recordings[index].1) {
            let key = series.key();
            let is_a_part = shares_processes && key.name.starts_with("job_")
                || shares_gpus && key.name == "gpu_power" && key.device.is_none();
            let others = taken.entry(key).or_default();
            if !is_a_part && !others.iter().any(|&other| overlap(index, other)) {
                others.push(index);
                pieces.push((index, series));
            }
        }
    }
    pieces.sort_by_key(|&(index, _)| index);
    pieces.into_iter().map(|(_, series)| series).collect()
}
