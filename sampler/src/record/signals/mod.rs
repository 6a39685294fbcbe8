//! Takes every signal that can be handled, so that none ends `record` before its job.
//!
//! No handler is installed: the signals are blocked in every thread, and the main one reads them from a `signalfd`.

mod relay;
mod witness;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{SIGCHLD, SIGPIPE, c_int, sigset_t};

pub(super) use self::relay::Relay;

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

/// A signal that this process received.
#[derive(Clone, Copy)]
pub(super) struct Signal {
    pub number: c_int,
    /// What came with it, if it was sent with `sigqueue`.
    value: Option<u64>,
}

impl Signal {
    /// A job that was sent such a signal was cut short, even if it then tidied up and ended with status 0.
    pub(super) fn asks_to_end(self) -> bool {
        [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM].contains(&self.number)
            && !is_ignored(self.number)
    }

    pub(super) fn asks_to_stop(self) -> bool {
        [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&self.number)
    }

    /// SIGCONT and the signals that stop a process each discard a pending one of the other kind.
    fn undoes(self, earlier: Self) -> bool {
        self.asks_to_stop() && earlier.number == libc::SIGCONT
            || self.number == libc::SIGCONT && earlier.asks_to_stop()
    }

    /// Real-time signals are counted. Of any other kind, the kernel keeps at most one pending.
    fn is_real_time(self) -> bool {
        self.number >= libc::SIGRTMIN()
    }
}

pub(super) struct Signals {
    queue: OwnedFd,
    inherited_mask: sigset_t,
    child_was_ignored: bool,
}

impl Signals {
    /// Must be called before any thread is started, since threads inherit the mask.
    pub(super) fn block_all() -> io::Result<Self> {
        let all = all_signals();
        // SAFETY: the set is initialised.
        let queue = unsafe { libc::signalfd(-1, &all, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) };
        if queue < 0 {
            return Err(io::Error::last_os_error());
        }
        let mut signals = Self {
            // SAFETY: the descriptor is new, and nothing else owns it.
            queue: unsafe { OwnedFd::from_raw_fd(queue) },
            inherited_mask: all,
            child_was_ignored: is_ignored(SIGCHLD),
        };
        // SAFETY: both sets are initialised. The default action for SIGCHLD runs no code; ignored, it would discard
        // the job's status.
        unsafe {
            libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut signals.inherited_mask);
            libc::signal(SIGCHLD, libc::SIG_DFL);
        }
        Ok(signals)
    }

    /// Has a command start with the signals as this process found them.
    pub(super) fn restore_in(&self, command: &mut Command) {
        let mask = self.inherited_mask;
        let child_was_ignored = self.child_was_ignored;
        let pipe_was_ignored = PIPE_WAS_IGNORED.load(Ordering::Relaxed);
        // SAFETY: between fork and exec the closure makes only calls that are safe there, and allocates nothing.
        unsafe {
            command.pre_exec(move || {
                if child_was_ignored {
                    libc::signal(SIGCHLD, libc::SIG_IGN);
                }
                if pipe_was_ignored {
                    libc::signal(SIGPIPE, libc::SIG_IGN);
                }
                libc::sigprocmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
                Ok(())
            });
        }
    }

    /// Takes every pending signal, and returns those that were meant for the job.
    pub(super) fn take_pending(&self) -> Vec<Signal> {
        let mut signals = Vec::new();
        let mut bytes = [0u8; size_of::<libc::signalfd_siginfo>()];
        while rustix::io::read(&self.queue, &mut bytes) == Ok(bytes.len()) {
            // SAFETY: the structure is plain numbers, of exactly this size.
            let info: libc::signalfd_siginfo = unsafe { std::mem::transmute(bytes) };
            if !concerns_only_the_sampler(&info) {
                signals.push(Signal {
                    number: info.ssi_signo as c_int,
                    value: (info.ssi_code == libc::SI_QUEUE).then_some(info.ssi_ptr),
                });
            }
        }
        signals
    }
}

/// Readable while a signal is pending.
impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.queue.as_fd()
    }
}

/// The kernel's news of this process's own children, CPU limit and failed writes.
fn concerns_only_the_sampler(info: &libc::signalfd_siginfo) -> bool {
    match info.ssi_signo as c_int {
        // Codes above 0 are the kernel's; see sigaction(2).
        SIGCHLD | libc::SIGXCPU => info.ssi_code > 0,
        SIGPIPE | libc::SIGXFSZ => info.ssi_pid == std::process::id(),
        _ => false,
    }
}

/// Stops this process with `signal`, and returns when it is continued.
pub(super) fn stop_with(signal: c_int) {
    raise_unblocked(signal);
}

/// Ends this process as `signal` ended the job, but with no core dump to be taken for the job's.
pub(crate) fn die_of(signal: c_int) {
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    // SAFETY: a default action runs no code of this program's.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
    raise_unblocked(signal);
}

fn raise_unblocked(signal: c_int) {
    let mut only = all_signals();
    // SAFETY: the set is initialised, and the calls touch nothing else of this program's.
    unsafe {
        libc::sigemptyset(&mut only);
        libc::sigaddset(&mut only, signal);
        libc::raise(signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only, std::ptr::null_mut());
        libc::pthread_sigmask(libc::SIG_BLOCK, &only, std::ptr::null_mut());
    }
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: with no new action the call only fills in the old one, for which all zeros is a valid value.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

fn all_signals() -> sigset_t {
    // SAFETY: the set is plain bits.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigfillset(&mut set);
        set
    }
}
