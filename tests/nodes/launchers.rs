//! Launchers that are imitated by their variables.

use std::process::Command;

use serde_json::{Value, json};

use crate::host::{Host, assert_joules, assert_says, component, finish, start};
use crate::support;

/// Sets variables that are written as on a command line, with `_` for a blank within a value.
pub fn with<'a>(command: &'a mut Command, variables: &str) -> &'a mut Command {
    for pair in variables.split_whitespace() {
        let (name, value) = pair.split_once('=').unwrap();
        command.env(name, value.replace('_', " "));
    }
    command
}

/// Records one process for each set of variables. Each runs `script` when all have started, with its index in `$r`.
fn launch(host: &Host, processes: &[String], script: &str) {
    let last = processes.len() - 1;
    let barrier = format!("touch in$r; for other in $(seq 0 {last}); do await in$other; done");
    let mut children = Vec::new();
    for (index, variables) in processes.iter().enumerate() {
        let script = format!("r={index}; {barrier}; {script}");
        children.push(start(with(
            &mut host.recorder(&["-o", "run/"], &script),
            variables,
        )));
    }
    for child in children {
        finish(child);
    }
    for index in 0..=last {
        std::fs::remove_file(host.path(&format!("in{index}"))).unwrap();
    }
}

fn members(summary: &Value) -> usize {
    summary["clusters"][0]["members"].as_array().unwrap().len()
}

fn worker(rank: u32, ranks: u32, per_node: u32) -> String {
    format!(
        "RANK={rank} LOCAL_RANK={} WORLD_SIZE={ranks} LOCAL_WORLD_SIZE={per_node} TORCHELASTIC_RUN_ID=none \
         MASTER_PORT=29500",
        rank % per_node
    )
}

#[test]
fn torchrun_under_srun_has_its_own_ranks_on_slurms_nodes() {
    let host = Host::with_package();
    let workers = (0..4).map(|rank| {
        let node = rank / 2;
        format!(
            "{} SLURM_JOB_ID=5 SLURM_STEP_ID=0 SLURM_PROCID={node} SLURM_NTASKS=2 SLURMD_NODENAME=n{node}",
            worker(rank, 4, 2)
        )
    });
    launch(&host, &Vec::from_iter(workers), ":");
    assert_eq!(host.names("run"), ["n0.json", "n1.json"]);
    let summary = host.show("run");
    assert_eq!(members(&summary), 4);
    assert_eq!(summary["run"]["complete"], true);

    std::fs::remove_file(host.path("run/n1.json")).unwrap();
    assert_says(&host.show("run")["warnings"], "ranks 2, 3");
}

#[test]
fn torchruns_workers_each_bring_their_gpu() {
    let host = Host::new();
    let Some(()) = (0..3).try_for_each(|index| host.gpu(index, &[("energy", "0")])) else {
        return;
    };
    let workers = [0, 1].map(|rank| format!("{} CUDA_VISIBLE_DEVICES={rank}", worker(rank, 2, 2)));
    launch(
        &host,
        &workers,
        "add gpu/$r/energy 1000; [ $r = 0 ] || add gpu/2/energy 5000",
    );
    assert_joules(&host.show("run"), "gpu", 2.0);
}

#[test]
fn restarted_workers_are_segments_and_a_new_agent_is_a_new_run() {
    let host = Host::with_package();
    let agent = |attempts: u32| {
        let workers = format!(
            r#"for attempt in $(seq {attempts}); do
                 {} "$SAMPLER" "$@" &
                 {} "$SAMPLER" "$@" &
                 wait
               done"#,
            worker(0, 2, 2),
            worker(1, 2, 2)
        );
        let words = host.words(&["-o", "run/"], "[ $RANK = 0 ] || add cpu 2000000");
        let mut shell = support::unsteered("bash");
        host.enter(shell.args(["-c", &workers, "agent"]).args(words));
        support::run(&mut shell).ok();
        host.show("run")
    };
    let restarted = agent(3);
    assert_eq!(restarted["run"]["segments"].as_array().unwrap().len(), 3);
    assert_joules(&restarted, "cpu", 6.0);
    assert_joules(&agent(1), "cpu", 2.0);
}

#[test]
fn the_shell_of_srun_pty_is_no_rank_whatever_slurms_mpi_plugin_sets() {
    let host = Host::new();
    let variables = "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=40000 \
                     PMI_RANK=0 PMI_SIZE=8 PALS_RANKID=0";
    let summary = host.summary_of(with(&mut host.recorder(&[], ":"), variables));
    assert_eq!(summary["run"]["complete"], true);
    assert_eq!(summary["run"]["exit_status"], 0);
}

#[test]
fn slurm_on_a_cray_keeps_its_list_of_nodes() {
    let host = Host::with_package();
    let variables = "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 SLURMD_NODENAME=nid1 \
                     SLURM_STEP_NODELIST=nid[1-2] PALS_RANKID=0 PALS_LOCAL_RANKID=0 PALS_APID=4 PMI_LOCAL_SIZE=1";
    launch(&host, &[variables.into()], ":");
    assert_says(
        &host.show("run")["warnings"],
        "the recording of nid2 is missing",
    );
}

#[test]
fn under_pals_the_jobs_nodes_show_a_missing_one() {
    let own = support::run(Command::new("uname").arg("-n")).stdout;
    let own = own.trim().split('.').next().unwrap();
    let rank = |rank| {
        format!(
            "PBS_JOBID=3.pbs PBS_NODEFILE=nodes PALS_APID=ab PALS_RANKID={rank} PALS_LOCAL_SIZE=2"
        )
    };
    for (others, coverage) in [("", 1.0), ("x2.hsn.site\n", 0.5)] {
        let host = Host::with_package();
        host.write("nodes", format!("{own}.hsn.site\n{others}"));
        launch(&host, &[rank(0), rank(1)], "[ $r = 0 ] || add cpu 1000000");
        let summary = host.show("run");
        assert_eq!(component(&summary, "cpu")["coverage"], coverage);
        assert_eq!(summary["run"]["complete"], others.is_empty());
        assert_eq!(
            summary["warnings"].to_string().contains("x2"),
            !others.is_empty()
        );
    }
}

#[test]
fn an_unknown_launcher_loses_nothing() {
    // Within a batch script it also hands every rank the script's own rank and node.
    for variables in ["", "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURMD_NODENAME=n1"] {
        let host = Host::with_package();
        let script = "[ $r != 3 ] || { add cpu 9000000; exit 5; }";
        launch(&host, &vec![variables.to_owned(); 6], script);
        assert_eq!(host.names("run").len(), 6);
        let summary = host.show("run");
        assert_joules(&summary, "cpu", 9.0);
        assert_eq!(summary["run"]["exit_status"], 5);
        assert!(summary["run"]["segments"][1].is_null());
    }
}

/// Records ranks of 1 J each under one host name, and stores them as if the nodes had these boot ids.
fn record_on_boots(host: &Host, job: u32, boots: &[&str]) {
    let own = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap();
    for (rank, boot) in boots.iter().enumerate() {
        let variables = format!(
            "SLURM_JOB_ID={job} SLURM_STEP_ID=0 SLURM_PROCID={rank} SLURM_NTASKS={} SLURMD_NODENAME=n0",
            boots.len()
        );
        let name = format!("run/{job}-{rank}.json");
        host.write("run/.keep", "");
        let mut recorder = host.recorder(&["-o", &name], "add cpu 1000000; sleep 0.25");
        support::run(with(&mut recorder, &variables)).ok();
        host.write(&name, host.read(&name).replace(own.trim(), boot));
    }
}

fn hosts_of_series(summary: &Value, name: &str) -> Vec<Value> {
    let series = summary["series"].as_array().unwrap().iter();
    let named = series.filter(|series| series["name"] == name && series["device"].is_null());
    named.map(|series| series["host"].clone()).collect()
}

#[test]
fn nodes_of_one_name_are_told_apart_by_their_boot_ids() {
    let host = Host::with_package();
    record_on_boots(&host, 1, &["c", "b", "a"]);
    // The same nodes again, in another order.
    record_on_boots(&host, 2, &["a", "c", "b"]);
    let summary = host.show("run");
    let names = json!(["n0", "n0#2", "n0#3"]);
    assert_eq!(summary["run"]["hosts"], names);
    assert_eq!(json!(hosts_of_series(&summary, "cpu_power")), names);
    assert_joules(&summary, "cpu", 6.0);
    assert_eq!(summary["run"]["complete"], true);
}

#[test]
fn a_host_that_rebooted_between_segments_is_one_host() {
    let host = Host::with_package();
    record_on_boots(&host, 1, &["before"]);
    record_on_boots(&host, 2, &["after"]);
    let summary = host.show("run");
    assert_eq!(summary["run"]["hosts"], json!(["n0"]));
    assert_joules(&summary, "cpu", 2.0);
}
