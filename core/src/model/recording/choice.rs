//! Which counters are added, so that one piece of silicon counts once, by its best source.

use super::{EnergyCounter, Owner};
use crate::prelude::*;

/// How well a counter worked, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Health {
    /// It gave a figure.
    Working,
    /// It gave a figure for far less of the time than another counter of the same silicon did.
    Patchy,
    /// It gave no figure.
    Silent,
}

/// Says of each counter whether it counts toward its role.
///
/// A silent counter counts if nothing stands in for it and others of its role work, so that it lowers the coverage.
pub(crate) fn choose(counters: &[(&EnergyCounter, Health)]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..counters.len()).collect();
    order.sort_by_key(|&index| (counters[index].1, counters[index].0.priority));

    let mut counts = vec![false; counters.len()];
    let mut chosen: Vec<&EnergyCounter> = Vec::new();
    for index in order {
        let (counter, health) = counters[index];
        let is_alone = !chosen.iter().any(|other| other.role() == counter.role());
        if counter.owner == Owner::Others
            || health == Health::Silent && is_alone
            || chosen.iter().any(|other| other.overlaps(counter))
        {
            continue;
        }
        counts[index] = true;
        chosen.push(counter);
    }
    counts
}
