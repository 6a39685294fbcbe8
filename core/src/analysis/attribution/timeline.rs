//! A table's spans on the time axis of its run.

use super::occupancy::{Held, Lane, Occupancy};
use super::placement::place;
use crate::analysis::energy::origin_us;
use crate::analysis::recording::Node;
use crate::model::spans::Thread;
use crate::model::{Clock, Profile, Run, Spans};
use crate::prelude::*;

/// One file's spans, and when they were.
#[derive(Clone, Copy)]
pub(crate) struct Timed<'a> {
    pub spans: &'a Spans,
    /// The name of their node.
    pub host: Option<&'a str>,
    /// Their time 0, in seconds from the start of the run's first recording.
    pub origin: f64,
}

/// The traces of a table of this segment that can be lined up with the run's recordings.
pub(crate) fn recorded<'a>(
    run: &'a Run,
    segment: Option<usize>,
    table: &'a Profile,
) -> Vec<Timed<'a>> {
    let segments = run.recordings();
    let recordings = segment.and_then(|segment| segments.get(segment));
    let (Some(recordings), Some(zero)) = (recordings, origin_us(&segments)) else {
        return Vec::new();
    };
    let nodes = Node::all(recordings);
    let mut timed = Vec::new();
    for placed in place(&table.spans, &nodes).into_iter().flatten() {
        let node = &nodes[placed.node];
        timed.push(Timed {
            spans: placed.spans,
            host: Some(node.host),
            origin: placed.origin + (node.span.start - zero) as f64 / 1e6,
        });
    }
    timed
}

/// The traces of a table by themselves, from the first of them. Without the time of day, each host's begin at 0.
pub(crate) fn unrecorded(table: &Profile) -> Vec<Timed<'_>> {
    let clock_of = |spans: &Spans| spans.host.clone().filter(|_| spans.clock != Clock::Wall);
    let mut firsts = BTreeMap::new();
    for spans in &table.spans {
        let first = firsts.entry(clock_of(spans)).or_insert(spans.origin_us);
        *first = spans.origin_us.min(*first);
    }
    let timed = table.spans.iter().map(|spans| Timed {
        spans,
        host: spans.host.as_deref(),
        origin: (spans.origin_us - firsts[&clock_of(spans)]) as f64 / 1e6,
    });
    timed.collect()
}

/// The threads of one rank, or the streams that a rank has on one GPU.
#[derive(Clone)]
pub(crate) struct NamedLane<'a> {
    pub rank: Option<u32>,
    pub gpu: Option<u32>,
    lane: Lane<'a>,
}

/// The lanes of these traces, in order of rank.
pub(crate) fn lanes<'a>(traces: impl Iterator<Item = Timed<'a>>) -> Vec<NamedLane<'a>> {
    let mut lanes: BTreeMap<_, Lane<'_>> = BTreeMap::new();
    for Timed { spans, origin, .. } in traces {
        for thread in spans.threads.iter() {
            let lane = lanes.entry((spans.rank, thread.gpu)).or_default();
            lane.threads.push(super::occupancy::PlacedThread {
                spans,
                thread,
                origin,
            });
        }
    }
    let named = lanes
        .into_iter()
        .map(|((rank, gpu), lane)| NamedLane { rank, gpu, lane });
    named.collect()
}

/// A row's part of some lanes' time in one column.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub row: usize,
    /// Outside its children.
    pub own: f64,
    /// With them.
    pub all: f64,
}

/// Shows `visit` the shares in each column between two of these edges, in the order of the table's rows.
pub(crate) fn for_each_column(
    lanes: &[NamedLane<'_>],
    parents: &[Option<usize>],
    edges: &[f64],
    visit: &mut dyn FnMut(usize, &[Share]),
) {
    let lanes: Vec<_> = lanes.iter().map(|each| each.lane.clone()).collect();
    let mut occupancy = Occupancy::new(&lanes, parents, edges.first().copied().unwrap_or(0.0));
    let mut shares = Vec::new();
    for (column, pair) in edges.windows(2).enumerate() {
        let whole = (pair[1] - pair[0]) * lanes.len() as f64;
        let share = |(row, held): (usize, Held)| Share {
            row,
            own: held.own / whole,
            all: held.all / whole,
        };
        shares.clear();
        shares.extend(occupancy.next(pair[0], pair[1]).map(share));
        visit(column, &shares);
    }
}

/// Shows `visit` each span of a thread as it ends: its row, and its start and end in nanoseconds from time 0.
pub(crate) fn for_each_span<E>(
    spans: &Spans,
    thread: &Thread,
    parents: &[Option<usize>],
    mut visit: impl FnMut(usize, u64, u64) -> Result<(), E>,
) -> Result<(), E> {
    let mut open: Vec<(usize, u64)> = Vec::new();
    let mut is_open = BTreeSet::new();
    for (step, (&time, &row)) in thread.times.iter().zip(&thread.rows).enumerate() {
        let row = spans
            .table_row(row)
            .filter(|_| step + 1 < thread.times.len());
        let upward = core::iter::successors(row, |&row| parents[row]);
        let mut entered: Vec<_> = upward.take_while(|row| !is_open.contains(row)).collect();
        let staying = entered.last().map_or(row, |&outermost| parents[outermost]);
        while let Some((left, start)) = open.pop_if(|(innermost, _)| Some(*innermost) != staying) {
            is_open.remove(&left);
            visit(left, start, time)?;
        }
        while let Some(row) = entered.pop() {
            is_open.insert(row);
            open.push((row, time));
        }
    }
    Ok(())
}
