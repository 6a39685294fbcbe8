//! Tests of recording many ranks on many nodes: started by hand, by real MPICH and by a real Slurm.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../record/host.rs"]
mod host;
mod mpich;
mod ranks;
mod slurm;
mod stacks;
#[path = "../support/mod.rs"]
mod support;
