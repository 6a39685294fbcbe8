//! The energy of parts of a run: marked windows, and any other span.

use core::ops::{Range, RangeInclusive};

use super::meters::{Meters, seconds};
use super::{Components, Occurrence, Settings, Window};
use crate::Run;
use crate::analysis::recording::{Node, Recording, Resolution, Role, named};
use crate::model::recording::INTEGER_LIMIT;
use crate::prelude::*;

/// The windows of a run, filled in job by job and node by node.
pub(super) struct Windows {
    origin: i64,
    windows: Vec<Window>,
    indices: BTreeMap<String, usize>,
    /// Those with a mark at which a reading was late or failed.
    unread: BTreeSet<usize>,
}

/// One window's occurrences in one job.
pub(super) struct Marked {
    window: usize,
    /// Where they begin among the window's.
    first: usize,
    spans: Vec<Range<i64>>,
}

impl Windows {
    /// None if nothing was recorded.
    pub(super) fn new(segments: &[Vec<&Recording>]) -> Option<Self> {
        Some(Self {
            origin: origin_us(segments)?,
            windows: Vec::new(),
            indices: BTreeMap::new(),
            unread: BTreeSet::new(),
        })
    }

    /// Adds a job's occurrences, as yet without energy. Those of one name that overlap, on any nodes, become one.
    pub(super) fn mark(&mut self, nodes: &[Node<'_>], warnings: &mut Vec<String>) -> Vec<Marked> {
        let mut found: BTreeMap<usize, (Vec<Range<i64>>, BTreeSet<&str>)> = BTreeMap::new();
        for node in nodes {
            for &(zero, recording) in &node.recordings {
                for marks in recording.windows() {
                    let name = &marks.name;
                    if marks.strays > 0 {
                        warnings.push(format!(
                            "window `{name}` was ended without having begun; that mark is left out"
                        ));
                    }
                    let open = marks.open.map(|(began, _)| began..recording.span().end);
                    if open.is_some() {
                        warnings.push(format!(
                            "window `{name}` was never ended, and is taken to last to the end of the recording"
                        ));
                    }
                    if !marks.closed.is_empty() || open.is_some() {
                        let (spans, hosts) = found.entry(self.index(name)).or_default();
                        spans.extend(
                            marks
                                .closed
                                .iter()
                                .chain(&open)
                                .map(|span| zero + span.start..zero + span.end),
                        );
                        hosts.insert(node.host);
                    }
                }
            }
        }
        let each = |(index, (spans, hosts)): (usize, (Vec<Range<i64>>, BTreeSet<&str>))| {
            let (window, spans) = (&mut self.windows[index], union(spans));
            let first = window.occurrences.len();
            window.interpolated |= hosts.len() < nodes.len();
            window.occurrences.extend(
                spans
                    .iter()
                    .map(|span| Occurrence::empty(self.origin, span)),
            );
            Marked {
                window: index,
                first,
                spans,
            }
        };
        found.into_iter().map(each).collect()
    }

    fn index(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.windows.push(Window {
                name: name.to_owned(),
                calls: 0,
                seconds: 0.0,
                joules: None,
                components: Components::default(),
                interpolated: false,
                occurrences: Vec::new(),
            });
            self.windows.len() - 1
        })
    }

    /// Adds one node's energy to a job's occurrences.
    pub(super) fn add(&mut self, marked: &[Marked], meters: &Meters<'_>) {
        for Marked {
            window,
            first,
            spans,
        } in marked
        {
            let occurrences = &mut self.windows[*window].occurrences[*first..];
            occurrences
                .iter_mut()
                .zip(spans)
                .for_each(|(occurrence, span)| occurrence.add(meters, span));
        }
        let added = [Role::Cpu, Role::Dram, Role::Gpu]
            .into_iter()
            .flat_map(|role| meters.counted(role));
        let unread: BTreeSet<_> = added
            .filter(|meter| meter.answers)
            .flat_map(|meter| &meter.sensor.unread_marks)
            .collect();
        for &(zero, recording) in &meters.node.recordings {
            for marks in recording.windows() {
                let closed = marks.closed.iter().flat_map(|span| [span.start, span.end]);
                let mut edges = closed.chain(marks.open.map(|(began, _)| began));
                if marks.was_unread || edges.any(|time| unread.contains(&(zero + time))) {
                    self.unread.extend(self.indices.get(&marks.name));
                }
            }
        }
    }

    pub(super) fn finish(mut self, warnings: &mut Vec<String>) -> Vec<Window> {
        for &index in &self.unread {
            let window = &mut self.windows[index];
            window.interpolated = true;
            // Both marks were seen at once, and nothing tells what lay between them.
            for occurrence in window
                .occurrences
                .iter_mut()
                .filter(|occurrence| occurrence.seconds == 0.0)
            {
                (occurrence.joules, occurrence.components) = (None, Components::default());
            }
        }
        if !self.unread.is_empty() {
            let names = named(
                self.unread.len(),
                self.unread
                    .iter()
                    .map(|&at| format!("`{}`", self.windows[at].name)),
            );
            let noun = if self.unread.len() == 1 {
                "window"
            } else {
                "windows"
            };
            warnings.push(format!(
                "at a mark of {noun} {names} a reading failed or came late, so the figures are estimates and may be far off"
            ));
        }
        for window in &mut self.windows {
            window.calls = window.occurrences.len() as u64;
            window.seconds = window
                .occurrences
                .iter()
                .map(|occurrence| occurrence.seconds)
                .sum();
            window
                .occurrences
                .iter()
                .for_each(|occurrence| window.components.add(&occurrence.components));
            window.joules = window.components.total();
        }
        self.windows
    }
}

/// Spans that only touch stay apart, as one epoch and the next do.
fn union(mut spans: Vec<Range<i64>>) -> Vec<Range<i64>> {
    spans.sort_by_key(|span| (span.start, span.end));
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        overlaps
    });
    spans
}

impl Occurrence {
    fn empty(origin: i64, span: &Range<i64>) -> Self {
        Self {
            start: seconds(&(origin..span.start)),
            seconds: seconds(span),
            joules: None,
            components: Components::default(),
        }
    }

    fn add(&mut self, meters: &Meters<'_>, span: &Range<i64>) {
        if touches(meters.node, span) {
            self.components.add(
                &meters
                    .components(span)
                    .map(|figure| figure.map(|figure| figure.joules)),
            );
            self.joules = self.components.total();
        }
    }
}

fn touches(node: &Node<'_>, span: &Range<i64>) -> bool {
    span.start <= node.span.end && node.span.start <= span.end
}

fn origin_us(segments: &[Vec<&Recording>]) -> Option<i64> {
    segments
        .iter()
        .flat_map(|recordings| Node::all(recordings))
        .map(|node| node.span.start)
        .min()
}

/// When the run's first recording began, in seconds since 1970.
pub fn origin(run: &Run) -> Option<f64> {
    origin_us(&run.recordings()).map(|origin| origin as f64 / 1e6)
}

/// The energy of any span, given in seconds from [`origin`]. Between readings, power is taken to be steady.
pub fn between(run: &Run, settings: &Settings, span: RangeInclusive<f64>) -> Option<Occurrence> {
    let segments = run.recordings();
    let origin = origin_us(&segments).filter(|_| !span.is_empty())?;
    let limit = INTEGER_LIMIT as f64;
    let at = |seconds: f64| origin + libm::round(seconds * 1e6).clamp(-limit, limit) as i64;
    let span = at(*span.start())..at(*span.end());
    let mut occurrence = Occurrence::empty(origin, &span);
    for node in segments
        .iter()
        .flat_map(|recordings| Node::all(recordings))
        .filter(|node| touches(node, &span))
    {
        occurrence.add(&Meters::of(&node, settings, Resolution::Finest), &span);
    }
    Some(occurrence)
}
