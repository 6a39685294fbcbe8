//! The file that readings are appended to while the job runs.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;
use sampler_core::model::recording::{ChunkBuilder, Entry, JOURNAL_HEADER, Start};

use super::rendezvous::Plan;
use crate::clock;

/// The rows in a chunk, unless time ends it first.
pub(super) const CHUNK_ROWS: usize = 500;
/// While the disk is full, this much is held in memory; after that samples are dropped.
const MOST_HELD_BYTES: usize = 2 << 20;
/// Even then a sample is kept this often, so that no wrap of a counter is missed.
const LEAST_KEPT: u64 = 30 * clock::SECOND;

fn push_line(text: &mut Vec<u8>, entry: &Entry) {
    // An entry holds nothing that JSON cannot, and memory does not refuse a write.
    let _ = serde_json::to_writer(&mut *text, entry);
    text.push(b'\n');
}

/// Writes the opening of a new journal.
pub(super) fn begin(file: &File, start: &Start) -> io::Result<()> {
    let mut text = format!("{JOURNAL_HEADER}\n").into_bytes();
    push_line(&mut text, &Entry::Start(Box::new(start.clone())));
    file.write_all_at(&text, 0)
}

pub(super) struct Journal {
    file: File,
    /// How much of the file is whole lines.
    length: u64,
    /// Lines that are not in the file yet.
    held: Vec<u8>,
    rows: ChunkBuilder,
    last_row: u64,
    warn: fn(&str),
    has_failed: bool,
}

impl Journal {
    /// Takes over a journal, less the half line that a killed sampler may have left.
    pub(super) fn open(path: &Path, warn: fn(&str)) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        // The lock only tells others on this node that the journal is live, so a file system without locks will do.
        let is_busy =
            || flock(&file, FlockOperation::NonBlockingLockExclusive) == Err(Errno::WOULDBLOCK);
        clock::wait_until(Duration::from_millis(200), || !is_busy());
        let mut length = file.metadata()?.len();
        let mut block = [0; 4096];
        while length > 0 {
            let start = length.saturating_sub(block.len() as u64);
            let block = &mut block[..(length - start) as usize];
            file.read_exact_at(block, start)?;
            let line_end = block.iter().rposition(|&byte| byte == b'\n');
            length = start + line_end.map_or(0, |end| end as u64 + 1);
            if line_end.is_some() {
                break;
            }
        }
        if length < file.metadata()?.len() {
            file.set_len(length)?;
        }
        Ok(Self {
            file,
            length,
            held: Vec::new(),
            rows: ChunkBuilder::default(),
            last_row: 0,
            warn,
            has_failed: false,
        })
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        self.end_chunk();
        push_line(&mut self.held, entry);
    }

    /// `is_needed` is for rows that a mark or the job's end rests on.
    pub(super) fn add_row(
        &mut self,
        time: u64,
        extra: bool,
        values: &[Option<u64>],
        is_needed: bool,
    ) {
        if self.held.len() > MOST_HELD_BYTES && !is_needed && time - self.last_row < LEAST_KEPT {
            return;
        }
        self.last_row = time;
        if let Some(chunk) = self.rows.push(time, extra, values) {
            push_line(&mut self.held, &Entry::Chunk(chunk));
        }
        if self.rows.rows() >= CHUNK_ROWS {
            self.flush();
        }
    }

    fn end_chunk(&mut self) {
        if let Some(chunk) = self.rows.take() {
            push_line(&mut self.held, &Entry::Chunk(chunk));
        }
    }

    /// Writes what is held. If that fails it is tried again next time.
    pub(super) fn flush(&mut self) {
        self.end_chunk();
        match self.file.write_all_at(&self.held, self.length) {
            Ok(()) => {
                self.length += self.held.len() as u64;
                self.held.clear();
            }
            Err(error) if !std::mem::replace(&mut self.has_failed, true) => {
                let warning = format!(
                    "the journal cannot be written ({error}); the job goes on, and readings are held in memory"
                );
                (self.warn)(&warning);
                self.add(&Entry::Warning(warning));
            }
            Err(_) => {}
        }
    }

    /// All of it, whether it reached the disk or not, and even if the file has been deleted.
    pub(super) fn text(&self) -> impl BufRead {
        BufReader::with_capacity(
            64 << 10,
            FromStart {
                file: &self.file,
                offset: 0,
            }
            .take(self.length)
            .chain(&self.held[..]),
        )
    }

    /// When no bundle could be written, leaves the whole journal somewhere, and says where.
    pub(super) fn rescue(&mut self, plan: &Plan) -> Option<PathBuf> {
        self.flush();
        let is_linked = self
            .file
            .metadata()
            .is_ok_and(|metadata| metadata.nlink() > 0);
        let in_place = is_linked.then(|| plan.journal.clone());
        if self.held.is_empty() && is_linked {
            return in_place;
        }
        let copy = || {
            let mut copy = tempfile::Builder::new()
                .prefix("sampler-")
                .suffix(".partial")
                .tempfile()?;
            io::copy(&mut self.text(), &mut copy)?;
            Ok::<_, io::Error>(copy.keep()?.1)
        };
        copy().ok().or(in_place)
    }
}

struct FromStart<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FromStart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read_at(buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}
