//! A process that only reports the signals that it receives.
//!
//! A signal does not say whether it was sent to one process or to many. Nobody addresses a witness, so one that
//! reaches it was sent to its whole process group, or to every process of the job.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;

use libc::c_int;
use rustix::fs::OFlags;
use rustix::process::{self, DumpableBehavior, Pid, WaitOptions};

use crate::record::descriptors::Inherited;
use crate::record::processes;

/// Where a witness stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// In the process group of `record`, where the job starts too.
    SameGroup,
    /// In a session of its own, which only a signal to every process reaches.
    OwnSession,
}

pub(super) struct Witness {
    /// None once it has been reaped, since the id may then be another process's.
    pid: Option<Pid>,
    /// One byte for each signal; none once it has died.
    reports: Option<PipeReader>,
    /// The signals that it has reported, and when each report was read.
    sightings: Vec<(c_int, u64)>,
}

impl Witness {
    /// Must be called with all signals blocked, and before any thread is started.
    pub(super) fn start(
        place: Place,
        command: &[OsString],
        inherited: &Inherited,
    ) -> io::Result<Self> {
        let (reports, writer) = io::pipe()?;
        rustix::fs::fcntl_setfl(&reports, OFlags::NONBLOCK)?;
        let recorder = process::getpid();
        // SAFETY: this process has one thread, so its copy may run any code. The copy never returns from here.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                if place == Place::OwnSession {
                    let _ = process::setsid();
                }
                inherited.release_all();
                take_name_of(command);
                if processes::die_with_parent(recorder).is_ok() {
                    report_signals(&writer, recorder);
                }
                // SAFETY: the call takes only a number, and does not return.
                unsafe { libc::_exit(0) }
            }
            pid => Ok(Self {
                pid: Pid::from_raw(pid),
                reports: Some(reports),
                sightings: Vec::new(),
            }),
        }
    }

    pub(super) fn pid(&self) -> Option<u32> {
        self.pid.map(|pid| pid.as_raw_pid() as u32)
    }

    pub(super) fn note_reaped(&mut self, pid: u32) {
        if self.pid() == Some(pid) {
            self.pid = None;
        }
    }

    pub(super) fn reports(&self) -> Option<BorrowedFd<'_>> {
        self.reports.as_ref().map(AsFd::as_fd)
    }

    /// Reads its new reports, and drops those read before `oldest`.
    pub(super) fn listen(&mut self, now: u64, oldest: u64) {
        self.sightings.retain(|&(_, time)| time >= oldest);
        let mut numbers = [0u8; 256];
        while let Some(reports) = &self.reports {
            match rustix::io::read(reports, &mut numbers) {
                Ok(0) => self.reports = None,
                Ok(count) => {
                    for &number in &numbers[..count] {
                        self.sightings.push((number.into(), now));
                    }
                }
                Err(_) => break,
            }
        }
    }

    pub(super) fn has_seen(&self, signal: c_int) -> bool {
        self.sightings.iter().any(|&(seen, _)| seen == signal)
    }

    pub(super) fn forget_one(&mut self, signal: c_int) {
        if let Some(index) = self.sightings.iter().position(|&(seen, _)| seen == signal) {
            self.sightings.remove(index);
        }
    }

    pub(super) fn forget_all(&mut self, signal: c_int) {
        self.sightings.retain(|&(seen, _)| seen != signal);
    }

    pub(super) fn kill(&self) {
        if let Some(pid) = self.pid {
            let _ = process::kill_process(pid, process::Signal::KILL);
        }
    }

    /// Continues it, in case it was stopped with the job.
    pub(super) fn resume(&self) {
        if let Some(pid) = self.pid {
            let _ = process::kill_process(pid, process::Signal::CONT);
        }
    }
}

/// It is waited for, since a container's first process may never reap an orphan.
impl Drop for Witness {
    fn drop(&mut self) {
        self.kill();
        if let Some(pid) = self.pid {
            let _ = process::waitpid(Some(pid), WaitOptions::empty());
        }
    }
}

fn report_signals(reports: &PipeWriter, recorder: Pid) {
    let all = super::all_signals();
    loop {
        // SAFETY: the set is initialised, and the call only writes to `info`, which is plain numbers.
        let (signal, sender) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            (libc::sigwaitinfo(&all, &mut info), info.si_pid())
        };
        if signal > 0
            && sender != recorder.as_raw_pid()
            && rustix::io::write(reports, &[signal as u8]).is_err()
        {
            return;
        }
    }
}

/// Shows as `witness` and the job's command, so that a signal sent by name reaches it only if it reaches the job too:
/// `pkill -f model` does, and `pkill sampler` does not.
fn take_name_of(command: &[OsString]) {
    // SAFETY: the name is a C string that outlives the call.
    unsafe { libc::prctl(libc::PR_SET_NAME, c"witness".as_ptr()) };
    let mut title = b"witness".to_vec();
    for word in command {
        title.push(0);
        title.extend(word.as_bytes());
    }
    if let Some(stat) = processes::stat(std::process::id())
        && let (Some(start @ 1..), Some(end)) = (stat.arg_start, stat.arg_end)
        && start < end
    {
        let length = (end - start) as usize;
        title.truncate(length - 1);
        title.resize(length, 0);
        // SAFETY: the kernel put the arguments in this writable range of the stack, and this process never reads them.
        unsafe { std::ptr::copy_nonoverlapping(title.as_ptr(), start as *mut u8, length) };
    }
    // This hides /proc/PID/exe, by which `pidof sampler` would still find it.
    let _ = process::set_dumpable_behavior(DumpableBehavior::NotDumpable);
}
