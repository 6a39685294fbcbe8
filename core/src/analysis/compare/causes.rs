//! Which regions account for a change.
//!
//! A parent grows with its child, and a component waits for a slower one, so inclusive times point at the wrong
//! places. Regions are ranked by their own rank-seconds, with waiting set apart.

use serde::Serialize;

use super::matched::{Matched, Table};
use super::own_time::{self, OwnChange};
use super::{Change, RegionChange, RegionPath, Verdict};
use crate::analysis::statistics::median;
use crate::model::Region;
use crate::model::format::Nesting;
use crate::prelude::*;

/// The most causes, and the most connectors, that are listed.
const LISTED: usize = 10;
/// Regions whose changes add up to less of the run's than this are noise beside it.
const ACCOUNTED: f64 = 0.25;

/// What accounts for a change, from the one table that tells most.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Causes {
    /// The title of that table.
    pub profile: String,
    /// `s` or `samples`.
    pub unit: &'static str,
    /// Whether these are the regions that grew, rather than those that shrank.
    pub slower: bool,
    /// The table's timers overlap, so the shares are of the run's change and do not add up.
    pub overlapping: bool,
    /// These regions' own time changed too little to account for the run's: the change is in waiting, or untimed.
    pub unexplained: bool,
    /// No one region explains half.
    pub spread: bool,
    /// The regions that did more work, or less, the likeliest cause first.
    pub regions: Vec<Cause>,
    /// Where the change is spread, the innermost region that still holds half of it, children included.
    pub within: Option<Cause>,
    /// The connectors that changed most either way. They wait for the cause.
    pub waiting: Vec<Cause>,
}

/// One region's part in a change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cause {
    /// The names from the top of the tree down to it.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub path: RegionPath,
    /// Its name, with enough of its path to tell it from others.
    pub label: String,
    /// The change in its average rank's time outside its children.
    pub seconds: f64,
    /// That change over all its ranks; over the baseline's, if they differ.
    pub rank_seconds: f64,
    /// Its part of all the change in that direction; none for waiting.
    pub share: Option<f64>,
    /// Only the candidate has it.
    pub appeared: bool,
    /// Only baselines have it.
    pub vanished: bool,
    /// It is new in place of one that is gone, or of its parent's own time, and its figures are less that.
    pub net: bool,
}

pub(super) fn find(
    matched: &Matched<'_>,
    seconds: &Change,
    regions: &[RegionChange],
) -> Option<Causes> {
    let failed = regions
        .iter()
        .filter(|region| region.figures.verdict == Verdict::Regression);
    let failed: BTreeSet<_> = failed.map(|region| &region.profile).collect();
    let mut tables: Vec<_> = matched
        .tables
        .iter()
        .filter(|table| table.is_compared() && !table.saw_unlike_parts())
        .filter(|table| !table.format.is_of_allocation())
        .collect();
    tables.sort_by_key(|table| {
        (
            table.format.is_of_workflow(),
            !failed.contains(&table.title),
            core::cmp::Reverse(table.format.spec().cause_priority),
        )
    });
    // A region can fail in a run that is quicker as a whole, and then the failure is what needs explaining.
    let added = seconds
        .difference()
        .filter(|&added| added != 0.0 && (added > 0.0 || failed.is_empty()));
    let slower = if failed.is_empty() {
        added.map(|added| added > 0.0)
    } else {
        Some(true)
    };
    let mut found = tables
        .into_iter()
        .filter_map(|table| of_table(matched, table, slower, added));
    let first = found.next()?;
    Some(if first.unexplained {
        found.find(|causes| !causes.unexplained).unwrap_or(first)
    } else {
        first
    })
}

fn of_table(
    matched: &Matched<'_>,
    table: &Table<'_>,
    slower: Option<bool>,
    added: Option<f64>,
) -> Option<Causes> {
    let own = own_time::changes(matched, table);
    let overlapping = table.format.spec().nesting == Nesting::Unknown;
    let working = || (0..own.len()).filter(|&path| !own[path].waits);
    let slower =
        slower.unwrap_or_else(|| working().map(|path| own[path].rank_seconds).sum::<f64>() >= 0.0);
    let sign = if slower { 1.0 } else { -1.0 };
    let labels = table.labels();
    let by_size = |paths: &mut Vec<usize>, own: &[OwnChange]| {
        let size = |path: usize| own[path].rank_seconds.abs();
        paths.sort_by(|&a, &b| {
            size(b)
                .total_cmp(&size(a))
                .then_with(|| table.names.order(a).cmp(&table.names.order(b)))
        });
    };
    let mut ranked: Vec<_> = working()
        .filter(|&path| own[path].rank_seconds * sign > 0.0)
        .collect();
    by_size(&mut ranked, &own);
    let all: f64 = ranked.iter().map(|&path| own[path].rank_seconds).sum();
    let work: f64 = ranked.iter().map(|&path| own[path].seconds()).sum();
    let unexplained = ranked.is_empty()
        || added.is_some() && matched.only_restates_run(table)
        || table.format.unit() == "s" && added.is_some_and(|added| work / added < ACCOUNTED);
    let added = added.or(ranked.first().map(|&path| own[path].seconds()));
    let share = |own: OwnChange| match added {
        Some(added) if overlapping => (own.seconds() / added).min(1.0),
        _ => own.rank_seconds / all,
    };
    if overlapping {
        narrowest_first(matched, table, &mut ranked, |path| share(own[path]));
    }
    let cause = |path: usize, own: OwnChange| Cause {
        path: table.names.path(path),
        label: labels[path].clone(),
        seconds: own.seconds(),
        rank_seconds: own.rank_seconds,
        share: Some(share(own)).filter(|share| !own.waits && share.is_finite()),
        appeared: own.appeared,
        vanished: own.vanished,
        net: own.is_net,
    };

    let waits = with_descendants(table, &own, |path| table.paths[path].waits);
    let is_outermost = |path: usize| {
        table.paths[path]
            .parent
            .is_none_or(|parent| !table.paths[parent].waits)
    };
    let mut waiting: Vec<_> = (0..own.len())
        .filter(|&path| table.paths[path].waits && is_outermost(path))
        .collect();
    waiting.retain(|&path| waits[path].rank_seconds != 0.0);
    by_size(&mut waiting, &waits);
    if ranked.is_empty() && waiting.is_empty() {
        return None;
    }
    let spread = ranked.first().is_some_and(|&path| share(own[path]) < 0.5);
    let totals = with_descendants(table, &own, |path| {
        !own[path].waits && own[path].rank_seconds * sign > 0.0
    });
    let holders =
        (0..own.len()).filter(|&path| spread && !overlapping && share(totals[path]) > 0.5);
    let within = holders.max_by_key(|&path| table.paths[path].depth);
    Some(Causes {
        profile: table.title.clone(),
        unit: table.format.unit(),
        slower,
        overlapping,
        unexplained,
        spread,
        regions: ranked
            .iter()
            .take(LISTED)
            .map(|&path| cause(path, own[path]))
            .collect(),
        within: within
            .filter(|&path| !own[path].waits && !matched.is_wrapper(table, path))
            .map(|path| cause(path, totals[path])),
        waiting: waiting
            .iter()
            .take(LISTED)
            .map(|&path| cause(path, waits[path]))
            .collect(),
    })
}

/// Of overlapping timers, every one around the cause changes as much as it does. The shortest that explains half is
/// the most exact answer, and those that span the run are no answer unless nothing else moved.
fn narrowest_first(
    matched: &Matched<'_>,
    table: &Table<'_>,
    ranked: &mut Vec<usize>,
    share: impl Fn(usize) -> f64,
) {
    let inner: Vec<_> = ranked
        .iter()
        .copied()
        .filter(|&path| !matched.is_wrapper(table, path))
        .collect();
    if inner.iter().map(|&path| share(path)).sum::<f64>() >= 0.5 {
        *ranked = inner;
    }
    let length = |place: usize| {
        median(matched.figures(table, ranked[place], Region::typical)).unwrap_or(0.0)
    };
    let explaining = (0..ranked.len()).filter(|&place| share(ranked[place]) >= 0.5);
    if let Some(place) = explaining.min_by(|&a, &b| length(a).total_cmp(&length(b))) {
        ranked[..=place].rotate_right(1);
    }
}

/// Each region's change with that of its descendants, counting those that are `wanted`.
fn with_descendants(
    table: &Table<'_>,
    own: &[OwnChange],
    wanted: impl Fn(usize) -> bool,
) -> Vec<OwnChange> {
    let start = |(path, own): (usize, &OwnChange)| OwnChange {
        rank_seconds: if wanted(path) { own.rank_seconds } else { 0.0 },
        waits: table.paths[path].waits,
        ..*own
    };
    let mut totals: Vec<_> = own.iter().enumerate().map(start).collect();
    for path in (0..totals.len()).rev() {
        if let Some(parent) = table.paths[path].parent {
            totals[parent].rank_seconds += totals[path].rank_seconds;
        }
    }
    totals
}
