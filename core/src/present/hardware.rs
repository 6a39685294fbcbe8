//! The CPUs and GPUs that a recorded run had.

use super::Fact;
use super::text::{count, join};
use crate::analysis::energy::Energy;
use crate::model::recording::Role;
use crate::prelude::*;

/// The models of the nodes' CPUs.
pub(super) fn cpus(energy: &Energy) -> Option<String> {
    let hosts = energy.hosts.iter();
    let models = BTreeSet::from_iter(hosts.filter_map(|host| host.cpu_model.as_deref()));
    (!models.is_empty()).then(|| join(models))
}

/// The job's GPUs on all nodes, as in `4 × NVIDIA H100`.
pub(super) fn gpus(energy: &Energy) -> Option<String> {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    for device in &energy.devices {
        if device.counted && device.component == Role::Gpu {
            let model = device.model.as_deref().unwrap_or("unnamed model");
            *counts.entry(model).or_default() += 1;
        }
    }
    let has_names = energy.devices.iter().any(|device| device.model.is_some());
    let each = counts.into_iter();
    let each = each.map(|(model, number)| format!("{} × {model}", count(number)));
    Some(join(each)).filter(|text| has_names && !text.is_empty())
}

pub(super) fn facts(energy: &Energy) -> Vec<Fact> {
    let mut facts = Vec::from_iter(cpus(energy).map(|models| Fact::new("CPU", models)));
    facts.extend(gpus(energy).map(|models| Fact::new("GPUs", models)));
    facts
}
