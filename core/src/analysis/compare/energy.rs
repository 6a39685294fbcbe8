//! Energy before and after. Only what sensors measured, of the job alone, may fail a gate.

use core::fmt;

use serde::Serialize;

use super::gate::Gate;
use super::matched::Matched;
use super::region_energy::{self, RegionEnergyChange};
use super::windows::{self, Footing, WindowChange};
use super::{Change, RegionPath};
use crate::analysis::energy::{Component, Energy, Scope};
use crate::model::Warning;
use crate::model::warning::{EnergyBasis, StudyWarning};
use crate::prelude::*;

/// Readings that cover less of a run than this leave too much out to be gated.
const GATED_COVERAGE: f64 = 0.95;

/// Energy before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EnergyChange {
    /// All the components, however they were arrived at. It never fails.
    pub joules: Change,
    /// The interval of `joules`.
    pub interval: Option<[f64; 2]>,
    /// The components whose `gated` is true, together.
    pub gated: Change,
    /// Every run's total has the same components, measured or modelled alike.
    pub comparable: bool,
    /// Part of some run's total is from a model.
    pub modelled: bool,
    /// Part of some run's total is from sensors.
    #[serde(skip)]
    pub measured: bool,
    /// Each component that some run has.
    pub components: Vec<ComponentChange>,
    /// Each marked window that both sides have, the greatest change first.
    pub windows: Vec<WindowChange>,
    /// Each region that is resolved in every run, the greatest change first.
    pub regions: Vec<RegionEnergyChange>,
    /// The path of the one that explains half of the change or more, if one does.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<String>>"))]
    pub cause: Option<RegionPath>,
    /// Its index among the `regions`, and its share of the change.
    #[serde(skip)]
    pub(crate) cause_index: Option<(usize, f64)>,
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
    pub reason: Option<NotGated>,
}

/// Why a component's energy does not count towards the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum NotGated {
    /// Some run has no figure.
    #[serde(rename = "missing from a run")]
    Missing,
    /// Some run's figure is from a model.
    #[serde(rename = "modelled")]
    Modelled,
    /// Some run's figure is of a whole node that ran other jobs too.
    #[serde(rename = "includes other jobs on a shared node")]
    SharedNode,
    /// Some run's readings have large gaps.
    #[serde(rename = "readings cover only part of a run")]
    Partial,
}

/// The value that the JSON has.
impl fmt::Display for NotGated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What each component's figure rests on.
pub(crate) fn bases(energy: &Energy) -> [EnergyBasis; 4] {
    energy
        .components
        .labelled()
        .map(|(_, component)| match component {
            Component { joules: None, .. } => EnergyBasis::Missing,
            Component {
                modelled_joules: Some(_),
                ..
            } => EnergyBasis::Modelled,
            _ => EnergyBasis::Measured,
        })
}

impl Energy {
    /// Whether each component's figure is wholly or partly from a model, in the order of `labelled`.
    pub fn modelled(&self) -> [bool; 4] {
        bases(self).map(|basis| basis == EnergyBasis::Modelled)
    }
}

pub(super) fn compare(
    matched: &Matched<'_>,
    gate: Gate,
    named: &[String],
    warnings: &mut Vec<Warning>,
) -> Option<EnergyChange> {
    let summaries = matched.summaries;
    let recorded = summaries
        .each
        .iter()
        .map(|summary| summary.energy.as_ref().filter(|each| each.joules.is_some()));
    let Some(energies) = recorded.clone().collect::<Option<Vec<_>>>() else {
        if recorded.flatten().next().is_some() {
            warnings.push(StudyWarning::EnergyOfSomeRuns.into());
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
    let mut components = Vec::new();
    let mut gated = Vec::new();
    let mut unlike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut unlike_models = Vec::new();
    for (index, (name, _)) in energies[0].components.labelled().into_iter().enumerate() {
        let bases: Vec<_> = energies.iter().map(|energy| bases(energy)[index]).collect();
        let (baselines, candidates) = bases.split_at(matched.baselines().end);
        if bases.iter().all(|&basis| basis == EnergyBasis::Missing) {
            continue;
        }
        let mut alike = bases.iter().all(|&basis| basis == bases[0]);
        let first = component(energies[0], index).models();
        if alike
            && !energies
                .iter()
                .all(|energy| component(energy, index).models() == first)
        {
            unlike_models.push(name);
            alike = false;
        }
        let mut different = BTreeSet::from_iter(&bases).into_iter();
        if let (Some(&one), Some(&other)) = (different.next(), different.next()) {
            unlike.entry([one, other]).or_default().push(name);
        }
        let reason = energies
            .iter()
            .filter_map(|energy| obstacles_to_gating(energy)[index])
            .min();
        if reason.is_none() {
            gated.push(index);
        }
        components.push(ComponentChange {
            name,
            figures: gate
                .open()
                .judge(&each(&|energy| component(energy, index).joules))
                .only_if(alike),
            base_modelled: baselines.contains(&EnergyBasis::Modelled),
            new_modelled: candidates.contains(&EnergyBasis::Modelled),
            gated: reason.is_none(),
            reason,
        });
    }
    let comparable = unlike.is_empty() && unlike_models.is_empty();
    if !unlike_models.is_empty() {
        warnings.push(StudyWarning::UnlikeModels(unlike_models).into());
    }
    for (bases, components) in unlike {
        warnings.push(StudyWarning::UnlikeComponents { components, bases }.into());
    }
    let joules = gate
        .open()
        .judge(&each(&|energy| energy.joules))
        .only_if(comparable);
    let gated_sum = gate.judge(&each(&|energy| {
        energy.components.sum_of(&gated, |each| each.joules)
    }));
    let footing = Footing {
        gated: &gated,
        gated_joules: gated_sum.base,
        comparable,
    };
    let regions = region_energy::compare(matched, gate);
    let cause = joules
        .difference()
        .filter(|_| comparable)
        .and_then(|change| region_energy::cause(&regions, change));
    Some(EnergyChange {
        cause: cause.map(|(index, _)| regions[index].path.clone()),
        cause_index: cause,
        regions,
        joules,
        interval: joules.interval,
        gated: gated_sum,
        windows: windows::energy(summaries, gate, named, &footing),
        comparable,
        measured: energies
            .iter()
            .any(|energy| energy.measured_joules > Some(0.0)),
        modelled: components
            .iter()
            .any(|each| each.base_modelled || each.new_modelled),
        components,
    })
}

fn component(energy: &Energy, index: usize) -> &Component {
    energy.components.labelled()[index].1
}

/// Why each of a run's components cannot be gated, in the order of `labelled`.
pub(crate) fn obstacles_to_gating(energy: &Energy) -> [Option<NotGated>; 4] {
    let bases = bases(energy);
    core::array::from_fn(|index| {
        let component = component(energy, index);
        let is_shared = energy.shared_node == Some(true) && component.scope == Some(Scope::Node);
        let is_partial = component
            .coverage
            .is_some_and(|share| share < GATED_COVERAGE);
        match bases[index] {
            EnergyBasis::Missing => Some(NotGated::Missing),
            EnergyBasis::Modelled => Some(NotGated::Modelled),
            EnergyBasis::Measured if is_shared => Some(NotGated::SharedNode),
            EnergyBasis::Measured if is_partial => Some(NotGated::Partial),
            EnergyBasis::Measured => None,
        }
    })
}
