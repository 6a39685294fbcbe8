//! The `job.status` file of a Cylc task. It holds no figure, but says whether its job has ended, and how.
//!
//! Written by `cylc/flow/etc/job.sh` and `cylc/flow/job_runner_mgr.py` in <https://github.com/cylc/cylc-flow>.

use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::prelude::*;

/// The first key, in Cylc 8 and in Cylc 7.
const FIRST_KEYS: [&str; 2] = ["CYLC_JOB_RUNNER_NAME=", "CYLC_BATCH_SYS_NAME="];
/// A job writes the first when it ends. Cylc writes one of the others when it finds that a job was killed.
const ENDINGS: [&str; 3] = [
    "CYLC_JOB_EXIT=",
    "CYLC_JOB_RUNNER_EXIT_POLLED=",
    "CYLC_BATCH_SYS_EXIT_POLLED=",
];

pub(super) const SPEC: Spec = Spec {
    title: "Cylc job status files",
    reading: Reading::Lines {
        recognises: |head| {
            let head = head.trim_start();
            FIRST_KEYS.iter().any(|key| head.starts_with(key))
        },
        start: |_| Box::<Parser>::default(),
    },
    tables: &[],
    job_folders: None,
    across_files: None,
};

#[derive(Default)]
struct Parser {
    has_ended: bool,
    has_succeeded: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, _out: &mut Sink) -> Result<Next, Fault> {
        let text = line.text.trim_start();
        self.has_ended |= ENDINGS.iter().any(|key| text.starts_with(key));
        self.has_succeeded |= text.trim_end() == "CYLC_JOB_EXIT=SUCCEEDED";
        Ok(Next::Line)
    }

    fn finish(&mut self, _last_line: u64, _out: &mut Sink) -> Result<(), Fault> {
        Err(Fault::OnlyStatus {
            has_ended: self.has_ended,
            has_failed: self.has_ended && !self.has_succeeded,
        })
    }
}
