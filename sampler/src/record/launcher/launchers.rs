//! The launchers that Sampler knows, and how each tells a process its rank.
//!
//! Under any other, each process is recorded by itself. Their recordings overlap in time and so read as one run.

use std::fs;

use super::environment::{counts_by_node, is_set, number, text};
use super::schedulers;
use crate::record::processes;

/// Innermost first: torchrun may be started by any of the others, and an MPI launcher may use Slurm to start its
/// helper on each node.
const LAUNCHERS: [fn() -> Option<Placement>; 7] =
    [torchrun, open_mpi, intel_mpi, mpich, slurm, pals, plain_pmi];

/// Slurm numbers its batch, interactive and external steps from here up. They are not launches of ranks.
const SLURM_SPECIAL_STEPS: u32 = 0xffff_fff0;
/// A list of nodes must fit in the opening of a journal, which is all that other recorders read of it.
const MAX_NODE_LIST_BYTES: usize = 48 << 10;

/// What a launcher says of this process. The fields are those of a stored `Launch`.
#[derive(Default)]
pub(super) struct Placement {
    pub rank: u32,
    pub ranks: Option<u32>,
    pub local_ranks: Option<u32>,
    pub step: Option<String>,
    pub local_step: Option<String>,
    pub nodes: Option<String>,
    /// Only a name that this launcher sets on each node. A launcher copies the variables of the script that ran it to
    /// all nodes, the scheduler's name for the first node among them.
    pub host: Option<String>,
    /// Whether it ends the other ranks only when one dies of a signal. After a mere status of 139 they wait for ever.
    pub needs_fatal_signal: bool,
}

/// None if no known launcher started this process.
pub(super) fn placement() -> Option<Placement> {
    first_of(&LAUNCHERS)
}

fn first_of(launchers: &[fn() -> Option<Placement>]) -> Option<Placement> {
    launchers.iter().find_map(|launcher| launcher())
}

/// Source: `_start_workers` in
/// <https://github.com/pytorch/pytorch/blob/main/torch/distributed/elastic/agent/server/local_elastic_agent.py>.
///
/// Workers that are restarted keep both ids, and so become the next segment of the same run. The count of restarts is
/// not used, since each node's agent keeps its own.
fn torchrun() -> Option<Placement> {
    let run_id = text("TORCHELASTIC_RUN_ID")?;
    let step = if run_id == "none" {
        text("MASTER_PORT").map(|port| format!("port {port}"))
    } else {
        None
    };
    Some(Placement {
        rank: number("RANK")?,
        ranks: number("WORLD_SIZE"),
        local_ranks: number("LOCAL_WORLD_SIZE"),
        step: step.or(Some(run_id)),
        local_step: torchrun_agent(),
        host: first_of(&LAUNCHERS[1..]).and_then(|outer| outer.host),
        ..Placement::default()
    })
}

/// The id and the start time of the nearest ancestor that is no worker. Users give every launch the same run id, or
/// none, so only the agent tells one launch from the next.
fn torchrun_agent() -> Option<String> {
    let agent = processes::ancestors().find(|ancestor| {
        let variables = fs::read(format!("/proc/{}/environ", ancestor.pid)).unwrap_or_default();
        !variables
            .split(|&byte| byte == 0)
            .any(|variable| variable.starts_with(b"TORCHELASTIC_RUN_ID="))
    })?;
    Some(format!("{}@{}", agent.pid, agent.starttime))
}

/// Source: mpirun(1), and the environment of a rank under Open MPI 5.0.
fn open_mpi() -> Option<Placement> {
    Some(Placement {
        rank: number("OMPI_COMM_WORLD_RANK")?,
        ranks: number("OMPI_COMM_WORLD_SIZE"),
        local_ranks: number("OMPI_COMM_WORLD_LOCAL_SIZE"),
        step: text("PMIX_NAMESPACE").or(text("OMPI_MCA_ess_base_jobid")),
        host: text("PMIX_HOSTNAME"),
        ..Placement::default()
    })
}

/// Source: the environment of a rank under Intel MPI 2021.17. It is a Hydra with an id of its own, and names no node.
fn intel_mpi() -> Option<Placement> {
    let id = text("I_MPI_HYDRA_UUID")?;
    Some(Placement {
        step: Some(id),
        ..hydra()?
    })
}

/// Source: the environment of a rank under MPICH 4, and the command line of its `hydra_pmi_proxy`.
fn mpich() -> Option<Placement> {
    let placement = hydra()?;
    Some(Placement {
        step: hydra_control_port(),
        host: text("PMI_HOSTNAME"),
        ..placement
    })
}

/// With `-pmi-port` the rank is in `PMI_ID`, and nothing gives the number of ranks.
fn hydra() -> Option<Placement> {
    if !is_set("MPI_LOCALRANKID") {
        return None;
    }
    let (rank, ranks) = match number("PMI_ID") {
        Some(rank) => (rank, None),
        None => (number("PMI_RANK")?, number("PMI_SIZE")),
    };
    Some(Placement {
        rank,
        ranks,
        local_ranks: number("MPI_LOCALNRANKS"),
        needs_fatal_signal: true,
        ..Placement::default()
    })
}

/// MPICH sets no id, but starts its helper on every node with the address at which `mpiexec` listens.
fn hydra_control_port() -> Option<String> {
    let helper = processes::ancestors().find(|ancestor| ancestor.comm.contains("hydra"))?;
    let command = fs::read_to_string(format!("/proc/{}/cmdline", helper.pid)).ok()?;
    let mut words = command.split('\0');
    words.find(|&word| word == "--control-port")?;
    words.next().map(str::to_owned)
}

/// Source: srun(1), "Output environment variables".
fn slurm() -> Option<Placement> {
    let step = slurm_step().filter(|&step| step < SLURM_SPECIAL_STEPS)?;
    let rank = number("SLURM_PROCID").or(number("SLURM_LOCALID"))?;
    if rank == 0 && is_in_pty_shell() {
        return None;
    }
    Some(Placement {
        rank,
        ranks: number("SLURM_STEP_NUM_TASKS").or(number("SLURM_NTASKS")),
        local_ranks: slurm_local_ranks().or(number("PMI_LOCAL_SIZE")),
        step: Some(step.to_string()),
        nodes: text("SLURM_STEP_NODELIST")
            .or(text("SLURM_JOB_NODELIST"))
            .or(text("SLURM_NODELIST")),
        host: text("SLURMD_NODENAME"),
        ..Placement::default()
    })
}

pub(super) fn slurm_step() -> Option<u32> {
    number("SLURM_STEP_ID").or(number("SLURM_STEPID"))
}

fn slurm_local_ranks() -> Option<u32> {
    let mut node = number("SLURM_NODEID")?;
    for (ranks, nodes) in counts_by_node("SLURM_STEP_TASKS_PER_NODE")? {
        if node < nodes {
            return Some(ranks);
        }
        node -= nodes;
    }
    None
}

/// Whether this command was typed in the shell of `srun --pty bash`, which is task 0 of a step whose other tasks
/// have ended. The tasks of an `srun` that is typed there inherit `SLURM_PTY_PORT`, but they have no terminal.
fn is_in_pty_shell() -> bool {
    if !is_set("SLURM_PTY_PORT") {
        return false;
    }
    let mut task = None;
    for ancestor in processes::ancestors() {
        if ancestor.comm == "slurmstepd" {
            // Without a process in between, this one is the task.
            return task.is_some_and(|terminal| terminal != 0);
        }
        task = Some(ancestor.tty_nr);
    }
    true
}

/// HPE's Parallel Application Launch Service. In PMIx mode it sets no `PMI_SIZE`, so the job's nodes are all that
/// shows a missing one.
///
/// Slurm on a Cray imitates it, but without `PALS_LOCAL_SIZE`:
/// <https://github.com/SchedMD/slurm/blob/master/src/plugins/mpi/cray_shasta/mpi_cray_shasta.c>.
fn pals() -> Option<Placement> {
    let rank = number("PALS_RANKID")?;
    let local_ranks = number("PALS_LOCAL_SIZE");
    if local_ranks.is_none() && slurm_step().is_some() {
        return None;
    }
    let hosts = schedulers::allocation().hosts.join(",");
    Some(Placement {
        rank,
        ranks: number("PMI_SIZE"),
        local_ranks: local_ranks.or(number("PMI_LOCAL_SIZE")),
        step: text("PALS_APID"),
        nodes: (1..MAX_NODE_LIST_BYTES)
            .contains(&hosts.len())
            .then_some(hosts),
        ..Placement::default()
    })
}

/// Any other launcher that speaks MPICH's PMI-1. Within a step of Slurm's these variables are Slurm's own.
fn plain_pmi() -> Option<Placement> {
    if slurm_step().is_some() {
        return None;
    }
    Some(Placement {
        rank: number("PMI_RANK")?,
        ranks: number("PMI_SIZE"),
        ..Placement::default()
    })
}
