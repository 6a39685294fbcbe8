//! Whose the GPUs are that no process of the job was given or was seen on.

use sampler_core::model::recording::Owner;

use crate::sensors::used::has_open;

/// What has been seen of the job's processes so far.
#[derive(Default)]
pub(super) struct Evidence {
    /// One had a list of GPUs.
    pub has_restricted_process: bool,
    /// One had no list, and so could use any GPU.
    has_unrestricted_process: bool,
    /// The driver has listed one among a GPU's processes. In a container, or with MIG, it may never do so.
    pub driver_shows_job: bool,
    /// The rest have been declared to be other jobs'.
    has_given_up_the_rest: bool,
}

impl Evidence {
    /// `unrestricted` are the processes that now have no list of GPUs.
    pub(super) fn owner_of_the_rest(&mut self, unrestricted: &[u32], has_own_gpu: bool) -> Owner {
        self.has_unrestricted_process |= !unrestricted.is_empty();
        let are_others = if has_own_gpu {
            self.driver_shows_job || !unrestricted.iter().any(|&pid| has_open(pid, "/dev/nvidia"))
        } else {
            self.has_restricted_process && !self.has_unrestricted_process
        };
        if are_others {
            self.has_given_up_the_rest = true;
            Owner::Others
        } else if self.has_given_up_the_rest {
            Owner::Node
        } else {
            Owner::Assumed
        }
    }
}
