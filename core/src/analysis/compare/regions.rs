//! Each region before and after.

use serde::Serialize;

use super::gate::Gate;
use super::matched::{Matched, Table};
use super::{Change, RegionPath, Verdict};
use crate::analysis::Error;
use crate::formats::recording::WINDOWS;
use crate::model::Region;
use crate::prelude::*;

/// A child whose change is within this fraction of its parent's repeats it.
const SAME_CHANGE: f64 = 0.1;

/// One region before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RegionChange {
    /// The title of its table in the candidate.
    pub profile: String,
    /// The names from the top of the tree down to it.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub path: RegionPath,
    /// Which of its parent's children of that name it is, from 0.
    pub occurrence: u32,
    /// Its name, with enough of its path to tell it from others.
    pub label: String,
    /// `s` or `samples`.
    pub unit: &'static str,
    /// The slowest rank's time, or the mean where there is none.
    #[serde(flatten)]
    pub figures: Change,
    /// It is a connector, or inside one: its time goes on waiting for another component.
    pub waiting: bool,
    /// It is a marked window.
    pub window: bool,
    /// It could fail the gate.
    #[serde(skip)]
    pub gated: bool,
    /// The settings name it.
    pub named: bool,
    /// It is most of the run, and so only restates the run's time.
    pub wrapper: bool,
    /// It tells no more than its parent: it came or went with it, or only passes a child's change up to it.
    pub with_parent: bool,
    /// Its index among the rows of the last run's table.
    #[serde(skip)]
    pub row: Option<usize>,
}

pub(super) fn compare(
    matched: &Matched<'_>,
    gate: Gate,
    run_seconds: Option<f64>,
    named: &[String],
) -> Result<Vec<RegionChange>, Error> {
    let mut regions: Vec<RegionChange> = Vec::new();
    for table in matched.tables.iter().filter(|table| table.is_compared()) {
        let first = regions.len();
        let unit = table.format.unit();
        for ((index, path), label) in table.paths.iter().enumerate().zip(table.labels()) {
            let values = matched.figures(table, index, Region::slowest);
            let named = named.iter().any(|name| name == path.name);
            let whole = run_seconds.filter(|_| unit == "s" && path.in_scope);
            let mut figures = if named {
                gate.judge(&values)
            } else {
                gate.judge_part(&values, whole)
            };
            if path.vanished {
                figures.verdict = Verdict::Vanished;
            } else if path.appeared {
                figures.verdict = Verdict::Appeared;
            }
            let is_one_sided = figures.verdict.is_one_sided();
            let is_like =
                |parent: usize| regions[first + parent].figures.verdict == figures.verdict;
            let with_parent = is_one_sided && path.parent.is_some_and(is_like);
            regions.push(RegionChange {
                profile: table.title.clone(),
                path: table.names.path(index),
                occurrence: path.occurrence,
                label,
                unit,
                figures,
                waiting: path.waits,
                window: table.format == WINDOWS,
                gated: (named || whole.is_some())
                    && !is_one_sided
                    && figures.difference().is_some(),
                named,
                wrapper: matched.is_wrapper(table, index),
                with_parent,
                row: path.rows.last().copied().flatten(),
            });
        }
        mark_repeats(table, &mut regions[first..]);
    }
    for name in named {
        check_named(name, &regions, gate)?;
    }
    let size = |region: &RegionChange| region.figures.difference().map_or(-1.0, f64::abs);
    regions.sort_by(|a, b| {
        let by_name = || (&a.profile, a.path.order()).cmp(&(&b.profile, b.path.order()));
        a.unit
            .cmp(b.unit)
            .then(size(b).total_cmp(&size(a)))
            .then_with(by_name)
    });
    Ok(regions)
}

/// Marks each region that has about the same change as both its parent and one of its children.
fn mark_repeats(table: &Table<'_>, regions: &mut [RegionChange]) {
    let repeated_parent = |path: usize, regions: &[RegionChange]| {
        let parent = table.paths[path]
            .parent
            .filter(|&parent| !regions[parent].wrapper)?;
        let own = regions[path].figures.difference()?;
        let outer = regions[parent].figures.difference()?;
        ((own - outer).abs() < outer.abs() * SAME_CHANGE).then_some(parent)
    };
    for path in 0..regions.len() {
        if let Some(parent) = repeated_parent(path, regions) {
            regions[parent].with_parent |= repeated_parent(parent, regions).is_some();
        }
    }
}

/// A gate on a region that cannot be compared would pass for ever.
fn check_named(name: &str, regions: &[RegionChange], gate: Gate) -> Result<(), Error> {
    let mut found = regions
        .iter()
        .filter(|region| region.path.name() == name)
        .peekable();
    let region = name.to_owned();
    if found.peek().is_none() {
        return Err(Error::RegionNotShared { region });
    }
    let is_one_sided =
        |change: &RegionChange| change.figures.base.is_none() || change.figures.new.is_none();
    if gate.is_set && found.all(is_one_sided) {
        return Err(Error::RegionOnOneSide { region });
    }
    Ok(())
}
