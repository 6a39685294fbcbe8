//! Doubts about one node's energy that are worth a warning.

use super::meters::{Meter, Meters};
use super::node_meter::Fit;
use crate::model::recording::{CounterFault, Owner, Role};
use crate::model::warning::EnergyDoubt;
use crate::prelude::*;

/// A few failed readings at a recording's edge, which cost less than the rest of this, are not worth a warning.
pub(super) const NEARLY_FULL_COVERAGE: f64 = 0.99;
/// In less time than this, a working counter may not have been updated.
const LEAST_SECONDS_TO_MOVE: f64 = 1.0;

pub(super) fn doubts(meters: &Meters<'_>) -> Vec<EnergyDoubt> {
    let seconds = meters.node.seconds();
    let mut doubts = Vec::new();
    for meter in &meters.meters {
        let has_stand_in = !meter.counted
            && (meters.counted(meter.role()).next().is_some()
                || meters.module_that_holds(meter.role()).is_some());
        let matters = Role::COMPONENTS.contains(&meter.role())
            && meter.counter.owner != Owner::Others
            && !has_stand_in;
        let device = meter.track.channel.name().to_owned();
        if meter.never_moved() {
            if matters && (meter.counted || seconds >= LEAST_SECONDS_TO_MOVE) {
                doubts.push(EnergyDoubt::NeverMoved { device });
            }
        } else if meter.counted && !matches!(meter.role(), Role::Zone | Role::Step) && seconds > 0.0
        {
            doubts.extend(partial_coverage(meters, meter, device));
        }
    }
    match meters.fit {
        Fit::MeasuredScaled(_) => doubts.push(EnergyDoubt::PartsAboveNodeMeter),
        Fit::MeterTooLow => doubts.push(EnergyDoubt::NodeMeterTooLow),
        Fit::Within | Fit::ModelsScaled(_) => {}
    }
    if meters.disk_seconds(&meters.node.span) > Some(seconds) {
        doubts.push(EnergyDoubt::DiskTooSlow);
    }
    doubts
}

fn partial_coverage(meters: &Meters<'_>, meter: &Meter<'_>, device: String) -> Option<EnergyDoubt> {
    // With no fault, the rest is time in which no recording held the device.
    let fault = *meter.track.faults.first()?;
    let covered = meter
        .over(&meters.node.span)
        .map_or(0.0, |figure| figure.covered);
    let coverage = covered / meters.node.seconds();
    let enough = if fault == CounterFault::NoAnswer {
        NEARLY_FULL_COVERAGE
    } else {
        1.0 - 1e-9
    };
    (coverage < enough).then_some(EnergyDoubt::Partial {
        device,
        fault,
        covered_thousandths: (coverage * 1000.0) as u32,
    })
}
