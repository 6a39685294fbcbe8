//! What a scheduler's variables say of cores and nodes.

use std::os::unix::fs::PermissionsExt;

use crate::host::{Host, assert_says};
use crate::launchers::with;
use crate::support;

/// A node of 8 cores with two threads each.
fn node_with_smt() -> Host {
    let host = Host::new();
    host.write("sys/devices/system/cpu/online", "0-15\n");
    host.write(
        "sys/devices/system/cpu/cpu0/topology/thread_siblings_list",
        "0,8\n",
    );
    host.write("proc/self/cpuset", "/\n");
    host.write("nodes", "a.site\na.site\nb.site\nb.site\n");
    host
}

fn cores(host: &Host, variables: &str) -> u64 {
    let mut recorder = host.recorder(&["--procfs", "proc"], ":");
    let summary = host.summary_of(with(&mut recorder, variables));
    summary["run"]["cores"].as_u64().unwrap()
}

#[test]
fn cores_are_physical_and_never_fewer_than_the_ranks() {
    let cases = [
        ("SLURM_JOB_ID=1 SLURM_JOB_CPUS_PER_NODE=16(x2),8", 20),
        (
            "SLURM_JOB_ID=1 SLURM_JOB_CPUS_PER_NODE=16 SLURM_NTASKS=12",
            12,
        ),
        (
            "SLURM_JOB_ID=1 SLURM_JOB_CPUS_PER_NODE=16 PMI_RANK=0 PMI_SIZE=16",
            16,
        ),
        ("PBS_JOBID=1 PBS_NODEFILE=nodes NCPUS=8", 16),
        ("PBS_JOBID=1 PBS_NODEFILE=nodes NCPUS=16", 16),
        ("PBS_JOBID=1 PBS_NODEFILE=nodes NCPUS=1", 4),
        ("PBS_JOBID=1 PBS_NODEFILE=nodes NCPUS=1 PBS_NP=12", 12),
        ("LSB_JOBID=1 LSB_MCPU_HOSTS=a_8_b_8 LSB_DJOB_NUMPROC=16", 16),
        (
            "LSB_JOBID=1 LSB_MCPU_HOSTS=a_16_b_16 LSB_DJOB_NUMPROC=32",
            16,
        ),
    ];
    for (variables, wanted) in cases {
        assert_eq!(cores(&node_with_smt(), variables), wanted, "{variables}");
    }
}

#[test]
fn a_slurm_that_counts_cores_is_known_by_the_jobs_cpuset() {
    for (threads, wanted) in [("0-3,8-11", 4), ("0-1,8-9", 2), ("", 2)] {
        let host = node_with_smt();
        host.write("proc/self/cpuset", "/slurm/job_1/step_batch/user/task_0\n");
        host.write(
            "sys/fs/cgroup/slurm/job_1/cpuset.cpus",
            format!("{threads}\n"),
        );
        let found = cores(&host, "SLURM_JOB_ID=1 SLURM_JOB_CPUS_PER_NODE=4");
        assert_eq!(found, wanted, "{threads}");
    }
}

#[test]
fn wrapping_a_launcher_is_warned_of_under_every_scheduler_and_stores_no_argument() {
    let cases = [
        ("SLURM_JOB_ID=1 SLURM_JOB_NUM_NODES=2", true),
        ("PBS_JOBID=1 PBS_NODEFILE=nodes", true),
        ("LSB_JOBID=1 LSB_MCPU_HOSTS=a_4_b_4", true),
        ("LSB_JOBID=1 LSB_HOSTS=a_a_b", true),
        ("LSB_JOBID=1 LSB_MCPU_HOSTS=a_4", false),
    ];
    for (variables, has_several_nodes) in cases {
        let host = node_with_smt();
        let launcher = host.write("bin/mpirun", "#!/bin/sh\n");
        std::fs::set_permissions(launcher, std::fs::Permissions::from_mode(0o755)).unwrap();
        let words = [
            "record",
            "--",
            "bin/mpirun",
            "--new",
            "model",
            "hunter2",
            "a b",
        ];
        let ran = support::run(with(&mut host.sampler(&words), variables)).ok();
        assert_eq!(
            ran.stderr.contains("hunter2 'a b'"),
            has_several_nodes,
            "{ran:?}"
        );
        assert!(!host.read("sampler.json").contains("hunter2"));
        if has_several_nodes {
            assert_says(&host.show("sampler.json")["warnings"], "one node only");
        }
    }
}
