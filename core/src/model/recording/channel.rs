//! What a recording reads.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// One thing that is read again and again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Channel {
    /// What it measures.
    pub quantity: Quantity,
    /// Where it is read.
    pub source: Source,
    /// A RAPL zone such as `package-0/dram`, one of Cray's files, a GPU's UUID or a mount point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// What people call the device.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The value at which the counter wraps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<u64>,
    /// Ways in which it covers more than its name says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<Caveat>,
}

impl Channel {
    /// A channel with no label, range or caveat.
    pub fn new(quantity: Quantity, source: Source, device: Option<&str>) -> Self {
        Self {
            quantity,
            source,
            device: device.map(str::to_owned),
            label: None,
            range: None,
            caveats: Vec::new(),
        }
    }

    /// The same for every declaration of one sensor.
    pub(crate) fn key(&self) -> (Quantity, Source, Option<&str>) {
        (self.quantity, self.source, self.device.as_deref())
    }

    pub(crate) fn has(&self, caveat: Caveat) -> bool {
        self.caveats.contains(&caveat)
    }
}

/// What a channel measures, and in what unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Quantity {
    /// A counter of microjoules (RAPL), millijoules (NVML) or joules (Cray).
    Energy,
    /// Milliwatts.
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

/// Where a channel is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "SensorSource"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// RAPL through powercap.
    Rapl,
    /// The second route to the same counters.
    RaplMmio,
    /// Cray's `pm_counters`.
    Cray,
    /// NVIDIA's management library.
    Nvml,
    /// The kernel's own accounts.
    System,
}

impl Source {
    /// Its name in the stored form and in the summary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rapl => "rapl",
            Self::RaplMmio => "rapl_mmio",
            Self::Cray => "cray",
            Self::Nvml => "nvml",
            Self::System => "system",
        }
    }
}

/// A way in which a channel covers more than its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Caveat {
    /// Every die of the socket shows this one counter, as on AMD.
    WholeSocket,
    /// Nothing said which GPUs are the job's, so all were taken.
    Assumed,
    /// The job has only MIG slices of this GPU.
    Sliced,
    /// The counter covers a Grace Hopper module, its CPU included.
    IncludesCpu,
}
