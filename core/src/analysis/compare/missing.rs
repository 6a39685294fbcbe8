//! The part of the baseline's run that the candidate lacks, as it does when its table was cut at the end of a line.

use serde::Serialize;

use super::Change;
use super::gate::Gate;
use super::matched::{Matched, Table};
use crate::analysis::regions::Row;
use crate::analysis::statistics::median;
use crate::analysis::summary::Source;
use crate::formats::recording::WINDOWS;
use crate::model::format::Nesting;
use crate::prelude::*;

/// Less of a run than this is never missed. Regions with generated names come and go between any two runs.
const LEAST_SHARE: f64 = 0.01;

/// Regions of the baseline that the candidate lacks, and has nothing in place of.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MissingPart {
    /// Their part of the baseline's run.
    pub share: f64,
    /// The label of the largest.
    pub largest: String,
}

/// The largest such part of any table, if it is past the threshold or could hide a change that is.
pub(super) fn find(matched: &Matched<'_>, gate: Gate, seconds: &Change) -> Option<MissingPart> {
    let is_recorded = matched.summaries.seconds_from() == Some(Source::Recording);
    let tables = matched.tables.iter().filter(|table| {
        let could_have_it = table.is_compared() || is_recorded && table.format == WINDOWS;
        could_have_it && table.format.unit() == "s" && !table.format.is_of_workflow()
    });
    let change = seconds.change.unwrap_or(0.0);
    let parts = tables.filter_map(|table| of_table(matched, table, change));
    let room = gate.threshold - change.max(0.0);
    parts
        .max_by(|a, b| a.share.total_cmp(&b.share))
        .filter(|part| part.share >= LEAST_SHARE && part.share > room)
}

fn of_table(matched: &Matched<'_>, table: &Table<'_>, change: f64) -> Option<MissingPart> {
    // Overlapping timers do not add up, so only the largest on each side counts.
    let overlaps = table.format.spec().nesting == Nesting::Unknown;
    let add = |sum: f64, share: f64| {
        if overlaps {
            sum.max(share)
        } else {
            sum + share
        }
    };
    let (mut gone, mut new) = (0.0, 0.0);
    let mut largest: Option<(f64, usize)> = None;
    // Neither the rounding of the sums nor a tie may depend on the order of the rows.
    let by_name: BTreeMap<_, _> = (0..table.paths.len())
        .map(|index| (table.names.order(index), index))
        .collect();
    for index in by_name.into_values() {
        let path = &table.paths[index];
        let share = |figure: fn(&Row) -> Option<f64>| {
            let runs = if path.vanished {
                matched.baselines()
            } else {
                matched.candidates()
            };
            let shares = runs.map(|run| table.row(index, run).and_then(figure).or(Some(0.0)));
            median(shares).unwrap_or(0.0)
        };
        let own = |row: &Row| row.self_share.or(row.share);
        if path.in_scope && path.appeared {
            new = add(new, share(own));
        } else if path.in_scope && path.vanished {
            gone = add(gone, share(own));
            let whole = share(|row| row.share);
            if largest.is_none_or(|(most, _)| whole > most) {
                largest = Some((whole, index));
            }
        }
    }
    let (_, largest) = largest?;
    Some(MissingPart {
        share: gone - new * (1.0 + change),
        largest: table.labels().swap_remove(largest),
    })
}
