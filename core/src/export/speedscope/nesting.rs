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

/// The run's windows in lanes whose own windows nest. A lane is in order of opening.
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
    let mut lanes = Lanes::default();
    for span in spans {
        lanes.close_up_to(span.start);
        lanes.add(span);
    }
    lanes.spans
}

#[derive(Default)]
struct Lanes<'a> {
    spans: Vec<Vec<Span<'a>>>,
    /// For each lane, the ends of the spans that are open in it, from the outermost to the innermost.
    open: Vec<Vec<u64>>,
    /// Each lane, by the latest end that a new span may have in it.
    by_room: BTreeSet<(u64, usize)>,
}

impl<'a> Lanes<'a> {
    fn room(&self, lane: usize) -> u64 {
        self.open[lane].last().copied().unwrap_or(u64::MAX)
    }

    fn close_up_to(&mut self, time: u64) {
        while let Some(&(end, lane)) = self.by_room.first()
            && end <= time
            && self.open[lane].pop().is_some()
        {
            self.by_room.remove(&(end, lane));
            self.by_room.insert((self.room(lane), lane));
        }
    }

    /// Takes the first lane if the span fits there, else the one that it fits most closely, else a new one.
    fn add(&mut self, span: Span<'a>) {
        let closest = self.by_room.range((span.end, 0)..).next();
        let lane = match closest {
            Some(_) if self.room(0) >= span.end => 0,
            Some(&(_, lane)) => lane,
            None => {
                self.spans.push(Vec::new());
                self.open.push(Vec::new());
                self.open.len() - 1
            }
        };
        self.by_room.remove(&(self.room(lane), lane));
        self.by_room.insert((span.end, lane));
        self.open[lane].push(span.end);
        self.spans[lane].push(span);
    }
}
