//! What a journal or a bundle says of itself, and whether a journal is still being written.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::time::Duration;

use flate2::read::GzDecoder;
use rustix::fs::{FlockOperation, Mode, OFlags, flock};
use rustix::io::Errno;
use sampler_core::model::recording::{Entry, JOURNAL_HEADER, Start};

use crate::clock;

/// A recording's start comes within this much of its file, even after a tar header and a long list of nodes.
const HEAD_BYTES: u64 = 64 << 10;
/// A live journal grows at least every half minute; the rest allows for caches and clocks between nodes.
const SILENCE_OF_THE_DEAD: Duration = Duration::from_secs(300);

pub(crate) struct Header {
    pub start: Start,
    pub is_journal: bool,
    pub file: File,
}

impl Header {
    /// None if the file is no recording.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        // A pipe must not make this wait.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
        file.metadata().ok().filter(std::fs::Metadata::is_file)?;
        let mut head = Vec::new();
        (&file).take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        if head.starts_with(&[0x1f, 0x8b]) {
            head.clear();
            file.rewind().ok()?;
            GzDecoder::new(&file)
                .take(HEAD_BYTES)
                .read_to_end(&mut head)
                .ok()?;
        }
        let text = String::from_utf8_lossy(&head);
        let is_journal = text.starts_with(JOURNAL_HEADER);
        let entry = &text[text.find(r#"{"start":{"id":"#)?..];
        match serde_json::Deserializer::from_str(entry)
            .into_iter()
            .next()?
            .ok()?
        {
            Entry::Start(start) => Some(Self {
                start: *start,
                is_journal,
                file,
            }),
            _ => None,
        }
    }

    pub(crate) fn is_live(&self) -> bool {
        if !self.is_journal {
            return false;
        }
        // Only on the sampler's own node can its lock be relied on.
        if self.start.boot.is_some() && self.start.boot == clock::boot() {
            let is_free = || flock(&self.file, FlockOperation::NonBlockingLockShared);
            // The lock is free for a moment while one rank hands over to another.
            let pauses = if self.start.launch.rank.is_some() {
                1
            } else {
                0
            };
            for pause in (0..=pauses).rev() {
                match is_free().and_then(|()| flock(&self.file, FlockOperation::Unlock)) {
                    Err(Errno::WOULDBLOCK) => return true,
                    Ok(()) if pause == 0 => return false,
                    Ok(()) => std::thread::sleep(Duration::from_millis(50)),
                    Err(_) => break,
                }
            }
        }
        let modified = self
            .file
            .metadata()
            .and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| time.elapsed().unwrap_or_default() < SILENCE_OF_THE_DEAD)
    }
}

/// Whether `journal` is the `FILE.partial` of a job that is still being recorded.
///
/// On the node that records it the answer is exact. From another, a journal counts as live until it has not grown
/// for five minutes.
pub fn is_being_recorded(journal: &Path) -> bool {
    Header::of(journal).is_some_and(|header| header.is_live())
}
