//! What one channel's readings came to.

use super::{Channel, Trace};
use crate::prelude::*;

/// Why a counter's readings do not cover some time, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CounterFault {
    /// It was left unread for long enough to wrap unseen.
    LongSilence,
    /// It stood still for longer than a working counter does.
    Stall,
    /// It restarted, or moved by more than is possible.
    Jump,
    /// It could not be read.
    NoAnswer,
}

/// What one channel's readings came to.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub channel: Channel,
    /// The last reading that was believed.
    pub last: Option<u64>,
    /// The greatest one.
    pub greatest: u64,
    /// The sums over all readings.
    pub total: f64,
    pub faults: BTreeSet<CounterFault>,
    /// The times of the marks at which an energy counter gave no fresh reading.
    pub unread_marks: Vec<i64>,
    /// The same however much is kept, so that the summary is too. Empty unless energy is worked out from the channel.
    pub thinned: Trace,
    /// Every reading, unless only totals are kept.
    pub full: Option<Trace>,
}
