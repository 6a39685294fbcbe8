//! A real Slurm of two nodes, run on this machine as whoever runs the tests.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::host::{Host, eventually, signal};
use crate::support;

pub struct Slurm {
    folder: Host,
    daemons: Vec<Child>,
    preload: Option<PathBuf>,
}

impl Slurm {
    pub fn start() -> Option<Self> {
        Self::start_with("", None)
    }

    /// With more lines of slurm.conf, and a library for its daemons to load first.
    pub fn start_with(more_settings: &str, preload: Option<&Path>) -> Option<Self> {
        let programs: Vec<_> = ["munged", "slurmctld", "slurmd", "srun"]
            .into_iter()
            .map(support::program)
            .collect::<Option<_>>()?;
        let mut slurm = Self {
            folder: Host::new(),
            daemons: Vec::new(),
            preload: preload.map(Path::to_owned),
        };
        let said = |words: &[&str]| {
            support::run(Command::new(words[0]).args(&words[1..]))
                .ok()
                .stdout
                .trim()
                .to_owned()
        };
        let (user, host, folder) = (
            said(&["id", "-un"]),
            said(&["uname", "-n"]),
            slurm.folder.path(""),
        );
        let (host, folder) = (host.split('.').next().unwrap(), folder.display());
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [control, first, second] =
            listeners.map(|listener| listener.local_addr().unwrap().port());
        let settings = format!(
            "ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmctldPort={control}\nSlurmUser={user}\nSlurmdUser={user}
AuthInfo=socket={folder}munge.sock\nStateSaveLocation={folder}state\nSlurmdSpoolDir={folder}spool-%n
SlurmctldPidFile={folder}control.pid\nSlurmdPidFile={folder}%n.pid\nProctrackType=proctrack/linuxproc\nTaskPlugin=task/none
MpiDefault=none\nSelectType=select/cons_tres\nSlurmdParameters=config_overrides\nKillWait=20
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port={first} CPUs=2
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port={second} CPUs=2
PartitionName=p Nodes=ALL Default=YES State=UP\n{more_settings}"
        );
        slurm.folder.write("slurm.conf", settings);
        slurm.folder.write("munge.key", [7; 64]);
        ["state", "spool-n1", "spool-n2"]
            .iter()
            .for_each(|name| std::fs::create_dir(slurm.folder.path(name)).unwrap());
        let files = [
            ("key-file", "key"),
            ("socket", "sock"),
            ("pid-file", "pid"),
            ("log-file", "log"),
            ("seed-file", "seed"),
        ];
        let files = files.map(|(flag, ending)| format!("--{flag}={folder}munge.{ending}"));
        slurm.daemon(
            &programs[0],
            &[&["-F", "-f"], &files.each_ref().map(String::as_str)[..]].concat(),
        );
        slurm.folder.await_file("munge.sock");
        slurm.daemon(&programs[1], &["-D"]);
        ["n1", "n2"]
            .iter()
            .for_each(|node| slurm.daemon(&programs[2], &["-D", "-N", node]));
        slurm.await_idle();
        Some(slurm)
    }

    fn daemon(&mut self, program: &PathBuf, args: &[&str]) {
        self.daemons.push(
            self.command(program)
                .args(args)
                .envs(self.preload.iter().map(|library| ("LD_PRELOAD", library)))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("SLURM_CONF", self.folder.path("slurm.conf"));
        command
    }

    pub fn await_idle(&self) {
        eventually("two idle nodes", || {
            support::run(self.command("sinfo").args(["-h", "-o", "%D %t"])).stdout == "2 idle\n"
        });
    }
}

impl Drop for Slurm {
    fn drop(&mut self) {
        for mut daemon in self.daemons.drain(..).rev() {
            signal(daemon.id(), libc::SIGKILL);
            daemon.wait().unwrap();
        }
    }
}
