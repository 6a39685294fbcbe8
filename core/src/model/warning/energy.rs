//! Warnings about a run's energy and its marked windows.

use crate::model::Format;
use crate::model::recording::CounterFault;
use crate::prelude::*;

/// A doubt about a run's energy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EnergyWarning {
    /// The same is wrong on these nodes.
    Doubt {
        /// Their names; none if the run has only one.
        hosts: Vec<String>,
        /// What is wrong.
        doubt: EnergyDoubt,
    },
    /// Some segments have no recording.
    UnrecordedSegments {
        /// How many have one.
        recorded: usize,
        /// How many the run has.
        segments: usize,
    },
    /// The scheduler gives the energy of only some of a run's segments.
    UnaccountedSegments { accounted: usize, segments: usize },
    /// The energy is of a record of these `seconds`, of which the run was `timed` for only some.
    LongerRecord { seconds: f64, timed: f64 },
    /// What the scheduler told `record` is not of the whole job.
    PartlyAccounted,
    /// Some nodes have no meter of their own.
    UnmeteredNodes {
        /// How many have one.
        metered: usize,
        /// How many the run has.
        nodes: usize,
    },
    /// The window of this name was ended without having begun.
    StrayEnd(String),
    /// The window of this name was never ended.
    NeverEnded(String),
    /// In each of these windows, a reading failed or came late.
    UnreadMarks(Vec<String>),
    /// A `table` with time stamps has no joules, or if it `is_partly` so, none for some of its ranks.
    Unattributed {
        table: String,
        format: Format,
        is_partly: bool,
        problem: Unplaced,
    },
    /// Much of the energy was used while a table's tracer was off.
    TracerOff { table: String, percent: u32 },
}

/// A doubt about one node's energy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EnergyDoubt {
    /// A counter gave the same reading throughout.
    NeverMoved {
        /// Its device.
        device: String,
    },
    /// A counter's readings cover only a part of the run.
    Partial {
        /// Its device.
        device: String,
        /// Why.
        fault: CounterFault,
        /// That part, rounded down.
        covered_thousandths: u32,
    },
    /// The measured components came to a little more than the node's meter.
    PartsAboveNodeMeter,
    /// They came to far more.
    NodeMeterTooLow,
    /// The job moved more bytes than the disk's model could in the time.
    DiskTooSlow,
}

/// Why a trace can be given no energy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unplaced {
    /// Its clock cannot be lined up with the recording's.
    NoClock,
    /// It has the time of day, which was set during the run.
    ClockWasSet,
    /// It lies outside the recording.
    AnotherTime,
    /// Its process is none of those that the job was seen to have.
    AnotherJob,
    /// No recording is known to be of its host, which has this name.
    UnrecordedHost(Option<String>),
    /// No sensor measured the components that it would have been given.
    NotMeasured {
        /// Whether those are GPUs.
        is_on_gpus: bool,
    },
    /// Nothing tells which of its node's GPUs it means.
    UnknownGpu,
    /// The recording was read for its totals alone, and could not be read again.
    ReadingsNotKept,
}
