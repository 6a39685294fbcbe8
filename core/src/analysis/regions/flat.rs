//! The flat view: one row for each name and rank count, wherever in the tree it occurs.

use super::{Merged, Row};
use crate::prelude::*;

/// Merges rows of one name and rank count, in place, into the first of them.
pub(crate) fn flatten(mut rows: Vec<Row>) -> Vec<Row> {
    let firsts = first_of_each_name(&rows);
    let mut open: Vec<usize> = Vec::new();
    let mut times_open = vec![0_u32; rows.len()];
    for (index, &first) in firsts.iter().enumerate() {
        for closed in open.drain((rows[index].depth as usize).min(open.len())..) {
            times_open[closed] -= 1;
        }
        let nested_in_itself = times_open[first] > 0;
        open.push(first);
        times_open[first] += 1;

        let (earlier, later) = rows.split_at_mut(index);
        let row = &mut later[0];
        match earlier.get_mut(first) {
            Some(merged) => join(merged, row, nested_in_itself),
            None => {
                row.flat = Some(Merged {
                    total: row.mean,
                    merged: 1,
                    spent: row.typical(),
                });
                row.region.depth = 0;
            }
        }
    }
    rows.retain(|row| row.flat.is_some());
    for row in rows
        .iter_mut()
        .filter(|row| row.flat.is_some_and(|flat| flat.merged > 1))
    {
        row.region.calls = row.calls.filter(|&calls| calls > 0);
        row.region.mean = row
            .mean
            .zip(row.calls)
            .map(|(weighted, calls)| weighted / calls as f64);
        row.region.details = None;
    }
    rows
}

/// For each row, the index of the first with its name and rank count.
fn first_of_each_name(rows: &[Row]) -> Vec<usize> {
    // Sorting hashes is several times quicker than comparing names, which share long beginnings.
    let hash = |name: &str| {
        name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    };
    let key = |index: usize| (rows[index].name.as_str(), rows[index].ranks);
    let mut order: Vec<_> = rows
        .iter()
        .enumerate()
        .map(|(index, row)| (hash(&row.name), index))
        .collect();
    order.sort_unstable();
    let mut firsts = vec![0; rows.len()];
    for same_hash in order.chunk_by_mut(|a, b| a.0 == b.0) {
        same_hash.sort_by_key(|&(_, index)| key(index));
        for group in same_hash.chunk_by(|a, b| key(a.1) == key(b.1)) {
            for &(_, index) in group {
                firsts[index] = group[0].1;
            }
        }
    }
    firsts
}

/// Adds `row` to `into`, whose `mean` holds the sum of mean × calls until all are joined.
fn join(into: &mut Row, row: &Row, nested_in_itself: bool) {
    // Each listing of a GPTL timer with several parents already has the time of all of them.
    if into.has_several_parents() && row.has_several_parents() {
        return;
    }
    let add = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
    let weighted = |row: &Row| Some(row.mean? * row.calls? as f64);
    let Some(mut flat) = into.flat else { return };
    into.region.mean = add(
        if flat.merged == 1 {
            weighted(into)
        } else {
            into.mean
        },
        weighted(row),
    );
    into.region.calls = into.calls.zip(row.calls).map(|(a, b)| a.saturating_add(b));
    if row
        .min
        .is_some_and(|min| into.min.is_none_or(|least| min < least))
    {
        into.region.min = row.min;
        into.region.min_rank = row.min_rank;
    }
    if row
        .max
        .is_some_and(|max| into.max.is_none_or(|greatest| max > greatest))
    {
        into.region.max = row.max;
        into.region.max_rank = row.max_rank;
    }
    if !nested_in_itself {
        flat.total = add(flat.total, row.mean);
        flat.spent = add(flat.spent, row.typical());
        into.share = add(into.share, row.share);
    }
    match (&mut into.energy, &row.energy) {
        (Some(own), Some(other)) if nested_in_itself => own.self_joules += other.self_joules,
        (Some(own), Some(other)) => **own = own.plus(other),
        (own @ None, other) => own.clone_from(other),
        (Some(_), None) => {}
    }
    flat.merged += 1;
    into.flat = Some(flat);
    into.self_time = add(into.self_time, row.self_time);
    into.self_share = add(into.self_share, row.self_share);
    into.balance = None;
}
