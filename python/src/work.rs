//! Does long work without the GIL, so that other threads go on and Ctrl-C is heard.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;
use sampler_cli::library::Stop;

use crate::error::{Error, raise};

/// How soon a signal's handler is run.
const PATIENCE: Duration = Duration::from_millis(50);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on a thread of its own. If a signal's handler raises, that is asked to stop and is not waited for.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    let stop = Stop::default();
    let (sender, mut receiver) = mpsc::channel();
    let its_stop = stop.clone();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(work(&its_stop))))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(PATIENCE)) {
            Ok(result) => return result.map_err(raise),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| stop.request())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new_err(
                    "Sampler failed, which is a fault of its own; please report it",
                ));
            }
        }
    }
}
