//! Real Intel MPI and Open MPI, on this machine alone.

use std::process::Command;

use serde_json::json;

use crate::host::{Host, assert_joules};
use crate::support::{self, BINARY};

struct Mpi {
    /// Its folder in the cache of `scripts/install-tools`.
    name: &'static str,
    options: &'static [&'static str],
    rank_variable: &'static str,
}

const INTEL_MPI: Mpi = Mpi {
    name: "intel-mpi",
    options: &["-launcher", "fork", "-hosts", "localhost"],
    rank_variable: "PMI_RANK",
};

const OPEN_MPI: Mpi = Mpi {
    name: "open-mpi",
    options: &["--allow-run-as-root", "--oversubscribe"],
    rank_variable: "OMPI_COMM_WORLD_RANK",
};

impl Mpi {
    /// Runs `script` when all ranks have started, with the rank in `$r`.
    fn run(&self, host: &Host, ranks: u32, script: &str) -> Option<support::Ran> {
        let programs = support::cache().join(self.name).join("bin");
        if !programs.join("mpiexec").exists() {
            support::skip(self.name);
            return None;
        }
        let script = format!(
            "r=${}; touch in{ranks}.$r; for other in $(seq 0 {}); do await in{ranks}.$other; done; {script}",
            self.rank_variable,
            ranks - 1
        );
        let mut mpiexec = support::unsteered(programs.join("mpiexec").to_str().unwrap());
        mpiexec
            .args(self.options)
            .args(["-n", &ranks.to_string(), BINARY]);
        host.enter(mpiexec.args(host.words(&["-o", "run/"], &script)));
        // As in a batch script, whose node's name a launcher copies to every rank.
        mpiexec.env("SLURMD_NODENAME", "first-node");
        Some(support::run(&mut mpiexec))
    }

    fn ranks_make_one_file_and_a_second_launch_replaces_it(&self) {
        let host = Host::with_package();
        let Some(ran) = self.run(&host, 4, "echo $r; [ $r != 2 ] || add cpu 9000000") else {
            return;
        };
        let ran = ran.ok();
        assert_eq!(ran.stdout.lines().count(), 4);
        assert_eq!(ran.stderr.matches("sampler:").count(), 1, "{ran:?}");
        assert_eq!(host.names("run").len(), 1);
        let summary = host.show("run");
        assert_joules(&summary, "cpu", 9.0);
        assert_eq!(
            summary["clusters"][0]["members"].as_array().unwrap().len(),
            4
        );
        assert_eq!(summary["run"]["complete"], true);
        let name = support::run(Command::new("uname").arg("-n")).stdout;
        let short_name = name.trim().split('.').next().unwrap();
        assert!(
            summary["run"]["hosts"][0]
                .as_str()
                .unwrap()
                .starts_with(short_name)
        );

        let second = self.run(&host, 4, "[ $r != 1 ] || add cpu 1000000");
        second.unwrap().ok();
        assert_joules(&host.show("run"), "cpu", 1.0);
    }

    fn a_crash_ends_the_other_ranks_and_is_recorded(&self) {
        let host = Host::with_package();
        // Hydra ends a job only for a rank that has spoken to it, as `MPI_Init` does.
        let script = r#"if [ -n "$PMI_FD" ]; then echo 'cmd=init pmi_version=1 pmi_subversion=1' >&$PMI_FD; read -r _ <&$PMI_FD; fi
            ulimit -c 0; [ $r != 1 ] || kill -SEGV $$; (await never) || touch outlived"#;
        let Some(ran) = self.run(&host, 3, script) else {
            return;
        };
        assert!(
            ran.status != Some(0) && !host.path("outlived").exists(),
            "{ran:?}"
        );
        let run = &host.show("run")["run"];
        assert_eq!(
            [&run["exit_status"], &run["complete"]],
            [&json!(139), &json!(false)]
        );
    }
}

#[test]
fn intel_mpis_launches() {
    INTEL_MPI.ranks_make_one_file_and_a_second_launch_replaces_it();
}

#[test]
fn open_mpis_launches() {
    OPEN_MPI.ranks_make_one_file_and_a_second_launch_replaces_it();
}

#[test]
fn a_crash_under_intel_mpi() {
    INTEL_MPI.a_crash_ends_the_other_ranks_and_is_recorded();
}

#[test]
fn a_crash_under_open_mpi() {
    OPEN_MPI.a_crash_ends_the_other_ranks_and_is_recorded();
}
