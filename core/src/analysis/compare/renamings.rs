//! Keeps a timer that was only renamed, added or removed from making a region a cause.

use super::matched::Table;
use super::own_time::{NOISE, OwnChange};
use crate::prelude::*;

/// A new region whose time is within this fraction of a vanished one's is probably that one, renamed.
const SAME_TIME: f64 = 0.1;

/// A region that was renamed both vanishes and appears, below one ancestor that both sides have.
pub(super) fn discount(table: &Table<'_>, changes: &mut [OwnChange]) {
    let mut anchors: Vec<Option<usize>> = Vec::with_capacity(changes.len());
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, (path, own)) in table.paths.iter().zip(&*changes).enumerate() {
        let one_sided = own.appeared || own.vanished;
        anchors.push(if one_sided {
            path.parent.and_then(|parent| anchors[parent])
        } else {
            Some(index)
        });
        if one_sided && own.rank_seconds != 0.0 {
            groups
                .entry((anchors[index], own.waits))
                .or_default()
                .push(index);
        }
    }
    for (&(anchor, waits), group) in &groups {
        cancel_equals(group, changes);
        offset(group, changes);
        if let Some(anchor) = anchor.filter(|&anchor| changes[anchor].waits == waits) {
            offset_with_ancestor(anchor, group, changes);
        }
    }
}

/// Each vanished region cancels the new one that is nearest in time, if that is near enough.
fn cancel_equals(group: &[usize], changes: &mut [OwnChange]) {
    // The bits of floats that are not negative sort as the floats do.
    let by_time = |wanted: fn(&OwnChange) -> bool| -> BTreeSet<_> {
        let paths = group.iter().filter(|&&path| wanted(&changes[path]));
        paths
            .map(|&path| (changes[path].seconds().abs().to_bits(), path))
            .collect()
    };
    let gone = by_time(|own| own.vanished);
    let mut new = by_time(|own| own.appeared);
    for old in gone.into_iter().rev() {
        let time = f64::from_bits(old.0);
        let gap = |other: &(u64, usize)| (f64::from_bits(other.0) - time).abs();
        let neighbours = new
            .range(..old)
            .next_back()
            .into_iter()
            .chain(new.range(old..).next())
            .copied();
        if let Some(twin) = neighbours
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .filter(|twin| gap(twin) <= time * SAME_TIME)
        {
            new.remove(&twin);
            changes[old.1].rank_seconds = 0.0;
            changes[twin.1].rank_seconds = 0.0;
        }
    }
}

/// If one new and one vanished region are left, one stands in place of the other, and only their difference is a change.
fn offset(group: &[usize], changes: &mut [OwnChange]) {
    let left = group
        .iter()
        .filter(|&&path| changes[path].rank_seconds != 0.0);
    let (new, gone): (Vec<usize>, Vec<usize>) = left.partition(|&&path| changes[path].appeared);
    let (&[new], &[gone]) = (&new[..], &gone[..]) else {
        return;
    };
    changes[new].rank_seconds += core::mem::take(&mut changes[gone].rank_seconds);
    changes[new].is_net = true;
}

/// A timer that is added takes its time out of its ancestor's own, and one that is removed gives it back.
fn offset_with_ancestor(ancestor: usize, group: &[usize], changes: &mut [OwnChange]) {
    let own = changes[ancestor].rank_seconds;
    let is_opposite = |&&path: &&usize| changes[path].rank_seconds * own < 0.0;
    let opposite: Vec<usize> = group.iter().filter(is_opposite).copied().collect();
    let all: f64 = opposite.iter().map(|&at| changes[at].rank_seconds).sum();
    // So small a change of the ancestor's is its noise.
    if opposite.is_empty() || own.abs() < all.abs() * SAME_TIME {
        return;
    }
    let mut rest = own + all;
    if rest.abs() <= NOISE * changes[ancestor].ranks {
        rest = 0.0;
    }
    // The side that changed more keeps what is left.
    let (of_ancestor, of_timers) = if own.abs() > all.abs() {
        (rest, 0.0)
    } else {
        (0.0, rest)
    };
    changes[ancestor].rank_seconds = of_ancestor;
    for path in opposite {
        let change = &mut changes[path];
        change.rank_seconds *= of_timers / all;
        change.is_net |= change.appeared;
    }
}
