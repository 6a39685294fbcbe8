//! A progress bar for long reads, drawn only on a terminal.

use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(200);

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    shown: Once,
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
            shown: Once::new(),
        }
    }

    pub fn advance(&self, bytes: u64) {
        if self.started.elapsed() > DELAY {
            self.shown
                .call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(bytes);
    }
}
