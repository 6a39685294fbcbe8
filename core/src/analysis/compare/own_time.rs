//! The change in each region's own time, which leaves out its children's.

use super::matched::{Matched, Table};
use super::renamings;
use crate::analysis::regions::own_rank_seconds;
use crate::analysis::statistics::median;
use crate::prelude::*;

/// Logs print four decimals, so less than this on each rank is the rounding of floats.
pub(super) const NOISE: f64 = 1e-7;

/// The change in one region's own time.
#[derive(Clone, Copy)]
pub(super) struct OwnChange {
    /// Over all its ranks.
    pub rank_seconds: f64,
    /// The baselines' ranks, or the candidate's if it is new.
    pub ranks: f64,
    pub appeared: bool,
    pub vanished: bool,
    /// It is less what the region that it replaces took.
    pub is_net: bool,
    /// Its time goes on waiting for other components.
    pub waits: bool,
}

impl OwnChange {
    /// The change on its average rank.
    pub(super) fn seconds(self) -> f64 {
        self.rank_seconds / self.ranks.max(1.0)
    }
}

/// One for each of the table's paths.
pub(super) fn changes(matched: &Matched<'_>, table: &Table<'_>) -> Vec<OwnChange> {
    let mut own = Vec::new();
    for profile in &table.profiles {
        let rows = profile.iter().flat_map(|profile| &profile.regions);
        own.push(own_rank_seconds(rows.map(|row| &row.region)));
    }
    let per_rank = |path: usize, run: usize| {
        let row = table.paths[path].rows[run]?;
        let all = matched.compared(table, run, own[run][row])?;
        Some(all / ranks(table, path, run).unwrap_or(1.0))
    };
    // Ranks that a driver's components leave idle pass their time in the driver itself.
    let connectors = table.paths.iter().filter(|path| path.waits);
    let drivers: BTreeSet<_> = connectors.filter_map(|path| path.parent).collect();

    let mut changes = Vec::new();
    for (index, path) in table.paths.iter().enumerate() {
        let (appeared, vanished) = (path.appeared, path.vanished);
        let base = if appeared {
            Some(0.0)
        } else {
            median(matched.baselines().map(|run| per_rank(index, run)))
        };
        let new = if vanished {
            Some(0.0)
        } else {
            median(matched.candidates().map(|run| per_rank(index, run)))
        };
        let counts = path.in_scope && !table.format.is_total_row(path.name);
        let seconds = match (base, new) {
            (Some(base), Some(new)) if counts && (new - base).abs() > NOISE => new - base,
            _ => 0.0,
        };
        let ranks = median(matched.baselines().map(|run| ranks(table, index, run)))
            .or_else(|| median(matched.candidates().map(|run| ranks(table, index, run))))
            .unwrap_or(1.0);
        changes.push(OwnChange {
            rank_seconds: seconds * ranks,
            ranks,
            appeared,
            vanished,
            is_net: false,
            waits: path.waits || drivers.contains(&index),
        });
    }
    renamings::discount(table, &mut changes);
    changes
}

/// A table summed over segments of different sizes has rank-seconds but no one count of ranks.
fn ranks(table: &Table<'_>, path: usize, run: usize) -> Option<f64> {
    let row = table.row(path, run)?;
    let ranks = match row.ranks {
        Some(ranks) => f64::from(ranks),
        None => row.rank_seconds()? / row.typical()?,
    };
    (ranks >= 1.0).then_some(ranks)
}
