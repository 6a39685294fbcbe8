//! The recordings of one node during one job, on one clock.

use core::ops::Range;

use crate::model::recording::Recording;
use crate::prelude::*;

/// Times are microseconds since 1970, by the node's clock when its first recording began.
pub(crate) struct Node<'a> {
    pub host: &'a str,
    /// Earliest first, each with the time of its time 0.
    pub recordings: Vec<(i64, &'a Recording)>,
    pub span: Range<i64>,
}

impl<'a> Node<'a> {
    /// One for each host, in order of name.
    pub(crate) fn all(recordings: &[&'a Recording]) -> Vec<Self> {
        let mut by_host: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &recording in recordings {
            by_host
                .entry(natural_order(&recording.start.host))
                .or_default()
                .push(recording);
        }
        by_host
            .into_values()
            .filter_map(|recordings| Self::of(&recordings))
            .collect()
    }

    fn of(recordings: &[&'a Recording]) -> Option<Self> {
        let first = &recordings
            .iter()
            .min_by_key(|recording| (recording.start.unix_us, recording.id()))?
            .start;
        // The time of day may have been stepped between two recordings; the monotonic clock was not.
        let zero = |recording: &Recording| match &recording.start {
            start if start.boot.is_some() && start.boot == first.boot => {
                first.unix_us as i64 + start.monotonic_us as i64 - first.monotonic_us as i64
            }
            start => start.unix_us as i64,
        };
        let mut recordings: Vec<_> = recordings
            .iter()
            .map(|&recording| (zero(recording), recording))
            .collect();
        recordings
            .sort_by_key(|&(zero, recording)| (zero + recording.span().start, recording.id()));
        let start = recordings
            .iter()
            .map(|(zero, recording)| zero + recording.span().start)
            .min()?;
        let end = recordings
            .iter()
            .map(|(zero, recording)| zero + recording.span().end)
            .max()?;
        Some(Self {
            host: &first.host,
            recordings,
            span: start..end,
        })
    }

    pub(crate) fn seconds(&self) -> f64 {
        (self.span.end - self.span.start) as f64 / 1e6
    }

    /// The recordings whose processes no other counts too, as one around a `record` does.
    pub(crate) fn outermost(&self) -> impl Iterator<Item = (i64, &'a Recording)> {
        self.recordings
            .iter()
            .copied()
            .filter(|&(_, recording)| self.around(recording).next().is_none())
    }

    /// The recordings whose jobs started this one.
    pub(super) fn around(&self, inner: &'a Recording) -> impl Iterator<Item = &'a Recording> {
        let find = |id: &String| {
            self.recordings
                .iter()
                .map(|&(_, each)| each)
                .find(|each| each.id() == id)
        };
        inner
            .start
            .within
            .iter()
            .filter(move |id| *id != inner.id())
            .filter_map(find)
    }
}

/// Puts `n9` before `n10`.
fn natural_order(host: &str) -> (&str, usize, &str) {
    (
        host.trim_end_matches(|c: char| c.is_ascii_digit()),
        host.len(),
        host,
    )
}
