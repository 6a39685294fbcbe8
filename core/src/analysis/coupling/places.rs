//! Where components lie among the ranks, when a table gives only their counts.
//!
//! Each row names its quickest and its slowest rank, and the component must lie across those.

use super::Component;
use super::pet_sets::Set;
use crate::prelude::*;

/// The lowest and the highest rank that a component is known to have.
type Seen = Option<(u32, u32)>;

/// Each component's first rank and count. The sets lie side by side, and within one, so do narrow components if they fit.
pub(super) fn boxes(sets: &[Set<'_>], ranks: &[u32], components: &[Component]) -> Vec<(u32, u32)> {
    let seen: Vec<_> = components.iter().map(|each| each.clues.seen_on).collect();
    let by_clues = place(sets, ranks, &seen);
    let agrees = by_clues
        .iter()
        .zip(&seen)
        .all(|(&at, &seen)| holds(at, seen));
    if agrees {
        by_clues
    } else {
        place(sets, ranks, &vec![None; ranks.len()])
    }
}

fn holds((first, count): (u32, u32), seen: Seen) -> bool {
    seen.is_none_or(|(lowest, highest)| first <= lowest && highest - first < count)
}

fn place(sets: &[Set<'_>], ranks: &[u32], seen: &[Seen]) -> Vec<(u32, u32)> {
    let mut boxes: Vec<_> = ranks.iter().map(|&ranks| (0, ranks)).collect();
    let lowest_of = |set: &Set<'_>| set.members.iter().filter_map(|&member| seen[member]).min();
    let in_order = |items: Vec<(Seen, usize)>| BTreeSet::from_iter(items).into_iter();
    let mut left = 0;
    for (_, index) in in_order(sets.iter().map(lowest_of).zip(0..).collect()) {
        let Set { members, span, .. } = &sets[index];
        let mut ends = BTreeSet::from([left]);
        for (seen, member) in in_order(members.iter().map(|&each| (seen[each], each)).collect()) {
            let count = ranks[member];
            let last_start = left + span - count;
            let mut after_others = ends.range(..=last_start).rev().copied();
            let fitting = after_others.find(|&first| holds((first, count), seen));
            let nearest = seen.map_or(left, |(lowest, _)| lowest.clamp(left, last_start));
            boxes[member].0 = fitting.unwrap_or(nearest);
            ends.insert(boxes[member].0 + count);
        }
        left += span;
    }
    boxes
}
