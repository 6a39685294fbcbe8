//! The series of a whole run, from those of its recordings.

use core::cmp::Reverse;
use core::ops::Range;

use super::Node;
use crate::analysis::energy::{Settings, modelled_core_watts};
use crate::model::recording::{JOB_CPU_SERIES, Recording};
use crate::model::{Run, Series, SeriesKey};
use crate::prelude::*;

const GPU_POWER: &str = "gpu_power";

/// The system metrics and the power of every node, one series for each key.
pub(crate) fn series(run: &Run, settings: &Settings) -> Vec<Series> {
    joined(run, settings, |_| None)
}

/// The same, with each rate as the outline of its steps.
pub(crate) fn stepped_series(run: &Run, settings: &Settings) -> Vec<Series> {
    joined(run, settings, Series::steps)
}

/// `reshape` gives what is to stand in a piece's place, if anything is.
fn joined(run: &Run, settings: &Settings, reshape: fn(&Series) -> Option<Series>) -> Vec<Series> {
    let settings = &settings.over(&run.given().model);
    let mut all: Vec<Series> = Vec::new();
    let mut indices = BTreeMap::new();
    let mut add = |key: SeriesKey, piece: &Series, factor: f64| {
        let index = *indices.entry(key.clone()).or_insert(all.len());
        if index == all.len() {
            all.push(Series::new(key));
        }
        all[index].absorb(piece, factor);
    };
    let segments = run.recordings();
    let mut nodes: Vec<_> = segments
        .iter()
        .map(|recordings| Node::all(recordings))
        .collect();
    nodes.sort_by_key(|nodes| nodes.first().map(|node| node.span.start));
    for node in nodes.iter().flatten() {
        let core_watts = modelled_core_watts(node, settings).filter(|&watts| watts > 0.0);
        let host = Some(node.host.to_string());
        for piece in pieces(node) {
            let reshaped = reshape(piece);
            let piece = reshaped.as_ref().unwrap_or(piece);
            let key = SeriesKey {
                host: host.clone(),
                ..piece.key().clone()
            };
            add(key, piece, 1.0);
            if let Some(watts) = core_watts
                && piece.key().name == JOB_CPU_SERIES
            {
                let key = SeriesKey {
                    host: host.clone(),
                    ..SeriesKey::new("power", "cpu_power_modelled", "W")
                };
                add(key, piece, watts / 100.0);
            }
        }
    }
    all
}

/// A node's series in time order. Of recordings that overlap, the longest is used. A sum over one recording's own
/// processes or GPUs would pass for the node's, and is left out.
fn pieces<'a>(node: &Node<'a>) -> Vec<&'a Series> {
    let recording = |index: usize| node.recordings[index].1;
    let span = |index: usize| -> Range<i64> {
        let (zero, recording) = node.recordings[index];
        zero + recording.span().start..zero + recording.span().end
    };
    let overlap = |a: usize, b: usize| span(a).start < span(b).end && span(b).start < span(a).end;
    let count = node.recordings.len();
    let shares_processes = (1..count).any(|index| overlap(index - 1, index));
    let shares_gpus = shares_processes
        && (1..count).any(|index| gpus(recording(index - 1)) != gpus(recording(index)));

    let mut longest_first: Vec<usize> = (0..count).collect();
    longest_first.sort_by_key(|&index| Reverse(span(index).end - span(index).start));
    let mut taken: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut pieces = Vec::new();
    for index in longest_first {
        for series in &recording(index).series {
            let key = series.key();
            let is_a_part = shares_processes && key.name.starts_with("job_")
                || shares_gpus && key.name == GPU_POWER && key.device.is_none();
            let others = taken.entry((&key.name, &key.device)).or_default();
            if !is_a_part && !others.iter().any(|&other| overlap(index, other)) {
                others.push(index);
                pieces.push((index, series));
            }
        }
    }
    pieces.sort_by_key(|&(index, _)| index);
    pieces.into_iter().map(|(_, series)| series).collect()
}

fn gpus(recording: &Recording) -> BTreeSet<&Option<String>> {
    let keys = recording.series.iter().map(Series::key);
    keys.filter(|key| key.name == GPU_POWER)
        .map(|key| &key.device)
        .collect()
}
