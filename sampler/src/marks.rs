//! Marks from inside a recorded job.
//!
//! A mark is a line appended to an ordinary file, so any language can set one, and a sampler that has died can
//! neither block nor signal the job.

use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{FlockOperation, flock};

use crate::{Error, clock};

/// Names the file to append marks to.
pub(crate) const VARIABLE: &str = "SAMPLER_MARKS";
/// Beside that file: how much of it the sampler has dealt with.
pub(crate) const PROGRESS: &str = "progress";
/// Beside it too: locked by every living sampler of the node.
pub(crate) const ALIVE: &str = "alive";
pub(crate) const MAX_NAME_BYTES: usize = 1000;
/// Longer than a reading takes, even with a GPU that has stopped answering.
const PATIENCE: Duration = Duration::from_secs(2);

/// Which end of a window a mark is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge {
    /// It begins.
    Begin,
    /// It ends.
    End,
}

/// Marks a window in the recording of the job that this process is part of, and waits until the counters have been
/// read. Outside a recorded job, or if its sampler has died, it does nothing. Only an impossible name is an error.
pub fn mark(edge: Edge, name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.len() > MAX_NAME_BYTES || name.contains(['\n', '\r']) {
        return Err(Error::Invalid(format!(
            "a window's name must be one line of 1 to {MAX_NAME_BYTES} bytes"
        )));
    }
    let word = if edge == Edge::Begin { "begin" } else { "end" };
    // Whatever becomes of the mark, the job must go on.
    let _ = std::env::var_os(VARIABLE).map(|path| send(path.into(), &format!("{word} {name}\n")));
    Ok(())
}

fn send(path: PathBuf, line: &str) -> std::io::Result<()> {
    let mut marks = File::options().append(true).open(&path)?;
    let (progress, alive) = (
        File::open(path.with_file_name(PROGRESS))?,
        File::open(path.with_file_name(ALIVE))?,
    );
    marks.write_all(line.as_bytes())?;
    let end = marks.stream_position()?;
    let is_abandoned = || flock(&alive, FlockOperation::NonBlockingLockExclusive).is_ok();
    clock::wait_until(PATIENCE, || {
        Progress::read(&progress).marks >= end || is_abandoned()
    });
    Ok(())
}

/// How many bytes of marks, and of the ranks' events, are in the journal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub marks: u64,
    pub events: u64,
}

impl Progress {
    pub(crate) fn read(file: &File) -> Self {
        let mut words = [[0; 8]; 2];
        // A file that is still empty means no progress.
        let _ = file.read_exact_at(words.as_flattened_mut(), 0);
        let [marks, events] = words.map(u64::from_ne_bytes);
        Self { marks, events }
    }

    pub(crate) fn write(self, file: &File) -> std::io::Result<()> {
        file.write_all_at(
            [self.marks, self.events]
                .map(u64::to_ne_bytes)
                .as_flattened(),
            0,
        )
    }
}

/// Reads a line of the marks file. Fortran pads names with blanks, and list-directed output begins with one.
pub(crate) fn parse(line: &str) -> Option<(Edge, &str)> {
    let (word, name) = line.trim().split_once(char::is_whitespace)?;
    let edge = match word {
        "begin" => Edge::Begin,
        "end" => Edge::End,
        _ => return None,
    };
    (name.len() <= MAX_NAME_BYTES).then_some((edge, name.trim_start()))
}
