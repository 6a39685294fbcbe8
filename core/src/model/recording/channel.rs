//! What a recording reads.

use serde::{Deserialize, Serialize};

use super::EnergyCounter;
use crate::prelude::*;

/// One thing that is read again and again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Channel {
    /// What it measures.
    pub quantity: Quantity,
    /// The name of its sensor, such as `rapl`, or `system` for the kernel's own accounts.
    pub source: String,
    /// The sensor's name for the device, such as `package-0/dram` or a GPU's UUID.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// What people call the device.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The product that the device is, such as `NVIDIA H100 80GB HBM3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The number by which a list of a job's GPUs may name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// The value at which the counter wraps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<u64>,
    /// Ways in which it covers more than its name says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<Caveat>,
    /// What an energy counter covers and can do. Files of release 0.1.0 lack it, and get it when they are read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub energy: Option<EnergyCounter>,
}

impl Channel {
    /// A channel with no label, range or caveat. An energy counter is made with [`counter`](Self::counter).
    pub fn new(quantity: Quantity, source: &str, device: Option<&str>) -> Self {
        Self {
            quantity,
            source: source.to_owned(),
            device: device.map(str::to_owned),
            label: None,
            model: None,
            number: None,
            range: None,
            caveats: Vec::new(),
            energy: None,
        }
    }

    /// An energy counter that does not wrap.
    pub fn counter(source: &str, device: &str, energy: EnergyCounter) -> Self {
        Self {
            energy: Some(energy),
            ..Self::new(Quantity::Energy, source, Some(device))
        }
    }

    /// A device that has only power readings: a counter that is never filled, and the channel that stands in for it.
    pub fn of_power(source: &str, device: &str, energy: EnergyCounter) -> [Self; 2] {
        let mut counter = Self::counter(source, device, energy);
        counter.caveats.push(Caveat::PowerOnly);
        [counter, Self::new(Quantity::Power, source, Some(device))]
    }

    /// The same for every declaration of one channel.
    pub(crate) fn key(&self) -> (Quantity, &str, Option<&str>) {
        (self.quantity, &self.source, self.device.as_deref())
    }

    /// The key of the channel that measures `quantity` on the same device.
    pub(crate) fn sibling_key(&self, quantity: Quantity) -> (Quantity, &str, Option<&str>) {
        (quantity, &self.source, self.device.as_deref())
    }

    /// What messages call its device.
    pub(crate) fn name(&self) -> &str {
        let name = self.label.as_deref().or(self.device.as_deref());
        name.unwrap_or_default()
    }

    /// How many of its units make a joule, a watt, a second, a byte or a percent.
    pub(crate) fn scale(&self) -> f64 {
        use Quantity::*;
        match self.quantity {
            // A recording refuses an energy counter that has no description.
            Energy => (self.energy.as_ref()).map_or(f64::NAN, |energy| energy.units_per_joule),
            JobCpu => 1e6,
            DiskUsed => 1e4,
            Power | CpuBusy | CpuTotal => 1e3,
            GpuUtil | GpuFreeMemory | MemoryFree | DiskRead | DiskWritten | DiskOperations
            | NetSent | NetReceived | JobRead | JobWritten | JobMemory => 1.0,
        }
    }
}

/// What a channel measures, and in what unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Quantity {
    /// A counter of energy, in the unit that its `energy` states.
    Energy,
    /// Milliwatts. They stand in for the energy counter of the same source and device where that fails.
    Power,
    /// The percentage of the time in which a kernel ran.
    GpuUtil,
    /// Bytes.
    GpuFreeMemory,
    /// A counter of milliseconds that the node's CPUs were busy.
    CpuBusy,
    /// A counter of milliseconds that they were busy or idle.
    CpuTotal,
    /// Bytes available.
    MemoryFree,
    /// A counter of bytes read from local disks.
    DiskRead,
    /// A counter of bytes written to local disks.
    DiskWritten,
    /// A counter of reads and writes.
    DiskOperations,
    /// Millionths of a file system's space that are in use.
    DiskUsed,
    /// A counter of bytes sent.
    NetSent,
    /// A counter of bytes received.
    NetReceived,
    /// Microseconds of CPU time that the job has used.
    JobCpu,
    /// Bytes that the job has read at the block layer.
    JobRead,
    /// Bytes that the job has written at the block layer, less those deleted before they were stored.
    JobWritten,
    /// Bytes resident in the job's processes.
    JobMemory,
}

/// How a channel's readings add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// It only rises, until it wraps or restarts.
    Counter,
    /// The job's own amount so far, which may be corrected downward.
    Tally,
    /// A rate, to be integrated.
    Power,
    /// It does not add up.
    Level,
}

impl Quantity {
    pub(crate) fn kind(self) -> Kind {
        use Quantity::*;
        match self {
            Energy | CpuBusy | CpuTotal | DiskRead | DiskWritten | DiskOperations | NetSent
            | NetReceived => Kind::Counter,
            JobCpu | JobRead | JobWritten => Kind::Tally,
            Power => Kind::Power,
            GpuUtil | GpuFreeMemory | MemoryFree | DiskUsed | JobMemory => Kind::Level,
        }
    }
}

/// A way in which a channel is not what its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Caveat {
    /// The job has only slices of this GPU.
    Sliced,
    /// Every die of the socket shows this one counter.
    WholeSocket,
    /// The job was not given this GPU by name.
    Assumed,
    /// The counter covers the GPU's module, its CPU included.
    IncludesCpu,
    /// There is no counter. The power readings cover all that it would.
    PowerOnly,
}
