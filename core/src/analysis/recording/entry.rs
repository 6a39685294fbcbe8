//! The stored form of a recording: version 1 of the journal, and of a bundle's `recording` sections.
//!
//! Readings are kept as the hardware gave them. Times are whole microseconds on a clock that never steps, counted
//! from [`Start::unix_us`]. `docs/bundle.schema.json` describes every field.

use serde::{Deserialize, Serialize};

use crate::analysis::energy::Settings;
use crate::prelude::*;

/// The first line of a journal. Every other line is an [`Entry`].
pub const JOURNAL_HEADER: &str = r#"{"schema":"sampler.journal/1"}"#;
/// Stored integers stay below this, so that JavaScript reads them exactly.
pub const INTEGER_LIMIT: u64 = 1 << 53;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One self-contained piece of a recording, the same in a journal and in a bundle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// The first entry.
    Start(Box<Start>),
    /// What the columns of the chunks that follow hold.
    Channels(Vec<Channel>),
    /// Readings.
    Chunk(Chunk),
    /// The counters in these columns may have restarted since they were last read.
    Reset(Vec<usize>),
    /// A window begins at the last reading.
    Begin(String),
    /// A window ends at the last reading.
    End(String),
    /// A process of the job is about to start on this node.
    Joined {
        /// Its rank, under a launcher.
        rank: Option<u32>,
    },
    /// A process of the job has ended.
    Exit(Exit),
    /// Why a component is not simply measured.
    Reason {
        /// The component.
        part: Part,
        /// The cause, and what to do about it.
        text: String,
    },
    /// Something that went wrong while recording.
    Warning(String),
    /// Every process on this node has ended, and nothing was left unwritten.
    Finished {},
}

/// What was recorded, where and when.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// The same in every copy of this recording, and in no other.
    pub id: String,
    /// The name given to `record`, else the command's.
    pub name: String,
    /// The launcher's name for the node, else its host name.
    pub host: String,
    /// The time of day at time 0, in microseconds since 1970.
    pub unix_us: u64,
    /// The kernel's id for this boot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boot: Option<String>,
    /// The monotonic clock at time 0, which lines up the recordings of one boot.
    #[serde(default)]
    pub monotonic_us: u64,
    /// What the scheduler and the launcher said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub launch: Launch,
    /// The ids of the recordings whose jobs started this one, and so count its processes too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<String>,
    /// Whether the job's working folder is on a network file system.
    #[serde(default, skip_serializing_if = "is_default")]
    pub network_folder: bool,
    /// The settings of the energy models.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Settings,
}

/// What the scheduler and the launcher said of a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Launch {
    /// The scheduler's id for the job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    /// The launcher's id for this launch within it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// The rank that began this recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// How many ranks were started on all nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<u32>,
    /// How many of them on this node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_ranks: Option<u32>,
    /// The nodes that they were started on, as Slurm lists them: `n[01-04,07]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<String>,
    /// The cores allocated on all nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
}

impl Launch {
    /// What all the ranks of one launch share, if anything names it. A script that is not itself launched, such as
    /// a batch script, has a job's id but may record many times.
    pub fn identity(&self) -> Option<(Option<&str>, Option<&str>)> {
        (self.rank.is_some() && (self.job.is_some() || self.step.is_some()))
            .then_some((self.job.as_deref(), self.step.as_deref()))
    }
}

/// A component that has sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// The processors.
    Cpu,
    /// Main memory.
    Dram,
    /// The GPUs.
    Gpu,
}

/// One thing that is read again and again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// Rows of readings, by column. Each list holds its first number whole and then the differences between numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// Taken between samples, for a mark or to see a wrap. Such rows count toward totals but are not plotted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: bool,
    /// When each row was read.
    pub times: Vec<i64>,
    /// One for each channel, with `null` where there is no reading. It may end early.
    pub columns: Vec<Vec<Option<i64>>>,
}

/// How one process of the job ended, and what it and its descendants used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Exit {
    /// Its rank, under a launcher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// Its status, 128 + N for signal N. None if its sampler was killed; the figures are then the last seen.
    pub status: Option<i32>,
    /// The signal that ended it, or that asked it to end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<i32>,
    /// How long it ran.
    pub elapsed_us: u64,
    /// Its CPU time.
    pub cpu_us: u64,
    /// Bytes read at the block layer.
    pub read_bytes: u64,
    /// Bytes written at the block layer.
    pub written_bytes: u64,
    /// The most that its largest process had resident.
    pub largest_process_bytes: u64,
    /// The CPU time of its sampler.
    pub sampler_cpu_us: u64,
}
