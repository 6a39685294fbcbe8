//! Turns a scheduler's CPUs into physical cores.
//!
//! A site may have its scheduler count either cores or hardware threads, and no variable says which. This node's
//! topology tells, and stands for that of all the job's nodes.

use std::fs;
use std::path::{Path, PathBuf};

use super::schedulers::Allocation;
use crate::Roots;

/// The allocation's physical cores, but never fewer than the ranks that it was made for.
pub(super) fn cores(allocation: &Allocation, roots: &Roots) -> Option<u32> {
    let cpus = allocation.cpus?;
    let topology = roots.sysfs.join("devices/system/cpu");
    let threads_per_core = count_cpus(&topology.join("cpu0/topology/thread_siblings_list"));
    let threads_per_core = threads_per_core.unwrap_or(1);
    // Whether this node's CPUs, taken as whole cores, would fit into that many threads.
    let fit_as_cores = |threads: Option<u32>| {
        Some(allocation.local_cpus?.saturating_mul(threads_per_core) <= threads?)
    };
    let are_threads = if allocation.counts_threads {
        fit_as_cores(threads_of_slurm_job(roots)) != Some(true)
    } else {
        fit_as_cores(count_cpus(&topology.join("online"))) == Some(false)
    };
    let cores = if are_threads {
        cpus.div_ceil(threads_per_core)
    } else {
        cpus
    };
    Some(cores.max(allocation.tasks.unwrap_or(0)))
}

/// How many hardware threads Slurm confines the job to on this node. The job's cgroup holds one for each of its steps.
fn threads_of_slurm_job(roots: &Roots) -> Option<u32> {
    let own = fs::read_to_string(roots.procfs.join("self/cpuset")).ok()?;
    let (job, _step) = own.trim_start_matches('/').split_once("/step_")?;
    // Versions 2 and 1 of cgroups.
    ["fs/cgroup", "fs/cgroup/cpuset"].iter().find_map(|mount| {
        let list: PathBuf = [mount, job, "cpuset.cpus"].iter().collect();
        count_cpus(&roots.sysfs.join(list))
    })
}

/// How many CPUs a file lists, in the form `0-3,8` of cpuset(7); none if it is empty.
fn count_cpus(file: &Path) -> Option<u32> {
    let mut count: u32 = 0;
    for range in fs::read_to_string(file).ok()?.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let others = last.parse::<u32>().ok()?.checked_sub(first.parse().ok()?)?;
        count = count.checked_add(others)?.checked_add(1)?;
    }
    Some(count)
}
