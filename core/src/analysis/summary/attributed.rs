//! Gives a run's tables their joules, and the run what is left.

use super::ProfileSummary;
use super::profiles::FileTable;
use crate::analysis::attribution::{self, RegionEnergy, TableEnergy};
use crate::analysis::energy::Energy;
use crate::assemble::align;
use crate::model::Warning;
use crate::model::recording::{Recording, Role};
use crate::model::warning::{EnergyWarning, Unplaced};
use crate::prelude::*;

/// Attributes the energy of a table's segment to it, if it has time stamps.
pub(super) fn add_to_table(
    summary: &mut ProfileSummary,
    table: FileTable<'_>,
    segments: &[Vec<&Recording>],
    warnings: &mut Vec<Warning>,
) {
    let Some(segment) = table
        .placed
        .segment
        .filter(|_| table.counts && !table.is_in_combined)
    else {
        return;
    };
    let mut problems = BTreeSet::new();
    let attributed = attribution::of_table(table.profile, &segments[segment], &mut problems);
    for problem in problems {
        // Stack samples are of use without joules, and most hosts cannot measure any.
        let is_usual = matches!(problem, Unplaced::NotMeasured { .. }) && attributed.is_none();
        if !(is_usual && summary.format.counts_samples()) {
            warnings.push(Warning::Energy(EnergyWarning::Unattributed {
                table: summary.title(),
                format: summary.format,
                is_partly: attributed.is_some(),
                problem,
            }));
        }
    }
    if let Some(attributed) = attributed {
        if let Some(share) = attributed.whole.large_share_while_off() {
            warnings.push(Warning::Energy(EnergyWarning::TracerOff {
                table: summary.title(),
                percent: libm::round(share * 100.0) as u32,
            }));
        }
        summary.attributed = Some(attributed.whole);
        for (row, energy) in summary.regions.iter_mut().zip(attributed.rows) {
            row.energy = energy.map(Box::new);
        }
    }
}

/// What was measured of these components over the whole run.
fn measured_joules(energy: &Energy, roles: &BTreeSet<Role>) -> f64 {
    let all = &energy.components;
    let mut joules = 0.0;
    for (role, component) in Role::COMPONENTS
        .into_iter()
        .zip([&all.cpu, &all.dram, &all.gpu])
    {
        if roles.contains(&role) {
            joules += component.joules.unwrap_or(0.0) - component.modelled_joules.unwrap_or(0.0);
        }
    }
    joules
}

/// Gives a sum over segments the energy of their tables. The energy of any other segment is untraced.
pub(super) fn add_to_sum(
    sum: &mut ProfileSummary,
    tables: &[&ProfileSummary],
    energy: Option<&Energy>,
) {
    let wholes: Vec<_> = tables
        .iter()
        .filter_map(|table| table.attributed.as_ref())
        .collect();
    let Some(energy) = energy.filter(|_| !wholes.is_empty()) else {
        return;
    };
    let mut whole = TableEnergy::default();
    for own in wholes {
        whole.components.extend(&own.components);
        whole.joules += own.joules;
        whole.outside_joules += own.outside_joules;
        whole.untraced_joules += own.untraced_joules;
        whole.joules_while_off += own.joules_while_off;
    }
    let of_others = (measured_joules(energy, &whole.components) - whole.joules).max(0.0);
    whole.joules += of_others;
    whole.untraced_joules += of_others;

    let all = [&*sum].into_iter().chain(tables.iter().copied());
    let nodes = align(all.map(|table| {
        table
            .regions
            .iter()
            .map(|row| (row.depth, row.name.as_str()))
    }));
    for node in nodes {
        let Some((&(0, index), others)) = node.rows.split_first() else {
            continue;
        };
        let mut total: Option<RegionEnergy> = None;
        let (mut covered, mut seconds) = (0.0, 0.0);
        for row in others
            .iter()
            .map(|&(table, row)| &tables[table - 1].regions[row])
        {
            let time = row.rank_seconds().unwrap_or(0.0);
            seconds += time;
            if let Some(own) = &row.energy {
                covered += time;
                total = Some(total.map_or_else(|| (**own).clone(), |total| total.plus(own)));
            }
        }
        let part = if seconds > 0.0 {
            covered / seconds
        } else {
            1.0
        };
        sum.regions[index].energy =
            total.map(|total| Box::new(total.covering(part).out_of(whole.joules)));
    }
    sum.attributed = Some(whole);
}

/// The rest that the run's best kind of trace leaves. Each kind divides the same energy in a way of its own.
pub(super) fn unattributed_joules(tables: &[&ProfileSummary]) -> Option<f64> {
    let attributed = tables.iter().filter(|table| table.attributed.is_some());
    let best = attributed
        .clone()
        .max_by_key(|table| table.format.spec().cause_priority)?;
    let of_kind = attributed.filter(|table| table.format == best.format);
    Some(
        of_kind
            .filter_map(|table| table.attributed.as_ref())
            .map(TableEnergy::rest)
            .sum(),
    )
}
