//! What a run's recordings say together: its nodes, its job, its use of resources and its series.

mod hostlist;
mod job;
mod joined;
mod missing;
mod node;
mod series;
mod usage;

pub(crate) use self::job::Job;
pub(crate) use self::joined::{JoinedTrack, Resolution};
pub(crate) use self::node::Node;
pub(crate) use self::series::{series, stepped_series};
pub use self::usage::Usage;
pub(crate) use self::usage::{ranks, usage};
