//! What to record, and how it went.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use sampler_core::Run;
use sampler_core::model::recording::Repeat;

use crate::{Error, Roots, Settings};

/// A command, and how to record it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// A running process to record in place of `command`, until it ends or this process is asked to.
    pub pid: Option<u32>,
    /// The bundle to write: `.gz` compresses it and `.tar.gz` adds the raw logs. A folder gets one for each node.
    pub output: PathBuf,
    /// The run's name; by default the program's.
    pub name: Option<String>,
    /// The time between samples; by default 100 ms at first, and longer as the run grows.
    pub interval: Option<Duration>,
    /// Timing logs that the job will write, or folders of them.
    pub logs: Vec<PathBuf>,
    /// Whether to sample the job's call stacks with `perf`.
    pub stacks: bool,
    /// Whether to have the job write a trace, read every 100 ms unless `interval` says otherwise, and collect the trace.
    pub trace: bool,
    /// Where the kernel's trees are.
    pub roots: Roots,
    /// The settings to store for the energy models.
    pub settings: Settings,
    /// Set by [`record_repeats`] in the process that records one repeat.
    #[doc(hidden)]
    pub repeat: Option<Repeat>,
    /// Told of each fault as it happens, on any thread.
    pub on_warning: fn(&str),
}

impl Job {
    /// A job with the default settings, whose warnings go only into its bundle.
    pub fn new(command: Vec<OsString>, output: PathBuf) -> Self {
        Self {
            command,
            pid: None,
            output,
            name: None,
            interval: None,
            logs: Vec::new(),
            stacks: false,
            trace: false,
            roots: Roots::default(),
            settings: Settings::default(),
            repeat: None,
            on_warning: |_| {},
        }
    }
}

/// How a recorded job ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The job's status; 128 + N if signal N ended it.
    pub status: u8,
    /// This process's rank, and how many there are, if it is one of several.
    pub rank: Option<(u32, Option<u32>)>,
    /// The file that holds, or will hold, this node's recording; none if nothing could be saved.
    pub saved: Option<PathBuf>,
    /// What was recorded, unless other ranks recorded the rest of it.
    pub run: Option<Run>,
    /// The signal that ended the job, if the launcher must see this process die of it too.
    pub(crate) signal_to_repeat: Option<i32>,
}

impl Outcome {
    /// Ends this process with the job's status. Nothing is flushed or tidied, since a GPU driver that has hung would
    /// hang there too.
    pub fn exit(&self) -> ! {
        #[cfg(target_os = "linux")]
        if let Some(signal) = self.signal_to_repeat {
            crate::record::die_of(signal);
        }
        // SAFETY: the call takes only a number, and does not return.
        unsafe { libc::_exit(self.status.into()) }
    }
}

/// Runs a job and records it. An error means that the job was not started.
///
/// This is meant to be all that a program does. It must be called before any thread is started, and from then on
/// the process passes its signals to the job and reaps every child that it has. Its standard input and output, and
/// every other descriptor that a child inherits, become the job's alone.
pub fn record(job: &Job) -> Result<Outcome, Error> {
    job.settings.check().map_err(Error::Invalid)?;
    #[cfg(target_os = "linux")]
    return crate::record::run(job);
    #[cfg(not(target_os = "linux"))]
    Err(Error::Unsupported)
}

/// Records a job `count` times, or until it fails. The outcome's `run` stands for them all.
///
/// [`record`] is all that a process does, so each repeat has one of its own: `recorder` gives the command that records
/// `job` with that [`Job::repeat`].
#[doc(hidden)]
pub fn record_repeats(
    job: &Job,
    count: u32,
    recorder: &dyn Fn(&Repeat) -> Vec<OsString>,
) -> Result<Outcome, Error> {
    #[cfg(target_os = "linux")]
    return crate::record::repeat(job, count, recorder);
    #[cfg(not(target_os = "linux"))]
    Err(Error::Unsupported)
}
