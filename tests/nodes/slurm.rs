//! Jobs under a real Slurm.

use std::process::{Child, Stdio};

use serde_json::json;

use crate::cluster::Slurm;
use crate::host::{Host, RANGE, assert_joules, assert_says, component, eventually, finish, start};
use crate::support::{self, BINARY};

/// Gives each node the powercap tree of its own folder.
const ON_ITS_NODE: &str = r#"cd "$SLURMD_NODENAME"; exec "$SAMPLER" "$@""#;
const ALL_STARTED: &str = "touch ../in$SLURM_PROCID; for r in 0 1 2 3; do await ../in$r; done";

impl Slurm {
    /// Starts four ranks on the two nodes. Rank 0 starts first, and so samples n1.
    fn srun(&self, script: &str) -> (Host, Child) {
        let host = Host::new();
        for node in ["n1", "n2"] {
            let zone = format!("{node}/sys/class/powercap/intel-rapl:0");
            [
                ("name", "package-0".to_owned()),
                ("energy_uj", "0".into()),
                ("max_energy_range_uj", RANGE.to_string()),
            ]
            .iter()
            .for_each(|(name, text)| host.put(&format!("{zone}/{name}"), text));
            std::os::unix::fs::symlink(
                host.path(&zone).join("energy_uj"),
                host.path(node).join("cpu"),
            )
            .unwrap();
        }
        let in_turn =
            format!("while [ $SLURM_PROCID = 1 -a ! -e in0 ]; do sleep 0.02; done; {ON_ITS_NODE}");
        let mut srun = self.command("srun");
        srun.args(["-N2", "-n4", "-m", "block", "bash", "-c", &in_turn, BINARY]);
        host.enter(srun.args(host.words(&["-o", "../run/"], &format!("{ALL_STARTED}; {script}"))));
        let child = start(&mut srun);
        (host, child)
    }
}

/// One test, since starting the cluster takes longer than its jobs do.
#[test]
fn jobs_that_end_crash_are_cancelled_or_are_typed_in_a_shell() {
    let Some(slurm) = Slurm::start() else { return };
    a_job_that_ends(&slurm);
    the_sampling_rank_crashes(&slurm);
    a_job_that_is_cancelled(&slurm);
    the_shell_of_srun_pty(&slurm);
    slurm.await_idle();
}

fn a_job_that_ends(slurm: &Slurm) {
    let (host, srun) =
        slurm.srun("echo $SLURM_PROCID; case $SLURM_PROCID in 0) add cpu 1000000000;; 3) add cpu 600000000;; esac");
    let ran = finish(srun).ok();
    assert_eq!(
        (
            ran.stdout.lines().count(),
            ran.stderr.matches("sampler:").count()
        ),
        (4, 1),
        "{ran:?}"
    );
    assert_eq!(host.names("run"), ["n1.json", "n2.json"]);
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 1600.0);
    let run = &summary["run"];
    assert!(
        run["hosts"] == json!(["n1", "n2"])
            && run["cores"] == 4
            && run["complete"] == true
            && run["exit_status"] == 0,
        "{run}"
    );

    std::fs::remove_file(host.path("run/n2.json")).unwrap();
    assert_says(
        &host.show("run")["warnings"],
        "the recording of n2 is missing",
    );
}

fn the_sampling_rank_crashes(slurm: &Slurm) {
    // Rank 1 goes on only once rank 0's `record` has gone.
    let script = "case $SLURM_PROCID in
        0) add cpu 5000000; echo $PPID >pid; mv pid first; ulimit -c 0; kill -SEGV $$;;
        1) await first; while kill -0 $(cat first) 2>/dev/null; do sleep 0.02; done; add cpu 70000000;;
        2) add cpu 100000000;; esac";
    let (host, srun) = slurm.srun(script);
    assert_eq!(finish(srun).status, Some(139));
    assert_eq!(host.names("run"), ["n1.json", "n2.json"]);
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 175.0);
    assert_eq!(component(&summary, "cpu")["coverage"], 1.0);
    assert!(
        summary["run"]["exit_status"] == 139 && summary["run"]["complete"] == false,
        "{}",
        summary["run"]
    );
}

fn a_job_that_is_cancelled(slurm: &Slurm) {
    let script = "if [ $SLURM_LOCALID = 0 ]; then add cpu 40000000; fi; read_now; echo $SLURM_JOB_ID >../job$SLURM_PROCID; await never";
    let (host, srun) = slurm.srun(script);
    eventually("every rank", || {
        (0..4).all(|rank| {
            host.path(&format!("job{rank}"))
                .metadata()
                .is_ok_and(|file| file.len() > 0)
        })
    });
    support::run(slurm.command("scancel").arg(host.read("job0").trim())).ok();
    assert_ne!(finish(srun).status, Some(0));
    slurm.await_idle();
    let summary = host.show("run");
    assert_joules(&summary, "cpu", 80.0);
    assert!(
        summary["run"]["complete"] == false && summary["run"]["hosts"] == json!(["n1", "n2"]),
        "{}",
        summary["run"]
    );
    assert_eq!(host.names("run"), ["n1.json", "n2.json"]);
}

/// A command typed there is no rank. The tasks of an `srun` typed there are, though they inherit its variables.
fn the_shell_of_srun_pty(slurm: &Slurm) {
    let Some(script) = support::program("script") else {
        return;
    };
    let host = Host::new();
    host.write(
        "typed",
        r#"[ $SLURM_PROCID = 0 ] || exit 0
        echo $SLURM_PTY_PORT >port
        "$SAMPLER" record -o alone.json -- true
        srun --overlap -N1 -n2 sh -c '"$SAMPLER" record -o ranks/ -- true; exit' </dev/null"#,
    );
    let mut terminal = slurm.command(script);
    host.enter(terminal.args(["-qec", "srun -N1 -n2 --pty bash typed", "/dev/null"]));
    // At the end of its input, `script` would close the terminal.
    let mut child = start(terminal.stdin(Stdio::piped()));
    let _input = child.stdin.take();
    finish(child).ok();
    assert_ne!(host.read("port").trim(), "");
    assert_eq!(host.show("alone.json")["run"]["complete"], true);
    let ranks = host.show("ranks");
    assert_eq!(ranks["run"]["complete"], true);
    assert_eq!(ranks["clusters"][0]["members"].as_array().unwrap().len(), 2);
}
