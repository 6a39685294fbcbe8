//! Adds up each counter's own energy over a run's segments.

use super::meters::Meters;
use super::tally::coverage;
use super::{Device, Method, sum};
use crate::model::recording::Role;
use crate::prelude::*;

/// A device, with the seconds that it covered and those that it should have.
struct Entry {
    device: Device,
    covered: f64,
    due: f64,
}

#[derive(Default)]
pub(super) struct Devices {
    entries: Vec<Entry>,
    /// By host, sensor and device.
    indices: BTreeMap<[String; 3], usize>,
}

impl Devices {
    pub(super) fn add(&mut self, meters: &Meters<'_>) {
        for meter in &meters.meters {
            let channel = meter.track.channel;
            let figure = meter.over(&meters.node.span);
            let device = Device {
                host: meters.node.host.to_string(),
                component: meter.role(),
                device: channel.device.clone().unwrap_or_default(),
                label: channel.label.clone(),
                model: channel.model.clone(),
                source: channel.source.clone(),
                counted: meter.counted && Role::COMPONENTS.contains(&meter.role()),
                joules: figure.map(|figure| figure.joules),
                active_joules: figure.and_then(|figure| figure.active_joules),
                method: figure.map_or(Method::Missing, |figure| figure.method),
                coverage: None,
            };
            self.merge(Entry {
                device,
                covered: figure.map_or(0.0, |figure| figure.covered),
                due: meters.node.seconds(),
            });
        }
    }

    fn merge(&mut self, new: Entry) {
        let key = [&new.device.host, &new.device.source, &new.device.device].map(String::clone);
        let index = *self.indices.entry(key).or_insert(self.entries.len());
        let Some(old) = self.entries.get_mut(index) else {
            return self.entries.push(new);
        };
        old.device.joules = sum(old.device.joules, new.device.joules);
        old.device.active_joules = sum(old.device.active_joules, new.device.active_joules);
        old.device.method = old.device.method.and(new.device.method);
        old.device.counted |= new.device.counted;
        old.covered += new.covered;
        old.due += new.due;
    }

    pub(super) fn finish(self) -> Vec<Device> {
        let finished = |entry: Entry| Device {
            coverage: entry.device.joules.and(coverage(entry.covered, entry.due)),
            ..entry.device
        };
        self.entries.into_iter().map(finished).collect()
    }
}
