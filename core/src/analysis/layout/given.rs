//! The layout that the user sets, completed with the components that were not named.

use super::model::Model;
use super::observed::Observed;
use crate::analysis::LayoutError;
use crate::analysis::coupling::overlap;
use crate::prelude::*;

/// Counts within this ratio are the same ranks, but for what fills up the last node.
const SAME_RANKS: f64 = 1.05;

/// A component that is not named keeps its ranks. If a longer one that is named had the same ranks, it follows that one,
/// and if it lay within that one's and no longer fits, it shrinks in proportion.
pub(super) fn counts(
    model: &Model,
    last: &Observed,
    set: &[(String, u32)],
) -> Result<Vec<u32>, LayoutError> {
    let present = &model.present;
    let mut named = vec![None; present.len()];
    for (name, ranks) in set {
        let is_it = |other: &String| other.eq_ignore_ascii_case(name);
        match model.parts.iter().position(|part| is_it(&part.name)) {
            Some(index) => named[index] = Some(*ranks),
            None if last.stated.iter().any(|idle| is_it(&idle.name)) => {}
            None => {
                let known = model.parts.iter().map(|part| part.name.clone()).collect();
                let name = name.clone();
                return Err(LayoutError::NoSuchComponent { name, known });
            }
        }
    }
    let components = &last.coupling.components;
    let share_ranks = |a: usize, b: usize| {
        let places = components[a].place.zip(components[b].place);
        places.is_some_and(|(a, b)| overlap((a.offset, a.span), (b.offset, b.span)))
    };
    let mut counts = Vec::from_iter(
        named
            .iter()
            .zip(present)
            .map(|(named, &now)| named.unwrap_or(now)),
    );
    let mut shrunk = counts.clone();
    for index in (0..counts.len()).filter(|&index| named[index].is_none()) {
        let ratio_to = |leader: usize| f64::from(present[index]) / f64::from(present[leader]);
        // The components are in order of their time, longest first.
        let mut longer =
            (0..index).filter(|&other| share_ranks(index, other) && ratio_to(other) <= SAME_RANKS);
        let Some((leader, ranks)) = longer.find_map(|other| Some((other, named[other]?))) else {
            continue;
        };
        if ranks == present[leader] {
            continue;
        }
        if ratio_to(leader) * SAME_RANKS >= 1.0 {
            (counts[index], shrunk[index]) = (ranks, ranks);
        } else if ranks < present[leader] {
            shrunk[index] = ((f64::from(ranks) * ratio_to(leader)) as u32).max(1);
        }
    }
    for set in model.arrangement.sets() {
        if set.ranks(&shrunk) < set.ranks(&counts) {
            for member in set.members() {
                counts[member] = shrunk[member];
            }
        }
    }
    Ok(counts)
}
