//! A progress bar for long reads, drawn only on a terminal.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(200);

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    shown: std::sync::Once,
}

impl Progress {
    pub fn new(doing: &'static str, bytes: u64) -> Self {
        let bar = ProgressBar::with_draw_target(Some(bytes), ProgressDrawTarget::hidden());
        if let Ok(style) = ProgressStyle::with_template(
            "{msg} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
        ) {
            bar.set_style(style);
        }
        let bar = bar
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            started: Instant::now(),
            shown: std::sync::Once::new(),
        }
    }

    /// Counts what is read from `input`. Whatever is left of its `bytes` when it is dropped counts as done.
    pub fn watch<R: Read>(&self, input: R, bytes: u64) -> impl Read {
        Watched {
            input,
            left: bytes,
            progress: self,
        }
    }

    fn advance(&self, bytes: u64) {
        if self.started.elapsed() > DELAY {
            self.shown
                .call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(bytes);
    }
}

struct Watched<'a, R> {
    input: R,
    left: u64,
    progress: &'a Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let counted = self.left.min(length as u64);
        self.left -= counted;
        self.progress.advance(counted);
        Ok(length)
    }
}

impl<R> Drop for Watched<'_, R> {
    fn drop(&mut self) {
        self.progress.advance(self.left);
    }
}
