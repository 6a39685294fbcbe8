//! What a reader must know about a node's figures.

use super::meters::{Figure, Meters, STUCK_AFTER};
use super::{Components, Method, Scope};
use crate::analysis::recording::Role;
use crate::model::recording::{Caveat, Part, Source};
use crate::prelude::*;
use crate::present::text::{number, percent};

/// Less than this is worth a warning.
const FULL_COVERAGE: f64 = 0.99;
const MODELS_OFF: &str = "models are turned off by --no-model";

/// Why each component is not simply measured, and whose energy it is.
pub(super) fn explain(
    meters: &Meters<'_>,
    figures: &Components<Option<Figure>>,
) -> Components<(Vec<String>, Scope)> {
    let stored = |part| {
        meters
            .node
            .recordings
            .iter()
            .find_map(|(_, recording)| recording.reason(part))
            .map(str::to_owned)
    };
    let unread = |part, what: &str| match part {
        Part::Cpu if meters.is_stuck(Role::Cpu) => format!("no {what} moved"),
        Part::Dram if meters.is_stuck(Role::Dram) => format!("no {what} moved"),
        _ => stored(part).unwrap_or_else(|| format!("no {what} gave readings")),
    };
    let in_module =
        "it is within the GPU's figure, since a Grace Hopper counter covers the whole module";
    let is_module = meters.has_gpu_that(Caveat::IncludesCpu);

    let cpu = match (meters.core_watts(), figures.cpu) {
        _ if is_module => (vec![format!("not modelled: {in_module}")], Scope::Node),
        (Some(watts), Some(_)) => {
            let model = format!(
                "modelled as the job's CPU time at {} W a core",
                number(watts)
            );
            (vec![model, unread(Part::Cpu, "CPU counter")], Scope::Job)
        }
        (_, Some(_)) => (
            stored(Part::Cpu)
                .filter(|_| has_silent(meters, Role::Cpu))
                .into_iter()
                .collect(),
            Scope::Node,
        ),
        (None, None) => (
            vec![unread(Part::Cpu, "CPU counter"), MODELS_OFF.into()],
            Scope::Node,
        ),
        (Some(_), None) => (vec![unread(Part::Cpu, "CPU counter")], Scope::Node),
    };
    let dram = match figures.dram {
        _ if is_module => vec![in_module.into()],
        Some(_) => stored(Part::Dram)
            .filter(|_| has_silent(meters, Role::Dram))
            .into_iter()
            .collect(),
        None => vec![unread(Part::Dram, "memory counter")],
    };
    let gpu = figures.gpu.map_or_else(
        || (vec![unread(Part::Gpu, "GPU")], Scope::Job),
        |figure| gpu(meters, figure),
    );
    Components {
        cpu,
        dram: (dram, Scope::Node),
        gpu,
        disk: (disk(meters, figures.disk.is_some()), Scope::Job),
    }
}

fn has_silent(meters: &Meters<'_>, role: Role) -> bool {
    meters.counted(role).any(|meter| !meter.sensor.was_read)
}

fn gpu(meters: &Meters<'_>, figure: Figure) -> (Vec<String>, Scope) {
    let is_cray = meters
        .counted(Role::Gpu)
        .any(|meter| meter.channel.source == Source::Cray);
    let wider = [
        (
            is_cray,
            "Cray's counters cover all of the node's accelerators, whoever uses them",
        ),
        (
            meters.has_gpu_that(Caveat::Assumed),
            "all of the node's GPUs are assumed to be the job's, since CUDA_VISIBLE_DEVICES is not set",
        ),
        (
            meters.has_gpu_that(Caveat::Sliced),
            "this is the whole of a card that is shared through MIG; the job's own share is unknown",
        ),
        (
            meters.has_gpu_that(Caveat::IncludesCpu),
            "this is the whole Grace Hopper module, its CPU and memory included",
        ),
    ];
    let mut reasons: Vec<_> = wider
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|&(_, text)| text.to_owned())
        .collect();
    let scope = if reasons.is_empty() {
        Scope::Job
    } else {
        Scope::Node
    };
    if figure.method != Method::Counter {
        reasons.push("integrated from power readings where there is no energy counter".into());
    }
    (reasons, scope)
}

fn disk(meters: &Meters<'_>, is_modelled: bool) -> Vec<String> {
    let settings = &meters.settings;
    match settings.disk_model() {
        Some((speed, active, idle)) if is_modelled => {
            let (speed, active, idle) = (
                crate::present::text::quantity(speed, "B/s"),
                number(active),
                number(idle),
            );
            let mut reasons = vec![format!(
                "modelled from the job's bytes at {speed}, {active} W active and {idle} W idle"
            )];
            if meters.local_share < 1.0 {
                reasons.push("bytes that went to a network file system are left out".into());
            }
            reasons
        }
        Some(_) => vec!["the job's I/O was not recorded".into()],
        None if settings.no_model => vec![MODELS_OFF.into()],
        None => {
            vec![
                "to model it, give --disk nvme|ssd|hdd, or --disk-speed, --disk-active-watts and --disk-idle-watts"
                    .into(),
            ]
        }
    }
}

/// Doubts about a node's figures. They do not name the node, so that like ones can be gathered.
pub(super) fn doubts(meters: &Meters<'_>) -> Vec<String> {
    let (span, seconds) = (&meters.node.span, meters.node.seconds());
    let mut doubts = Vec::new();
    if meters.is_stuck(Role::Cpu) && meters.counted(Role::Cpu).next().is_none() {
        doubts
            .push("the CPU's counters never moved, as in some virtual machines, so its energy is not measured".into());
    }
    for meter in meters
        .meters
        .iter()
        .filter(|meter| meter.counted && seconds > 0.0)
    {
        let name = meter
            .channel
            .label
            .as_deref()
            .unwrap_or(meter.channel.name());
        let figure = meter.over(span);
        let coverage = figure.map_or(0.0, |figure| figure.covered / seconds);
        let cause = match &meter.sensor {
            sensor if sensor.silences > 0 => "was left unread for long enough to wrap unseen",
            sensor if sensor.restarts > 0 => "had its counter restart",
            // A GPU that a later rank brought was not the job's before.
            sensor
                if coverage < FULL_COVERAGE
                    && (sensor.ended_unread || sensor.has_missed && coverage < 0.5) =>
            {
                "did not always answer"
            }
            _ => {
                if seconds >= STUCK_AFTER
                    && meter.role == Role::Cpu
                    && figure.is_some_and(|figure| figure.joules == 0.0)
                {
                    doubts.push(format!(
                        "the counter of {name} never moved, as in some virtual machines; its 0 J is no measurement"
                    ));
                }
                continue;
            }
        };
        doubts.push(format!(
            "{name} {cause}, so its energy is too low: readings cover {} of the run",
            percent(coverage)
        ));
    }
    if meters
        .disk_seconds(span)
        .is_some_and(|needed| needed > seconds)
    {
        doubts.push(
            "the job moved more bytes than the disk could have in the time, so --disk-speed is set too low; \
             the disk is taken as active throughout"
                .into(),
        );
    }
    doubts
}
