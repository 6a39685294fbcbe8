//! What an energy counter says of itself. The core knows sensors by this alone.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// More parts than any module has.
const MAX_PARTS: usize = 16;

/// What an energy counter covers, and what readings it can give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[expect(clippy::exhaustive_structs, reason = "a sensor must state every field")]
pub struct EnergyCounter {
    /// How many of its units make a joule.
    pub units_per_joule: f64,
    /// The longest time between two updates of a counter that works.
    pub update_us: u64,
    /// More than the device can draw.
    pub max_watts: f64,
    /// What its joules are counted as.
    pub covers: Silicon,
    /// The module that the device is a part of, if the counter covers more than the device or may do so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module: Option<Module>,
    /// Of counters that cover the same silicon, the one with the least number is used.
    pub priority: u32,
    /// Whose the device is.
    pub owner: Owner,
}

impl EnergyCounter {
    /// Whether its figures are such that no sum of readings overflows or divides by zero.
    pub(crate) fn is_valid(&self) -> bool {
        (1e-6..=1e12).contains(&self.units_per_joule)
            && (1e-3..=1e12).contains(&self.max_watts)
            && (1..=3_600_000_000).contains(&self.update_us)
            && self.silicon().count() <= MAX_PARTS
            && self.silicon().all(|part| part.place.len() <= MAX_PARTS)
    }

    pub(crate) fn role(&self) -> Role {
        self.covers.role
    }

    /// The other parts of its module that it is known to cover.
    pub(crate) fn also_covers(&self) -> &[Silicon] {
        self.module
            .as_ref()
            .map_or(&[], |module| &module.also_covers)
    }

    fn silicon(&self) -> impl Iterator<Item = &Silicon> {
        core::iter::once(&self.covers).chain(self.also_covers())
    }

    /// Whether adding the two counters could count some silicon twice.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.silicon()
            .any(|own| other.silicon().any(|theirs| own.overlaps(theirs)))
    }
}

/// A package that holds both CPU and GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[expect(clippy::exhaustive_structs, reason = "a sensor must state every field")]
pub struct Module {
    /// What messages call it, such as `APU`.
    pub name: String,
    /// Its other parts that the counter covers. Empty if that is not established.
    pub also_covers: Vec<Silicon>,
}

/// A part of a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Silicon {
    /// What kind of part it is.
    pub role: Role,
    /// Which one: a way of numbering, and then ever narrower numbers, as in `["socket", "0", "1"]` for a die.
    /// Empty for all of the node's parts of this kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub place: Vec<String>,
}

impl Silicon {
    /// The part of this kind at `place`.
    pub fn new(role: Role, place: &[&str]) -> Self {
        Self {
            role,
            place: place.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    /// Parts that are numbered in different ways cannot be told apart, and so may be the same.
    fn overlaps(&self, other: &Self) -> bool {
        self.role == other.role
            && (self.place.first() != other.place.first()
                || self.place.starts_with(&other.place)
                || other.place.starts_with(&self.place))
    }
}

/// What an energy counter covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// A socket or a die.
    Cpu,
    /// A socket's memory, or the node's.
    Dram,
    /// A GPU.
    Gpu,
    /// The whole node.
    Node,
    /// The sockets and some of what is around them.
    Platform,
    /// A part of a socket, such as its cores.
    Zone,
    /// All the nodes of a job step, by the scheduler's accounting. Its place is `["nodes", HOW_MANY]`.
    Step,
}

impl Role {
    /// Those whose joules are added up.
    pub(crate) const COMPONENTS: [Self; 3] = [Self::Cpu, Self::Dram, Self::Gpu];

    /// Its name in the summary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Dram => "dram",
            Self::Gpu => "gpu",
            Self::Node => "node",
            Self::Platform => "platform",
            Self::Zone => "zone",
            Self::Step => "step",
        }
    }
}

/// Whose a device is, from the weakest evidence to the strongest. Of several declarations, the strongest holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Owner {
    /// Nothing has shown whose it is yet. It counts.
    Assumed,
    /// The job was given other devices, or ran on others. It does not count.
    Others,
    /// It serves whatever runs on the node, or the job may have used it unseen. It counts.
    Node,
    /// The job was given it, or ran on it. It counts.
    Job,
}
