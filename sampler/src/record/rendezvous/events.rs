//! What ranks tell the sampler: lines of JSON, appended to one file.

use std::fs::File;
use std::os::unix::fs::FileExt;

use sampler_core::model::recording::Exit;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::record::logs::Logs;
use crate::record::traces::Traces;
use crate::sensors::{DeviceLists, Used};

/// The most that is read at once.
const MAX_READ_BYTES: u64 = 64 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::record) enum Event {
    /// Rank 0 says where the logs will be.
    Joined(Member, Option<Logs>),
    Ended(Exit, Used),
    Warning(String),
}

/// One rank's `record`, or the process that it is attached to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::record) struct Member {
    pub rank: Option<u32>,
    pub pid: u32,
    /// The devices that it was given.
    pub devices: DeviceLists,
    /// Children of its that are not the job's.
    pub helpers: Vec<u32>,
    /// The CPU time of children that it had before it became `record`, through `exec`.
    pub inherited_cpu_us: u64,
    /// For a process that was running already, and is itself a part of the job: what it and its descendants had used.
    pub used_before: Option<Used>,
    pub joined: u64,
    /// Under `--trace`, the traces that it answers for.
    pub traces: Option<Traces>,
}

impl Member {
    pub(in crate::record) fn this_process(rank: Option<u32>, helpers: Vec<u32>) -> Self {
        Self {
            rank,
            pid: std::process::id(),
            devices: DeviceLists::of_this_process(),
            helpers,
            inherited_cpu_us: Used::by(libc::RUSAGE_CHILDREN).cpu_us,
            used_before: None,
            joined: clock::monotonic(),
            traces: None,
        }
    }
}

/// Every rank that has come, with what it said of the logs.
pub(super) fn arrivals(events: &File) -> Vec<(Member, Option<Logs>)> {
    let mut arrivals = Vec::new();
    let mut offset = 0;
    loop {
        let lines = new_lines(events, &mut offset);
        if lines.is_empty() {
            return arrivals;
        }
        for line in lines.lines() {
            if let Ok(Event::Joined(member, logs)) = serde_json::from_str(line) {
                arrivals.push((member, logs));
            }
        }
    }
}

/// The whole lines that a file has gained since `offset`, which is moved past them.
pub(in crate::record) fn new_lines(file: &File, offset: &mut u64) -> String {
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    let waiting = length.saturating_sub(*offset).min(MAX_READ_BYTES);
    let mut bytes = vec![0; waiting as usize];
    if file.read_exact_at(&mut bytes, *offset).is_err() {
        return String::new();
    }
    match bytes.iter().rposition(|&byte| byte == b'\n') {
        Some(end) => bytes.truncate(end + 1),
        // A line that long is taken in pieces, or it would hold up all that follow.
        None if waiting == MAX_READ_BYTES => {}
        None => bytes.clear(),
    }
    *offset += bytes.len() as u64;
    String::from_utf8_lossy(&bytes).into_owned()
}
