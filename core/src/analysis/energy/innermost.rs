//! Which of the windows that are open began last.

use core::cmp::Reverse;
use core::ops::Range;

use crate::prelude::*;

/// Cuts the time in which any of these occurrences is open into pieces, each with the window of the innermost one.
pub(super) fn pieces(mut occurrences: Vec<(usize, Range<i64>)>) -> Vec<(usize, Range<i64>)> {
    occurrences.sort_by_key(|(_, span)| (span.start, Reverse(span.end)));
    let mut pieces = Vec::new();
    // The window and the end of each occurrence that has begun, the latest last.
    let mut begun: Vec<(usize, i64)> = Vec::new();
    let mut now = i64::MIN;
    let after_all = (0, i64::MAX..i64::MAX);
    for (window, span) in occurrences.into_iter().chain([after_all]) {
        while let Some(&(innermost, end)) = begun.last() {
            let until = end.min(span.start);
            if now < until {
                pieces.push((innermost, now..until));
                now = until;
            }
            if end > span.start {
                break;
            }
            begun.pop();
        }
        now = span.start;
        begun.push((window, span.end));
    }
    pieces
}

#[cfg(test)]
mod tests {
    #[test]
    fn nested_and_overlapping_windows_divide_their_time() {
        let windows = [(0, 0..10), (1, 2..4), (2, 8..12), (1, 20..21)];
        let expected = [(0, 0..2), (1, 2..4), (0, 4..8), (2, 8..12), (1, 20..21)];
        assert_eq!(super::pieces(windows.into()), expected);
    }
}
