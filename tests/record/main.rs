//! Tests of `record`, `mark` and `doctor`, and of the figures derived from a recording.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod attached;
mod delivery;
mod doctor;
mod esmf;
mod faults;
mod frozen;
mod gpus;
mod host;
mod hwmon;
mod journals;
mod judge;
mod judge_properties;
mod marks;
mod meter;
mod node_meter;
mod outputs;
mod overlaps;
mod pipes;
mod properties;
mod races;
mod repeats;
mod scenarios;
mod signals;
mod sources;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod timed_scenarios;
mod usage;
