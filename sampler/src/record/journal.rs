//! The file that readings are appended to while the job runs.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sampler_core::model::recording::{ChunkBuilder, Entry, JOURNAL_HEADER, SET_ASIDE_MARK, Start};

use super::rendezvous::Plan;
use crate::clock;
use crate::files::{Access, NewFile};
use crate::header::{CHUNK_ROWS, Header, JOURNAL_ENDING, push_line};

/// While the disk is full, this much is held in memory; after that samples are dropped.
const MOST_HELD_BYTES: usize = 2 << 20;
/// Even then a sample is kept this often, so that no wrap of a counter is missed.
const LONGEST_GAP: u64 = 30 * clock::SECOND;
/// Another process holds a journal's lock only for as long as it takes to test it.
const LOCK_TIME: Duration = Duration::from_millis(200);

/// Tells other processes on this node that the journal is live. A file system without locks will do.
fn lock(file: &File) {
    clock::wait_until(LOCK_TIME, || {
        !matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
    });
}

/// Writes the opening of a new journal. It is locked first, since one with a header and no lock counts as dead.
pub(super) fn begin(file: &File, start: &Start) -> io::Result<()> {
    lock(file);
    let mut text = format!("{JOURNAL_HEADER}\n").into_bytes();
    push_line(&mut text, &Entry::Start(Box::new(start.clone())));
    file.write_all_at(&text, 0)
}

/// Opens the plan's journal, even if another recorder has moved it aside and taken its name.
fn find(plan: &Plan) -> io::Result<File> {
    let open = |path: &Path| {
        let file = File::options().read(true).write(true).open(path)?;
        match Header::in_file(file.try_clone()?) {
            Some(header) if header.start.id == plan.id => Ok(file),
            _ => Err(io::Error::other("another file has taken its place")),
        }
    };
    let error = match open(&plan.journal) {
        Ok(file) => return Ok(file),
        Err(error) => error,
    };
    let aside = format!("{}{SET_ASIDE_MARK}", plan.journal.display());
    let folder = plan.journal.parent().unwrap_or(&plan.journal);
    for entry in folder.read_dir()?.flatten() {
        if entry.path().to_string_lossy().starts_with(&aside)
            && let Ok(file) = open(&entry.path())
        {
            return Ok(file);
        }
    }
    Err(error)
}

/// How much of a file is whole lines.
fn length_of_whole_lines(file: &File) -> io::Result<u64> {
    let mut end = file.metadata()?.len();
    let mut block = [0; 4096];
    while end > 0 {
        let start = end.saturating_sub(block.len() as u64);
        let block = &mut block[..(end - start) as usize];
        file.read_exact_at(block, start)?;
        if let Some(newline) = block.iter().rposition(|&byte| byte == b'\n') {
            return Ok(start + newline as u64 + 1);
        }
        end = start;
    }
    Ok(0)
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
    pub(super) fn open(plan: &Plan, warn: fn(&str)) -> io::Result<Self> {
        let file = find(plan)?;
        lock(&file);
        let length = length_of_whole_lines(&file)?;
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
        if self.held.len() > MOST_HELD_BYTES && !is_needed && time - self.last_row < LONGEST_GAP {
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
            Err(error) if !self.has_failed => {
                self.has_failed = true;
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
        let written = FromStart {
            file: &self.file,
            offset: 0,
        };
        BufReader::with_capacity(64 << 10, written.take(self.length).chain(&self.held[..]))
    }

    pub(super) fn metadata(&self) -> io::Result<Metadata> {
        self.file.metadata()
    }

    /// Whether `path` names this journal.
    pub(super) fn is_at(&self, path: &Path) -> bool {
        // Opening the file makes an NFS client ask the server, where `stat` may be answered from its cache.
        let named = File::open(path).and_then(|file| file.metadata());
        match (named, self.metadata()) {
            (Ok(named), Ok(own)) => (named.dev(), named.ino()) == (own.dev(), own.ino()),
            _ => false,
        }
    }

    /// When no bundle could be written, leaves the whole journal somewhere, and says where.
    pub(super) fn rescue(&mut self, plan: &Plan) -> Option<PathBuf> {
        self.flush();
        let is_in_place = self.is_at(&plan.journal);
        if is_in_place && self.held.is_empty() {
            return Some(plan.journal.clone());
        }
        let copy = std::env::temp_dir().join(format!("sampler-{}{JOURNAL_ENDING}", plan.id));
        match self.copy_to(&copy) {
            Ok(()) => Some(copy),
            Err(_) => is_in_place.then(|| plan.journal.clone()),
        }
    }

    fn copy_to(&self, path: &Path) -> io::Result<()> {
        let copy = NewFile::beside(path, Access::Private)?;
        io::copy(&mut self.text(), &mut copy.file())?;
        copy.insert(path)
    }
}

/// Reads a file without using or moving its offset.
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
