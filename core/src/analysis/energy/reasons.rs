//! Why a component is not simply measured, and whose energy it is.

use super::meters::{Figure, Meters};
use super::{Components, Method, Scope};
use crate::model::recording::{Caveat, Owner, Part, Role, Watch};
use crate::prelude::*;

/// Something that a reader must know of a component's figure, or of its lack of one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reason {
    /// What its sensor said when the job was recorded.
    Stored(String),
    NoReadings(Part),
    NeverMoved(Part),
    /// It is modelled at so many watts a core.
    CpuModel(f64),
    DiskModel {
        speed: f64,
        active_watts: f64,
        idle_watts: f64,
    },
    NetworkBytesLeftOut,
    NoIo,
    NoDiskSettings,
    ModelsOff,
    /// The counter of the GPU in this kind of module holds all of it.
    WithinModule(String),
    /// The same, of some of the node's sockets.
    PartlyWithinModule(String),
    /// This GPU figure is of whole modules of this kind.
    WholeModule(String),
    /// What the counter covers on this kind of module is not established.
    ModuleScopeUnknown(String),
    /// The run has only the scheduler's figure.
    WithinAccounting,
    AllGpusAssumed,
    NoGpuIsTheJobs,
    SlicedGpu,
    Integrated,
    ScaledToNodeMeter,
    NoRoomUnderNodeMeter,
}

/// The reasons for one component.
pub(super) struct Explanation {
    pub reasons: Vec<Reason>,
    pub scope: Scope,
}

pub(super) fn explain(
    meters: &Meters<'_>,
    figures: &Components<Option<Figure>>,
) -> Components<Explanation> {
    let mut explanations = Components {
        cpu: cpu(meters, figures.cpu),
        dram: Explanation {
            reasons: of_counters(meters, Part::Dram, Role::Dram, figures.dram.is_some()),
            scope: Scope::Node,
        },
        gpu: gpu(meters, figures.gpu),
        disk: Explanation {
            reasons: disk(meters),
            scope: Scope::Job,
        },
    };
    for (explanation, figure) in explanations.each_mut().into_iter().zip(figures.each()) {
        let Some(figure) = figure else { continue };
        if matches!(figure.method, Method::Integrated | Method::Mixed) {
            explanation.reasons.push(Reason::Integrated);
        }
        if meters.fit.factor(figure.method) < 1.0 {
            explanation.reasons.push(Reason::ScaledToNodeMeter);
        }
    }
    explanations
}

fn stored(meters: &Meters<'_>, part: Part) -> Option<Reason> {
    let mut recordings = meters.node.recordings.iter();
    let text = recordings.find_map(|(_, recording)| recording.reasons.get(&part))?;
    Some(Reason::Stored(text.clone()))
}

/// Why a component's counters gave no figure, or not a whole one.
fn of_counters(meters: &Meters<'_>, part: Part, role: Role, is_measured: bool) -> Vec<Reason> {
    let module = meters.module_that_holds(role).map(str::to_owned);
    let reason = match (module, is_measured) {
        (Some(module), true) => Some(Reason::PartlyWithinModule(module)),
        (Some(module), false) => Some(Reason::WithinModule(module)),
        (None, true) => {
            let has_unread = meters.counted(role).any(|meter| !meter.track.was_read);
            stored(meters, part).filter(|_| has_unread)
        }
        (None, false) if meters.of_role(role).any(|meter| meter.never_moved()) => {
            Some(Reason::NeverMoved(part))
        }
        (None, false) => stored(meters, part).or(Some(Reason::NoReadings(part))),
    };
    reason.into_iter().collect()
}

fn cpu(meters: &Meters<'_>, figure: Option<Figure>) -> Explanation {
    let is_measured = figure.is_some_and(|figure| figure.method != Method::Model);
    let mut reasons = of_counters(meters, Part::Cpu, Role::Cpu, is_measured);
    let mut scope = Scope::Node;
    match (meters.core_watts(), figure) {
        (Some(watts), Some(_)) => {
            reasons.insert(0, Reason::CpuModel(watts));
            scope = Scope::Job;
        }
        (Some(_), None) if meters.fit.factor(Method::Model) == 0.0 => {
            reasons.push(Reason::NoRoomUnderNodeMeter);
        }
        (None, None) if meters.module_that_holds(Role::Cpu).is_none() => {
            reasons.push(Reason::ModelsOff);
        }
        _ => {}
    }
    Explanation { reasons, scope }
}

fn gpu(meters: &Meters<'_>, figure: Option<Figure>) -> Explanation {
    if figure.is_none() {
        let are_all_others = meters.of_role(Role::Gpu).next().is_some() && !meters.has_gpus();
        let reasons = if are_all_others {
            vec![Reason::NoGpuIsTheJobs]
        } else {
            of_counters(meters, Part::Gpu, Role::Gpu, false)
        };
        return Explanation {
            reasons,
            scope: Scope::Job,
        };
    }
    // Each of these makes the figure wider than the job's own GPUs.
    let mut reasons = Vec::new();
    let counted = || meters.counted(Role::Gpu);
    let module = counted().find_map(|meter| meter.counter.module.as_ref());
    let is_whole_module = module.is_some_and(|module| !module.also_covers.is_empty());
    let is_assumed = counted().any(|meter| meter.counter.owner != Owner::Job);
    if is_assumed {
        reasons.push(Reason::AllGpusAssumed);
    }
    if counted().any(|meter| meter.track.channel.caveats.contains(&Caveat::Sliced)) {
        reasons.push(Reason::SlicedGpu);
    }
    if let Some(module) = module.filter(|_| is_whole_module) {
        reasons.push(Reason::WholeModule(module.name.clone()));
    }
    let scope = if reasons.is_empty() {
        Scope::Job
    } else {
        Scope::Node
    };
    if let Some(module) = module.filter(|_| !is_whole_module) {
        reasons.push(Reason::ModuleScopeUnknown(module.name.clone()));
    }
    Explanation { reasons, scope }
}

fn disk(meters: &Meters<'_>) -> Vec<Reason> {
    if meters.node.recordings[0].1.start.watch == Watch::Imported {
        return vec![Reason::NoIo];
    }
    let Some((speed, active_watts, idle_watts)) = meters.settings.disk_model() else {
        let reason = if meters.settings.no_model {
            Reason::ModelsOff
        } else {
            Reason::NoDiskSettings
        };
        return vec![reason];
    };
    if meters.disk_seconds(&meters.node.span).is_none() {
        return vec![Reason::NoIo];
    }
    if meters.fit.factor(Method::Model) == 0.0 {
        return vec![Reason::NoRoomUnderNodeMeter];
    }
    let mut reasons = vec![Reason::DiskModel {
        speed,
        active_watts,
        idle_watts,
    }];
    if meters.local_share < 1.0 {
        reasons.push(Reason::NetworkBytesLeftOut);
    }
    reasons
}
