//! The readings that a meter shares with its thread, and that a forked child must leave alone.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread::{self, Thread};

use super::readings::Readings;
use crate::Error;

pub(super) struct Shared {
    /// None only while it is dropped.
    readings: Option<Mutex<Readings>>,
    /// The process that has the thread.
    pid: u32,
    thread: OnceLock<Thread>,
}

impl Shared {
    /// Starts the thread, which ends when this is dropped.
    pub(super) fn start(readings: Readings) -> Result<Arc<Self>, Error> {
        let shared = Arc::new(Self {
            readings: Some(Mutex::new(readings)),
            pid: std::process::id(),
            thread: OnceLock::new(),
        });
        let weak = Arc::downgrade(&shared);
        let started = thread::Builder::new()
            .name("sampler".into())
            .spawn(move || poll(&weak))
            .map_err(Error::system("start a thread"))?;
        shared.thread.get_or_init(|| started.thread().clone());
        Ok(shared)
    }

    /// A child gets a copy of the lock but not the thread that may hold it, and shares the sensors' open files.
    pub(super) fn lock(&self) -> Result<MutexGuard<'_, Readings>, Error> {
        let own = self
            .readings
            .as_ref()
            .filter(|_| self.pid == std::process::id());
        let readings = own.ok_or(Error::Forked)?;
        Ok(readings.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn poll(shared: &Weak<Shared>) {
    let do_what_is_due = || Some(shared.upgrade()?.lock().ok()?.do_what_is_due());
    while let Some(wait) = do_what_is_due() {
        thread::park_timeout(wait);
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.pid != std::process::id() {
            // Closing the sensors would wait for their threads, which a child does not have.
            std::mem::forget(self.readings.take());
        } else if let Some(thread) = self.thread.get() {
            thread.unpark();
        }
    }
}
