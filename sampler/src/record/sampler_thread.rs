//! The thread that samples the node while this rank holds the sampler's lock.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::journal::Journal;
use super::rank::Rank;
use super::rendezvous::Rendezvous;
use super::sampling::Sampling;
use super::wakeup::{Sleeper, Waker};
use super::warning::Warning;
use crate::Error;

/// How long a rank that is not the last waits for its readings to be written. The launcher is waiting too.
const HANDOVER_TIMEOUT: Duration = Duration::from_millis(1500);
/// The last rank may have to start the GPUs' driver first, or wait for a slow file system.
const FINAL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Default)]
struct State {
    is_sampling: bool,
    /// Set when the job has ended: whether this rank is the node's last.
    ended_last: Option<bool>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct SamplerThread {
    state: Arc<Mutex<State>>,
    waker: Waker,
    journal: Receiver<Journal>,
}

impl SamplerThread {
    /// The thread sleeps until no other rank samples the node.
    pub(super) fn start(rank: &Arc<Rank>) -> Result<Self, Error> {
        let (sleeper, waker) = Sleeper::new(rank.rendezvous.growing_files().into())
            .map_err(Error::system("make a pipe"))?;
        let (sender, journal) = mpsc::channel();
        let state = Arc::new(Mutex::default());
        let thread = Self {
            state: Arc::clone(&state),
            waker,
            journal,
        };
        let rank = Arc::clone(rank);
        let work = move || {
            rank.rendezvous.become_sampler();
            let _guard = SamplerGuard(&rank.rendezvous);
            if let Some(journal) = sample(&rank, &state, sleeper) {
                // Nobody listens if the main thread has timed out.
                let _ = sender.send(journal);
            }
        };
        std::thread::Builder::new()
            .name("sampler".into())
            .spawn(work)
            .map_err(Error::system("start a thread"))?;
        Ok(thread)
    }

    /// Has the thread look for news at once.
    pub(super) fn wake(&self) {
        self.waker.wake();
    }

    /// Stops sampling. The node's last rank first samples once itself, and gets the journal.
    pub(super) fn end(self, is_last: bool) -> Option<Journal> {
        let mut state = lock(&self.state);
        state.ended_last = Some(is_last);
        let is_sampling = state.is_sampling;
        drop(state);
        self.wake();
        if is_last {
            return self.journal.recv_timeout(FINAL_TIMEOUT).ok();
        }
        if is_sampling {
            let _ = self.journal.recv_timeout(HANDOVER_TIMEOUT);
        }
        None
    }
}

/// Lets another rank sample, however the thread ends.
struct SamplerGuard<'a>(&'a Rendezvous);

impl Drop for SamplerGuard<'_> {
    fn drop(&mut self) {
        self.0.resign_as_sampler();
    }
}

fn sample(rank: &Rank, state: &Mutex<State>, mut sleeper: Sleeper) -> Option<Journal> {
    {
        let mut state = lock(state);
        if state.ended_last == Some(false) {
            return None;
        }
        state.is_sampling = true;
    }
    let journal = match Journal::open(&rank.plan, rank.job.on_warning) {
        Ok(journal) => journal,
        Err(cause) => {
            let path = rank.plan.journal.clone();
            rank.warn(&Warning::JournalNotOpened { path, cause });
            return None;
        }
    };
    let mut sampling = Sampling::take_over(rank, journal);
    let mut has_news = true;
    loop {
        // The end is looked at first, so that what was announced before it is sure to be read.
        let ended_last = lock(state).ended_last;
        if has_news || ended_last.is_some() {
            sampling.catch_up();
        }
        if let Some(is_last) = ended_last {
            return Some(sampling.finish(is_last));
        }
        has_news = sleeper.sleep_until(sampling.do_what_is_due());
    }
}
