//! Removes a temporary file when a signal ends the process.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use libc::{c_char, c_int};

/// The highest real-time signal on Linux. `sigaction` refuses the numbers that another system lacks.
const LAST_SIGNAL: c_int = 64;
/// The signals whose default action leaves the process alive.
const NOT_FATAL: &[c_int] = &[
    libc::SIGCHLD,
    libc::SIGCONT,
    libc::SIGTSTP,
    libc::SIGTTIN,
    libc::SIGTTOU,
    libc::SIGURG,
    libc::SIGWINCH,
    #[cfg(not(target_os = "linux"))]
    libc::SIGINFO,
    #[cfg(not(target_os = "linux"))]
    libc::SIGIO,
];

/// Whoever swaps a path out of here owns it.
static PATH: AtomicPtr<c_char> = AtomicPtr::new(null_mut());

static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// Lets handlers be installed that remove a half-written file. A library must leave its program's signals alone, so only
/// a program calls this.
pub fn clean_up_on_signals() {
    IS_WANTED.store(true, Ordering::SeqCst);
}

/// While this lives, a fatal signal removes a file before it takes its usual course.
pub(super) struct RemoveOnSignal(());

impl RemoveOnSignal {
    /// None if signals are left alone, or another file is being looked after. No command writes two at once.
    pub(super) fn new(path: &Path) -> Option<Self> {
        static INSTALL: Once = Once::new();
        if !IS_WANTED.load(Ordering::SeqCst) {
            return None;
        }
        INSTALL.call_once(install_handlers);
        let path = CString::new(path.as_os_str().as_bytes()).ok()?.into_raw();
        if PATH
            .compare_exchange(null_mut(), path, Ordering::SeqCst, Ordering::SeqCst)
            .is_err()
        {
            // SAFETY: the pointer came from `into_raw` and was never shared.
            drop(unsafe { CString::from_raw(path) });
            return None;
        }
        Some(Self(()))
    }
}

impl Drop for RemoveOnSignal {
    fn drop(&mut self) {
        let path = PATH.swap(null_mut(), Ordering::SeqCst);
        if !path.is_null() {
            // SAFETY: the pointer came from `into_raw`, and the swap took it out of the handler's reach.
            drop(unsafe { CString::from_raw(path) });
        }
    }
}

/// A signal that the program ignores or handles itself is left as it is.
fn install_handlers() {
    for signal in (1..=LAST_SIGNAL).filter(|signal| !NOT_FATAL.contains(signal)) {
        // SAFETY: all zeros is a valid `sigaction`, and the handler makes only async-signal-safe calls.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            let exists = libc::sigaction(signal, null(), &raw mut action) == 0;
            if exists && action.sa_sigaction == libc::SIG_DFL {
                action.sa_sigaction = remove_and_die as extern "C" fn(c_int) as usize;
                libc::sigfillset(&raw mut action.sa_mask);
                libc::sigaction(signal, &raw const action, null_mut());
            }
        }
    }
}

extern "C" fn remove_and_die(signal: c_int) {
    let path = PATH.swap(null_mut(), Ordering::SeqCst);
    // SAFETY: the swap made this handler the string's only owner, and all three calls are async-signal-safe.
    unsafe {
        if !path.is_null() {
            libc::unlink(path);
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
