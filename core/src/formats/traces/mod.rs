//! The formats that have time stamps, and what they share.

mod call_tree;
pub(super) mod chrome;
pub(super) mod esmf;
mod sample_times;
pub(super) mod stored;

pub use self::sample_times::SampleTimes;
use crate::model::recording::INTEGER_LIMIT;
use crate::model::{Clock, Profile, Spans};

/// The longest trace is 104 days, so that a bundle can hold its nanoseconds.
const LONGEST_NS: u64 = INTEGER_LIMIT - 1;
/// A stamp of more nanoseconds than this, which is 31 years, counts from 1970.
const WALL_CLOCK_NS: u64 = 1_000_000_000_000_000_000;

/// Gives a table its spans, and says of the table what they do.
fn attach(table: &mut Profile, spans: Spans) {
    table.facts.rank = spans.rank;
    table.facts.cut_short = spans.cut_short;
    if spans.clock == Clock::Wall {
        let identity = &mut table.facts.identity;
        let extent = spans.extent_us();
        identity.started = Some(extent.start as f64 / 1e6);
        identity.ended = Some(extent.end as f64 / 1e6);
        identity.is_utc = true;
    }
    table.spans = alloc::vec![spans];
}
