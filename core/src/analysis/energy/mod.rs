//! Joules from a recording's readings. `docs/energy.md` explains each formula.

mod accounted;
mod devices;
mod doubts;
mod innermost;
mod measured;
mod meters;
mod node_meter;
mod reasons;
mod span;
mod tally;
mod total;
mod windows;

use serde::Serialize;

pub(crate) use self::measured::{Measured, measured};
pub(crate) use self::meters::modelled_core_watts;
pub(crate) use self::reasons::Reason;
pub use self::span::{Hardware, SpanEnergy, between};
pub use self::total::Spent;
pub(crate) use self::total::{spent, summarise};
pub(crate) use self::windows::{marked_seconds, origin_us};
pub use self::windows::{origin, recorded_segments};
pub use crate::model::energy_settings::{Disk, Settings};
use crate::model::recording::Role;
use crate::prelude::*;

/// A run's energy.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Energy {
    /// The four components, where known; or `scheduler_joules`, if no sensor measured any of them.
    pub joules: Option<f64>,
    /// The part that sensors measured.
    pub measured_joules: Option<f64>,
    /// The part that a model estimated.
    pub modelled_joules: Option<f64>,
    /// Of the components that were attributed to the regions of a trace, of stack samples or else of marked windows,
    /// the measured part that no region has.
    pub unattributed_joules: Option<f64>,
    /// What a whole-node meter read. Never added.
    pub node_joules: Option<f64>,
    /// What a platform counter read, which overlaps the CPU's. Never added.
    pub platform_joules: Option<f64>,
    /// What the scheduler's accounting gives for the job's nodes. It is the job's own only if those were exclusive.
    pub scheduler_joules: Option<f64>,
    /// Whether that is the run's `joules`.
    #[serde(skip)]
    pub is_from_scheduler: bool,
    /// Whether `joules` is of all the run's segments.
    #[serde(skip)]
    pub(crate) has_every_segment: bool,
    /// Whether a node that was measured whole also ran other jobs; unknown if nothing tells.
    pub shared_node: Option<bool>,
    /// Energy by component.
    pub components: Components,
    /// The marked windows, in order of first appearance.
    pub windows: Vec<Window>,
    /// The energy of each node.
    pub hosts: Vec<Host>,
    /// Each socket, zone and GPU apart.
    pub devices: Vec<Device>,
    /// Given a carbon intensity or a PUE.
    pub emissions: Option<Emissions>,
}

/// The energy of one node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Host {
    /// The node's name.
    pub host: String,
    /// The model of its CPUs.
    pub cpu_model: Option<String>,
    /// How long it was recorded.
    pub seconds: f64,
    /// Its components together.
    pub joules: Option<f64>,
    /// The part of that which is from a model.
    pub modelled_joules: Option<f64>,
    /// What its whole-node meter read.
    pub node_joules: Option<f64>,
    /// Joules by component.
    pub components: Components<Option<f64>>,
}

/// The energy that one counter saw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Device {
    /// Its node.
    pub host: String,
    /// What it covers.
    pub component: Role,
    /// The sensor's name for it, such as `package-0` or a GPU's UUID.
    pub device: String,
    /// What people call it.
    pub label: Option<String>,
    /// The product that it is, where its sensor says.
    pub model: Option<String>,
    /// The sensor that read it.
    pub source: String,
    /// Whether it is a part of the run's `joules`, rather than within or around another.
    pub counted: bool,
    /// Its energy over the run.
    pub joules: Option<f64>,
    /// The part used while it was busy.
    pub active_joules: Option<f64>,
    /// How the figure was arrived at.
    pub method: Method,
    /// The share of its node's time that readings covered.
    pub coverage: Option<f64>,
}

/// What the run's `joules` come to at the building's meter and at the power station.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Emissions {
    /// Grams of CO2 equivalent, given a carbon intensity.
    pub grams: Option<f64>,
    /// The run's joules times the PUE.
    pub facility_joules: f64,
    /// Grams for each kWh, if it is the same for all of the run.
    pub carbon_intensity: Option<f64>,
    /// The power usage effectiveness, if it was given and is the same for all of the run.
    pub pue: Option<f64>,
}

/// One `T` for each component.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(inline))]
#[non_exhaustive]
pub struct Components<T = Component> {
    /// The processors.
    pub cpu: T,
    /// Main memory.
    pub dram: T,
    /// The job's GPUs.
    pub gpu: T,
    /// Local disks.
    pub disk: T,
}

impl<T> Components<T> {
    /// Each with the name that people read.
    pub fn labelled(&self) -> [(&'static str, &T); 4] {
        [
            ("CPU", &self.cpu),
            ("DRAM", &self.dram),
            ("GPU", &self.gpu),
            ("Disk", &self.disk),
        ]
    }

    /// The joules of the components at these places in [`labelled`](Self::labelled), if there are any and all have some.
    pub(crate) fn sum_of(&self, places: &[usize], joules: fn(&T) -> Option<f64>) -> Option<f64> {
        let each = places.iter().map(|&place| joules(self.each()[place]));
        each.reduce(|a, b| Some(a? + b?))?
    }

    fn map<U>(&self, each: impl Fn(&T) -> U) -> Components<U> {
        Components {
            cpu: each(&self.cpu),
            dram: each(&self.dram),
            gpu: each(&self.gpu),
            disk: each(&self.disk),
        }
    }

    pub(crate) fn each_mut(&mut self) -> [&mut T; 4] {
        [&mut self.cpu, &mut self.dram, &mut self.gpu, &mut self.disk]
    }

    fn each(&self) -> [&T; 4] {
        [&self.cpu, &self.dram, &self.gpu, &self.disk]
    }
}

impl Components<Option<f64>> {
    fn total(&self) -> Option<f64> {
        self.each()
            .into_iter()
            .fold(None, |total, &joules| sum(total, joules))
    }

    fn add(&mut self, other: &Self) {
        for (total, &joules) in self.each_mut().into_iter().zip(other.each()) {
            *total = sum(*total, joules);
        }
    }
}

/// The sum of those that are known.
fn sum(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(|a, b| a + b)
}

/// The energy of one component.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "ComponentEnergy"))]
#[non_exhaustive]
pub struct Component {
    /// Its energy over the run.
    pub joules: Option<f64>,
    /// The part of that which is from a model.
    pub modelled_joules: Option<f64>,
    /// The part used while it was busy.
    pub active_joules: Option<f64>,
    /// For measured CPU energy, an estimate of the job's own part, by its share of the node's busy CPU time.
    pub job_joules: Option<f64>,
    /// How the figure was arrived at.
    pub method: Method,
    /// Whose energy it is.
    pub scope: Option<Scope>,
    /// The share of the run that readings covered.
    pub coverage: Option<f64>,
    /// Why it is not simply measured, and what to do about it.
    pub reason: Option<String>,
    /// What `present` makes `reason` of.
    #[serde(skip)]
    pub(crate) reasons: Vec<Reason>,
}

impl Component {
    /// The settings of the model that its figure rests on, if any.
    pub(crate) fn models(&self) -> Vec<Reason> {
        let is_model =
            |reason: &&Reason| matches!(reason, Reason::CpuModel(_) | Reason::DiskModel { .. });
        self.reasons.iter().filter(is_model).cloned().collect()
    }
}

impl Components {
    /// Those of each component. Figures that differ in these cannot be compared.
    pub(crate) fn models(&self) -> [Vec<Reason>; 4] {
        self.each().map(Component::models)
    }
}

/// How a figure was arrived at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// From an energy counter.
    Counter,
    /// From power readings.
    Integrated,
    /// From a model.
    Model,
    /// In different ways on different hosts or devices, or at different times.
    Mixed,
    /// There is no figure.
    #[default]
    Missing,
}

impl Method {
    /// Its name in the summary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counter => "counter",
            Self::Integrated => "integrated",
            Self::Model => "model",
            Self::Mixed => "mixed",
            Self::Missing => "missing",
        }
    }
}

/// Whose energy a figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// The job's own.
    Job,
    /// It includes whatever else ran on the node.
    Node,
}

/// All the occurrences of one marked name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "MarkedWindow"))]
#[non_exhaustive]
pub struct Window {
    /// The name given to `mark`.
    pub name: String,
    /// How many occurrences it has.
    pub calls: u64,
    /// Their length together.
    pub seconds: f64,
    /// Their energy together.
    pub joules: Option<f64>,
    /// The emissions of that, in grams of CO2 equivalent, given a carbon intensity.
    pub grams: Option<f64>,
    /// The part of its joules that is outside the windows that began within it.
    pub self_joules: Option<f64>,
    /// How far it had the meters to itself, from 0 to 1; none if nothing was measured.
    pub purity: Option<f64>,
    /// Whether its purity is at least 0.9. If not, it was too short for its sensors.
    pub resolved: Option<bool>,
    /// Their energy together, by component.
    pub components: Components<Option<f64>>,
    /// Whether a part is estimated from the readings around it: some node set no such mark, or a reading failed
    /// or came late.
    pub interpolated: bool,
    /// Each of them, in order.
    pub occurrences: Vec<Occurrence>,
}

/// The energy of a span of time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Occurrence {
    /// Seconds from [`origin`] to its beginning.
    pub start: f64,
    /// Its length.
    pub seconds: f64,
    /// Its components together.
    pub joules: Option<f64>,
    /// The emissions of that, in grams of CO2 equivalent, given a carbon intensity.
    pub grams: Option<f64>,
    /// Joules by component.
    pub components: Components<Option<f64>>,
}
