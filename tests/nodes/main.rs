//! Tests of recording many ranks on many nodes: started by hand, by real MPI launchers and by a real Slurm.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod accounting;
mod cluster;
#[path = "../record/host.rs"]
mod host;
mod launchers;
mod mpich;
mod other_mpis;
mod ranks;
mod schedulers;
mod slurm;
mod stacks;
#[path = "../support/mod.rs"]
mod support;
