//! Which regions' energy changed. Only what the meters told apart in every run is compared.

use serde::Serialize;

use super::gate::Gate;
use super::matched::{Matched, Table};
use super::{Change, RegionPath};
use crate::analysis::attribution::parts::holders;
use crate::prelude::*;

/// A part explains a change if it has this much of all the change in that direction, and of the change of the whole.
const MOST_OF_IT: f64 = 0.5;

/// The energy before and after of a region that is resolved in every run that has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RegionEnergyChange {
    /// The title of its table.
    pub profile: String,
    /// The names from the top of its tree down to its own.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub path: RegionPath,
    /// Its name, with enough of its path to tell it from others.
    pub label: String,
    /// Whether the figures are of all of it. If not, they leave out the resolved regions within it.
    pub whole: bool,
    /// Its joules. They never fail a gate.
    pub joules: Change,
    /// Its mean power, if it is `whole`.
    pub watts: Change,
}

impl RegionEnergyChange {
    /// What it is called in a sentence or a table.
    pub fn name(&self) -> String {
        if self.whole {
            self.label.clone()
        } else {
            format!("the rest of {}", self.label)
        }
    }

    fn difference(&self) -> f64 {
        self.joules.difference().unwrap_or(0.0)
    }
}

/// The parts of the best kind of trace that has joules in every run, the greatest change first.
pub(super) fn compare(matched: &Matched<'_>, gate: Gate) -> Vec<RegionEnergyChange> {
    let is_attributed_alike = |table: &&Table<'_>| {
        let mut each = table
            .profiles
            .iter()
            .map(|profile| Some(&(*profile)?.attributed.as_ref()?.components));
        let first = each.next().flatten();
        first.is_some() && each.all(|components| components == first) && !table.saw_unlike_parts()
    };
    let tables = matched.tables.iter().filter(is_attributed_alike);
    let best = tables
        .clone()
        .max_by_key(|table| table.format.spec().cause_priority);
    let mut changes = Vec::new();
    for table in tables.filter(|table| Some(table.format) == best.map(|best| best.format)) {
        changes.extend(of_table(matched, table, gate));
    }
    changes.sort_by(|a, b| b.difference().abs().total_cmp(&a.difference().abs()));
    changes
}

fn of_table(matched: &Matched<'_>, table: &Table<'_>, gate: Gate) -> Vec<RegionEnergyChange> {
    let runs = 0..table.profiles.len();
    let energy = |path: usize, run: usize| table.row(path, run)?.energy.as_deref();
    let parents: Vec<_> = table.paths.iter().map(|path| path.parent).collect();
    let holders = holders(&parents, |path| {
        let mut rows = runs.clone().filter_map(|run| table.row(path, run));
        rows.all(|row| row.energy.as_ref().is_some_and(|own| own.resolved))
    });
    let mut parts: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    let mut divided = BTreeSet::new();
    for (path, &holder) in holders.iter().enumerate() {
        let Some(holder) = holder else { continue };
        let sums = parts.entry(holder).or_insert_with(|| vec![0.0; runs.len()]);
        for (run, sum) in sums.iter_mut().enumerate() {
            *sum += energy(path, run).map_or(0.0, |own| own.self_joules);
        }
        if holder == path {
            divided.extend(parents[path].and_then(|parent| holders[parent]));
        }
    }
    let labels = table.labels();
    let mut changes = Vec::new();
    for (path, sums) in parts {
        let whole = !divided.contains(&path);
        let joules = runs
            .clone()
            .map(|run| matched.compared(table, run, Some(sums[run])));
        let watts = runs
            .clone()
            .map(|run| energy(path, run)?.watts.filter(|_| whole));
        changes.push(RegionEnergyChange {
            profile: table.title.clone(),
            path: table.names.path(path),
            label: labels[path].clone(),
            whole,
            joules: gate.open().judge(&Vec::from_iter(joules)),
            watts: gate.open().judge(&Vec::from_iter(watts)),
        });
    }
    changes
}

/// The index of the part that explains most of a change of this many joules in the whole, and its share of all the
/// change in that direction.
pub(super) fn cause(regions: &[RegionEnergyChange], of_whole: f64) -> Option<(usize, f64)> {
    let along = |region: &RegionEnergyChange| (region.difference() * of_whole.signum()).max(0.0);
    let all = regions.iter().map(along).sum::<f64>().max(of_whole.abs());
    let largest = regions.iter().position(|region| along(region) > 0.0)?;
    let share = along(&regions[largest]) / all;
    (share >= MOST_OF_IT && of_whole != 0.0).then_some((largest, share))
}
