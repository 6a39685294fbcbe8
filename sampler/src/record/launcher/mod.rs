//! What the launcher and the scheduler say of this process.

mod command_line;
mod cores;
mod environment;
mod launchers;
mod schedulers;
mod script;

use std::os::fd::RawFd;

use sampler_core::model::recording::Launch;

pub(super) use self::command_line::{better_command, program_name};
use crate::Roots;
use crate::start::host_name;

pub(super) struct Launcher {
    pub launch: Launch,
    pub host: String,
    /// Whether `record` must die of the signal that its job died of.
    pub needs_fatal_signal: bool,
    /// Whether a launcher started this process, and perhaps others.
    pub is_launched: bool,
}

impl Launcher {
    pub(super) fn from_environment(roots: &Roots) -> Self {
        let allocation = schedulers::allocation();
        let mut launch = Launch::default();
        launch.cores = cores::cores(&allocation, roots);
        launch.job = allocation.job;
        let Some(placement) = launchers::placement() else {
            // A batch script is rank 0 of nothing: the counts that it is given are for the steps that it will start.
            if launchers::slurm_step().is_none() {
                launch.rank =
                    environment::number("SLURM_PROCID").or(environment::number("SLURM_LOCALID"));
            }
            return Self {
                launch,
                host: environment::text("SLURMD_NODENAME").unwrap_or_else(host_name),
                needs_fatal_signal: false,
                is_launched: false,
            };
        };
        launch.rank = Some(placement.rank);
        launch.ranks = placement.ranks;
        launch.local_ranks = placement.local_ranks;
        launch.step = placement.step;
        launch.local_step = placement.local_step;
        launch.nodes = placement.nodes;
        let host = placement.host.filter(|host| host != "localhost");
        Self {
            launch,
            host: host.unwrap_or_else(host_name),
            needs_fatal_signal: placement.needs_fatal_signal,
            is_launched: true,
        }
    }

    pub(super) fn is_first_rank(&self) -> bool {
        self.launch.rank.is_none_or(|rank| rank == 0)
    }

    /// Also true if the launcher does not say how many there are.
    pub(super) fn is_one_of_several(&self) -> bool {
        self.is_launched && self.launch.ranks != Some(1) || !self.is_first_rank()
    }

    /// Whether more ranks than these may yet start on this node.
    pub(super) fn expects_more_than(&self, arrived: usize) -> bool {
        self.launch
            .local_ranks
            .or(self.launch.ranks)
            .is_some_and(|expected| expected as usize > arrived)
    }

    /// The socket on which the rank speaks to its launcher. Once it is closed the launcher may kill every rank, so
    /// `record` keeps it until it has written how its job ended.
    pub(super) fn channel(&self) -> Option<RawFd> {
        environment::number("PMI_FD")?.try_into().ok()
    }
}
