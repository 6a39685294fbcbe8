//! The counters whose energy can be given to regions.

use super::meters::Meters;
use super::{Method, Settings};
use crate::analysis::recording::{Node, Resolution};
use crate::model::recording::{Channel, EnergyCounter, Role, Trace};
use crate::prelude::*;

/// A counter that works and is a part of the run's joules.
pub(crate) struct Measured<'a> {
    pub channel: &'a Channel,
    pub counter: &'a EnergyCounter,
    pub trace: Trace,
    /// With any scaling down to the node's own meter.
    pub joules_per_unit: f64,
}

/// A node's counters of these roles, with every reading that was kept.
pub(crate) fn measured<'a>(node: &'a Node<'a>, roles: &[Role]) -> Vec<Measured<'a>> {
    Meters::of(node, &Settings::default(), Resolution::Finest).into_measured(roles)
}

impl<'a> Meters<'a> {
    pub(super) fn into_measured(self, roles: &[Role]) -> Vec<Measured<'a>> {
        let factor = self.fit.factor(Method::Counter);
        let mut measured = Vec::new();
        for meter in self.meters {
            if meter.counted && meter.works() && roles.contains(&meter.role()) {
                measured.push(Measured {
                    channel: meter.track.channel,
                    counter: meter.counter,
                    joules_per_unit: factor / meter.counter.units_per_joule,
                    trace: meter.track.trace,
                });
            }
        }
        measured
    }
}
