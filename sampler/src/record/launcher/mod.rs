//! What the launcher and the scheduler say of this process, through their variables.

pub(super) mod command_line;

use std::collections::BTreeSet;

use sampler_core::model::recording::Launch;

/// Slurm numbers its batch, interactive and external steps from here up. They are not launches of ranks.
const SLURM_SPECIAL_STEPS: u32 = 0xffff_fff0;

/// The variables of an MPI launcher.
struct Variables {
    rank: &'static str,
    /// Set by this launcher alone.
    local_rank: &'static str,
    ranks: &'static [&'static str],
    local_ranks: &'static str,
    step: &'static [&'static str],
    host: &'static str,
}

/// These come before Slurm's, since a launcher may use Slurm to start one helper on each node.
const LAUNCHERS: [Variables; 3] = [
    Variables {
        rank: "OMPI_COMM_WORLD_RANK",
        local_rank: "OMPI_COMM_WORLD_LOCAL_RANK",
        ranks: &["OMPI_COMM_WORLD_SIZE"],
        local_ranks: "OMPI_COMM_WORLD_LOCAL_SIZE",
        step: &["PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid"],
        host: "PMIX_HOSTNAME",
    },
    Variables {
        rank: "PALS_RANKID",
        local_rank: "PALS_LOCAL_RANKID",
        ranks: &["PMI_SIZE"],
        local_ranks: "PALS_LOCAL_SIZE",
        step: &["PALS_APID"],
        host: "SLURMD_NODENAME",
    },
    // MPICH's Hydra, and Intel MPI.
    Variables {
        rank: "PMI_RANK",
        local_rank: "MPI_LOCALRANKID",
        ranks: &["PMI_SIZE"],
        local_ranks: "MPI_LOCALNRANKS",
        step: &[],
        host: "PMI_HOSTNAME",
    },
];

pub(super) struct Launcher {
    pub launch: Launch,
    pub host: String,
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Launcher {
    pub(super) fn from_environment() -> Self {
        let mut launcher = Self::from_variables(&variable);
        if launcher.launch.step.is_none() && variable("MPI_LOCALRANKID").is_some() {
            launcher.launch.step = hydra_control_port();
        }
        launcher
    }

    fn from_variables(text: &dyn Fn(&str) -> Option<String>) -> Self {
        let number = |name: &str| text(name)?.trim().parse::<u32>().ok();
        let mut launch = Launch::default();
        // A job that is put back in the queue keeps its id.
        let attempt =
            number("SLURM_RESTART_COUNT").map_or(String::new(), |count| format!("+{count}"));
        launch.job = ["SLURM_JOB_ID", "SLURM_JOBID", "PBS_JOBID", "LSB_JOBID"]
            .into_iter()
            .find_map(text)
            .map(|id| id + &attempt);
        let allocated = text("SLURM_JOB_CPUS_PER_NODE").and_then(|list| total(&list));
        launch.cores = allocated.or_else(|| {
            ["PBS_NCPUS", "PBS_NP", "LSB_DJOB_NUMPROC"]
                .into_iter()
                .find_map(number)
        });

        let mut host = text("SLURMD_NODENAME");
        let slurm_rank = number("SLURM_PROCID").or(number("SLURM_LOCALID"));
        let is_set = |mpi: &&Variables| {
            number(mpi.rank).is_some() && (number(mpi.local_rank).is_some() || slurm_rank.is_none())
        };
        if let Some(mpi) = LAUNCHERS.iter().find(is_set) {
            launch.rank = number(mpi.rank);
            launch.ranks = mpi.ranks.iter().find_map(|name| number(name));
            launch.step = mpi.step.iter().find_map(|name| text(name));
            host = text(mpi.host).filter(|name| name != "localhost").or(host);
            launch.local_ranks = number(mpi.local_ranks);
        } else if let Some(step) = number("SLURM_STEP_ID").or(number("SLURM_STEPID")) {
            if step < SLURM_SPECIAL_STEPS && slurm_rank.is_some() {
                (launch.rank, launch.step) = (slurm_rank, Some(step.to_string()));
                launch.ranks = number("SLURM_STEP_NUM_TASKS").or(number("SLURM_NTASKS"));
                launch.nodes = [
                    "SLURM_STEP_NODELIST",
                    "SLURM_JOB_NODELIST",
                    "SLURM_NODELIST",
                ]
                .into_iter()
                .find_map(text);
                let counts = text("SLURM_STEP_TASKS_PER_NODE").zip(number("SLURM_NODEID"));
                launch.local_ranks = counts.and_then(|(list, node)| of_node(&list, node));
            }
        } else {
            // A batch script is rank 0 of nothing: the counts that it is given are for the steps that it will start.
            launch.rank = slurm_rank;
        }
        let host = host.unwrap_or_else(|| {
            rustix::system::uname()
                .nodename()
                .to_string_lossy()
                .into_owned()
        });
        Self { launch, host }
    }

    pub(super) fn is_first_rank(&self) -> bool {
        self.launch.rank.is_none_or(|rank| rank == 0)
    }

    pub(super) fn is_one_of_several(&self) -> bool {
        self.launch.ranks > Some(1) || self.launch.rank > Some(0)
    }

    /// Whether more ranks than these may yet start on this node.
    pub(super) fn expects_more_than(&self, arrived: usize) -> bool {
        self.launch
            .local_ranks
            .or(self.launch.ranks)
            .is_some_and(|expected| expected as usize > arrived)
    }
}

/// The counts in a list such as `72(x2),36`, each with how many nodes have it.
fn counts(list: &str) -> impl Iterator<Item = Option<(u32, u32)>> {
    list.split(',').map(|item| {
        let (count, times) = item
            .trim_end_matches(')')
            .split_once("(x")
            .unwrap_or((item, "1"));
        count.parse().ok().zip(times.parse().ok())
    })
}

fn total(list: &str) -> Option<u32> {
    counts(list).try_fold(0u32, |total, item| {
        item.and_then(|(count, times)| total.checked_add(count.checked_mul(times)?))
    })
}

fn of_node(list: &str, mut node: u32) -> Option<u32> {
    for item in counts(list) {
        let (count, times) = item?;
        let Some(later) = node.checked_sub(times) else {
            return Some(count);
        };
        node = later;
    }
    None
}

/// Hydra sets no id, but starts its helper on every node with the address at which `mpiexec` listens.
fn hydra_control_port() -> Option<String> {
    let parents = std::iter::successors(Some(std::os::unix::process::parent_id()), |&pid| {
        super::process_tree::parent_of(pid)
    });
    parents.take(8).find_map(|pid| {
        let line = std::fs::read_to_string(format!("/proc/{pid}/cmdline")).ok()?;
        let after = |flag| line.split('\0').skip_while(|word| *word != flag).nth(1);
        line.split('\0')
            .next()
            .filter(|program| program.contains("hydra"))?;
        let intel = || {
            Some(format!(
                "{}:{}",
                after("--upstream-host")?,
                after("--upstream-port")?
            ))
        };
        after("--control-port").map(str::to_owned).or_else(intel)
    })
}

/// Hydra ends a job's other nodes only when a rank dies of a signal; after a mere status of 139 they wait for ever.
pub(super) fn tells_crashes_by_signal() -> bool {
    variable("MPI_LOCALRANKID").is_some() && hydra_control_port().is_some()
}

/// How many nodes the scheduler gave this job.
pub(super) fn allocated_nodes() -> Option<usize> {
    let listed = || {
        Some(
            std::fs::read_to_string(variable("PBS_NODEFILE")?)
                .ok()?
                .lines()
                .collect::<BTreeSet<_>>()
                .len(),
        )
    };
    ["SLURM_JOB_NUM_NODES", "SLURM_NNODES"]
        .into_iter()
        .find_map(|name| variable(name)?.parse().ok())
        .or_else(listed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launcher(variables: &str) -> Launcher {
        let find = |name: &str| {
            variables
                .split(' ')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
        };
        Launcher::from_variables(&|name| find(name).map(str::to_owned))
    }

    #[test]
    fn a_batch_script_is_not_one_of_its_steps_ranks() {
        let batch = launcher(
            "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=180 SLURM_JOB_CPUS_PER_NODE=72(x2),36",
        );
        assert!(!batch.is_one_of_several());
        assert_eq!(batch.launch.cores, Some(180));
        assert!(
            !launcher("SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_ID=4294967290")
                .is_one_of_several()
        );
    }

    #[test]
    fn each_launcher_gives_rank_size_and_step() {
        let cases = [
            "SLURM_PROCID=5 PMI_RANK=5 SLURM_STEP_ID=3 SLURM_STEP_NUM_TASKS=8 SLURM_STEP_TASKS_PER_NODE=3(x2),2 SLURM_NODEID=2",
            "SLURM_PROCID=1 SLURM_STEP_ID=9 OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_SIZE=8 \
             OMPI_COMM_WORLD_LOCAL_SIZE=2 PMIX_NAMESPACE=3",
            "PALS_RANKID=5 PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2 PALS_APID=3 PMI_RANK=5 PMI_SIZE=8",
        ];
        for variables in cases {
            let Launcher { launch, .. } = launcher(variables);
            assert_eq!(
                (
                    launch.rank,
                    launch.ranks,
                    launch.step.as_deref(),
                    launch.local_ranks
                ),
                (Some(5), Some(8), Some("3"), Some(2))
            );
        }
    }
}
