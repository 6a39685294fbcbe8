//! The descriptors that `record` was started with, which are the job's.
//!
//! A reader sees the end of a pipe, and a writer SIGPIPE, only when the last copy of the other end is closed. So
//! `record` and its helpers must keep no copy.

use std::fs::{self, File};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use libc::{STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO};
use rustix::io::{FdFlags, fcntl_getfd};

use super::processes;
use crate::clock::{self, SECOND};

/// How often to look whether the job still has the pipe that it shares with `record`.
const SHARED_PIPE_CHECK_INTERVAL: u64 = SECOND / 4;

/// The descriptors above the standard three that a child inherits. No Rust value owns them, since those that the
/// standard library opens are closed on `exec`.
#[derive(Clone)]
pub(super) struct Inherited(Vec<RawFd>);

impl Inherited {
    pub(super) fn list() -> Self {
        let mut inherited = Vec::new();
        for entry in fs::read_dir("/proc/self/fd")
            .into_iter()
            .flatten()
            .flatten()
        {
            let Ok(number) = entry.file_name().to_string_lossy().parse() else {
                continue;
            };
            // SAFETY: it was open when listed, and no other thread has been started that could close it.
            let flags = fcntl_getfd(unsafe { BorrowedFd::borrow_raw(number) });
            if number > STDERR_FILENO && flags.is_ok_and(|flags| !flags.contains(FdFlags::CLOEXEC))
            {
                inherited.push(number);
            }
        }
        Self(inherited)
    }

    /// For `record`, once the job has started. Standard error stays, for warnings and the summary.
    pub(super) fn release_to_job(&self, launcher_channel: Option<RawFd>) {
        for &number in &self.0 {
            if Some(number) != launcher_channel {
                close(number);
            }
        }
        replace_with_null(STDIN_FILENO);
        // Nobody waits for the end of a file, and `--log /dev/stdout` may name it.
        if !fs::metadata(path_of(STDOUT_FILENO)).is_ok_and(|stdout| stdout.is_file()) {
            replace_with_null(STDOUT_FILENO);
        }
    }

    /// For a copy of this process that needs none of them.
    pub(super) fn release_all(&self) {
        for &number in &self.0 {
            close(number);
        }
        for stream in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] {
            replace_with_null(stream);
        }
    }

    /// Keeps a helper program from inheriting them.
    pub(super) fn withhold_from(&self, helper: &mut Command) {
        let numbers = self.0.clone();
        // SAFETY: between fork and exec the closure only closes descriptors.
        unsafe {
            helper.pre_exec(move || {
                for &number in &numbers {
                    close(number);
                }
                Ok(())
            });
        }
    }
}

/// Standard error, when it is the same pipe as standard output, as after `2>&1 |`.
///
/// `record` keeps it for as long as the job does. If the job closes it and goes on, its reader is waiting for the end
/// of the job's output, and that matters more than the summary.
pub(super) struct SharedPipe {
    /// What a link to it in `/proc` reads: `pipe:[1234]`.
    name: PathBuf,
    /// When to look next, on the monotonic clock.
    pub due: u64,
    /// Whether the job was without it at the last look.
    was_closed: bool,
}

impl SharedPipe {
    /// Must be called before standard output is released.
    pub(super) fn find() -> Option<Self> {
        let stdout = fs::metadata(path_of(STDOUT_FILENO)).ok()?;
        let stderr = fs::metadata(path_of(STDERR_FILENO)).ok()?;
        let is_pipe = stderr.file_type().is_fifo() || stderr.file_type().is_socket();
        if !is_pipe || (stdout.dev(), stdout.ino()) != (stderr.dev(), stderr.ino()) {
            return None;
        }
        Some(Self {
            name: fs::read_link(path_of(STDERR_FILENO)).ok()?,
            due: clock::monotonic() + SHARED_PIPE_CHECK_INTERVAL,
            was_closed: false,
        })
    }

    /// Releases it once the job has been without it at two looks in a row; at one, the job may just be ending.
    /// Returns itself while it is still held.
    pub(super) fn release_if_closed(mut self, job: u32, helpers: &[u32]) -> Option<Self> {
        if clock::monotonic() < self.due {
            return Some(self);
        }
        let is_closed = !self.is_open_in(job)
            && !processes::descendants(helpers)
                .into_iter()
                .any(|pid| self.is_open_in(pid));
        if is_closed && self.was_closed {
            replace_with_null(STDERR_FILENO);
            return None;
        }
        self.was_closed = is_closed;
        self.due = clock::monotonic() + SHARED_PIPE_CHECK_INTERVAL;
        Some(self)
    }

    /// A process that may not be looked into is taken to have it.
    fn is_open_in(&self, pid: u32) -> bool {
        let Ok(entries) = fs::read_dir(format!("/proc/{pid}/fd")) else {
            return true;
        };
        entries
            .flatten()
            .any(|entry| fs::read_link(entry.path()).is_ok_and(|target| target == self.name))
    }
}

fn path_of(number: RawFd) -> String {
    format!("/proc/self/fd/{number}")
}

fn close(number: RawFd) {
    // SAFETY: no value of this program's owns an inherited descriptor.
    unsafe { libc::close(number) };
}

/// A standard stream's number stays taken, or the next file to be opened would get what is printed.
fn replace_with_null(stream: RawFd) {
    if let Ok(null) = File::options().read(true).write(true).open("/dev/null") {
        // SAFETY: both descriptors are open, and stay so.
        unsafe { libc::dup2(null.as_raw_fd(), stream) };
    }
}
