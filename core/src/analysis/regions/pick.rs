//! Chooses the rows that matter from a table too long to read. Each function returns indices into the rows.

use alloc::collections::BinaryHeap;

use super::{Row, parents};
use crate::prelude::*;

/// A row whose balance is this or more is even.
pub const EVEN_BALANCE: f64 = 0.95;

fn weight(row: &Row) -> f64 {
    row.share.or(row.spent()).unwrap_or(0.0)
}

/// The `limit` heaviest rows with the parents of each, no deeper than `depth` levels. A tree keeps its order; a
/// list comes heaviest first.
pub fn heaviest(rows: &[Row], limit: usize, depth: u32) -> Vec<usize> {
    let mut children = vec![Vec::new(); rows.len() + 1];
    for (index, parent) in parents(rows.iter().map(|row| row.depth))
        .into_iter()
        .enumerate()
    {
        children[parent.unwrap_or(rows.len())].push(index);
    }
    // Floats that are not negative sort as their bits do.
    let candidate = |&index: &usize| {
        (
            weight(&rows[index]).max(0.0).to_bits(),
            core::cmp::Reverse(index),
        )
    };
    let mut candidates: BinaryHeap<_> = children[rows.len()].iter().map(candidate).collect();
    let mut chosen = Vec::new();
    while chosen.len() < limit
        && let Some((_, core::cmp::Reverse(index))) = candidates.pop()
    {
        chosen.push(index);
        if rows[index].depth + 1 < depth {
            candidates.extend(children[index].iter().map(candidate));
        }
    }
    if rows.iter().any(|row| row.depth > 0) {
        chosen.sort_unstable();
    }
    chosen
}

/// The rows whose names hold `text` in any case, with their parents, in file order.
pub fn matching(rows: &[Row], text: &str) -> Vec<usize> {
    let text = text.to_lowercase();
    let parents = parents(rows.iter().map(|row| row.depth));
    let mut wanted: Vec<_> = rows
        .iter()
        .map(|row| row.name.to_lowercase().contains(&text))
        .collect();
    for index in (0..rows.len()).rev() {
        if let Some(parent) = parents[index] {
            wanted[parent] |= wanted[index];
        }
    }
    (0..rows.len()).filter(|&index| wanted[index]).collect()
}

/// The `limit` rows where most time is spent, most first. In a tree they go by self time, so that wrappers such
/// as `[ESMF]` do not fill the list.
pub fn top(rows: &[Row], limit: usize) -> Vec<usize> {
    ranked(rows, limit, |row| {
        Some(row.self_share.unwrap_or_else(|| weight(row)))
    })
}

/// The `limit` rows in which the slowest rank is furthest behind the average one, in seconds, worst first.
pub fn most_unbalanced(rows: &[Row], limit: usize) -> Vec<usize> {
    ranked(rows, limit, |row| {
        row.balance.filter(|&balance| balance < EVEN_BALANCE)?;
        Some(row.max? - row.mean?)
    })
}

fn ranked(rows: &[Row], limit: usize, score: impl Fn(&Row) -> Option<f64>) -> Vec<usize> {
    let scored = rows
        .iter()
        .enumerate()
        .filter_map(|(index, row)| Some((score(row).filter(|&score| score > 0.0)?, index)));
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
        .into_iter()
        .take(limit)
        .map(|(_, index)| index)
        .collect()
}
