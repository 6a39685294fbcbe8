//! What `sampler record` read on one node: its stored entries, and what they came to.

mod channel;
mod choice;
mod chunk;
mod energy_counter;
mod entry;
mod set_aside;
mod start;
mod trace;
mod track;

use core::ops::Range;

pub(crate) use self::channel::Kind;
pub use self::channel::{Caveat, Channel, Quantity};
pub(crate) use self::choice::{Health, choose};
pub use self::chunk::{Chunk, ChunkBuilder, OutOfRange};
pub use self::energy_counter::{EnergyCounter, Module, Owner, Role, Silicon};
pub use self::entry::{Entry, Exit, INTEGER_LIMIT, JOURNAL_HEADER, Part};
pub use self::set_aside::{SET_ASIDE_MARK, is_set_aside};
pub use self::start::{Launch, Repeat, Start, Watch};
pub(crate) use self::trace::{Knot, Sums, Trace};
pub use self::track::CounterFault;
pub(crate) use self::track::Track;
use super::Series;
use crate::prelude::*;

/// The name of the series of the job's CPU use, where 100 is one core.
pub(crate) const JOB_CPU_SERIES: &str = "job_cpu_util";

/// The readings taken on one node during one job. Times are microseconds from its own time 0.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(crate) start: Start,
    /// The entries that would make this recording again; empty if only totals are kept.
    pub(crate) entries: Vec<Entry>,
    pub(crate) tracks: Vec<Track>,
    /// Its system metrics and its power.
    pub(crate) series: Vec<Series>,
    /// How many rows are in the series.
    pub(crate) samples: u64,
    /// From the first row to the last.
    pub(crate) rows: Option<Range<i64>>,
    pub(crate) windows: Vec<Marks>,
    /// The processes that were started, by rank, and how those that have ended did.
    pub(crate) processes: BTreeMap<Option<u32>, Option<Exit>>,
    /// The GPUs of those that were given only some.
    pub(crate) gpu_lists: BTreeMap<Option<u32>, Vec<String>>,
    /// Under `--trace`, the rank of every process that was seen, by its id.
    pub(crate) ranks_of_processes: BTreeMap<u32, Option<u32>>,
    /// Why a component is not simply measured, as its sensor said.
    pub(crate) reasons: BTreeMap<Part, String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) finished: bool,
}

/// The marks of one name in one recording.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub name: String,
    /// The spans in which more had begun than ended.
    pub closed: Vec<Range<i64>>,
    /// When the span that is still open began.
    pub open_since: Option<i64>,
    /// How many ends came with nothing to end.
    pub stray_ends: u64,
    /// Whether nothing was read at one of them.
    pub was_unread: bool,
}

impl Recording {
    /// What was recorded, where and when.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The same in every copy of this recording.
    pub(crate) fn id(&self) -> &str {
        &self.start.id
    }

    /// Of two copies, the greater holds more: a bundle outranks its journal.
    pub(crate) fn progress(&self) -> (bool, i64) {
        (self.finished, self.span().end)
    }

    /// From the first row to the last.
    pub(crate) fn span(&self) -> Range<i64> {
        self.rows.clone().unwrap_or(0..0)
    }

    pub(crate) fn track(&self, quantity: Quantity) -> Option<&Track> {
        self.tracks
            .iter()
            .find(|track| track.channel.quantity == quantity)
    }

    /// Whether every reading of its energy counters was kept.
    pub(crate) fn has_every_energy_reading(&self) -> bool {
        let mut counters = self.tracks.iter();
        counters.all(|track| track.channel.energy.is_none() || track.full.is_some())
    }

    pub(crate) fn exits(&self) -> impl Iterator<Item = &Exit> {
        self.processes.values().flatten()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
