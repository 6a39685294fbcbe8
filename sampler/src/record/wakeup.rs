//! Sleeping until a time, or until there is something to read.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use crate::clock::{self, SECOND};

/// The files are polled at first, and watched only after this long. Closing an inotify watch was measured at 6 to 14 ms,
/// which would triple the time that `record` adds to a very short job.
const WATCH_DELAY: u64 = SECOND / 20;
const FIRST_POLL_INTERVAL: u64 = SECOND / 2000;
/// How often the files are looked at for a user who has no inotify instances left.
const UNWATCHED_POLL_INTERVAL: u64 = SECOND / 200;

/// Returns when one of `sources` is readable or the monotonic `deadline` has come, and says whether one is.
pub(super) fn wait_for_any<'a>(
    sources: impl Iterator<Item = BorrowedFd<'a>>,
    deadline: Option<u64>,
) -> bool {
    let mut sources: Vec<_> = sources
        .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN))
        .collect();
    let timeout = deadline
        .map(|deadline| Duration::from_micros(deadline.saturating_sub(clock::monotonic())))
        .and_then(|timeout| Timespec::try_from(timeout).ok());
    // An interrupted wait is only a shorter one.
    poll(&mut sources, timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Wakes a [`Sleeper`] from another thread.
pub(super) struct Waker(PipeWriter);

impl Waker {
    pub(super) fn wake(&self) {
        // A thread that has ended needs no waking.
        let _ = (&self.0).write(&[0]);
    }
}

/// Sleeps until a time, until it is woken, or until a watched file changes.
pub(super) struct Sleeper {
    woken: PipeReader,
    files: Vec<PathBuf>,
    /// When to begin watching them; none once that has been tried.
    watch_due: Option<u64>,
    watch: Option<OwnedFd>,
}

impl Sleeper {
    /// Nothing is watched before the first sleep, so ranks that wait use none of the user's 128 inotify instances.
    pub(super) fn new(files: Vec<PathBuf>) -> io::Result<(Self, Waker)> {
        let (woken, waker) = io::pipe()?;
        rustix::fs::fcntl_setfl(&woken, rustix::fs::OFlags::NONBLOCK)?;
        let sleeper = Self {
            woken,
            files,
            watch_due: Some(clock::monotonic() + WATCH_DELAY),
            watch: None,
        };
        Ok((sleeper, Waker(waker)))
    }

    fn watch_files(&self) -> io::Result<OwnedFd> {
        let watch = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        for file in &self.files {
            // Removing a file that is open changes its count of links, which is an attribute.
            inotify::add_watch(&watch, file, WatchFlags::MODIFY | WatchFlags::ATTRIB)?;
        }
        Ok(watch)
    }

    /// Says whether there may be news.
    pub(super) fn sleep_until(&mut self, mut deadline: Option<u64>) -> bool {
        let now = clock::monotonic();
        if self.watch_due.is_some_and(|due| now >= due) {
            self.watch_due = None;
            self.watch = self.watch_files().ok();
            // The watch does not tell of what was written before it.
            return true;
        }
        if self.watch.is_none() {
            let next_poll = match self.watch_due {
                Some(_) => now + FIRST_POLL_INTERVAL,
                None => now + UNWATCHED_POLL_INTERVAL,
            };
            deadline = Some(deadline.map_or(next_poll, |deadline| deadline.min(next_poll)));
        }
        let sources = || {
            self.watch
                .iter()
                .map(AsFd::as_fd)
                .chain([self.woken.as_fd()])
        };
        let was_woken = wait_for_any(sources(), deadline);
        if was_woken {
            for source in sources() {
                let _ = rustix::io::read(source, &mut [0; 4096]);
            }
        }
        was_woken || self.watch.is_none()
    }
}
