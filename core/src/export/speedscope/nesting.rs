//! Windows made to nest. Both speedscope and Perfetto refuse a file, or drop its slices, if they do not.

use crate::analysis::energy::Occurrence;
use crate::prelude::*;
use crate::present::Summary;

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
        let mut lane = 0;
        for (_, open) in &mut lanes {
            // Spans nest, so the ends fall from the outermost to the innermost.
            open.truncate(open.partition_point(|&end| end > span.start));
            if open.last().is_none_or(|&end| span.end <= end) {
                break;
            }
            lane += 1;
        }
        lanes.resize_with(lanes.len().max(lane + 1), Default::default);
        lanes[lane].1.push(span.end);
        lanes[lane].0.push(span);
    }
    lanes.into_iter().map(|(spans, _)| spans).collect()
}
