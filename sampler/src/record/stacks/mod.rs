//! Samples the job's call stacks with `perf`, and folds them as they come.
//!
//! `perf` is attached to this process just before it starts the job, which inherits the attachment. So the job is
//! never perf's child, and nothing that happens to perf can change how it ends.

mod fold;
mod generated_code;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use sampler_core::formats::SampleTimes;
use sampler_core::model::Document;
use serde::{Deserialize, Serialize};

use self::fold::Folded;
use self::generated_code::Lists;
pub(super) use self::generated_code::{PYTHON_VARIABLE, UnnamedPython};
use super::descriptors::Inherited;
use super::{processes, wakeup};
use crate::clock::{self, SECOND};

/// Not 100, so as not to keep step with the job's own timers.
const HERTZ: u64 = 99;
const START_TIMEOUT: u64 = 10 * SECOND;
const END_TIMEOUT: Duration = Duration::from_secs(20);

/// Each completes the sentence "no stacks were recorded, since".
#[derive(Debug, thiserror::Error)]
pub(super) enum StacksError {
    #[error("no temporary file can be made: {0}")]
    NoTemporaryFile(io::Error),
    #[error("perf is not installed")]
    NotInstalled,
    #[error("perf says: {0} (see `sampler doctor`)")]
    Refused(String),
    #[error("perf did not start: {0}")]
    NotStarted(io::Error),
    #[error("perf did not finish in time")]
    TimedOut,
    #[error("they cannot be written: {0}")]
    NotWritten(io::Error),
}

/// The times of a rank's samples, and its stacks by their numbers there.
#[derive(Serialize, Deserialize)]
struct Timed {
    stacks: Vec<String>,
    times: SampleTimes,
}

/// The file in which a rank leaves those beside its folded stacks.
fn times_path(folded: &Path) -> PathBuf {
    folded.with_extension("times")
}

/// Gives a rank's stacks, which were read from `path`, their times. Without those they are still a profile.
pub(super) fn add_times(document: &mut Document, path: &Path, host: &str, rank: Option<u32>) {
    let text = std::fs::read(times_path(path)).unwrap_or_default();
    if let Ok(Timed { stacks, times }) = serde_json::from_slice(&text) {
        times.attach_to(document, &stacks, host, rank);
    }
}

pub(super) struct Stacks {
    /// `perf record`, and `perf script` reading from it.
    processes: [Child; 2],
    control: PipeWriter,
    /// Kept open, since perf answers every command.
    answers: PipeReader,
    folded: Receiver<Folded>,
}

impl Stacks {
    pub(super) fn attach(inherited: &Inherited) -> Result<Self, StacksError> {
        let messages = tempfile::tempfile().map_err(StacksError::NoTemporaryFile)?;
        Self::start(inherited, &messages).map_err(|error| match first_complaint(messages) {
            _ if error.kind() == io::ErrorKind::NotFound => StacksError::NotInstalled,
            Some(line) => StacksError::Refused(line),
            None => StacksError::NotStarted(error),
        })
    }

    fn start(inherited: &Inherited, messages: &File) -> io::Result<Self> {
        let (commands, control) = io::pipe()?;
        let (answers, answer) = io::pipe()?;
        let (samples, sink) = io::pipe()?;
        // The reader comes first: if the recorder fails to start, it ends for want of input.
        let (script, folded) = start_folding(inherited, samples)?;
        let record = record_command(inherited, &commands, &answer)
            .stdout(sink)
            .stderr(messages.try_clone()?)
            .spawn()?;
        // With perf alone at the other ends, its death ends the wait for an answer.
        drop((commands, answer));
        let mut stacks = Self {
            processes: [record, script],
            control,
            answers,
            folded,
        };
        if let Err(error) = stacks.enable() {
            for process in &mut stacks.processes {
                let _ = process.kill();
                let _ = process.wait();
            }
            return Err(error);
        }
        Ok(stacks)
    }

    fn enable(&mut self) -> io::Result<()> {
        self.control.write_all(b"enable\n")?;
        let deadline = clock::monotonic() + START_TIMEOUT;
        if !wakeup::wait_for_any([self.answers.as_fd()].into_iter(), Some(deadline)) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.answers.read_exact(&mut [0; "ack".len()])
    }

    pub(super) fn processes(&self) -> impl Iterator<Item = u32> {
        self.processes.iter().map(Child::id)
    }

    /// Stops perf and writes the folded stacks and their times. Returns why Python's functions are missing, if they are.
    pub(super) fn finish(mut self, path: &Path) -> Result<Option<UnnamedPython>, StacksError> {
        // If perf has died, what it had sent is still folded. If it hangs, it ends when this process does.
        let _ = self.control.write_all(b"stop\n");
        let folded = self
            .folded
            .recv_timeout(END_TIMEOUT)
            .map_err(|_| StacksError::TimedOut)?;
        // A job that was asleep throughout has none.
        if folded.stacks.is_empty() {
            return Ok(None);
        }
        let lists = Lists::read(&folded.processes);
        lists.remove_pythons();
        let mut stacks = vec![String::new(); folded.stacks.len()];
        let mut counts: BTreeMap<String, u64> = BTreeMap::new();
        for (stack, (number, samples)) in folded.stacks {
            let stack = lists.name_frames(&stack);
            *counts.entry(stack.clone()).or_default() += samples;
            stacks[number as usize] = stack;
        }
        let text: String = counts
            .iter()
            .map(|(stack, samples)| format!("{stack} {samples}\n"))
            .collect();
        std::fs::write(path, text).map_err(StacksError::NotWritten)?;
        let times = folded.times;
        let timed = serde_json::to_vec(&Timed { stacks, times }).map_err(io::Error::from);
        timed
            .and_then(|text| std::fs::write(times_path(path), text))
            .map_err(StacksError::NotWritten)?;
        Ok(lists.unnamed_python(&counts))
    }
}

/// `perf record`, attached to this process but disabled until a command says otherwise.
fn record_command(inherited: &Inherited, commands: &PipeReader, answer: &PipeWriter) -> Command {
    let shared = [commands.as_raw_fd(), answer.as_raw_fd()];
    let mut record = perf("record", inherited);
    record
        .args(["-e", "cpu-clock", "-F", &HERTZ.to_string(), "-g"])
        // The recording's clock, and not the scheduler's.
        .args(["-k", "CLOCK_MONOTONIC"])
        // Users may not ask for the kernel's frames, and have little memory that perf may lock for a node's many ranks.
        .args(["--user-callchains", "-m", "16"])
        .args(["--no-buildid-cache", "-o", "-", "--delay=-1"])
        .args(["-p", &std::process::id().to_string()])
        .arg(format!("--control=fd:{},{}", shared[0], shared[1]))
        .stdin(Stdio::null());
    // SAFETY: between fork and exec the closure only changes the flags of two descriptors that are open.
    unsafe {
        record.pre_exec(move || {
            for number in shared {
                fcntl_setfd(BorrowedFd::borrow_raw(number), FdFlags::empty())?;
            }
            Ok(())
        });
    }
    record
}

/// Starts `perf script`, and a thread that folds what it prints.
fn start_folding(
    inherited: &Inherited,
    samples: PipeReader,
) -> io::Result<(Child, Receiver<Folded>)> {
    let (text, sink) = io::pipe()?;
    let script = perf("script", inherited)
        .args(["-i", "-", "--ns", "-F", "comm,pid,tid,time,ip,sym,dso"])
        .stdin(samples)
        .stdout(sink)
        .stderr(Stdio::null())
        .spawn()?;
    let (sender, folded) = mpsc::channel();
    std::thread::Builder::new()
        .name("stacks".into())
        .spawn(move || {
            let stacks = fold::fold(
                BufReader::new(text),
                std::process::id(),
                1000 * SECOND / HERTZ,
            );
            // Nobody listens if the main thread has timed out.
            let _ = sender.send(stacks);
        })?;
    Ok((script, folded))
}

/// It inherits this process's blocked signals, so that one which ends the job does not end its profile.
fn perf(subcommand: &str, inherited: &Inherited) -> Command {
    let mut command = Command::new("perf");
    // Symbols must not be fetched over the network from every rank.
    command
        .arg(subcommand)
        .env("DEBUGINFOD_URLS", "")
        .process_group(0);
    inherited.withhold_from(&mut command);
    let recorder = rustix::process::getpid();
    // SAFETY: the function is safe between fork and exec.
    unsafe { command.pre_exec(move || processes::die_with_parent(recorder)) };
    command
}

/// The first line of perf's messages that says more than `Error:`.
fn first_complaint(mut messages: File) -> Option<String> {
    let mut text = String::new();
    messages.rewind().ok()?;
    messages.take(4096).read_to_string(&mut text).ok()?;
    let mut lines = text.lines().map(str::trim);
    let line = lines.find(|line| line.len() > "Error:".len() && !line.starts_with("Events"))?;
    Some(line.to_owned())
}
