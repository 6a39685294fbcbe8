//! Adds nodes and segments up to the energy of a run.

use super::meters::{Figure, Meters, seconds};
use super::windows::Windows;
use super::{
    Component, Components, Device, Emissions, Energy, Host, Method, Scope, Settings, Window,
    reasons, sum,
};
use crate::Run;
use crate::analysis::recording::{Job, Node, Recording, Resolution, Role, named};
use crate::prelude::*;

const JOULES_IN_KWH: f64 = 3.6e6;
/// A node counts as shared when other work kept this many cores busy, and for this share of all busy time.
const SHARED: (f64, f64) = (0.25, 0.1);

/// One component, over the nodes seen so far.
#[derive(Default)]
struct Tally {
    /// `covered` is added, not averaged.
    figure: Option<Figure>,
    /// The node-seconds that readings should have covered.
    due: f64,
    measured: Option<f64>,
    modelled: Option<f64>,
    is_lacking: bool,
    is_node_wide: bool,
    /// Each with whether a node that has a figure gave it.
    reasons: Vec<(String, bool)>,
}

impl Tally {
    /// `due` is none for a node that need not have this component.
    fn add(
        &mut self,
        figure: Option<Figure>,
        due: Option<f64>,
        (reasons, scope): &(Vec<String>, Scope),
    ) {
        self.due += due.unwrap_or(0.0);
        for reason in reasons {
            let reason = (reason.clone(), due.is_some());
            if !self.reasons.contains(&reason) && self.reasons.len() < 8 {
                self.reasons.push(reason);
            }
        }
        let Some(new) = figure else {
            self.is_lacking |= due.is_some();
            return;
        };
        let kind = if new.method == Method::Model {
            &mut self.modelled
        } else {
            &mut self.measured
        };
        *kind = sum(*kind, Some(new.joules));
        self.is_node_wide |= *scope == Scope::Node;
        self.figure = Some(self.figure.map_or(new, |old| old.plus(new)));
    }

    fn component(&self) -> Component {
        let figure = self.figure;
        let reasons = self
            .reasons
            .iter()
            .filter(|(_, matters)| *matters || figure.is_none());
        let reasons: Vec<_> = reasons.map(|(reason, _)| reason.as_str()).collect();
        Component {
            joules: figure.map(|figure| figure.joules),
            active_joules: figure.and_then(|figure| figure.active_joules),
            job_joules: None,
            method: figure.map_or(Method::Missing, |figure| {
                if self.is_lacking {
                    Method::Mixed
                } else {
                    figure.method
                }
            }),
            scope: figure.map(|_| {
                if self.is_node_wide {
                    Scope::Node
                } else {
                    Scope::Job
                }
            }),
            coverage: figure.and_then(|figure| coverage(figure.covered, self.due)),
            reason: (!reasons.is_empty()).then(|| reasons.join("; ")),
        }
    }
}

/// Rounded, so that full coverage is 1 and not a hair less.
fn coverage(covered: f64, due: f64) -> Option<f64> {
    (due > 0.0).then(|| (libm::round(covered / due * 1e9) / 1e9).min(1.0))
}

#[derive(Default)]
struct Totals {
    components: Components<Tally>,
    node_joules: Option<f64>,
    platform_joules: Option<f64>,
    /// The job's own part of the CPU's energy on each node.
    own_cpu: Vec<Option<f64>>,
    shared_node: Option<bool>,
    hosts: Vec<Host>,
    /// Each with the seconds that it covered and should have.
    devices: Vec<(Device, f64, f64)>,
    host_indices: BTreeMap<String, usize>,
    device_indices: BTreeMap<(String, &'static str, String), usize>,
    /// Each node's joules and settings.
    billed: Vec<(f64, Settings)>,
}

impl Totals {
    fn add(&mut self, meters: &Meters<'_>, due: f64) {
        let span = &meters.node.span;
        let figures = meters.components(span);
        let reasons = reasons::explain(meters, &figures);
        let has_gpus = meters.meters.iter().any(|meter| meter.role == Role::Gpu);
        let dues = [Some(due), Some(due), has_gpus.then_some(due), Some(due)];
        for (at, tally) in self.components.each_mut().into_iter().enumerate() {
            tally.add(*figures.each()[at], dues[at], reasons.each()[at]);
        }
        let joules = figures.map(|figure| figure.map(|figure| figure.joules));
        let whole = |role| meters.measured(role, span).map(|figure| figure.joules);
        self.node_joules = sum(self.node_joules, whole(Role::Node));
        self.platform_joules = sum(self.platform_joules, whole(Role::Platform));
        self.billed.extend(
            joules
                .total()
                .map(|joules| (joules, meters.settings.clone())),
        );

        let name = meters.node.host;
        let index = *self
            .host_indices
            .entry(name.to_owned())
            .or_insert(self.hosts.len());
        if index == self.hosts.len() {
            let components = Components::default();
            self.hosts.push(Host {
                host: name.to_owned(),
                seconds: 0.0,
                joules: None,
                node_joules: None,
                components,
            });
        }
        let host = &mut self.hosts[index];
        host.seconds += seconds(span);
        host.components.add(&joules);
        (host.joules, host.node_joules) = (
            host.components.total(),
            sum(host.node_joules, whole(Role::Node)),
        );
    }

    fn add_share(&mut self, meters: &Meters<'_>) {
        let span = &meters.node.span;
        let Some(cpu) = meters.measured(Role::Cpu, span) else {
            self.own_cpu
                .extend(meters.components(span).cpu.map(|model| Some(model.joules)));
            return;
        };
        let times = meters
            .job_cpu_seconds(span)
            .zip(meters.busy_seconds)
            .filter(|&(_, busy)| busy > 0.0);
        self.own_cpu
            .push(times.map(|(own, busy)| cpu.joules * (own / busy).min(1.0)));
        if let Some((own, busy)) = times {
            // Busy time moves in ticks of 10 ms, and a short job's launch is itself other work.
            let is_shared = busy - own > (SHARED.0 * seconds(span)).max(SHARED.1 * busy).max(1.0);
            self.shared_node = Some(is_shared || self.shared_node == Some(true));
        }
    }

    fn add_devices(&mut self, meters: &Meters<'_>) {
        let Node { host, span, .. } = meters.node;
        for meter in &meters.meters {
            let (channel, figure) = (meter.channel, meter.over(span));
            let key = (
                host.to_string(),
                channel.source.name(),
                channel.name().to_owned(),
            );
            let new = Device {
                host: key.0.clone(),
                component: meter.role,
                device: key.2.clone(),
                label: channel.label.clone(),
                source: channel.source,
                counted: meter.counted && matches!(meter.role, Role::Cpu | Role::Dram | Role::Gpu),
                joules: figure.map(|figure| figure.joules),
                active_joules: figure.and_then(|figure| figure.active_joules),
                method: figure.map_or(Method::Missing, |figure| figure.method),
                coverage: None,
            };
            let (covered, due) = (figure.map_or(0.0, |figure| figure.covered), seconds(span));
            let index = *self.device_indices.entry(key).or_insert(self.devices.len());
            let Some((old, all_covered, all_due)) = self.devices.get_mut(index) else {
                self.devices.push((new, covered, due));
                continue;
            };
            (old.joules, old.active_joules) = (
                sum(old.joules, new.joules),
                sum(old.active_joules, new.active_joules),
            );
            old.method = if old.method == new.method {
                old.method
            } else {
                Method::Mixed
            };
            old.counted |= new.counted;
            (*all_covered, *all_due) = (*all_covered + covered, *all_due + due);
        }
    }

    fn emissions(&self) -> Option<Emissions> {
        let (_, first) = self
            .billed
            .iter()
            .find(|(_, settings)| settings.carbon_intensity.or(settings.pue).is_some())?;
        let common = |of: fn(&Settings) -> Option<f64>| {
            of(first).filter(|_| self.billed.iter().all(|(_, each)| of(each) == of(first)))
        };
        let facility = |(joules, settings): &(f64, Settings)| joules * settings.pue.unwrap_or(1.0);
        Some(Emissions {
            grams: self
                .billed
                .iter()
                .map(|node| Some(facility(node) / JOULES_IN_KWH * node.1.carbon_intensity?))
                .sum(),
            facility_joules: self.billed.iter().map(facility).sum(),
            carbon_intensity: common(|settings| settings.carbon_intensity),
            pue: common(|settings| settings.pue),
        })
    }

    fn finish(self, windows: Vec<Window>) -> Energy {
        let mut components = self.components.map(Tally::component);
        let own_cpu = self.own_cpu.iter().copied().sum::<Option<f64>>();
        components.cpu.job_joules = own_cpu.filter(|_| self.components.cpu.measured.is_some());
        let joules = components.map(|component| component.joules).total();
        let emissions = self.emissions();
        let finished = |(device, covered, due): (Device, f64, f64)| Device {
            coverage: device.joules.and(coverage(covered, due)),
            ..device
        };
        Energy {
            joules,
            measured_joules: self
                .components
                .map(|tally| tally.measured)
                .total()
                .or(joules.map(|_| 0.0)),
            modelled_joules: self
                .components
                .map(|tally| tally.modelled)
                .total()
                .or(joules.map(|_| 0.0)),
            node_joules: self.node_joules,
            platform_joules: self.platform_joules,
            shared_node: self.shared_node,
            components,
            windows,
            hosts: self.hosts,
            devices: self.devices.into_iter().map(finished).collect(),
            emissions,
        }
    }
}

/// The summary's `energy`; none for a run that was not recorded.
pub(crate) fn summarise(
    run: &Run,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Option<Energy> {
    let segments = run.recordings();
    let mut windows = Windows::new(&segments)?;
    let mut totals = Totals::default();
    let mut doubts: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for recordings in segments.iter().filter(|recordings| !recordings.is_empty()) {
        let (job, nodes) = (Job::of(recordings), Node::all(recordings));
        let (longest, marked) = (job.seconds.unwrap_or(0.0), windows.mark(&nodes, warnings));
        for node in &nodes {
            let meters = Meters::of(node, settings, Resolution::Thinned);
            // A node whose sampler was killed went on for as long as the others, for all that is known.
            let ended = node
                .recordings
                .iter()
                .any(|(_, recording)| recording.is_finished());
            totals.add(&meters, if ended { node.seconds() } else { longest });
            totals.add_share(&meters);
            totals.add_devices(&meters);
            windows.add(&marked, &meters);
            reasons::doubts(&meters)
                .into_iter()
                .for_each(|doubt| doubts.entry(doubt).or_default().push(node.host));
        }
        totals
            .components
            .each_mut()
            .into_iter()
            .for_each(|tally| tally.due += job.missing_nodes as f64 * longest);
    }
    for (doubt, hosts) in doubts {
        warnings.push(if totals.hosts.len() > 1 {
            format!("{}: {doubt}", named(hosts.len(), hosts.iter()))
        } else {
            doubt
        });
    }
    let unrecorded = segments
        .iter()
        .filter(|recordings| recordings.is_empty())
        .count();
    if unrecorded > 0 {
        warnings.push(format!(
            "energy covers only the recorded segments: {} of {}",
            segments.len() - unrecorded,
            segments.len()
        ));
    }
    let metered = totals
        .hosts
        .iter()
        .filter(|host| host.node_joules.is_some())
        .count();
    if (1..totals.hosts.len()).contains(&metered) {
        warnings.push(format!(
            "only {metered} of {} nodes have a whole-node meter, so node_joules is partial",
            totals.hosts.len()
        ));
    }
    Some(totals.finish(windows.finish(warnings)))
}

/// What was used during one recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spent {
    /// Its length.
    pub seconds: f64,
    /// The four components, where known.
    pub joules: Option<f64>,
    /// What a whole-node meter read. Never added.
    pub node_joules: Option<f64>,
    /// Energy by component.
    pub components: Components,
}

/// What was used over the whole of one recording, by its own settings.
pub fn spent(recording: &Recording) -> Spent {
    let mut totals = Totals::default();
    for node in &Node::all(&[recording]) {
        totals.add(
            &Meters::of(node, &Settings::default(), Resolution::Thinned),
            node.seconds(),
        );
    }
    let components = totals.components.map(Tally::component);
    let joules = components.map(|component| component.joules).total();
    Spent {
        seconds: seconds(&recording.span()),
        joules,
        node_joules: totals.node_joules,
        components,
    }
}
