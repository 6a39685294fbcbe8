//! Takes some of a run's segments, or one of several runs.

use core::ops::RangeInclusive;

use crate::model::Run;
use crate::prelude::*;

impl Run {
    /// Reads a number or a range of segments, as in `3`, `1..19` or `1..`. Both ends are included.
    pub fn segment_range(text: &str) -> Option<RangeInclusive<u32>> {
        let text = text.trim();
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let end = |digits: &str, open| {
            if digits.is_empty() {
                Some(open)
            } else {
                digits.parse().ok()
            }
        };
        let range = end(first, 0)?..=end(last.trim_start_matches('='), u32::MAX)?;
        (!range.is_empty() && !text.is_empty()).then_some(range)
    }

    /// Keeps the segments whose [`number`](crate::model::Segment::number) is in one of these ranges; none if there is none.
    ///
    /// Of several runs, it keeps those that have such a segment.
    pub fn select(mut self, numbers: &[RangeInclusive<u32>]) -> Option<Self> {
        if !self.runs.is_empty() {
            let runs = self.runs.into_iter().filter_map(|run| run.select(numbers));
            self.runs = runs.collect();
            return self.unless_no_runs();
        }
        let is_wanted = |number| numbers.iter().any(|range| range.contains(&number));
        let mut kept = Vec::new();
        let mut new_indices = Vec::new();
        for segment in core::mem::take(&mut self.segments) {
            if is_wanted(segment.number) {
                new_indices.push(Some(kept.len()));
                kept.push(segment);
            } else {
                new_indices.push(None);
            }
        }
        if kept.is_empty() {
            return None;
        }
        self.placed
            .retain(|placed| match (placed.segment, placed.number) {
                (Some(index), _) => new_indices[index].is_some(),
                (None, Some(number)) => is_wanted(number),
                (None, None) => placed.document.is_empty(),
            });
        for placed in &mut self.placed {
            placed.segment = placed.segment.and_then(|index| new_indices[index]);
        }
        self.gaps.retain(|gap| {
            let overlaps = |range: &RangeInclusive<u32>| {
                range.start() <= gap.end() && gap.start() <= range.end()
            };
            numbers.iter().any(overlaps)
        });
        self.segments = kept;
        self.note_skipped_segments();
        Some(self)
    }

    /// Tells each file that follows segments which were not chosen, so that its bundle does not take them for lost.
    fn note_skipped_segments(&mut self) {
        let numbers: BTreeSet<_> = self.placed.iter().filter_map(|each| each.number).collect();
        let after_gaps: BTreeSet<_> = self.gaps.iter().map(|gap| gap.end() + 1).collect();
        for placed in &mut self.placed {
            if let Some(number) = placed.number
                && let Some(&before) = numbers.range(..number).next_back()
                && before + 1 < number
                && after_gaps.range(before + 1..=number).next().is_none()
            {
                placed.document.origin.chosen_after = Some(before);
            }
        }
    }

    /// Of several runs, keeps those whose names are wanted; none if there is none. One run is kept as it is.
    pub fn pick(mut self, is_wanted: impl Fn(&str) -> bool) -> Option<Self> {
        if self.runs.is_empty() {
            return Some(self);
        }
        self.runs.retain(|run| is_wanted(&run.name));
        self.unless_no_runs()
    }

    /// Each run that it stands for, which may be only itself. The first gets the warnings that are of no one run.
    pub fn split(mut self) -> Vec<Self> {
        let Some(first) = self.runs.first_mut() else {
            return vec![self];
        };
        for mut placed in self.placed {
            placed.document.cut_short = false;
            first.placed.push(placed);
        }
        self.runs
    }

    fn unless_no_runs(self) -> Option<Self> {
        match self.runs.len() {
            0 => None,
            1 => self.split().pop(),
            _ => Some(self),
        }
    }
}
