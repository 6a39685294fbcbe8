//! Ranks started by hand with Slurm's variables, so that each can be ended at a chosen moment.

use std::process::{Child, Command};

use serde_json::json;

use crate::host::{Host, assert_joules, assert_says, component, eventually, finish, signal, start};
use crate::support;

/// A job of `per_node` ranks on each of `nodes` nodes, which all see the host's one counter.
struct Launch<'a> {
    host: &'a Host,
    id: u32,
    nodes: u32,
    per_node: u32,
    output: &'a str,
    flags: &'a [&'a str],
}

impl<'a> Launch<'a> {
    fn new(host: &'a Host, nodes: u32, per_node: u32) -> Self {
        Self {
            host,
            id: 7,
            nodes,
            per_node,
            output: "run/",
            flags: &[],
        }
    }

    fn command(&self, rank: u32, script: &str) -> Command {
        let Self {
            id,
            nodes,
            per_node,
            ..
        } = *self;
        let mut command = self
            .host
            .recorder(&[&["-o", self.output], self.flags].concat(), script);
        let numbers = [
            ("JOB_ID", id),
            ("STEP_ID", 0),
            ("PROCID", rank),
            ("LOCALID", rank % per_node),
            ("NODEID", rank / per_node),
        ];
        command.envs(numbers.map(|(name, number)| (format!("SLURM_{name}"), number.to_string())));
        command
            .env("SLURM_STEP_NUM_TASKS", (nodes * per_node).to_string())
            .env("SLURM_STEP_NODELIST", format!("n[1-{nodes}]"));
        command.env("SLURM_STEP_TASKS_PER_NODE", format!("{per_node}(x{nodes})"));
        command.env("SLURMD_NODENAME", format!("n{}", rank / per_node + 1));
        command
    }

    /// Starts a rank that waits to be released, and then runs `script`.
    fn hold(&self, rank: u32, script: &str) -> Child {
        let child = start(&mut self.command(
            rank,
            &format!("touch in{rank}; await go{rank}; rm in{rank} go{rank}; {script}"),
        ));
        self.host.await_file(&format!("in{rank}"));
        child
    }

    fn release(&self, rank: u32, child: Child) -> support::Ran {
        self.host.write(&format!("go{rank}"), "");
        finish(child)
    }
}

#[test]
fn the_sampling_rank_ends_at_once_and_another_takes_over() {
    let host = Host::with_package();
    let launch = Launch::new(&host, 1, 3);
    let scripts = [
        "add cpu 1000000; exit 3",
        "add cpu 20000000; burn 50000; read_now",
        "add cpu 300000000",
    ];
    let ranks: Vec<_> = (0..3)
        .map(|rank| launch.hold(rank, scripts[rank as usize]))
        .collect();
    let ended: Vec<_> = (0..3)
        .zip(ranks)
        .map(|(rank, child)| launch.release(rank, child))
        .collect();
    assert_eq!(
        ended
            .iter()
            .map(|ran| ran.status.unwrap())
            .collect::<Vec<_>>(),
        [3, 0, 0]
    );
    assert!(
        ended[0].stderr.contains("sampler show run/")
            && ended[1].stderr.is_empty()
            && ended[2].stderr.is_empty(),
        "{ended:?}"
    );

    assert_eq!(host.names("run"), ["n1.json"]);
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 321.0);
    assert_eq!(
        [
            &component(&summary, "cpu")["coverage"],
            &summary["energy"]["windows"][0]["calls"]
        ],
        [&json!(1.0), &json!(1)]
    );
    assert!(
        summary["run"]["exit_status"] == 3
            && summary["clusters"][0]["members"].as_array().unwrap().len() == 3
    );
}

#[test]
fn a_killed_sampling_rank_loses_no_energy() {
    let host = Host::with_package();
    let launch = Launch::new(&host, 1, 2);
    let (mut first, second) = (
        launch.hold(0, "add cpu 5000000; touch added"),
        launch.hold(1, "add cpu 60000000"),
    );
    signal(first.id(), libc::SIGKILL);
    first.wait().unwrap();
    host.write("go0", "");
    host.await_file("added");
    launch.release(1, second).ok();
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 65.0);
    assert_says(
        &summary["warnings"],
        "the sampler of rank 0 on n1 was killed",
    );
    assert!(summary["run"]["complete"] == false && summary["run"]["exit_status"].is_null());
}

#[test]
fn a_rank_that_starts_after_the_others_have_ended_joins_their_file() {
    let host = Host::with_package();
    let launch = Launch::new(&host, 1, 3);
    (0..3).for_each(|rank| drop(support::run(&mut launch.command(rank, "add cpu 2000000")).ok()));
    assert_eq!(host.names("run"), ["n1.json"]);
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 6.0);
    assert_eq!(summary["run"]["complete"], true);
}

#[test]
fn many_ranks_at_once_make_one_file_for_each_node() {
    let host = Host::new();
    let launch = Launch::new(&host, 2, 24);
    let ranks: Vec<_> = (0..48)
        .map(|rank| start(&mut launch.command(rank, ":")))
        .collect();
    assert_eq!(
        ranks
            .into_iter()
            .map(|child| finish(child).ok().stderr.lines().count())
            .sum::<usize>(),
        1
    );
    assert_eq!(host.names("run"), ["n1.json", "n2.json"]);
    let summary = host.show("run");
    assert!(
        summary["run"]["complete"] == true
            && summary["clusters"][0]["members"].as_array().unwrap().len() == 48,
        "{}",
        summary["warnings"]
    );
}

#[test]
fn every_gpu_that_any_rank_was_given_counts_once() {
    let host = Host::new();
    let Some(()) = (0..4).try_for_each(|index| host.gpu(index, &[("energy", "0")])) else {
        return;
    };
    let launch = Launch::new(&host, 1, 3);
    let scripts = [
        "touch in; await go",
        "add gpu/1/energy 20000",
        "add gpu/0/energy 1000; add gpu/2/energy 300000; add gpu/3/energy 9000000",
    ];
    let command = |rank: u32, visible| {
        start(
            launch
                .command(rank, scripts[rank as usize])
                .env("CUDA_VISIBLE_DEVICES", visible),
        )
    };
    let first = command(0, "0");
    host.await_file("in");
    finish(command(1, "1,0")).ok();
    finish(command(2, "2")).ok();
    host.write("go", "");
    finish(first).ok();
    assert_joules(&host.show("run"), "gpu", 321.0);
}

#[test]
fn ranks_given_one_file_never_overwrite_each_other() {
    let host = Host::with_package();
    host.write("out/run.json", "earlier");
    let launch = Launch {
        output: "out/run.json",
        ..Launch::new(&host, 3, 2)
    };
    let ranks: Vec<_> = (0..4)
        .map(|rank| start(&mut launch.command(rank, ":")))
        .collect();
    ranks.into_iter().for_each(|child| drop(finish(child).ok()));
    // The third node starts only when the others have ended.
    (4..6).for_each(|rank| drop(support::run(&mut launch.command(rank, ":")).ok()));
    assert_eq!(host.names("out").len(), 4, "{:?}", host.names("out"));
    let run = &host.show("out")["run"];
    assert!(
        run["hosts"] == json!(["n1", "n2", "n3"]) && run["complete"] == true,
        "{run}"
    );
}

#[test]
fn ranks_with_files_of_their_own_count_the_node_once() {
    let host = Host::with_package();
    host.write("out/.keep", "");
    let outputs = [0, 1, 2, 3].map(|rank| format!("out/{rank}.json"));
    let launches = outputs.each_ref().map(|output| Launch {
        output,
        ..Launch::new(&host, 1, 4)
    });
    let ranks: Vec<_> = (0..)
        .zip(&launches)
        .map(|(rank, launch)| launch.hold(rank, "add cpu 250000000"))
        .collect();
    (0..)
        .zip(ranks)
        .for_each(|(rank, child)| drop(launches[0].release(rank, child).ok()));
    assert_eq!(host.names("out").len(), 5);
    assert_joules(&host.show("out"), "cpu", 1000.0);
}

#[test]
fn an_earlier_jobs_node_is_never_taken_for_a_missing_one() {
    let host = Host::with_package();
    (0..3).for_each(|rank| {
        drop(support::run(&mut Launch::new(&host, 3, 1).command(rank, "add cpu 100000000")).ok())
    });
    let earlier = host.read("run/n2.json");
    support::run(
        &mut Launch {
            id: 8,
            ..Launch::new(&host, 2, 1)
        }
        .command(0, "add cpu 1000000"),
    )
    .ok();
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 1.0);
    assert_eq!(
        (
            &summary["run"]["complete"],
            &component(&summary, "cpu")["coverage"]
        ),
        (&false.into(), &0.5.into())
    );
    assert_says(&summary["warnings"], "the recording of n2 is missing");

    host.write("run/n2.json", earlier);
    let mixed = host.show("run");
    assert_eq!(mixed["run"]["segments"].as_array().unwrap().len(), 2);
    assert_says(&mixed["warnings"], "the recording of n2 is missing");
}

#[test]
fn a_killed_node_is_named_and_keeps_its_ranks_cpu_time() {
    let host = Host::with_package();
    let launch = Launch::new(&host, 2, 1);
    let (first, mut second) = (launch.hold(0, ":"), launch.hold(1, ":"));
    eventually("a report of progress", || {
        host.read("run/n2.json.partial").contains("{\"exit\"")
    });
    signal(second.id(), libc::SIGKILL);
    second.wait().unwrap();
    launch.release(1, second);
    launch.release(0, first).ok();
    let summary = host.show("run");
    assert!(
        summary["run"]["complete"] == false && summary["clusters"][0]["members"][1]["host"] == "n2",
        "{summary}"
    );
    assert_says(&summary["warnings"], "the recording of n2 has no end");
}

#[test]
fn only_rank_0s_node_collects_logs() {
    let host = Host::new();
    let launch = Launch::new(&host, 2, 1);
    let ranks = [launch.hold(0, ":"), launch.hold(1, ":")];
    host.write(
        "ice_diag.d",
        "Timing information:\nTimer   1:     Total      20.00 seconds\n",
    );
    (0..)
        .zip(ranks)
        .for_each(|(rank, child)| drop(launch.release(rank, child).ok()));
    assert_eq!(
        [1, 2].map(|node| host
            .read(&format!("run/n{node}.json"))
            .contains("ice_diag.d")),
        [true, false]
    );
}

#[test]
fn a_failed_rank_leaves_a_reading_before_the_others_are_killed() {
    let host = Host::with_package();
    let launch = Launch {
        flags: &["--interval", "1h"],
        ..Launch::new(&host, 1, 2)
    };
    let (mut first, second) = (
        launch.hold(0, ":"),
        launch.hold(1, "add cpu 150000000; exit 3"),
    );
    launch.release(1, second);
    eventually("the failure", || {
        host.read("run/n1.json.partial").contains("\"status\":3")
    });
    signal(first.id(), libc::SIGKILL);
    first.wait().unwrap();
    launch.release(0, first);
    assert_joules(&host.show("run"), "cpu", 150.0);
}

#[test]
fn a_running_job_keeps_its_finished_nodes() {
    let host = Host::with_package();
    let launch = Launch::new(&host, 2, 1);
    let first = launch.hold(0, ":");
    support::run(&mut launch.command(1, ":")).ok();
    for node in ["n3", "n2"] {
        let mut other = Launch {
            id: 8,
            ..Launch::new(&host, 1, 1)
        }
        .command(0, ":");
        assert!(
            support::run(other.env("SLURMD_NODENAME", node))
                .ok()
                .stderr
                .contains("another job")
        );
    }
    launch.release(0, first).ok();
    assert_eq!(
        host.names("run"),
        ["n1.json", "n2.2.json", "n2.json", "n3.json"]
    );
}

#[test]
fn an_earlier_jobs_other_nodes_are_moved_aside_with_its_file() {
    let host = Host::with_package();
    host.write("out/run.n9.json", "a user's own");
    let launch = |id, nodes| Launch {
        id,
        output: "out/run.json",
        ..Launch::new(&host, nodes, 1)
    };
    (0..3).for_each(|rank| {
        drop(support::run(&mut launch(7, 3).command(rank, "add cpu 100000000")).ok())
    });
    support::run(&mut launch(8, 1).command(0, "add cpu 1000000")).ok();
    assert_joules(&host.show("out"), "cpu", 1.0);
    assert!(host.names("out").len() == 5 && host.path("out/run.n9.json").exists());
}
