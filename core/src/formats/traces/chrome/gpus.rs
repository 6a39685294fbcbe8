//! Puts each piece of a GPU's work under the user's regions that launched it.
//!
//! A kernel may run long after its launch, when the CPU is in quite another region. So it keeps its own time, and takes
//! only its path from the launch. Between two kernels, the GPU is in the regions that both were launched in.

use super::events::{Kind, Span, Track};
use super::nesting::{Nested, thread_of};
use crate::formats::read::{Fault, MAX_DEPTH};
use crate::model::spans::OUTSIDE;
use crate::prelude::*;

/// One occurrence of a region that the user named.
struct Call {
    start: i64,
    end: i64,
    name: u32,
    parent: Option<usize>,
    depth: usize,
    /// Its place in the tree, once it is known to have launched something.
    node: Option<u32>,
}

/// The calls of all the CPU's threads.
#[derive(Default)]
struct Calls {
    all: Vec<Call>,
    /// The innermost call around each launch, by its correlation.
    around_launch: BTreeMap<u64, Option<usize>>,
}

impl Calls {
    fn of(tracks: &[Track]) -> Result<Self, Fault> {
        let mut calls = Self::default();
        let mut ranges = Vec::new();
        for track in tracks {
            let first = calls.all.len();
            for span in track
                .spans
                .iter()
                .filter(|span| span.kind == Kind::Annotation)
            {
                let latest = (first..calls.all.len()).last();
                let parent = calls.open_at(latest, span.start);
                let depth = parent.map_or(0, |parent| calls.all[parent].depth + 1);
                if depth >= MAX_DEPTH {
                    return Err(Fault::TooDeep);
                }
                calls.all.push(Call {
                    start: span.start,
                    end: span.end,
                    name: span.name,
                    parent,
                    depth,
                    node: None,
                });
            }
            ranges.push(first..calls.all.len());
        }
        // PyTorch runs a backward pass on a thread of its own, while the user's thread waits in its region.
        let time_in = |range: &&core::ops::Range<usize>| {
            let outermost = calls.all[(*range).clone()]
                .iter()
                .filter(|call| call.depth == 0);
            outermost.fold(0, |sum: i64, call| {
                sum.saturating_add(call.end - call.start)
            })
        };
        let users = ranges
            .iter()
            .max_by_key(time_in)
            .cloned()
            .unwrap_or_default();
        for (track, own) in tracks.iter().zip(&ranges) {
            for launch in track.spans.iter().filter(|span| span.kind == Kind::Launch) {
                let in_thread = |range: &core::ops::Range<usize>| {
                    let begun =
                        calls.all[range.clone()].partition_point(|call| call.start <= launch.start);
                    calls.open_at(range.clone().take(begun).next_back(), launch.start)
                };
                let call = in_thread(own).or_else(|| in_thread(&users));
                calls
                    .around_launch
                    .extend(launch.correlation.map(|number| (number, call)));
            }
        }
        Ok(calls)
    }

    /// The first of a call and those around it that has not ended by `time`.
    fn open_at(&self, mut call: Option<usize>, time: i64) -> Option<usize> {
        while let Some(ended) = call.filter(|&call| self.all[call].end <= time) {
            call = self.all[ended].parent;
        }
        call
    }

    /// The innermost call that holds both.
    fn shared(&self, a: Option<usize>, b: Option<usize>) -> Option<usize> {
        let (mut a, mut b) = (a?, b?);
        while a != b {
            if self.all[a].depth >= self.all[b].depth {
                a = self.all[a].parent?;
            } else {
                b = self.all[b].parent?;
            }
        }
        Some(a)
    }

    fn node(&mut self, call: Option<usize>, nested: &mut Nested) -> Result<u32, Fault> {
        let upward = core::iter::successors(call, |&call| self.all[call].parent);
        let new: Vec<_> = upward
            .take_while(|&call| self.all[call].node.is_none())
            .collect();
        for index in new.into_iter().rev() {
            let parent = self.known_node(self.all[index].parent);
            let node = nested.tree.child(parent, self.all[index].name)?;
            nested.tree.add_calls(node, 1);
            self.all[index].node = Some(node);
        }
        Ok(self.known_node(call))
    }

    fn known_node(&self, call: Option<usize>) -> u32 {
        call.and_then(|call| self.all[call].node).unwrap_or(OUTSIDE)
    }
}

/// The work of every GPU. Times count from `origin`, which is before any span.
pub(super) fn nest(tracks: &[Track], origin: i64) -> Result<Nested, Fault> {
    let mut nested = Nested::default();
    let mut by_gpu: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for track in tracks.iter().filter(|track| track.gpu.is_some()) {
        by_gpu.entry(track.gpu).or_default().push(track);
    }
    if by_gpu.is_empty() {
        return Ok(nested);
    }
    let mut calls = Calls::of(tracks)?;
    for streams in by_gpu.into_values() {
        if !calls.around_launch.is_empty() {
            add_by_launches(&mut nested, &streams, &mut calls, origin)?;
            continue;
        }
        // The CPU was not traced.
        for stream in streams {
            let spans = stream.spans.iter();
            let spans =
                spans.filter(|span| matches!(span.kind, Kind::GpuWork | Kind::GpuAnnotation));
            nested.add(stream, spans, origin)?;
        }
    }
    Ok(nested)
}

fn add_by_launches(
    nested: &mut Nested,
    streams: &[&Track],
    calls: &mut Calls,
    origin: i64,
) -> Result<(), Fault> {
    let mut work: Vec<(usize, &Span)> = Vec::new();
    for (stream, track) in streams.iter().enumerate() {
        let own = track.spans.iter().filter(|span| span.kind == Kind::GpuWork);
        work.extend(own.map(|span| (stream, span)));
    }
    work.sort_by_key(|(_, span)| span.start);
    let mut threads: Vec<_> = streams.iter().map(|track| thread_of(track)).collect();
    // Of the work that ends last so far: its end, its stream and its call.
    let mut latest: Option<(i64, usize, Option<usize>)> = None;
    for (stream, span) in work {
        let launch = span
            .correlation
            .and_then(|number| calls.around_launch.get(&number));
        let call = launch.copied().flatten();
        let parent = calls.node(call, nested)?;
        let node = nested.tree.child(parent, span.name)?;
        nested.tree.add_calls(node, 1);
        let start = span.start.abs_diff(origin);
        if let Some((end, idle_stream, earlier)) = latest
            && end <= span.start
        {
            let thread = &mut threads[idle_stream];
            if let Some(after_it) = thread.rows.last_mut() {
                *after_it = calls.known_node(calls.shared(earlier, call));
            }
            if idle_stream != stream {
                thread.step(start, OUTSIDE);
            }
        }
        threads[stream].step(start, node);
        threads[stream].step(span.end.abs_diff(origin), OUTSIDE);
        if latest.is_none_or(|(end, ..)| end <= span.end) {
            latest = Some((span.end, stream, call));
        }
    }
    threads.retain(|thread| !thread.times.is_empty());
    nested.threads.append(&mut threads);
    Ok(())
}
