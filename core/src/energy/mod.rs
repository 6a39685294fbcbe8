//! Joules from a recording's readings.

use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Run;
use crate::prelude::*;

/// Settings of the energy models. Those left unset are taken from the recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {}

/// A run's energy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Energy {
    /// The four components, where known.
    pub joules: Option<f64>,
    /// The part that sensors measured.
    pub measured_joules: Option<f64>,
    /// The part that a model estimated.
    pub modelled_joules: Option<f64>,
    /// What a whole-node meter read. Never added.
    pub node_joules: Option<f64>,
    /// RAPL's `psys`. Never added.
    pub platform_joules: Option<f64>,
    /// Whether a node that was measured whole also ran other jobs; unknown if nothing tells.
    pub shared_node: Option<bool>,
    /// Energy by component.
    pub components: Components,
    /// The marked windows, in order of first appearance.
    pub windows: Vec<Window>,
}

/// One `T` for each component.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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
        [("CPU", &self.cpu), ("DRAM", &self.dram), ("GPU", &self.gpu), ("Disk", &self.disk)]
    }
}

/// The energy of one component.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Component {
    /// Its energy over the run.
    pub joules: Option<f64>,
    /// The part used while it was busy.
    pub active_joules: Option<f64>,
    /// How the figure was arrived at.
    pub method: Method,
    /// Whose energy it is.
    pub scope: Option<Scope>,
    /// The share of the run that readings covered.
    pub coverage: Option<f64>,
    /// Why it is not simply measured, and what to do about it.
    pub reason: Option<String>,
}

/// How a figure was arrived at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// From an energy counter.
    Counter,
    /// From power readings.
    Integrated,
    /// From a model.
    Model,
    /// In different ways on different hosts or devices.
    Mixed,
    /// There is no figure.
    Missing,
}

/// Whose energy a figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    /// Each of them, in order.
    pub occurrences: Vec<Occurrence>,
}

/// The energy of a span of time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// Seconds from [`origin`] to its beginning.
    pub start: f64,
    /// Its length.
    pub seconds: f64,
    /// Its components together.
    pub joules: Option<f64>,
    /// Joules by component.
    pub components: Components<Option<f64>>,
}

/// The summary's `energy`; none for a run that was not recorded.
pub(crate) fn summarise(_run: &Run, _settings: &Settings, _warnings: &mut Vec<String>) -> Option<Energy> {
    None
}

/// When the run's first recording began, in seconds since 1970.
pub fn origin(_run: &Run) -> Option<f64> {
    None
}

/// The energy of any span, given in seconds from [`origin`].
pub fn between(_run: &Run, _settings: &Settings, _span: RangeInclusive<f64>) -> Option<Occurrence> {
    None
}
