//! The stored form of a recording: version 1 of the journal, and of a bundle's `recording` sections.
//!
//! Readings are kept as the hardware gave them. Times are whole microseconds on a clock that never steps, counted
//! from [`Start::unix_us`]. `docs/bundle.schema.json` describes every field.

use serde::{Deserialize, Serialize};

use super::{Channel, Chunk, Start};
use crate::prelude::*;

/// The first line of a journal. Every other line is an [`Entry`].
pub const JOURNAL_HEADER: &str = r#"{"schema":"sampler.journal/1"}"#;
/// Stored integers stay below this, so that JavaScript reads them exactly.
pub const INTEGER_LIMIT: u64 = 1 << 53;

/// One self-contained piece of a recording, the same in a journal and in a bundle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "RecordingEntry"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// The first entry.
    Start(Box<Start>),
    /// What the columns of the chunks that follow hold.
    Channels(#[cfg_attr(feature = "schema", schemars(length(max = 1024)))] Vec<Channel>),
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
        /// The GPUs that it was given, in the order in which it numbers them, each by its number or the start of its
        /// id. Without a list it has them all.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        gpus: Option<Vec<String>>,
    },
    /// Under `--trace`, processes that were first seen now. They tell which rank a trace is of.
    Processes {
        /// The rank that started them, under a launcher.
        rank: Option<u32>,
        /// Their ids, as they know them themselves.
        ids: Vec<u32>,
    },
    /// A process of the job has ended. A later entry for the same rank replaces this one.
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

/// A component that has sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

/// How one process of the job ended, and what it and its descendants used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// How far the time of day had been set forward or back since time 0, if by more than a few milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_step_us: Option<i64>,
}
