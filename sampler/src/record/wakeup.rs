//! Sleeping until a time, or until there is something to read.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use crate::clock::{self, SECOND};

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
    watch: Option<OwnedFd>,
}

impl Sleeper {
    pub(super) fn new() -> io::Result<(Self, Waker)> {
        let (woken, waker) = io::pipe()?;
        rustix::fs::fcntl_setfl(&woken, rustix::fs::OFlags::NONBLOCK)?;
        Ok((Self { woken, watch: None }, Waker(waker)))
    }

    /// A user has 128 inotify instances by default, so only the rank that samples the node calls this.
    pub(super) fn watch(&mut self, files: &[PathBuf]) {
        let watch_all = || {
            let watch = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
            for file in files {
                // Removing a file that is open changes its count of links, which is an attribute.
                inotify::add_watch(&watch, file, WatchFlags::MODIFY | WatchFlags::ATTRIB)?;
            }
            io::Result::Ok(watch)
        };
        self.watch = watch_all().ok();
    }

    /// Says whether there may be news.
    pub(super) fn sleep_until(&self, mut deadline: Option<u64>) -> bool {
        if self.watch.is_none() {
            let next_poll = clock::monotonic() + UNWATCHED_POLL_INTERVAL;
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
