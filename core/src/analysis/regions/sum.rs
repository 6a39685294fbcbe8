//! Adds one table up over the segments of a restarted run.

use crate::assemble::{align, merge_trees};
use crate::model::{Details, Region};
use crate::prelude::*;

/// Times and calls add. `max` is thus the sum of each segment's slowest rank, which need not be the same rank.
pub(crate) fn add_up(tables: &[&[Region]]) -> Vec<Region> {
    let nodes = align(tables.iter().map(|table| {
        table
            .iter()
            .map(|region| (region.depth, region.name.as_str()))
    }));
    merge_trees(nodes, false, |rows| {
        sum(&rows
            .iter()
            .map(|&(table, row)| &tables[table][row])
            .collect::<Vec<_>>())
    })
}

fn sum(rows: &[&Region]) -> Region {
    let total = |figure: fn(&Region) -> Option<f64>| {
        rows.iter().map(|row| figure(row)).sum::<Option<f64>>()
    };
    let shared = |figure: fn(&Region) -> Option<u32>| {
        rows.first()
            .and_then(|first| figure(first))
            .filter(|&first| rows.iter().all(|row| figure(row) == Some(first)))
    };
    let region = Region {
        name: rows.first().map(|row| row.name.clone()).unwrap_or_default(),
        depth: rows.first().map_or(0, |row| row.depth),
        calls: rows
            .iter()
            .try_fold(0_u64, |calls, row| calls.checked_add(row.calls?)),
        ranks: shared(|row| row.ranks),
        pes: shared(|row| row.pes),
        mean: total(|row| row.mean),
        min: total(|row| row.min),
        max: total(|row| row.max),
        min_rank: shared(|row| row.min_rank),
        max_rank: shared(|row| row.max_rank),
        ..Region::default()
    };
    let ranks_differ = region.ranks.is_none() && rows.iter().any(|row| row.ranks.is_some());
    region.with(Details {
        rank_seconds: total(Region::rank_seconds).filter(|_| ranks_differ),
        several_parents: rows.iter().any(|row| row.has_several_parents()),
        ..Details::default()
    })
}
