//! The thread that samples the node when it is this rank's turn.

use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify;

use super::Rank;
use super::journal::Journal;
use super::rendezvous::Rendezvous;
use super::sampling::Sampling;
use crate::Error;
use crate::clock::{self, SECOND};

/// How long a rank that is not the last waits for its readings to be written. The launcher is waiting too.
const HANDOVER_PATIENCE: Duration = Duration::from_millis(1500);
/// The last rank may have to start the GPUs' driver first, or wait for a slow file system.
const FINAL_PATIENCE: Duration = Duration::from_secs(60);
/// Closing an inotify watch takes the kernel longer than a very short job runs, so the first marks are polled for.
const WATCH_AFTER: u64 = SECOND / 20;
const POLL_AT_FIRST: u64 = SECOND / 2000;
/// For a user who has no watches left.
const POLL_UNWATCHED: u64 = SECOND / 200;

#[derive(Default)]
struct State {
    is_sampling: bool,
    /// Set when the job has ended: whether this rank is the node's last.
    ending: Option<bool>,
}

fn state(shared: &Mutex<State>) -> MutexGuard<'_, State> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct SamplerThread {
    state: Arc<Mutex<State>>,
    bell: PipeWriter,
    done: Receiver<Journal>,
}

impl SamplerThread {
    pub(super) fn await_in_background(rank: &Arc<Rank>) -> Result<Self, Error> {
        let (rung, bell) = std::io::pipe().map_err(Error::system("make a pipe"))?;
        let (report, done) = mpsc::channel();
        let shared = Arc::new(Mutex::default());
        let turn = Self {
            state: Arc::clone(&shared),
            bell,
            done,
        };
        let rank = Arc::clone(rank);
        let work = move || {
            let _turn = rank
                .rendezvous
                .await_turn()
                .then(|| PassOn(&rank.rendezvous));
            let mut alarm = Alarm {
                rung,
                watch: None,
                watch_at: Some(clock::monotonic() + WATCH_AFTER),
            };
            if let Some(journal) = sample(&rank, &shared, &mut alarm) {
                // Nobody listens if the main thread has run out of patience.
                let _ = report.send(journal);
            }
        };
        std::thread::Builder::new()
            .name("sampler".into())
            .spawn(work)
            .map_err(Error::system("start a thread"))?;
        Ok(turn)
    }

    /// Has the thread look for news at once.
    pub(super) fn wake(&self) {
        // A thread that has ended needs no waking.
        let _ = (&self.bell).write(&[0]);
    }

    /// Stops sampling. The node's last rank takes its turn first, and gets the journal.
    pub(super) fn end(self, is_last: bool) -> Option<Journal> {
        let is_sampling = {
            let mut state = state(&self.state);
            state.ending = Some(is_last);
            state.is_sampling
        };
        self.wake();
        let patience = if is_last {
            FINAL_PATIENCE
        } else {
            HANDOVER_PATIENCE * u32::from(is_sampling)
        };
        self.done.recv_timeout(patience).ok().filter(|_| is_last)
    }
}

/// Passes the turn on however the thread ends.
struct PassOn<'a>(&'a Rendezvous);

impl Drop for PassOn<'_> {
    fn drop(&mut self) {
        self.0.pass_turn();
    }
}

fn sample(rank: &Rank, shared: &Mutex<State>, alarm: &mut Alarm) -> Option<Journal> {
    let Rank {
        job,
        rendezvous,
        plan,
        ..
    } = rank;
    {
        let mut state = state(shared);
        state.is_sampling = state.ending != Some(false);
        state.is_sampling.then_some(())?;
    }
    let journal = Journal::open(plan, job.on_warning);
    let complain = |error| {
        (job.on_warning)(&format!(
            "this node is no longer recorded: cannot open {}: {error}",
            plan.journal.display()
        ))
    };
    let mut sampling = Sampling::take_over(rank, journal.map_err(complain).ok()?);
    let mut has_news = true;
    loop {
        // What was announced before the end is then sure to be read.
        let ending = state(shared).ending;
        if has_news || ending.is_some() {
            sampling.catch_up();
        }
        if let Some(is_last) = ending {
            return Some(sampling.finish(is_last));
        }
        has_news = alarm.sleep(rendezvous, sampling.do_what_is_due());
    }
}

/// Wakes the thread at a time, or sooner for a mark, a rank's news or the main thread.
struct Alarm {
    rung: PipeReader,
    watch: Option<OwnedFd>,
    watch_at: Option<u64>,
}

impl Alarm {
    /// Says whether there may be news.
    fn sleep(&mut self, rendezvous: &Rendezvous, until: u64) -> bool {
        let now = clock::monotonic();
        if self.watch_at.take_if(|at| now >= *at).is_some() {
            let watch =
                inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK).ok();
            let add = |watch: &OwnedFd, name| {
                inotify::add_watch(
                    watch,
                    rendezvous.folder().join(name),
                    inotify::WatchFlags::MODIFY,
                )
                .is_ok()
            };
            self.watch = watch.filter(|watch| add(watch, "marks") && add(watch, "events"));
            return true;
        }
        let longest = match (&self.watch, self.watch_at) {
            (Some(_), _) => u64::MAX,
            (None, Some(_)) => POLL_AT_FIRST,
            (None, None) => POLL_UNWATCHED,
        };
        let wait = until.saturating_sub(now).min(longest);
        let timeout = Timespec {
            tv_sec: (wait / SECOND) as _,
            tv_nsec: (wait % SECOND * 1000) as _,
        };
        let watch = self.watch.as_ref().map_or(self.rung.as_fd(), AsFd::as_fd);
        let mut files =
            [self.rung.as_fd(), watch].map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
        // An interrupted wait is only a shorter one.
        let _ = poll(&mut files, Some(&timeout));
        let [is_rung, is_touched] = files.map(|file| !file.revents().is_empty());
        let mut sink = [0; 4096];
        if is_rung {
            let _ = self.rung.read(&mut sink);
        }
        self.watch
            .as_ref()
            .is_none_or(|watch| is_touched && rustix::io::read(watch, &mut sink).is_ok())
            || is_rung
    }
}
