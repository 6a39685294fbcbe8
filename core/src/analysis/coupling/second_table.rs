//! Joins what two tables of one job say of its components.
//!
//! A table with a layout gives each component's ranks and its slowest rank's time, which decide the bottleneck. A table
//! of phases adds the average rank's time, and the waits as they were measured.

use super::{Component, Coupling, Finding};
use crate::assemble::lengths_agree;
use crate::prelude::*;

/// Leaves `coupling` as it is unless the two agree on the run's length and on every component's ranks.
pub(super) fn add(coupling: &mut Coupling, phases: Coupling) {
    let same_length = lengths_agree(coupling.seconds, phases.seconds);
    let pairs = counterparts(&coupling.components, &phases.components);
    let same_ranks = |&(own, other): &(usize, &Component)| {
        let own = coupling.components[own].ranks;
        own.is_none() || own == other.ranks
    };
    if !same_length || pairs.is_empty() || !pairs.iter().all(same_ranks) {
        return;
    }
    if coupling.basis.is_none() {
        *coupling = phases;
        return;
    }
    for (own, other) in pairs {
        coupling.components[own].mean_seconds = other.mean_seconds;
    }
    if phases.waiting_share.is_some() {
        coupling.waiting_share = phases.waiting_share;
        coupling.waiting_core_hours = phases.waiting_core_hours;
    }
    coupling.findings.push(Finding::SecondTable(phases.profile));
    let is_wait = |finding: &Finding| matches!(finding, Finding::LongestWait { .. });
    coupling
        .findings
        .extend(phases.findings.into_iter().filter(is_wait));
}

/// Pairs components by name. If each side has one left, that is the coupler under two names.
fn counterparts<'a>(own: &[Component], others: &'a [Component]) -> Vec<(usize, &'a Component)> {
    let mut others: Vec<_> = others.iter().collect();
    let mut pairs = Vec::new();
    let mut unpaired = Vec::new();
    for (index, component) in own.iter().enumerate() {
        match others.iter().position(|other| other.name == component.name) {
            Some(position) => pairs.push((index, others.remove(position))),
            None => unpaired.push(index),
        }
    }
    if let ([index], [other]) = (&unpaired[..], &others[..]) {
        pairs.push((*index, *other));
    }
    pairs
}
