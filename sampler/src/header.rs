//! What a journal or a bundle says of itself, and whether a journal is still being written.

use std::fs::{File, Metadata, TryLockError};
use std::io::{Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use flate2::read::GzDecoder;
use sampler_core::model::recording::{Entry, JOURNAL_HEADER, Start};

use crate::clock;

/// What a journal's name adds to its bundle's.
pub(crate) const JOURNAL_ENDING: &str = ".partial";
/// The rows in a chunk, unless time or another entry ends it first.
pub(crate) const CHUNK_ROWS: usize = 500;
/// A recording's start comes within this much of its file, even after a tar header and a long list of nodes.
const HEAD_BYTES: u64 = 64 << 10;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
/// A live journal grows at least every half minute; the rest allows for caches and clocks between nodes.
const STALE_AGE: Duration = Duration::from_secs(300);
/// How long a journal may be unlocked while one rank takes it over from another.
const HANDOVER_TIME: Duration = Duration::from_millis(250);

pub(crate) struct Header {
    pub start: Start,
    is_journal: bool,
    file: File,
}

impl Header {
    /// None if the file is no recording.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let open = |writable| {
            // A pipe must not make this wait.
            File::options()
                .read(true)
                .write(writable)
                .custom_flags(libc::O_NONBLOCK)
                .open(path)
        };
        // NFS gives an exclusive lock only on a file that is open for writing: flock(2).
        let file = open(has_journal_name(path)).or_else(|_| open(false));
        Self::in_file(file.ok()?)
    }

    /// The same for a file that is open at its start.
    pub(crate) fn in_file(mut file: File) -> Option<Self> {
        if !file.metadata().ok()?.is_file() {
            return None;
        }
        let mut head = Vec::new();
        (&file).take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        if head.starts_with(&GZIP_SIGNATURE) {
            head.clear();
            file.rewind().ok()?;
            // What came before a cut or damage is kept, and may still hold the start.
            let _ = GzDecoder::new(&file)
                .take(HEAD_BYTES)
                .read_to_end(&mut head);
        }
        let text = String::from_utf8_lossy(&head);
        let from_start = &text[text.find(r#"{"start":{"id":"#)?..];
        let mut entries = serde_json::Deserializer::from_str(from_start).into_iter();
        let Some(Ok(Entry::Start(start))) = entries.next() else {
            return None;
        };
        Some(Self {
            start: *start,
            is_journal: text.starts_with(JOURNAL_HEADER),
            file,
        })
    }

    pub(crate) fn is_live(&self) -> bool {
        if !self.is_journal {
            return false;
        }
        // Locks may be local to a node, so only there does a missing lock mean anything.
        let is_from_this_node = self.start.boot.is_some() && self.start.boot == clock::boot();
        let is_locked = if is_from_this_node {
            self.is_locked()
        } else {
            None
        };
        match is_locked {
            Some(false) if self.start.launch.rank.is_some() => {
                clock::wait_until(HANDOVER_TIME, || self.is_locked() == Some(true))
            }
            Some(is_locked) => is_locked,
            None => self.file.metadata().is_ok_and(|file| !is_stale(&file)),
        }
    }

    /// Whether a recorder holds its shared lock; none if the file system has no locks.
    fn is_locked(&self) -> Option<bool> {
        match self.file.try_lock() {
            Ok(()) => {
                let _ = self.file.unlock();
                Some(false)
            }
            Err(TryLockError::WouldBlock) => Some(true),
            Err(TryLockError::Error(_)) => None,
        }
    }
}

/// Appends an entry as a line of a journal.
pub(crate) fn push_line(text: &mut Vec<u8>, entry: &Entry) {
    // An entry holds nothing that JSON cannot, and memory does not refuse a write.
    let _ = serde_json::to_writer(&mut *text, entry);
    text.push(b'\n');
}

pub(crate) fn has_journal_name(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    name.ends_with(JOURNAL_ENDING.as_bytes())
}

/// Whether a file has been left alone for so long that its writer must have died.
pub(crate) fn is_stale(file: &Metadata) -> bool {
    let age = |time: std::time::SystemTime| time.elapsed().unwrap_or_default();
    file.modified().is_ok_and(|time| age(time) >= STALE_AGE)
}

/// Whether a file begins as a journal or a recorded bundle does, even if the rest of it is damaged.
pub fn is_recording(path: &Path) -> bool {
    Header::of(path).is_some()
}

/// Whether `journal` is the `FILE.partial` of a job that is still being recorded.
///
/// On the node that records it the answer is exact. From another, or on a file system without locks, a journal counts
/// as live until it has not grown for five minutes.
pub fn is_being_recorded(journal: &Path) -> bool {
    Header::of(journal).is_some_and(|header| header.is_live())
}
