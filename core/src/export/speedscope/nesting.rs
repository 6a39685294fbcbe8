//! Regions and windows made to nest. Both speedscope and Perfetto refuse a file, or drop its slices, if they do not.

use crate::Summary;
use crate::analysis::energy::Occurrence;
use crate::analysis::regions::{Row, parents};
use crate::prelude::*;

/// A region's share of a flame graph.
#[derive(Clone, Copy)]
pub(in crate::export) struct Width {
    pub parent: Option<usize>,
    /// Its rank-seconds, children included.
    pub total: f64,
    /// The part that its children leave.
    pub own: f64,
}

/// Rounding, and GPTL's timers with several parents, can make children exceed their parent. They are then shrunk to
/// fit, so that the run keeps its length. A region with no figure is as wide as its children.
pub(in crate::export) fn widths(rows: &[Row]) -> Vec<Width> {
    let parents = parents(rows.iter().map(|row| row.depth));
    let (mut totals, mut inner) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
    for (index, row) in rows.iter().enumerate().rev() {
        totals[index] = row
            .rank_seconds()
            .filter(|time| time.is_finite())
            .unwrap_or(inner[index])
            .clamp(0.0, 1e290);
        if let Some(parent) = parents[index] {
            inner[parent] += totals[index];
        }
    }
    let mut widths = Vec::with_capacity(rows.len());
    for (index, parent) in parents.into_iter().enumerate() {
        if let Some(parent) = parent.filter(|&parent| inner[parent] > totals[parent]) {
            totals[index] *= totals[parent] / inner[parent];
        }
        widths.push(Width {
            parent,
            total: totals[index],
            own: (totals[index] - inner[index]).max(0.0),
        });
    }
    widths
}

/// One occurrence of a window, in whole microseconds from the run's beginning.
pub(in crate::export) struct Span<'a> {
    pub name: &'a str,
    pub start: u64,
    pub end: u64,
    pub occurrence: &'a Occurrence,
}

pub(in crate::export) fn microseconds(seconds: f64) -> u64 {
    libm::round(seconds * 1e6) as u64
}

/// The run's windows in as few lanes as let those of each lane nest. A lane is in order of opening.
pub(in crate::export) fn lanes(summary: &Summary) -> Vec<Vec<Span<'_>>> {
    let mut spans = Vec::new();
    for window in summary.energy.iter().flat_map(|energy| &energy.windows) {
        spans.extend(window.occurrences.iter().map(|occurrence| {
            let (start, end) = (
                microseconds(occurrence.start),
                microseconds(occurrence.start + occurrence.seconds),
            );
            Span {
                name: &window.name,
                start,
                end: end.max(start),
                occurrence,
            }
        }));
    }
    spans.sort_by_key(|span| (span.start, core::cmp::Reverse(span.end)));
    // Beside each lane, the ends of the spans that are open in it.
    let mut lanes: Vec<(Vec<Span<'_>>, Vec<u64>)> = Vec::new();
    for span in spans {
        let free = lanes.iter_mut().position(|(_, open)| {
            while open.pop_if(|end| *end <= span.start).is_some() {}
            open.last().is_none_or(|&end| span.end <= end)
        });
        let lane = free.unwrap_or(lanes.len());
        lanes.resize_with(lanes.len().max(lane + 1), Default::default);
        lanes[lane].1.push(span.end);
        lanes[lane].0.push(span);
    }
    lanes.into_iter().map(|(spans, _)| spans).collect()
}
