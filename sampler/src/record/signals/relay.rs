//! Passes a signal on to the job, unless the job has received it too.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;

use libc::pid_t;

use super::Signal;
use super::witness::{Place, Witness};
use crate::clock::{self, SECOND};
use crate::record::descriptors::Inherited;

/// A scheduler signals a job's processes one by one, so a witness may get its copy this much sooner or later.
const WITNESS_DELAY: u64 = SECOND / 5;

pub(in crate::record) struct Relay {
    same_group: Witness,
    own_session: Witness,
    /// Signals that no witness has reported yet, oldest first, each with the time at which it came.
    waiting: VecDeque<(Signal, u64)>,
}

impl Relay {
    /// Must be called with all signals blocked, and before any thread is started.
    pub(in crate::record) fn start(
        command: &[OsString],
        inherited: &Inherited,
    ) -> io::Result<Self> {
        Ok(Self {
            same_group: Witness::start(Place::SameGroup, command, inherited)?,
            own_session: Witness::start(Place::OwnSession, command, inherited)?,
            waiting: VecDeque::new(),
        })
    }

    /// The ids of the witnesses.
    pub(in crate::record) fn processes(&self) -> impl Iterator<Item = u32> {
        self.same_group
            .pid()
            .into_iter()
            .chain(self.own_session.pid())
    }

    pub(in crate::record) fn note_reaped(&mut self, pid: u32) {
        self.same_group.note_reaped(pid);
        self.own_session.note_reaped(pid);
    }

    /// [`forward`](Self::forward) has more to do when one of these is readable.
    pub(in crate::record) fn reports(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.same_group
            .reports()
            .into_iter()
            .chain(self.own_session.reports())
    }

    /// It also has at this monotonic time.
    pub(in crate::record) fn deadline(&self) -> Option<u64> {
        self.waiting.front().map(|(_, came)| came + WITNESS_DELAY)
    }

    /// Sends a signal that came before there was a job to receive it.
    pub(in crate::record) fn forward_early(&self, signal: Signal, job: pid_t) {
        send(signal, job);
    }

    /// Takes the signals that have just come, and sends on those that no witness has reported in time. The job must
    /// not have been reaped.
    pub(in crate::record) fn forward(&mut self, received: Vec<Signal>, job: pid_t) {
        let now = clock::monotonic();
        self.waiting
            .extend(received.into_iter().map(|signal| (signal, now)));
        let first_came = self.waiting.front().map_or(now, |&(_, came)| came);
        let oldest = first_came.saturating_sub(WITNESS_DELAY);
        self.same_group.listen(now, oldest);
        self.own_session.listen(now, oldest);

        // SAFETY: these calls take and return only numbers.
        let (job_group, own_group) = unsafe { (libc::getpgid(job), libc::getpgrp()) };
        while let Some(&(signal, came)) = self.waiting.front() {
            let beside_job = if job_group == own_group {
                &self.same_group
            } else {
                &self.own_session
            };
            // Sent now, a stop would undo a later SIGCONT that the job has had already, and the other way round.
            let is_overtaken = self
                .waiting
                .iter()
                .any(|&(later, _)| later.undoes(signal) && beside_job.has_seen(later.number));
            if beside_job.has_seen(signal.number) {
                self.drop_delivered(signal);
            } else if is_overtaken {
                self.waiting.pop_front();
            } else if now >= came + WITNESS_DELAY {
                self.waiting.pop_front();
                // A job that has made a group of its own, as `timeout` does, gets there what was sent to this group.
                let is_for_group = job_group == job && self.same_group.has_seen(signal.number);
                self.same_group.forget_one(signal.number);
                if signal.number == libc::SIGCONT {
                    self.same_group.resume();
                    self.own_session.resume();
                }
                send(signal, if is_for_group { -job } else { job });
            } else {
                break;
            }
        }
    }

    /// Drops the first waiting signal, which the job has received from its sender.
    fn drop_delivered(&mut self, signal: Signal) {
        if signal.is_real_time() {
            self.waiting.pop_front();
            self.same_group.forget_one(signal.number);
            self.own_session.forget_one(signal.number);
        } else {
            // The kernel may have merged a burst of them in the witness, so one report stands for all.
            self.waiting
                .retain(|(other, _)| other.number != signal.number);
            self.same_group.forget_all(signal.number);
            self.own_session.forget_all(signal.number);
        }
    }
}

/// The second witness ends while the first is waited for.
impl Drop for Relay {
    fn drop(&mut self) {
        self.own_session.kill();
    }
}

/// A negative `target` is a process group.
fn send(signal: Signal, target: pid_t) {
    // SAFETY: these calls take only numbers; the kernel does not follow the pointer.
    unsafe {
        match signal.value {
            Some(value) if target > 0 => {
                let sival_ptr = value as *mut libc::c_void;
                libc::sigqueue(target, signal.number, libc::sigval { sival_ptr })
            }
            _ => libc::kill(target, signal.number),
        }
    };
}
