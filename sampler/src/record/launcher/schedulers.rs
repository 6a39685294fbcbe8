//! The schedulers that Sampler knows, and how each tells a job what it was given.

use std::collections::BTreeSet;
use std::fs;

use super::environment::{counts_by_node, number, text};

const SCHEDULERS: [fn() -> Option<Allocation>; 3] = [slurm, pbs, lsf];

/// What a scheduler says of this job.
#[derive(Default)]
pub(super) struct Allocation {
    pub job: Option<String>,
    /// On all nodes, in the scheduler's own unit.
    pub cpus: Option<u32>,
    /// Whether that unit is the hardware thread, unless a site has chosen otherwise.
    pub counts_threads: bool,
    /// How many of the CPUs are on this node.
    pub local_cpus: Option<u32>,
    /// How many ranks the job asked for.
    pub tasks: Option<u32>,
    pub nodes: Option<u32>,
    /// The nodes' names without their domain, where the scheduler lists them one by one.
    pub hosts: Vec<String>,
}

/// Empty outside a job.
pub(super) fn allocation() -> Allocation {
    SCHEDULERS
        .iter()
        .find_map(|scheduler| scheduler())
        .unwrap_or_default()
}

/// Source: sbatch(1), "Output environment variables".
fn slurm() -> Option<Allocation> {
    let mut job = text("SLURM_JOB_ID").or(text("SLURM_JOBID"))?;
    // A job that is put back in the queue keeps its id.
    if let Some(restarts) = number("SLURM_RESTART_COUNT") {
        job = format!("{job}+{restarts}");
    }
    let by_node = counts_by_node("SLURM_JOB_CPUS_PER_NODE").unwrap_or_default();
    let cpus = by_node
        .iter()
        .map(|&(cpus, nodes)| cpus.saturating_mul(nodes))
        .reduce(u32::saturating_add);
    Some(Allocation {
        job: Some(job),
        cpus,
        counts_threads: true,
        // `SLURM_CPUS_ON_NODE` is the step's, so this is known only where all nodes have alike.
        local_cpus: match by_node[..] {
            [(cpus, _)] => Some(cpus),
            _ => None,
        },
        tasks: number("SLURM_NTASKS"),
        nodes: number("SLURM_JOB_NUM_NODES").or(number("SLURM_NNODES")),
        hosts: Vec::new(),
    })
}

/// OpenPBS, PBS Professional and Torque. Source: <https://github.com/openpbs/openpbs/blob/master/doc/man1/qsub.1B>.
///
/// Torque gives the job's CPUs in `PBS_NP`, and some sites in `PBS_NCPUS`. OpenPBS gives only this node's, in `NCPUS`.
fn pbs() -> Option<Allocation> {
    let job = text("PBS_JOBID")?;
    // It has a line for each rank, and may exist only on the job's first node.
    let file = text("PBS_NODEFILE").and_then(|path| fs::read_to_string(path).ok());
    let lines: Vec<_> = file
        .iter()
        .flat_map(|file| file.split_whitespace())
        .collect();
    let hosts = distinct_hosts(&lines);
    let nodes = count(&hosts);
    let on_all_nodes = number("NCPUS")
        .zip(nodes)
        .map(|(cpus, nodes)| cpus.saturating_mul(nodes));
    let cpus = number("PBS_NCPUS").or(number("PBS_NP")).or(on_all_nodes);
    Some(Allocation {
        job: Some(job),
        cpus,
        counts_threads: false,
        local_cpus: cpus.zip(nodes).map(|(cpus, nodes)| cpus / nodes),
        tasks: count(&lines),
        nodes,
        hosts,
    })
}

/// Source: <https://www.ibm.com/docs/en/spectrum-lsf/10.1.0?topic=variables-environment-set-job-execution>.
fn lsf() -> Option<Allocation> {
    let mut job = text("LSB_JOBID")?;
    // The jobs of an array share one id.
    if let Some(index @ 1..) = number("LSB_JOBINDEX") {
        job = format!("{job}[{index}]");
    }
    // `n1 4 n2 4`. `LSB_HOSTS` repeats a name for each slot, and is not for large jobs.
    let hosts = match (text("LSB_MCPU_HOSTS"), text("LSB_HOSTS")) {
        (Some(pairs), _) => distinct_hosts(&Vec::from_iter(pairs.split_whitespace().step_by(2))),
        (None, Some(slots)) => distinct_hosts(&Vec::from_iter(slots.split_whitespace())),
        (None, None) => Vec::new(),
    };
    let nodes = count(&hosts);
    let cpus = number("LSB_DJOB_NUMPROC");
    Some(Allocation {
        job: Some(job),
        cpus,
        counts_threads: false,
        local_cpus: cpus.zip(nodes).map(|(cpus, nodes)| cpus / nodes),
        tasks: None,
        nodes,
        hosts,
    })
}

fn distinct_hosts(names: &[&str]) -> Vec<String> {
    let mut hosts = BTreeSet::new();
    for &name in names {
        let is_address = name.parse::<std::net::IpAddr>().is_ok();
        hosts.insert(match name.split_once('.') {
            Some((host, _domain)) if !is_address => host,
            _ => name,
        });
    }
    hosts.into_iter().map(str::to_owned).collect()
}

/// None for an empty list.
fn count<T>(list: &[T]) -> Option<u32> {
    u32::try_from(list.len()).ok().filter(|&count| count > 0)
}
