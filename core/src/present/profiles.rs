//! Which of a run's tables matter, and how their regions are judged.

use super::table::Tone;
use crate::analysis::regions::Row;
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::model::Format;
use crate::model::format::{Components, Nesting};
use crate::prelude::*;

/// A balance (mean / max) below this is marked as poor.
pub const POOR_BALANCE: f64 = 0.9;
/// A balance below this is marked as bad.
pub const BAD_BALANCE: f64 = 0.7;

/// How much attention a region's balance deserves.
pub fn balance_tone(balance: Option<f64>) -> Tone {
    match balance {
        Some(balance) if balance < BAD_BALANCE => Tone::Bad,
        Some(balance) if balance < POOR_BALANCE => Tone::Caution,
        _ => Tone::Plain,
    }
}

/// Whether the rows tell the quickest and the slowest of several ranks.
pub fn has_spread<'a>(rows: impl IntoIterator<Item = &'a Row>) -> bool {
    rows.into_iter()
        .any(|row| row.ranks != Some(1) && row.min.is_some())
}

/// The tables that stand for the whole run, the most informative first, each with its index in [`Figures::tables`].
pub fn ranked(figures: &Figures) -> Vec<(usize, &ProfileSummary)> {
    let mut tables: Vec<_> = figures
        .tables()
        .enumerate()
        .filter(|(_, table)| table.overall)
        .collect();
    tables.sort_by_cached_key(|(_, table)| {
        let format = table.format;
        let lacks_components = matches!(format.spec().components, Components::None);
        (
            table.attributed.is_none(),
            format.is_of_workflow(),
            format.counts_samples(),
            lacks_components,
            !has_spread(&table.regions),
        )
    });
    tables
}

/// The [`ranked`] tables less those that repeat another: all but the best form of what a program says of its ranks, and
/// any cluster member's but the busiest's.
pub fn worth_showing(figures: &Figures) -> Vec<(usize, &ProfileSummary)> {
    let mut less_busy = BTreeSet::new();
    for cluster in &figures.clusters {
        for member in &cluster.members {
            if cluster
                .busiest
                .is_some_and(|busiest| busiest != member.index)
            {
                less_busy.extend(&member.profile);
            }
        }
    }
    let mut tables = ranked(figures);
    let mut best = BTreeMap::new();
    for (_, table) in &tables {
        let held = best.entry(family(table)).or_insert(merit(table));
        *held = merit(table).max(*held);
    }
    tables.retain(|(_, table)| {
        let is_best = table.attributed.is_some() || merit(table).2 == best[&family(table)].2;
        is_best && !less_busy.contains(&table.source)
    });
    tables
}

/// The same for a program's summary of its ranks and for the ranks' own tables, in one run.
fn family(table: &ProfileSummary) -> (Option<usize>, Format) {
    (
        table.run,
        table.format.summarised_by().unwrap_or(table.format),
    )
}

/// Of the tables of one family, the one with most ranks is best, and then one with joules, and then the best timer.
fn merit(table: &ProfileSummary) -> (Option<u32>, bool, (Option<u8>, Format)) {
    let ranks = table.regions.iter().filter_map(|row| row.ranks).max();
    let priority = table.format.timer().map(|timer| timer.priority);
    (ranks, table.attributed.is_some(), (priority, table.format))
}

/// A table's file, its format, and the segments that it is added over.
pub fn full_title(table: &ProfileSummary) -> String {
    let title = format!("{} [{}]", table.title(), table.format);
    match table.segments {
        0 | 1 => title,
        segments => format!("{title}, added over {segments} segments"),
    }
}

/// The heading for [`Row::spent`] of these rows of a table, as they are or in the flat view.
pub fn time_heading(table: &ProfileSummary, rows: &[&Row], is_flat: bool) -> &'static str {
    let has_mean = |row: &&Row| row.flat.map_or(row.mean, |flat| flat.total).is_some();
    if table.format.counts_samples() {
        "Samples"
    } else if !rows.iter().any(has_mean) {
        "Slowest (s)"
    } else if is_flat {
        "Total (s)"
    } else if rows
        .iter()
        .any(|row| row.ranks != Some(1) && row.mean.is_some())
    {
        "Mean (s)"
    } else {
        "Time (s)"
    }
}

/// What to beware of in the shares of these rows of a table.
pub fn shares_note(table: &ProfileSummary, rows: &[&Row]) -> Option<&'static str> {
    let ranks_differ = rows.windows(2).any(|pair| pair[0].ranks != pair[1].ranks);
    match table.format.spec().nesting {
        _ if rows.len() < 2 => None,
        Nesting::Tree if rows.iter().any(|row| row.is_outside_total) => Some(
            "Shares are of the total. The other top-level timers overlap it or lie before it, so they do not add up.",
        ),
        Nesting::Unknown if table.has_exclusive_times() => {
            Some("Each time leaves out the timers within it.")
        }
        Nesting::Tree => ranks_differ.then_some("Shares are of mean × ranks."),
        Nesting::Disjoint => Some("These may run side by side, so they do not add up."),
        Nesting::Unknown => Some("These timers may overlap, so they do not add up."),
    }
}

/// What to beware of in the joules of these rows.
pub fn energy_note(rows: &[&Row]) -> Option<&'static str> {
    let mut energies = rows.iter().flat_map(|row| &row.energy);
    energies.any(|energy| !energy.resolved).then_some(
        "Energy in brackets is not resolved: the region was too short for the sensors or ran beside others, and has \
         only its share of what they used together. The nearest region around it without brackets is measured.",
    )
}
