//! The energy of a run's marked windows.

use core::ops::Range;

use super::doubts::NEARLY_FULL_COVERAGE;
use super::meters::{Meters, seconds};
use super::{Components, Method, Occurrence, Window, innermost, sum};
use crate::analysis::attribution::{Purity, RESOLVED_PURITY};
use crate::analysis::recording::Node;
use crate::model::Run;
use crate::model::recording::{Recording, Role};
use crate::model::warning::EnergyWarning;
use crate::prelude::*;

/// The windows of a run, filled in job by job and node by node.
pub(super) struct Windows {
    origin: i64,
    windows: Vec<Window>,
    indices: BTreeMap<String, usize>,
    /// Those with a gap in their readings, or a mark at which a reading was late or failed.
    unread: BTreeSet<usize>,
    /// One for each window.
    purities: Vec<Purity>,
    /// The measured energy within any window.
    measured_within: f64,
}

/// One window's occurrences in one job.
pub(super) struct Marked {
    window: usize,
    /// Where they begin among the window's.
    first: usize,
    spans: Vec<Range<i64>>,
    /// The parts of them in which no later window is open.
    own: Vec<Range<i64>>,
}

impl Windows {
    /// None if nothing was recorded.
    pub(super) fn new(segments: &[Vec<&Recording>]) -> Option<Self> {
        Some(Self {
            origin: origin_us(segments)?,
            windows: Vec::new(),
            indices: BTreeMap::new(),
            unread: BTreeSet::new(),
            purities: Vec::new(),
            measured_within: 0.0,
        })
    }

    /// Adds a job's occurrences, as yet without energy. Those of one name that overlap, on any nodes, become one.
    pub(super) fn mark(
        &mut self,
        nodes: &[Node<'_>],
        warnings: &mut Vec<EnergyWarning>,
    ) -> Vec<Marked> {
        // For each window, its spans and the nodes that marked it.
        let mut found: BTreeMap<usize, (Vec<Range<i64>>, BTreeSet<usize>)> = BTreeMap::new();
        for (node_index, node) in nodes.iter().enumerate() {
            for &(zero, recording) in &node.recordings {
                for marks in &recording.windows {
                    if marks.stray_ends > 0 {
                        warnings.push(EnergyWarning::StrayEnd(marks.name.clone()));
                    }
                    let open = marks.open_since.map(|began| began..recording.span().end);
                    if open.is_some() {
                        warnings.push(EnergyWarning::NeverEnded(marks.name.clone()));
                    }
                    if !marks.closed.is_empty() || open.is_some() {
                        let (spans, marking_nodes) =
                            found.entry(self.index(&marks.name)).or_default();
                        let own = marks.closed.iter().chain(&open);
                        spans.extend(own.map(|span| zero + span.start..zero + span.end));
                        marking_nodes.insert(node_index);
                    }
                }
            }
        }
        let mut marked = Vec::new();
        for (index, (spans, marking_nodes)) in found {
            let spans = union(spans);
            let window = &mut self.windows[index];
            let first = window.occurrences.len();
            window.interpolated |= marking_nodes.len() < nodes.len();
            for span in &spans {
                window
                    .occurrences
                    .push(Occurrence::empty(self.origin, span));
            }
            marked.push(Marked {
                window: index,
                first,
                spans,
                own: Vec::new(),
            });
        }
        let mut occurrences = Vec::new();
        for (index, each) in marked.iter().enumerate() {
            occurrences.extend(each.spans.iter().map(|span| (index, span.clone())));
        }
        for (index, piece) in innermost::pieces(occurrences) {
            marked[index].own.push(piece);
        }
        marked
    }

    fn index(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.windows.push(Window {
                name: name.to_owned(),
                calls: 0,
                seconds: 0.0,
                joules: None,
                grams: None,
                self_joules: None,
                purity: None,
                resolved: None,
                components: Components::default(),
                interpolated: false,
                occurrences: Vec::new(),
            });
            self.purities.push(Purity::default());
            self.windows.len() - 1
        })
    }

    /// Adds one node's energy to a job's occurrences.
    pub(super) fn add(&mut self, marked: &[Marked], meters: &Meters<'_>) {
        for each in marked {
            let occurrences = &mut self.windows[each.window].occurrences[each.first..];
            for (occurrence, span) in occurrences.iter_mut().zip(&each.spans) {
                occurrence.add(meters, span);
                if has_gap(meters, span) {
                    self.unread.insert(each.window);
                }
            }
        }
        let added = Role::COMPONENTS
            .into_iter()
            .flat_map(|role| meters.counted(role));
        let unread: BTreeSet<_> = added
            .filter(|meter| meter.works())
            .flat_map(|meter| &meter.track.unread_marks)
            .collect();
        for &(zero, recording) in &meters.node.recordings {
            for marks in &recording.windows {
                let closed = marks.closed.iter().flat_map(|span| [span.start, span.end]);
                let mut edges = closed.chain(marks.open_since);
                if marks.was_unread || edges.any(|time| unread.contains(&(zero + time))) {
                    self.unread.extend(self.indices.get(&marks.name));
                }
            }
        }
    }

    /// Adds one node's part in the windows' own joules and in their purity.
    pub(super) fn attribute(&mut self, marked: &[Marked], meters: Meters<'_>) {
        let node = meters.node;
        for each in marked {
            let window = &mut self.windows[each.window];
            for piece in each.own.iter().filter(|piece| touches(node, piece)) {
                for figure in meters.components(piece).each().into_iter().flatten() {
                    window.self_joules = sum(window.self_joules, Some(figure.joules));
                    if figure.method != Method::Model {
                        self.measured_within += figure.joules;
                    }
                }
            }
        }
        let measured = meters.into_measured(&Role::COMPONENTS);
        for each in marked {
            self.purities[each.window].add(&each.spans, &measured, node.span.start);
        }
    }

    /// What is left of the run's measured energy, if it has any and has windows.
    pub(super) fn rest_of(&self, measured_joules: Option<f64>) -> Option<f64> {
        let joules = measured_joules.filter(|&joules| joules > 0.0 && !self.windows.is_empty());
        Some((joules? - self.measured_within).max(0.0))
    }

    /// Without `has_grams`, some node had no carbon intensity.
    pub(super) fn finish(
        mut self,
        has_grams: bool,
        warnings: &mut Vec<EnergyWarning>,
    ) -> Vec<Window> {
        let mut unread_names = Vec::new();
        for &index in &self.unread {
            let window = &mut self.windows[index];
            window.interpolated = true;
            unread_names.push(window.name.clone());
            for occurrence in &mut window.occurrences {
                // Both marks were seen at once, and nothing tells what lay between them.
                if occurrence.seconds == 0.0 {
                    occurrence.joules = None;
                    occurrence.components = Components::default();
                }
            }
        }
        if !unread_names.is_empty() {
            warnings.push(EnergyWarning::UnreadMarks(unread_names));
        }
        for (window, purity) in self.windows.iter_mut().zip(&self.purities) {
            window.calls = window.occurrences.len() as u64;
            for occurrence in &mut window.occurrences {
                occurrence
                    .grams
                    .take_if(|_| !has_grams || occurrence.joules.is_none());
                window.grams = sum(window.grams, occurrence.grams);
                window.seconds += occurrence.seconds;
                window.components.add(&occurrence.components);
            }
            window.joules = window.components.total();
            window.self_joules = window.joules.map(|_| window.self_joules.unwrap_or(0.0));
            window.purity = purity.value().filter(|_| window.joules.is_some());
            window.resolved = window.purity.map(|purity| purity >= RESOLVED_PURITY);
        }
        self.windows
    }
}

/// Spans that only touch stay apart, as one epoch and the next do.
fn union(mut spans: Vec<Range<i64>>) -> Vec<Range<i64>> {
    spans.sort_by_key(|span| (span.start, span.end));
    let mut merged: Vec<Range<i64>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

impl Occurrence {
    fn empty(origin: i64, span: &Range<i64>) -> Self {
        Self {
            start: seconds(&(origin..span.start)),
            seconds: seconds(span),
            joules: None,
            grams: None,
            components: Components::default(),
        }
    }

    fn add(&mut self, meters: &Meters<'_>, span: &Range<i64>) {
        if touches(meters.node, span) {
            let own = meters
                .components(span)
                .map(|figure| figure.map(|figure| figure.joules));
            let grams = own.total().and_then(|joules| meters.settings.grams(joules));
            self.grams = sum(self.grams, grams);
            self.components.add(&own);
            self.joules = self.components.total();
        }
    }
}

/// Whether a fault of a counter left a part of this span uncovered.
fn has_gap(meters: &Meters<'_>, span: &Range<i64>) -> bool {
    let node = &meters.node.span;
    let due = (span.end.min(node.end) - span.start.max(node.start)) as f64;
    let mut added = Role::COMPONENTS
        .into_iter()
        .flat_map(|role| meters.counted(role));
    added.any(|meter| {
        let track = &meter.track;
        meter.works()
            && !track.faults.is_empty()
            && track.trace.over(span).covered < due * NEARLY_FULL_COVERAGE
    })
}

pub(super) fn touches(node: &Node<'_>, span: &Range<i64>) -> bool {
    span.start <= node.span.end && node.span.start <= span.end
}

pub(crate) fn origin_us(segments: &[Vec<&Recording>]) -> Option<i64> {
    segments
        .iter()
        .flat_map(|recordings| Node::all(recordings))
        .map(|node| node.span.start)
        .min()
}

/// The time for which one job had the window of this name open, if it marked it.
pub(crate) fn marked_seconds(recordings: &[&Recording], name: &str) -> Option<f64> {
    let mut windows = Windows::new(&[recordings.to_vec()])?;
    windows.mark(&Node::all(recordings), &mut Vec::new());
    let occurrences = &windows.windows[*windows.indices.get(name)?].occurrences;
    Some(occurrences.iter().map(|each| each.seconds).sum())
}

/// The name of each recorded segment, and when it began and ended, in seconds from [`origin`].
pub fn recorded_segments(run: &Run) -> Vec<(String, [f64; 2])> {
    let segments = run.recordings();
    let origin = origin_us(&segments).unwrap_or(0);
    let span = |recordings: &Vec<&Recording>| {
        let nodes = Node::all(recordings);
        let start = nodes.iter().map(|node| node.span.start).min()?;
        let end = nodes.iter().map(|node| node.span.end).max()?;
        Some([start, end].map(|time| seconds(&(origin..time))))
    };
    let named = run.segments().iter().zip(&segments);
    named
        .filter_map(|(segment, recordings)| Some((segment.name.clone(), span(recordings)?)))
        .collect()
}

/// When the run's first recording began, in seconds since 1970.
pub fn origin(run: &Run) -> Option<f64> {
    origin_us(&run.recordings()).map(|origin| origin as f64 / 1e6)
}
