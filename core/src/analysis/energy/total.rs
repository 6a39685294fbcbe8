//! Adds nodes and segments up to the energy of a run.

use core::slice;

use super::devices::Devices;
use super::doubts::doubts;
use super::meters::{Meters, seconds};
use super::node_meter::Fit;
use super::tally::Tally;
use super::windows::Windows;
use super::{Components, Emissions, Energy, Host, Method, Settings, accounted, reasons, sum};
use crate::analysis::attribution::{Purity, RESOLVED_PURITY};
use crate::analysis::recording::{Job, Node, Resolution};
use crate::model::recording::{Recording, Role};
use crate::model::warning::{EnergyDoubt, EnergyWarning};
use crate::model::{Run, Warning};
use crate::prelude::*;

/// A node counts as shared when other work kept this many cores busy on average,
const SHARED_CORES: f64 = 0.25;
/// and took this share of all busy time,
const SHARED_SHARE: f64 = 0.1;
/// and this many seconds. Busy time moves in ticks of 10 ms, and a short job's launch is itself other work.
const SHARED_SECONDS: f64 = 1.0;

#[derive(Default)]
struct Totals {
    components: Components<Tally>,
    node_joules: Option<f64>,
    platform_joules: Option<f64>,
    /// The job's own part of the CPU's energy on each node.
    own_cpu: Vec<Option<f64>>,
    shared_node: Option<bool>,
    hosts: Vec<Host>,
    host_indices: BTreeMap<String, usize>,
    devices: Devices,
    /// Each node's joules and settings.
    billed: Vec<(f64, Settings)>,
}

impl Totals {
    /// Adds a node whose readings should have covered `due` seconds.
    fn add(&mut self, meters: &Meters<'_>, due: f64) {
        let span = &meters.node.span;
        let figures = meters.components(span);
        let explanations = reasons::explain(meters, &figures);
        let gpu_due = meters.has_gpus().then_some(due);
        let tallies = &mut self.components;
        tallies.cpu.add(figures.cpu, Some(due), &explanations.cpu);
        tallies
            .dram
            .add(figures.dram, Some(due), &explanations.dram);
        tallies.gpu.add(figures.gpu, gpu_due, &explanations.gpu);
        tallies
            .disk
            .add(figures.disk, Some(due), &explanations.disk);

        let whole = |role| meters.measured(role, span).map(|figure| figure.joules);
        let node_joules = whole(Role::Node).filter(|_| meters.fit != Fit::MeterTooLow);
        self.node_joules = sum(self.node_joules, node_joules);
        self.platform_joules = sum(self.platform_joules, whole(Role::Platform));
        let joules = figures.map(|figure| figure.map(|figure| figure.joules));
        if let Some(total) = joules.total() {
            self.billed.push((total, meters.settings.clone()));
        }

        let host = self.host(meters.node.host);
        if host.cpu_model.is_none() {
            let mut starts = meters.node.recordings.iter().map(|(_, each)| &each.start);
            host.cpu_model = starts.find_map(|start| start.cpu_model.clone());
        }
        host.seconds += seconds(span);
        host.components.add(&joules);
        host.joules = host.components.total();
        let models = figures
            .each()
            .into_iter()
            .flatten()
            .filter(|figure| figure.method == Method::Model);
        host.modelled_joules = models.fold(host.modelled_joules, |total, figure| {
            sum(total, Some(figure.joules))
        });
        host.node_joules = sum(host.node_joules, node_joules);
    }

    fn host(&mut self, name: &str) -> &mut Host {
        let index = *self
            .host_indices
            .entry(name.to_owned())
            .or_insert(self.hosts.len());
        if index == self.hosts.len() {
            self.hosts.push(Host {
                host: name.to_owned(),
                cpu_model: None,
                seconds: 0.0,
                joules: None,
                modelled_joules: None,
                node_joules: None,
                components: Components::default(),
            });
        }
        &mut self.hosts[index]
    }

    /// Estimates the job's own part of a node's CPU energy, by its share of the busy time.
    fn add_share(&mut self, meters: &Meters<'_>) {
        let span = &meters.node.span;
        let cpu = meters.components(span).cpu;
        let is_cpu_measured = cpu.is_some_and(|cpu| cpu.method != Method::Model);
        let busy = meters.busy_seconds.filter(|&busy| busy > 0.0);
        let own_and_busy = meters.job_cpu_seconds(span).zip(busy);
        // The sockets that are within a module's figure did some of the work, and how much is unknown.
        let is_every_socket = meters.module_that_holds(Role::Cpu).is_none();
        let share = match own_and_busy {
            _ if !is_cpu_measured => Some(1.0),
            Some((own, busy)) if is_every_socket => Some((own / busy).min(1.0)),
            _ => None,
        };
        self.own_cpu
            .extend(cpu.map(|cpu| share.map(|share| cpu.joules * share)));

        let is_measured_whole = is_cpu_measured || meters.counted(Role::Step).next().is_some();
        if let Some((own, busy)) = own_and_busy.filter(|_| is_measured_whole) {
            let others = busy - own;
            let is_shared = others > SHARED_CORES * seconds(span)
                && others > SHARED_SHARE * busy
                && others > SHARED_SECONDS;
            self.shared_node = Some(is_shared || self.shared_node == Some(true));
        }
    }

    fn finish(self, windows: Windows, warnings: &mut Vec<EnergyWarning>) -> Energy {
        let mut components = self.components.map(Tally::component);
        if self.components.cpu.measured.is_some() {
            components.cpu.job_joules = self.own_cpu.iter().copied().sum();
        }
        let joules = components.map(|component| component.joules).total();
        let part = |of: fn(&Tally) -> Option<f64>| {
            joules.map(|_| self.components.map(of).total().unwrap_or(0.0))
        };
        let measured_joules = part(|tally| tally.measured);
        let emissions = emissions(&self.billed);
        let has_grams = emissions.as_ref().is_some_and(|all| all.grams.is_some());
        Energy {
            joules,
            measured_joules,
            unattributed_joules: windows.rest_of(measured_joules),
            modelled_joules: part(|tally| tally.modelled),
            node_joules: self.node_joules,
            platform_joules: self.platform_joules,
            shared_node: self.shared_node,
            emissions,
            components,
            windows: windows.finish(has_grams, warnings),
            hosts: self.hosts,
            devices: self.devices.finish(),
            ..Energy::default()
        }
    }
}

/// Those of amounts of joules, each by its own settings; none if no settings ask for any.
pub(super) fn emissions(billed: &[(f64, Settings)]) -> Option<Emissions> {
    let mut settings = billed.iter().map(|(_, settings)| settings);
    let first = settings.find(|settings| settings.carbon_intensity.or(settings.pue).is_some())?;
    let common = |of: fn(&Settings) -> Option<f64>| {
        of(first).filter(|_| billed.iter().all(|(_, each)| of(each) == of(first)))
    };
    let mut facility_joules = 0.0;
    let mut grams = Some(0.0);
    for (joules, settings) in billed {
        facility_joules += joules * settings.pue.unwrap_or(1.0);
        grams = grams.zip(settings.grams(*joules)).map(|(a, b)| a + b);
    }
    Some(Emissions {
        grams,
        facility_joules,
        carbon_intensity: common(|settings| settings.carbon_intensity),
        pue: common(|settings| settings.pue),
    })
}

/// The summary's `energy`; none for a run that was neither recorded nor accounted for by its scheduler.
pub(crate) fn summarise(
    run: &Run,
    settings: &Settings,
    warnings: &mut Vec<Warning>,
) -> Option<Energy> {
    let mut found = Vec::new();
    let accounted = accounted::joules(run, &mut found);
    warnings.extend(found.into_iter().map(Warning::Energy));
    let mut of_recordings = Vec::new();
    let mut energy = recorded(run, settings, &mut of_recordings);
    let is_measured = energy
        .as_ref()
        .is_some_and(|energy| energy.measured_joules > Some(0.0));
    if let Some(joules) = accounted.filter(|_| !is_measured) {
        let mut without_models = settings.clone();
        without_models.no_model = true;
        let stored = run
            .documents()
            .find_map(|each| each.content.recording.as_ref());
        let settings = stored.map_or(settings.clone(), |own| settings.over(&own.start.settings));
        let recorded = recorded(run, &without_models, &mut Vec::new());
        return Some(accounted::as_total(joules, recorded, settings));
    }
    warnings.extend(of_recordings);
    if let Some(energy) = &mut energy {
        energy.scheduler_joules = accounted;
    }
    energy
}

/// What a run's recordings give.
fn recorded(run: &Run, settings: &Settings, warnings: &mut Vec<Warning>) -> Option<Energy> {
    let segments = run.recordings();
    let mut windows = Windows::new(&segments)?;
    let mut totals = Totals::default();
    let mut found = Vec::new();
    let mut hosts_in_doubt: BTreeMap<EnergyDoubt, Vec<String>> = BTreeMap::new();
    for recordings in segments.iter().filter(|recordings| !recordings.is_empty()) {
        let job = Job::of(recordings);
        let nodes = Node::all(recordings);
        let longest = job.seconds.unwrap_or(0.0);
        let marked = windows.mark(&nodes, &mut found);
        for node in &nodes {
            let meters = Meters::of(node, settings, Resolution::Thinned);
            // A node whose sampler was killed went on for as long as the others, for all that is known.
            let ended = node
                .recordings
                .iter()
                .any(|(_, recording)| recording.finished);
            totals.add(&meters, if ended { node.seconds() } else { longest });
            totals.add_share(&meters);
            totals.devices.add(&meters);
            windows.add(&marked, &meters);
            for doubt in doubts(&meters) {
                hosts_in_doubt
                    .entry(doubt)
                    .or_default()
                    .push(node.host.to_string());
            }
            windows.attribute(&marked, meters);
        }
        for tally in totals.components.each_mut() {
            tally.due += job.missing_nodes as f64 * longest;
        }
    }

    let nodes = totals.hosts.len();
    for (doubt, hosts) in hosts_in_doubt {
        let hosts = if nodes > 1 { hosts } else { Vec::new() };
        found.push(EnergyWarning::Doubt { hosts, doubt });
    }
    let recorded = segments
        .iter()
        .filter(|recordings| !recordings.is_empty())
        .count();
    if recorded < segments.len() {
        let segments = segments.len();
        found.push(EnergyWarning::UnrecordedSegments { recorded, segments });
    }
    let metered = totals
        .hosts
        .iter()
        .filter(|host| host.node_joules.is_some())
        .count();
    if (1..nodes).contains(&metered) {
        found.push(EnergyWarning::UnmeteredNodes { metered, nodes });
    }
    let mut energy = totals.finish(windows, &mut found);
    energy.has_every_segment = recorded == segments.len();
    warnings.extend(found.into_iter().map(Warning::Energy));
    Some(energy)
}

/// What was used during one recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spent {
    /// Its length.
    pub seconds: f64,
    /// The four components, where known.
    pub joules: Option<f64>,
    /// The emissions of that, given a carbon intensity.
    pub grams: Option<f64>,
    /// Whether it was long enough for its sensors; none if nothing was measured.
    pub resolved: Option<bool>,
    /// What a whole-node meter read. Never added.
    pub node_joules: Option<f64>,
    /// Energy by component.
    pub components: Components,
}

/// What was used over the whole of one recording, by its own settings.
pub(crate) fn spent(recording: &Recording) -> Spent {
    let mut totals = Totals::default();
    let mut purity = Purity::default();
    for node in &Node::all(&[recording]) {
        let meters = Meters::of(node, &Settings::default(), Resolution::Thinned);
        totals.add(&meters, node.seconds());
        let measured = meters.into_measured(&Role::COMPONENTS);
        purity.add(slice::from_ref(&node.span), &measured, node.span.start);
    }
    let components = totals.components.map(Tally::component);
    Spent {
        seconds: seconds(&recording.span()),
        joules: components.map(|component| component.joules).total(),
        grams: emissions(&totals.billed).and_then(|emissions| emissions.grams),
        resolved: purity.value().map(|purity| purity >= RESOLVED_PURITY),
        node_joules: totals.node_joules,
        components,
    }
}
