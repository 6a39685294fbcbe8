//! Energy before and after. Only what sensors measured, of the job alone, may fail a gate.

use serde::Serialize;

use super::change::Gate;
use super::summaries::Summaries;
use super::{Change, join};
use crate::analysis::energy::{Component, Energy, Method, Scope};
use crate::prelude::*;

/// Readings that cover less of a run than this leave too much out to be gated.
const FULL_COVERAGE: f64 = 0.95;

/// Energy before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EnergyChange {
    /// All the components, however they were arrived at. It never fails.
    pub joules: Change,
    /// The components whose `gated` is true, together.
    pub gated: Change,
    /// Every run's total has the same components, measured or modelled alike.
    pub comparable: bool,
    /// Part of some run's total is from a model.
    pub modelled: bool,
    /// Each component that some run has.
    pub components: Vec<ComponentChange>,
}

/// One component's energy before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ComponentChange {
    /// `CPU`, `DRAM`, `GPU` or `Disk`.
    pub name: &'static str,
    /// Its joules.
    #[serde(flatten)]
    pub figures: Change,
    /// A baseline's figure is from a model.
    pub base_modelled: bool,
    /// The candidate's figure is from a model.
    pub new_modelled: bool,
    /// Whether it counts towards the gate.
    pub gated: bool,
    /// Why it does not.
    pub reason: Option<&'static str>,
}

/// What a figure rests on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Basis {
    Measured,
    Modelled,
    Missing,
}

/// What each component's figure rests on.
pub(crate) fn bases(energy: &Energy) -> [Basis; 4] {
    let components = energy.components.labelled().map(|(_, component)| component);
    let of_models = components
        .iter()
        .filter(|each| each.method == Method::Model)
        .filter_map(|each| each.joules);
    // `mixed` may mean counters beside power readings, which is still all measured.
    let of_models = of_models.sum::<f64>();
    let mixed_has_model = energy
        .modelled_joules
        .is_some_and(|modelled| modelled > of_models * (1.0 + 1e-9));
    components.map(|component| match component.method {
        _ if component.joules.is_none() => Basis::Missing,
        Method::Model => Basis::Modelled,
        Method::Mixed if mixed_has_model => Basis::Modelled,
        _ => Basis::Measured,
    })
}

impl Energy {
    /// Whether each component's figure is wholly or partly from a model, in the order of `labelled`.
    pub fn modelled(&self) -> [bool; 4] {
        bases(self).map(|basis| basis == Basis::Modelled)
    }
}

pub(super) fn compare(
    summaries: &Summaries,
    gate: Gate,
    warnings: &mut Vec<String>,
) -> Option<EnergyChange> {
    let recorded = summaries
        .each
        .iter()
        .map(|summary| summary.energy.as_ref().filter(|each| each.joules.is_some()));
    let Some(energies) = recorded.clone().collect::<Option<Vec<_>>>() else {
        if recorded.flatten().next().is_some() {
            warnings.push("not every run has an energy figure, so energy is not compared".into());
        }
        return None;
    };
    let each = |figure: &dyn Fn(&Energy) -> Option<f64>| -> Vec<_> {
        energies
            .iter()
            .enumerate()
            .map(|(run, energy)| summaries.compared(run, figure(energy)))
            .collect()
    };
    let (mut components, mut gated) = (Vec::new(), Vec::new());
    let mut unlike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, (name, _)) in energies[0].components.labelled().into_iter().enumerate() {
        let bases: Vec<_> = energies.iter().map(|energy| bases(energy)[index]).collect();
        let (new, baselines) = bases.split_last()?;
        if bases.iter().all(|&basis| basis == Basis::Missing) {
            continue;
        }
        let alike = baselines.iter().all(|basis| basis == new);
        if !alike {
            let ways = [
                (Basis::Measured, "measured"),
                (Basis::Modelled, "modelled"),
                (Basis::Missing, "missing"),
            ];
            let ways: Vec<_> = ways
                .iter()
                .filter(|(basis, _)| bases.contains(basis))
                .map(|(_, word)| *word)
                .collect();
            unlike.entry((ways[0], ways[1])).or_default().push(name);
        }
        let reason = why_not_gated(&energies, index, &bases);
        gated.extend(reason.is_none().then_some(index));
        components.push(ComponentChange {
            name,
            figures: gate
                .open()
                .judge(&each(&|energy| component(energy, index).joules))
                .only_if(alike),
            base_modelled: baselines.contains(&Basis::Modelled),
            new_modelled: *new == Basis::Modelled,
            gated: reason.is_none(),
            reason,
        });
    }
    let comparable = unlike.is_empty();
    for ((one, other), names) in unlike {
        let names = join(names);
        warnings.push(format!(
            "{names} energy is {one} in one run and {other} in another, so it is not compared"
        ));
    }
    let gated_sum = |energy: &Energy| {
        gated
            .iter()
            .map(|&index| component(energy, index).joules)
            .reduce(|a, b| Some(a? + b?))?
    };
    Some(EnergyChange {
        joules: gate
            .open()
            .judge(&each(&|energy| energy.joules))
            .only_if(comparable),
        gated: gate.judge(&each(&gated_sum)),
        comparable,
        modelled: components
            .iter()
            .any(|each| each.base_modelled || each.new_modelled),
        components,
    })
}

fn component(energy: &Energy, index: usize) -> &Component {
    energy.components.labelled()[index].1
}

fn why_not_gated(energies: &[&Energy], index: usize, bases: &[Basis]) -> Option<&'static str> {
    let is_shared = |energy: &&Energy| {
        energy.shared_node == Some(true) && component(energy, index).scope == Some(Scope::Node)
    };
    let is_partial = |energy: &&Energy| {
        component(energy, index)
            .coverage
            .is_some_and(|share| share < FULL_COVERAGE)
    };
    if bases.contains(&Basis::Missing) {
        Some("missing from a run")
    } else if bases.contains(&Basis::Modelled) {
        Some("modelled")
    } else if energies.iter().any(is_shared) {
        Some("includes other jobs on a shared node")
    } else {
        energies
            .iter()
            .any(is_partial)
            .then_some("readings cover only part of a run")
    }
}
