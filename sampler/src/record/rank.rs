//! This process's part in the recording of its node, from the job's start to the bundle.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use sampler_core::model::Document;
use sampler_core::model::recording::Entry;

use super::bundle;
use super::child::Ending;
use super::collected::Collected;
use super::journal::Journal;
use super::launcher::Launcher;
use super::output::Output;
use super::rendezvous::{Event, Plan, Rendezvous};
use super::sampler_thread::SamplerThread;
use super::stacks::{self, Stacks};
use super::traces::Traces;
use super::warning::Warning;
use crate::sensors::{Used, stay_until_asked};
use crate::{Job, Outcome, clock};

/// How long a failed rank waits for its status to reach the journal, before the launcher ends all the others.
const FAILURE_TIMEOUT: Duration = Duration::from_millis(250);
/// Ranks of one node start within this many microseconds of one another.
const MAX_START_SPREAD: u64 = 60 * clock::SECOND;
/// A smaller step of the time of day, in microseconds, is not stored.
const LEAST_CLOCK_STEP: u64 = 5000;

/// A job that no launcher started is a lone rank.
pub(super) struct Rank {
    pub job: Job,
    pub launcher: Launcher,
    pub rendezvous: Rendezvous,
    pub plan: Plan,
    /// Whether it was the node's first.
    pub began_journal: bool,
}

impl Rank {
    /// Says a warning that no bundle will hold.
    pub(super) fn warn(&self, warning: &Warning) {
        (self.job.on_warning)(&warning.to_string());
    }

    /// Says a warning that the bundle will hold too. Only rank 0 does, or a large job would print it thousands of times.
    pub(super) fn say_stored(&self, warning: &str) {
        if self.launcher.is_first_rank() {
            (self.job.on_warning)(warning);
        }
    }

    /// Has the node's sampler store a warning.
    pub(super) fn announce_warning(&self, warning: &Warning) {
        let text = warning.to_string();
        self.say_stored(&text);
        self.rendezvous.announce(&Event::Warning(text));
    }

    /// Moves earlier recordings aside. That waits until the job has started, so that a typing error disturbs nothing.
    pub(super) fn set_aside_earlier(&self, output: &Output) {
        output.set_aside_earlier(self.job.on_warning);
        if self.launcher.is_first_rank() {
            output.set_aside_other_jobs(
                &self.launcher.launch,
                &self.launcher.host,
                self.job.on_warning,
            );
        }
    }

    /// Leaves nothing behind of a job that never started.
    pub(super) fn abandon(&self) {
        let is_last = self.rendezvous.leave();
        if is_last && self.began_journal {
            let _ = std::fs::remove_file(&self.plan.journal);
            self.rendezvous.remove();
        }
    }

    /// Says how the job ended and leaves the node, writing its bundle if no other rank is left to.
    pub(super) fn conclude(
        &self,
        ending: Ending,
        stacks: Option<Stacks>,
        thread: SamplerThread,
    ) -> Outcome {
        let launch = &self.launcher.launch;
        let mut exit = ending.exit;
        exit.rank = launch.rank;
        exit.sampler_cpu_us = Used::by(libc::RUSAGE_SELF).cpu_us;
        exit.clock_step_us = self.clock_step();
        let status = exit.status.unwrap_or_default() as u8;
        let ended = self.rendezvous.announce(&Event::Ended(exit, ending.used));
        thread.wake();
        match stacks.map(|stacks| stacks.finish(&self.rendezvous.stacks_path(launch.rank))) {
            Some(Err(cause)) => self.announce_warning(&Warning::NoStacks(cause)),
            Some(Ok(Some(cause))) => self.announce_warning(&Warning::UnnamedPython(cause)),
            Some(Ok(None)) | None => {}
        }
        if status != 0 && self.launcher.is_one_of_several() {
            self.rendezvous.await_sampler(ended, FAILURE_TIMEOUT);
        }
        if let Some(folder) = self.plan.bundle.parent().filter(|_| status == 0) {
            stay_until_asked(folder);
        }

        let is_last = self.rendezvous.leave();
        let is_alone =
            is_last && !self.launcher.is_one_of_several() && self.rendezvous.members() <= 1;
        let mut outcome = Outcome {
            status,
            rank: launch
                .rank
                .filter(|_| !is_alone)
                .map(|rank| (rank, launch.ranks)),
            saved: Some(self.plan.bundle.clone()),
            run: None,
            signal_to_repeat: ending
                .fatal_signal
                .filter(|_| self.launcher.needs_fatal_signal),
        };
        if let Some(mut journal) = thread.end(is_last) {
            let logs = self.close(&mut journal);
            outcome.saved = self.save(&mut journal, &logs);
            if is_alone {
                outcome.run = bundle::run(&self.plan, &journal, logs);
            }
        } else if is_last {
            self.warn(&Warning::SamplerTimedOut);
            outcome.saved = Some(self.plan.journal.clone());
        }
        outcome
    }

    /// How far the time of day has been set since the recording began, if that is more than reading it can explain.
    fn clock_step(&self) -> Option<i64> {
        let before = clock::monotonic();
        let passed = clock::unix(SystemTime::now()) as i64 - self.plan.unix_zero as i64;
        let reading_time = clock::monotonic() - before;
        let step = passed - (before - self.plan.zero) as i64;
        (step.unsigned_abs() > LEAST_CLOCK_STEP + reading_time).then_some(step)
    }

    /// Gathers the logs, the traces and the stacks, and ends the journal.
    fn close(&self, journal: &mut Journal) -> Collected {
        let mut logs = match self.rendezvous.logs() {
            Some(logs) => logs.collect(&self.plan.id),
            None => Collected::default(),
        };
        for (rank, path) in self.rendezvous.stacks() {
            if let Some(document) = logs.add_stacks(&path, &self.plan.id) {
                stacks::add_times(document, &path, &self.plan.host, rank);
            }
        }
        let traces = self.rendezvous.traces();
        logs.add_traces(traces.iter().flat_map(Traces::written), &self.plan.id);
        logs.is_traced = !traces.is_empty() || logs.documents.iter().any(Document::has_spans);
        if traces.iter().any(Traces::is_of_first_rank)
            && !logs.documents.iter().any(Document::has_spans)
        {
            let warning = if traces.iter().any(Traces::has_empty_stream) {
                Warning::EmptyTrace
            } else {
                Warning::NoTrace
            };
            logs.warnings.push(warning.to_string());
        }
        for warning in std::mem::take(&mut logs.warnings) {
            self.say_stored(&warning);
            journal.add(&Entry::Warning(warning));
        }
        journal.add(&Entry::Finished {});
        logs
    }

    /// Turns the journal into the node's bundle, and says where the recording now is.
    fn save(&self, journal: &mut Journal, logs: &Collected) -> Option<PathBuf> {
        let saved = match bundle::write(&self.plan, journal, logs, self.job.on_warning) {
            Ok(saved) => saved,
            Err(cause) => {
                self.rendezvous.remove();
                let path = self.plan.bundle.clone();
                self.warn(&Warning::BundleNotWritten { path, cause });
                return journal.rescue(&self.plan);
            }
        };
        // A very short job can end on this node before its other ranks have even begun.
        let expects_others = self.launcher.expects_more_than(self.rendezvous.members())
            && clock::monotonic() - self.plan.zero < MAX_START_SPREAD;
        let mut is_parked = false;
        if expects_others {
            is_parked = self.rendezvous.park(journal.text()).is_ok();
        }
        if !is_parked {
            self.rendezvous.remove();
        }
        Some(saved)
    }
}
