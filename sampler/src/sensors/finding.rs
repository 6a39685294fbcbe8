//! What a source can measure on this host.

use sampler_core::model::recording::{Part, Role};
use serde::Serialize;

use super::kernel_file::line;
use super::{Io, Roots};

/// What one source can measure on this host.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What would be measured.
    pub what: &'static str,
    /// The source.
    pub source: &'static str,
    /// Whether it can be.
    pub status: Status,
    /// What was found, or why nothing was.
    pub detail: String,
    /// The commands that an administrator should run.
    pub fix: Option<String>,
    /// The cause and the cure in one line, as a recording keeps them.
    #[serde(skip)]
    pub(super) reason: String,
    #[serde(skip)]
    pub(super) part: Option<Part>,
}

/// Whether a source can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It can.
    Ready,
    /// It is there, but this user may not read it.
    Denied,
    /// It is there, but does not work.
    Broken,
    /// This host does not have it.
    Absent,
}

impl Finding {
    pub(super) fn new(
        what: &'static str,
        source: &'static str,
        status: Status,
        detail: impl Into<String>,
    ) -> Self {
        let detail = detail.into();
        Self {
            what,
            source,
            status,
            reason: detail.clone(),
            detail,
            fix: None,
            part: None,
        }
    }

    pub(super) fn of(
        part: Part,
        source: &'static str,
        status: Status,
        detail: impl Into<String>,
    ) -> Self {
        let what = match part {
            Part::Cpu => "CPU energy",
            Part::Dram => "DRAM energy",
            _ => "GPU energy",
        };
        Self {
            part: Some(part),
            ..Self::new(what, source, status, detail)
        }
    }

    /// That of a source of this kind of energy.
    pub(super) fn of_role(
        role: Role,
        source: &'static str,
        status: Status,
        detail: impl Into<String>,
    ) -> Self {
        match role {
            Role::Cpu => Self::of(Part::Cpu, source, status, detail),
            Role::Dram => Self::of(Part::Dram, source, status, detail),
            Role::Gpu => Self::of(Part::Gpu, source, status, detail),
            Role::Step => Self::new("Job energy", source, status, detail),
            _ => Self::new("Node energy", source, status, detail),
        }
    }

    /// `advice` is the shortest form of `commands`.
    pub(super) fn fixed_by(self, advice: &str, commands: impl Into<String>) -> Self {
        Self {
            reason: format!("{}; {advice}", self.detail),
            fix: Some(commands.into()),
            ..self
        }
    }

    /// Has the stored reason name `folder` as the host has it in `/sys`, wherever `--sysfs` found it.
    pub(super) fn under(self, roots: &Roots, folder: &str) -> Self {
        let given = roots.sysfs.join(folder).display().to_string();
        Self {
            reason: self.reason.replace(&given, &format!("/sys/{folder}")),
            ..self
        }
    }
}

pub(super) fn of_processes() -> Finding {
    let (status, detail) = match Io::of("self") {
        Some(_) => (
            Status::Ready,
            "CPU time, memory and block I/O of the whole process tree",
        ),
        None => (
            Status::Absent,
            "this kernel has no /proc/PID/io, so I/O is known only when the job ends",
        ),
    };
    Finding::new("The job's use", "/proc/PID", status, detail)
}

pub(super) fn of_perf(roots: &Roots) -> Finding {
    let finding = |status, detail: String| Finding::new("Call stacks", "perf", status, detail);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let Some(perf) = std::env::split_paths(&path)
        .map(|folder| folder.join("perf"))
        .find(|perf| perf.is_file())
    else {
        return finding(
            Status::Absent,
            "perf is not on the PATH; only `record --stacks` needs it".into(),
        );
    };
    let level = line(roots.procfs.join("sys/kernel/perf_event_paranoid"))
        .and_then(|level| level.parse::<i32>().ok());
    match level {
        Some(level @ 3..) if !rustix::process::geteuid().is_root() => finding(
            Status::Denied,
            format!("kernel.perf_event_paranoid is {level}, which forbids perf to users"),
        )
        .fixed_by(
            "ask for it to be 2",
            "sysctl -w kernel.perf_event_paranoid=2",
        ),
        Some(_) => finding(
            Status::Ready,
            format!("{}, for `record --stacks`", perf.display()),
        ),
        None => finding(
            Status::Absent,
            "this kernel has no performance events".into(),
        ),
    }
}
