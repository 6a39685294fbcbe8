//! Divides a table's energy into the finest parts that the meters can tell apart.

use crate::analysis::regions::{Row, parents};
use crate::prelude::*;

/// A resolved region less the resolved ones within it, or the regions that lie in no resolved one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The resolved region.
    pub row: Option<usize>,
    /// Its joules, less those of the resolved regions within it.
    pub joules: f64,
    /// Whether there are none of those, so that this is all of the region.
    pub is_whole: bool,
    /// The outermost regions in it that are not resolved, the greatest first.
    pub shared_by: Vec<usize>,
}

/// For each row, the nearest of itself and its ancestors that `is_resolved`. Parents come before their children.
pub(crate) fn holders(
    parents: &[Option<usize>],
    is_resolved: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let mut holders = Vec::with_capacity(parents.len());
    for (row, parent) in parents.iter().enumerate() {
        let above = parent.and_then(|parent| holders[parent]);
        holders.push(if is_resolved(row) { Some(row) } else { above });
    }
    holders
}

/// The parts of a tree, the greatest first. They add up to the joules of its top-level rows.
pub fn of(rows: &[Row]) -> Vec<Part> {
    let parents = parents(rows.iter().map(|row| row.depth));
    let holders = holders(&parents, |row| {
        rows[row].energy.as_ref().is_some_and(|own| own.resolved)
    });
    let mut parts = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        let Some(energy) = &row.energy else { continue };
        let holder = holders[index];
        let part = parts.entry(holder).or_insert(Part {
            row: holder,
            joules: 0.0,
            is_whole: holder.is_some(),
            shared_by: Vec::new(),
        });
        part.joules += energy.self_joules;
        if !energy.resolved && parents[index] == holder {
            part.shared_by.push(index);
        }
        let above = parents[index].and_then(|parent| holders[parent]);
        if let Some(outer) = parts.get_mut(&above).filter(|_| energy.resolved) {
            outer.is_whole = false;
        }
    }
    let joules = |row: usize| rows[row].energy.as_ref().map_or(0.0, |own| own.joules);
    let mut parts = Vec::from_iter(parts.into_values());
    for part in &mut parts {
        part.shared_by
            .sort_by(|&a, &b| joules(b).total_cmp(&joules(a)));
    }
    parts.sort_by(|a, b| b.joules.total_cmp(&a.joules));
    parts
}
