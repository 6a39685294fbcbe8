//! Starts the job, passes signals on to it, and waits for it and for the orphans that it leaves.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{
    SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ, c_int,
    sigset_t,
};
use sampler_core::model::recording::Exit;

use super::process_tree::Trees;
use super::rendezvous::Member;
use crate::sensors::{Io, Used};
use crate::{Error, clock, marks};

const FORWARDED: [c_int; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];
/// A job that was sent one of these was cut short, even if it then tidied up and ended with status 0.
const ENDING: [c_int; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

static PIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);

/// Rust's runtime ignores SIGPIPE before `main`, so what the job should inherit must be noted earlier still.
#[used]
#[unsafe(link_section = ".init_array")]
static NOTE_SIGPIPE: extern "C" fn() = {
    extern "C" fn note() {
        PIPE_WAS_IGNORED.store(is_ignored(SIGPIPE), Ordering::Relaxed);
    }
    note
};

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: with no new action the call only fills in the old one, for which all zeros is a valid value.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

fn set_of(signals: impl IntoIterator<Item = c_int>) -> sigset_t {
    // SAFETY: the set is plain bits, and is initialised before anything is added to it.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&raw mut set);
        for signal in signals {
            libc::sigaddset(&raw mut set, signal);
        }
        set
    }
}

/// No handler is installed: the signals are blocked in every thread, and the main one asks for them.
#[derive(Clone, Copy)]
pub(super) struct Signals {
    awaited: sigset_t,
    inherited_mask: sigset_t,
    child_was_ignored: bool,
}

impl Signals {
    pub(super) fn take_over() -> Self {
        let wanted = || {
            FORWARDED
                .into_iter()
                .filter(|&signal| !is_ignored(signal))
                .chain([SIGCHLD])
        };
        let mut signals = Self {
            awaited: set_of(wanted()),
            inherited_mask: set_of([]),
            child_was_ignored: is_ignored(SIGCHLD),
        };
        // Blocked, a limit on file size fails a write instead of killing the writer.
        let blocked = set_of(wanted().chain([SIGXFSZ]));
        // SAFETY: both sets are initialised. The default action for SIGCHLD runs no code; ignored, it would discard
        // the job's status.
        unsafe {
            libc::pthread_sigmask(
                libc::SIG_BLOCK,
                &raw const blocked,
                &raw mut signals.inherited_mask,
            );
            libc::signal(SIGCHLD, libc::SIG_DFL);
        }
        // Where this is refused, orphans are only left uncounted.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        signals
    }

    /// Has a command start with the signals as this process found them.
    pub(super) fn restore_in(self, command: &mut Command) {
        let ignored = [
            (SIGCHLD, self.child_was_ignored),
            (SIGPIPE, PIPE_WAS_IGNORED.load(Ordering::Relaxed)),
        ];
        // SAFETY: between fork and exec the closure makes only calls that are safe there, and allocates nothing.
        unsafe {
            command.pre_exec(move || {
                for (signal, _) in ignored.into_iter().filter(|&(_, was_ignored)| was_ignored) {
                    libc::signal(signal, libc::SIG_IGN);
                }
                libc::sigprocmask(
                    libc::SIG_SETMASK,
                    &raw const self.inherited_mask,
                    std::ptr::null_mut(),
                );
                Ok(())
            });
        }
    }

    /// The next signal, and whether the kernel sent it, as it does for a terminal.
    fn next(&self, waits: bool) -> Option<(c_int, bool)> {
        let now = libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        };
        // SAFETY: the set is initialised, and the call only writes to `info`, which is plain numbers.
        let (signal, info) = unsafe {
            let mut info = std::mem::zeroed();
            (
                libc::sigtimedwait(
                    &raw const self.awaited,
                    &raw mut info,
                    if waits {
                        std::ptr::null()
                    } else {
                        &raw const now
                    },
                ),
                info,
            )
        };
        (signal > 0).then_some((signal, info.si_code == libc::SI_KERNEL))
    }
}

/// Ends this process as `signal` ended the job, but with no core dump to be taken for the job's.
pub(crate) fn die_of(signal: c_int) {
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    let only = set_of([signal]);
    // SAFETY: the set is initialised, and a default action runs no code of this program's.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &raw const only, std::ptr::null_mut());
        libc::raise(signal);
    }
}

/// How the job ended.
#[derive(Default)]
pub(super) struct Ending {
    pub exit: Exit,
    pub used: Used,
    /// The signal that it died of.
    pub fatal_signal: Option<c_int>,
}

pub(super) struct Child {
    pid: libc::pid_t,
    /// This process, as the root of the job's tree.
    root: Member,
    /// Signals that came before there was a job to get them.
    early: Vec<c_int>,
    cancelled_before: u64,
    fatal_signal: Option<c_int>,
}

fn cancelled_bytes() -> u64 {
    Io::of("self").unwrap_or_default().cancelled
}

impl Child {
    /// The job gets this process's streams, descriptors and process group as they are.
    pub(super) fn spawn(
        words: &[OsString],
        marks: &Path,
        signals: &Signals,
        helpers: Vec<u32>,
    ) -> Result<Self, Error> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env(marks::VARIABLE, marks);
        signals.restore_in(&mut command);
        let (root, cancelled_before) =
            (Member::this_process(None, None, helpers), cancelled_bytes());
        let early = std::iter::from_fn(|| signals.next(false))
            .map(|(signal, _)| signal)
            .collect();
        let child = command.spawn().map_err(|cause| Error::Command {
            command: words[0].to_string_lossy().into_owned(),
            cause,
        })?;
        Ok(Self {
            pid: child.id() as libc::pid_t,
            root,
            early,
            cancelled_before,
            fatal_signal: None,
        })
    }

    /// Waits until the job ends, but not for any daemon that it leaves behind.
    pub(super) fn supervise(mut self, signals: &Signals) -> Ending {
        let (mut exit, mut used) = (Exit::default(), Used::default());
        let has_survivors = loop {
            let has_children = self.reap(&mut exit, &mut used);
            if exit.status.is_some() || !has_children {
                break has_children;
            }
            let early = self.early.pop().map(|signal| (signal, false));
            if let Some((signal, from_kernel)) = early
                .or_else(|| signals.next(true))
                .filter(|&(signal, _)| signal != SIGCHLD)
            {
                exit.signal = exit.signal.or(ENDING.contains(&signal).then_some(signal));
                self.forward(signal, from_kernel);
            }
        };
        exit.elapsed_us = clock::monotonic() - self.root.joined;
        // A signal to the whole group may have ended the job before it was seen here.
        let pending = std::iter::from_fn(|| signals.next(false)).map(|(signal, _)| signal);
        exit.signal = exit
            .signal
            .or(pending.filter(|signal| ENDING.contains(signal)).min());
        // A child's account passes to its parent when it is waited for.
        used.io.cancelled = cancelled_bytes().saturating_sub(self.cancelled_before);
        if has_survivors {
            // Those already reaped are counted more finely above.
            self.root.inherited_cpu_us = u64::MAX;
            used = Trees::default()
                .walk(&[self.root])
                .into_iter()
                .flatten()
                .fold(used, Used::plus);
        }
        (exit.cpu_us, exit.read_bytes, exit.written_bytes) =
            (used.cpu_us, used.io.read, used.io.stored());
        Ending {
            exit,
            used: Used {
                resident: None,
                ..used
            },
            fatal_signal: self.fatal_signal,
        }
    }

    /// Collects every child that has ended, and says whether any is left.
    fn reap(&mut self, exit: &mut Exit, used: &mut Used) -> bool {
        loop {
            // SAFETY: the call only writes to the two values that it is given, which are plain numbers.
            let (pid, status, usage) = unsafe {
                let (mut status, mut usage) = (0, std::mem::zeroed());
                (
                    libc::wait4(-1, &raw mut status, libc::WNOHANG, &raw mut usage),
                    status,
                    usage,
                )
            };
            if pid <= 0 {
                return pid == 0 || io::Error::last_os_error().kind() == io::ErrorKind::Interrupted;
            }
            if !self.root.helpers.contains(&(pid as u32)) {
                *used = used.plus(Used::from_rusage(&usage));
                exit.largest_process_bytes = exit
                    .largest_process_bytes
                    .max(usage.ru_maxrss as u64 * 1024);
            }
            if pid == self.pid {
                let signal = libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status));
                exit.status = Some(signal.map_or(libc::WEXITSTATUS(status), |signal| 128 + signal));
                (exit.signal, self.fatal_signal) = (signal.or(exit.signal), signal);
            }
        }
    }

    fn forward(&self, signal: c_int, from_kernel: bool) {
        // SAFETY: these calls take and return only numbers. The job has not been reaped, so the id is still its own.
        unsafe {
            // A terminal signals its whole foreground group, except that it tells only a session's leader of a hang-up.
            let is_only_ours =
                signal == SIGALRM || signal == SIGHUP && libc::getsid(0) == libc::getpid();
            if !from_kernel || is_only_ours || libc::getpgid(self.pid) != libc::getpgrp() {
                libc::kill(self.pid, signal);
            }
        }
    }
}
