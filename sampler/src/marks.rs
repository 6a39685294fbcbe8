//! Marks from inside a recorded job.
//!
//! A mark is a line appended to an ordinary file, so any language can set one, and a sampler that has died can
//! neither block nor signal the job.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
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
const READING_TIMEOUT: Duration = Duration::from_secs(2);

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
    match try_mark(edge, name) {
        // Whatever becomes of the mark, the job must go on.
        Err(Error::MarkLost { .. }) => Ok(()),
        result => result,
    }
}

/// The same, but a mark that cannot be written is an error too.
#[doc(hidden)]
pub fn try_mark(edge: Edge, name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.len() > MAX_NAME_BYTES || name.contains(['\n', '\r']) {
        return Err(Error::Invalid(format!(
            "a window's name must be one line of 1 to {MAX_NAME_BYTES} bytes"
        )));
    }
    let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let word = match edge {
        Edge::Begin => "begin",
        Edge::End => "end",
    };
    send(Path::new(&path), &format!("{word} {name}\n")).map_err(|cause| Error::MarkLost { cause })
}

fn send(path: &Path, line: &str) -> io::Result<()> {
    let mut marks = File::options().append(true).open(path)?;
    let progress = File::options()
        .read(true)
        .write(true)
        .open(path.with_file_name(PROGRESS));
    if let Err(error) = marks.write_all(line.as_bytes()) {
        Trouble::note_failed_write(&progress?)?;
        return Err(error);
    }
    // The mark is set, and the rest only waits for its reading.
    if let (Ok(progress), Ok(alive)) = (progress, File::open(path.with_file_name(ALIVE))) {
        await_reading(marks.stream_position()?, &progress, &alive);
    }
    Ok(())
}

/// Waits until the sampler has read the marks file up to `end`.
fn await_reading(end: u64, progress: &File, alive: &File) {
    // A sampler that is stopped costs the job one timeout, and not one for every mark.
    if Progress::read(progress).marks < Trouble::read(progress).timed_out_at {
        return;
    }
    let is_abandoned = || flock(alive, FlockOperation::NonBlockingLockExclusive).is_ok();
    let is_over = clock::wait_until(READING_TIMEOUT, || {
        Progress::read(progress).marks >= end || is_abandoned()
    });
    if !is_over {
        let _ = Trouble::note_timeout(progress, end);
    }
}

/// How many bytes of marks, and of the ranks' events, are in the journal. The sampler writes these two numbers at the
/// start of the progress file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub marks: u64,
    pub events: u64,
}

impl Progress {
    pub(crate) fn read(file: &File) -> Self {
        Self {
            marks: read_word(file, 0),
            events: read_word(file, 1),
        }
    }

    pub(crate) fn write(self, file: &File) -> io::Result<()> {
        write_word(file, 0, self.marks)?;
        write_word(file, 1, self.events)
    }
}

/// What went wrong for marks. They write these two numbers after the sampler's, in a block that a full disk has
/// already given.
pub(crate) struct Trouble {
    /// The end of the last mark that gave up waiting.
    timed_out_at: u64,
    pub write_failed: bool,
}

impl Trouble {
    pub(crate) fn read(file: &File) -> Self {
        Self {
            timed_out_at: read_word(file, 2),
            write_failed: read_word(file, 3) != 0,
        }
    }

    fn note_timeout(file: &File, end: u64) -> io::Result<()> {
        write_word(file, 2, end)
    }

    fn note_failed_write(file: &File) -> io::Result<()> {
        write_word(file, 3, 1)
    }
}

/// A word that was never written is 0.
fn read_word(file: &File, index: u64) -> u64 {
    let mut word = [0; 8];
    let _ = file.read_exact_at(&mut word, index * 8);
    u64::from_ne_bytes(word)
}

fn write_word(file: &File, index: u64, value: u64) -> io::Result<()> {
    file.write_all_at(&value.to_ne_bytes(), index * 8)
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
