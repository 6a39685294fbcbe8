//! Starts the job, and waits for it and for the orphans that it leaves.

use std::ffi::OsString;
use std::os::fd::AsFd;
use std::process::Command;

use libc::{c_int, pid_t};
use sampler_core::model::recording::Exit;

use super::descriptors::SharedPipe;
use super::processes::Trees;
use super::rendezvous::Member;
use super::signals::{self, Relay, Signal, Signals};
use super::wakeup;
use crate::sensors::{Io, Used};
use crate::{Error, clock};

/// How the job ended.
#[derive(Default)]
pub(super) struct Ending {
    pub exit: Exit,
    pub used: Used,
    /// The signal that it died of.
    pub fatal_signal: Option<c_int>,
}

pub(super) struct Child {
    pid: pid_t,
    /// This process, as the root of the job's tree.
    root: Member,
    /// Signals that came before there was a job to get them.
    early: Vec<Signal>,
    cancelled_before: u64,
    shared_pipe: Option<SharedPipe>,
    /// The signal by which this process was asked to stop, until it is continued.
    stop_request: Option<c_int>,
    is_stopped: bool,
    /// What is known so far.
    ending: Ending,
}

impl Child {
    /// The job gets this process's streams, descriptors and process group as they are.
    pub(super) fn spawn(
        words: &[OsString],
        variables: &[(&str, OsString)],
        signals: &Signals,
        helpers: Vec<u32>,
    ) -> Result<Self, Error> {
        // Where this is refused, orphans are only left uncounted.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(variables.iter().cloned());
        signals.restore_in(&mut command);
        let root = Member::this_process(None, helpers);
        let cancelled_before = cancelled_bytes();
        let early = signals.take_pending();
        let child = command.spawn().map_err(|cause| Error::Command {
            command: words[0].to_string_lossy().into_owned(),
            cause,
        })?;
        Ok(Self {
            pid: child.id() as pid_t,
            root,
            early,
            cancelled_before,
            shared_pipe: SharedPipe::find(),
            stop_request: None,
            is_stopped: false,
            ending: Ending::default(),
        })
    }

    /// Waits until the job ends, but not for any daemon that it leaves behind.
    pub(super) fn supervise(mut self, signals: &Signals, mut relay: Relay) -> Ending {
        for signal in std::mem::take(&mut self.early) {
            self.note(signal);
            relay.forward_early(signal, self.pid);
        }
        loop {
            // Signals are taken first, so that a child that ends after `reap` leaves a SIGCHLD to end the wait.
            let received = signals.take_pending();
            for &signal in &received {
                self.note(signal);
            }
            let has_children = self.reap(&mut relay);
            if self.ending.exit.status.is_some() || !has_children {
                break;
            }
            relay.forward(received, self.pid);
            // A shell sees only this process, so it stops when the job has obeyed a request to, and not otherwise.
            if self.is_stopped
                && let Some(signal) = self.stop_request
            {
                self.stop_request = None;
                signals::stop_with(signal);
            }
            if let Some(pipe) = self.shared_pipe.take() {
                self.shared_pipe = pipe.release_if_closed(self.pid as u32, &self.root.helpers);
            }
            let pipe_due = self.shared_pipe.as_ref().map(|pipe| pipe.due);
            let deadline = relay.deadline().into_iter().chain(pipe_due).min();
            let sources = relay.reports().chain([signals.as_fd()]);
            wakeup::wait_for_any(sources, deadline);
        }
        self.ending.exit.elapsed_us = clock::monotonic() - self.root.joined;
        // A signal to the whole group may have ended the job before it was seen here.
        for signal in signals.take_pending() {
            self.note(signal);
        }
        drop(relay);
        self.account()
    }

    fn note(&mut self, signal: Signal) {
        if signal.asks_to_end() {
            self.ending.exit.signal.get_or_insert(signal.number);
        } else if signal.asks_to_stop() {
            self.stop_request = Some(signal.number);
        } else if signal.number == libc::SIGCONT {
            self.stop_request = None;
        }
    }

    /// Collects every child that has ended, stopped or continued, and says whether any child is left.
    fn reap(&mut self, relay: &mut Relay) -> bool {
        loop {
            let options = libc::WNOHANG | libc::WUNTRACED | libc::WCONTINUED;
            let mut status = 0;
            // SAFETY: the call only writes to the two values that it is given, which are plain numbers.
            let (pid, usage) = unsafe {
                let mut usage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, options, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            if libc::WIFSTOPPED(status) || libc::WIFCONTINUED(status) {
                if pid == self.pid {
                    self.is_stopped = libc::WIFSTOPPED(status);
                }
            } else if self.root.helpers.contains(&(pid as u32)) {
                relay.note_reaped(pid as u32);
            } else {
                self.note_end(pid, status, &usage);
            }
        }
    }

    fn note_end(&mut self, pid: pid_t, status: c_int, usage: &libc::rusage) {
        let ending = &mut self.ending;
        ending.used = ending.used.plus(Used::from_rusage(usage));
        let largest = &mut ending.exit.largest_process_bytes;
        *largest = u64::max(*largest, usage.ru_maxrss as u64 * 1024);
        if pid != self.pid {
            return;
        }
        if libc::WIFSIGNALED(status) {
            let signal = libc::WTERMSIG(status);
            ending.exit.status = Some(128 + signal);
            ending.exit.signal = Some(signal);
            ending.fatal_signal = Some(signal);
        } else {
            ending.exit.status = Some(libc::WEXITSTATUS(status));
        }
    }

    /// Adds what the kernel's accounts of reaped children leave out.
    fn account(mut self) -> Ending {
        // A child's account passes to its parent when it is waited for.
        self.ending.used.io.cancelled = cancelled_bytes().saturating_sub(self.cancelled_before);
        if has_children() {
            // Only the living are wanted: those already reaped have been counted, and more finely.
            self.root.inherited_cpu_us = u64::MAX;
            if let Some(Some(living)) = Trees::default().walk(&[self.root]).pop() {
                self.ending.used = self.ending.used.plus(living.used);
            }
        }
        self.ending.used.store_in(&mut self.ending.exit);
        self.ending
    }
}

fn has_children() -> bool {
    use rustix::process::{WaitId, WaitIdOptions, waitid};
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    waitid(WaitId::All, options).is_ok()
}

fn cancelled_bytes() -> u64 {
    Io::of("self").unwrap_or_default().cancelled
}
