//! A made-up host, whose counters the recorded job itself moves.

// The tests of several nodes use only some of this.
#![allow(dead_code)]

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{self, BINARY, Ran, assert_near};

pub const RANGE: u64 = 262_143_328_850;

/// What every job's script can use. `put` writes in place and at a fixed width, so that no half number is ever read;
/// `read_now` has the sampler take a reading; `await` waits for a file.
const PRELUDE: &str = r#"set -e
put() { printf '%-20s\n' "$2" 1<>"$1"; }
add() { put "$1" $(($(cat "$1") + $2)); }
read_now() { "$SAMPLER" mark begin reading; "$SAMPLER" mark end reading; }
await() { for _ in {1..6000}; do [ -e "$1" ] && return; sleep 0.01; done; exit 99; }
burn() { local n=0; while [ $((n += 1)) -lt "$1" ]; do :; done; }
"#;

pub struct Host(tempfile::TempDir);

impl Host {
    /// One with no sensors, whose `/proc` is the real one.
    pub fn new() -> Self {
        let host = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(host.path("sys")).unwrap();
        host
    }

    /// One with a CPU counter at `cpu`.
    pub fn with_package() -> Self {
        let host = Self::new();
        host.zone("cpu", "intel-rapl:0", "package-0", 1000, Some(RANGE));
        host
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        support::write(self.0.path(), name, text)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn put(&self, name: &str, value: impl ToString) {
        self.write(name, format!("{:20}\n", value.to_string()));
    }

    /// Adds a RAPL zone as the kernel lays it out, with its links. Scripts reach its counter as `alias`.
    pub fn zone(&self, alias: &str, id: &str, name: &str, microjoules: u64, range: Option<u64>) {
        let above = id
            .match_indices(':')
            .map(|(at, _)| &id[..at])
            .collect::<Vec<_>>()
            .join("/");
        let folder = format!("sys/devices/virtual/powercap/{above}/{id}");
        self.write(&format!("{folder}/name"), format!("{name}\n"));
        self.put(&format!("{folder}/energy_uj"), microjoules);
        range
            .into_iter()
            .for_each(|range| self.put(&format!("{folder}/max_energy_range_uj"), range));
        let class = self.path("sys/class/powercap");
        std::fs::create_dir_all(&class).unwrap();
        symlink(self.path(&folder), class.join(id)).unwrap();
        symlink(&class, self.path(&folder).join("subsystem")).unwrap();
        symlink("..", self.path(&folder).join("device")).unwrap();
        symlink(self.path(&folder).join("energy_uj"), self.path(alias)).unwrap();
    }

    /// Adds a GPU of the made-up NVML library, with the files that `tests/fixtures/sensors/nvml.c` describes.
    #[must_use]
    pub fn gpu(&self, index: usize, files: &[(&str, &str)]) -> Option<()> {
        let library = self.path("lib/libnvidia-ml.so.1");
        if !library.exists() {
            self.write("lib/.keep", "");
            let mut compiler = Command::new(support::program("cc")?);
            support::run(
                compiler
                    .args(["-shared", "-fPIC", "-o"])
                    .arg(library)
                    .arg(support::fixture("sensors/nvml.c")),
            )
            .ok();
        }
        files
            .iter()
            .for_each(|(name, text)| self.put(&format!("gpu/{index}/{name}"), text));
        Some(())
    }

    /// Has a command see this host. Without a GPU of its own it must not see the real machine's.
    pub fn enter(&self, command: &mut Command) {
        command
            .current_dir(self.0.path())
            .env("SAMPLER", BINARY)
            .stdin(Stdio::null());
        if self.path("lib").exists() {
            command
                .env("LD_LIBRARY_PATH", self.path("lib"))
                .env("FAKE_NVML", self.path("gpu"));
        } else {
            command.env("CUDA_VISIBLE_DEVICES", "");
        }
    }

    pub fn sampler(&self, args: &[&str]) -> Command {
        let mut command = support::sampler();
        self.enter(command.args(args));
        command
    }

    /// The words after `sampler` that record a script.
    pub fn words(&self, flags: &[&str], script: &str) -> Vec<String> {
        let script = format!("{PRELUDE}{script}");
        let words = ["record", "--sysfs", "sys"]
            .into_iter()
            .chain(flags.iter().copied())
            .chain(["--", "bash", "-c", &script]);
        words.map(str::to_owned).collect()
    }

    pub fn recorder(&self, flags: &[&str], script: &str) -> Command {
        let mut command = self.sampler(&[]);
        command.args(self.words(flags, script));
        command
    }

    /// A command that runs without privileges: root becomes nobody, to whom the host is opened first.
    pub fn as_ordinary_user(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        support::run(
            Command::new("chmod")
                .args(["-R", "a+rwX"])
                .arg(self.path("")),
        )
        .ok();
        let mut command = Command::new(program);
        self.enter(
            command
                .env_clear()
                .env("PATH", "/usr/bin:/bin")
                .env("HOME", self.path("")),
        );
        // SAFETY: the call takes nothing and cannot fail.
        if unsafe { libc::geteuid() } == 0 {
            command.uid(65_534).gid(65_534);
        }
        command
    }

    /// A copy of the binary, since the build's folder may be closed to other users.
    pub fn public_binary(&self) -> PathBuf {
        support::run(Command::new("cp").arg(BINARY).arg(self.path("sampler"))).ok();
        self.path("sampler")
    }

    /// The binary, run by a user who may not read the CPU's counter.
    pub fn forbidden_its_counter(&self, words: &[String]) -> Command {
        let mut command = self.as_ordinary_user(self.public_binary());
        std::fs::set_permissions(self.path("cpu"), std::fs::Permissions::from_mode(0o000)).unwrap();
        command.args(words);
        command
    }

    /// Records a script that must succeed, and gives the summary.
    #[track_caller]
    pub fn record(&self, flags: &[&str], script: &str) -> Value {
        self.summary_of(&mut self.recorder(flags, script))
    }

    #[track_caller]
    pub fn summary_of(&self, recorder: &mut Command) -> Value {
        support::run(recorder).ok();
        self.show("sampler.json")
    }

    #[track_caller]
    pub fn show(&self, name: &str) -> Value {
        support::show(self.path(name), &[])
    }

    #[track_caller]
    pub fn await_file(&self, name: &str) {
        eventually(name, || self.path(name).exists());
    }

    /// The names in one of its folders, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        names(&self.path(folder))
    }
}

pub fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(
            began.elapsed() < Duration::from_secs(90),
            "still waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn start(command: &mut Command) -> Child {
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

pub fn signal(pid: u32, signal: libc::c_int) {
    // SAFETY: the call takes only numbers.
    assert_eq!(unsafe { libc::kill(pid as libc::pid_t, signal) }, 0);
}

pub fn component<'a>(summary: &'a Value, name: &str) -> &'a Value {
    &summary["energy"]["components"][name]
}

/// To within 1 mJ.
#[track_caller]
pub fn assert_joules(summary: &Value, name: &str, joules: f64) {
    assert_near(&component(summary, name)["joules"], joules, 1e-3);
}

#[track_caller]
pub fn assert_says(text: &Value, words: &str) {
    assert!(
        text.to_string().contains(words),
        "`{words}` is not in {text}"
    );
}

/// The item of a list whose `field` is `name`.
#[track_caller]
pub fn find<'a>(list: &'a Value, field: &str, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|item| item[field] == name)
        .unwrap_or_else(|| panic!("no {name} in {list}"))
}

/// The state of a process as `ps` shows it, and its parent; none if it is gone.
pub fn state_and_parent(pid: u32) -> Option<(char, u32)> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
}

pub fn children(parent: u32) -> Vec<u32> {
    let names = names(Path::new("/proc"));
    let pids = names.iter().filter_map(|name| name.parse().ok());
    pids.filter(|&pid| state_and_parent(pid).is_some_and(|(_, found)| found == parent))
        .collect()
}

pub fn has_ended(pid: u32) -> bool {
    state_and_parent(pid).is_none_or(|(state, _)| state == 'Z')
}
