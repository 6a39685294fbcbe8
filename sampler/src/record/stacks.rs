//! Samples the job's call stacks with `perf`, and folds them as they come.
//!
//! `perf` is attached to this process just before it starts the job, which inherits the attachment. So the job is
//! never perf's child, and nothing that happens to perf can change how it ends.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Not 100, so as not to keep step with the job's own timers.
const HERTZ: &str = "99";
const START_PATIENCE: Timespec = Timespec {
    tv_sec: 10,
    tv_nsec: 0,
};
const END_PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Stacks {
    /// `perf record`, and `perf script` reading from it.
    processes: [Child; 2],
    control: PipeWriter,
    /// Kept open, since perf answers every command.
    _answers: io::PipeReader,
    folded: Receiver<BTreeMap<String, u64>>,
}

impl Stacks {
    /// An error completes the sentence "no stacks are recorded, since".
    pub(super) fn attach() -> Result<Self, String> {
        let mut messages = tempfile::tempfile()
            .map_err(|error| format!("no temporary file can be made: {error}"))?;
        Self::start(&messages).map_err(|error| {
            let mut said = String::new();
            let _ = messages
                .rewind()
                .and_then(|()| messages.take(4096).read_to_string(&mut said));
            match said
                .lines()
                .map(str::trim)
                .find(|line| line.len() > "Error:".len() && !line.starts_with("Events"))
            {
                _ if error.kind() == io::ErrorKind::NotFound => "perf is not installed".into(),
                Some(line) => format!("perf says: {line} (see `sampler doctor`)"),
                None => format!("perf did not start: {error}"),
            }
        })
    }

    fn start(messages: &std::fs::File) -> io::Result<Self> {
        let ((orders, mut control), (mut answers, answer), (samples, sink)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        let shared = [orders.as_raw_fd(), answer.as_raw_fd()];
        let mut record = perf("record");
        // Users may not ask for the kernel's frames, and have little memory that perf may lock for a node's many ranks.
        record.args([
            "-e",
            "cpu-clock",
            "-F",
            HERTZ,
            "-g",
            "--user-callchains",
            "-m",
            "16",
        ]);
        record.args(["--no-buildid-cache", "-o", "-", "--delay=-1"]);
        record.args([
            "-p",
            &std::process::id().to_string(),
            &format!("--control=fd:{},{}", shared[0], shared[1]),
        ]);
        // SAFETY: between fork and exec the closure only changes the flags of two descriptors that are open.
        unsafe {
            record.pre_exec(move || {
                let inherit = |file| {
                    rustix::io::fcntl_setfd(
                        BorrowedFd::borrow_raw(file),
                        rustix::io::FdFlags::empty(),
                    )
                };
                Ok(shared.into_iter().try_for_each(inherit)?)
            });
        }
        let mut recorder = record
            .stdin(Stdio::null())
            .stdout(sink)
            .stderr(messages.try_clone()?)
            .spawn()?;
        drop((record, orders, answer));
        let mut rest = || {
            let mut script = perf("script");
            script
                .args(["-i", "-", "-F", "comm,pid,ip,sym"])
                .stdin(samples.try_clone()?)
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            let mut script = script.spawn()?;
            let (report, folded) = mpsc::channel();
            let text = script.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
            std::thread::Builder::new()
                .name("stacks".into())
                .spawn(move || drop(report.send(fold(BufReader::new(text), std::process::id()))))?;
            control.write_all(b"enable\n")?;
            if poll(
                &mut [PollFd::new(&answers, PollFlags::IN)],
                Some(&START_PATIENCE),
            )? == 0
            {
                return Err(io::ErrorKind::TimedOut.into());
            }
            answers.read_exact(&mut [0; 3])?;
            Ok::<_, io::Error>((script, folded))
        };
        let (script, folded) =
            rest().inspect_err(|_| drop(recorder.kill().and_then(|()| recorder.wait())))?;
        Ok(Self {
            processes: [recorder, script],
            control,
            _answers: answers,
            folded,
        })
    }

    pub(super) fn processes(&self) -> Vec<u32> {
        self.processes.iter().map(Child::id).collect()
    }

    /// Stops perf and writes the folded stacks.
    pub(super) fn finish(mut self, path: &Path) -> Result<(), String> {
        // If perf has died, what it had sent is still folded. If it hangs, it ends when this process does.
        let _ = self.control.write_all(b"stop\n");
        let stacks = self
            .folded
            .recv_timeout(END_PATIENCE)
            .map_err(|_| "perf did not finish in time")?;
        // A job that was asleep throughout has none.
        if stacks.is_empty() {
            return Ok(());
        }
        let text: String = stacks
            .iter()
            .map(|(stack, samples)| format!("{stack} {samples}\n"))
            .collect();
        std::fs::write(path, text).map_err(|error| format!("they cannot be written: {error}"))
    }
}

/// In a group of its own, so that Ctrl-C ends the job and not its profile.
fn perf(subcommand: &str) -> Command {
    let mut command = Command::new("perf");
    // Symbols must not be fetched over the network from every rank.
    command
        .arg(subcommand)
        .env("DEBUGINFOD_URLS", "")
        .process_group(0);
    command
}

/// Counts the stacks in the output of `perf script`, less those of the sampler's own process.
///
/// A sample is a line with its command and process id, then a line for each frame from the innermost out, then a blank.
fn fold(text: impl BufRead, sampler: u32) -> BTreeMap<String, u64> {
    let mut stacks = BTreeMap::new();
    let (mut command, mut frames) = (None, Vec::new());
    for line in text.split(b'\n').map_while(Result::ok).chain([Vec::new()]) {
        let line = String::from_utf8_lossy(&line).replace(';', ":");
        if line.trim().is_empty() {
            if let Some(command) = command.take() {
                frames.push(command);
                frames.reverse();
                *stacks.entry(frames.join(";")).or_default() += 1;
            }
            frames.clear();
        } else if line.starts_with('\t') {
            frames.push(
                line.trim()
                    .split_once(' ')
                    .map_or("[unknown]", |(_, symbol)| symbol.trim())
                    .to_owned(),
            );
        } else if let Some((name, pid)) = line.trim().rsplit_once(' ') {
            command = (pid.parse() != Ok(sampler)).then(|| name.trim().to_owned());
        }
    }
    stacks
}

#[cfg(test)]
mod tests {
    #[test]
    fn samples_fold_outermost_first_without_the_samplers_own() {
        let sample = "my model 41 \n\t  16713e f<[u8; 4]>\n\t    5309 main\n\n";
        let stacks = super::fold(
            format!("{sample}sampler 40 \n\t 1 poll\n\n{sample}").as_bytes(),
            40,
        );
        assert_eq!(
            Vec::from_iter(stacks),
            [("my model;main;f<[u8: 4]>".to_owned(), 2)]
        );
    }
}
