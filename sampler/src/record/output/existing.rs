//! A file that has one of the output's names, and how it is moved aside.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sampler_core::model::recording::{SET_ASIDE_MARK, Start};

use super::names::with_ending;
use crate::clock;
use crate::files::{Access, claim};
use crate::header::{Header, has_journal_name, is_stale};

/// How long to wait for another recorder that is moving the same file.
const MOVE_TIME: Duration = Duration::from_secs(1);

/// A file as it was when it was looked at.
pub(super) struct Existing {
    pub path: PathBuf,
    pub metadata: Metadata,
    /// None if it is no recording, or a journal whose header is still to be written.
    pub start: Option<Start>,
    /// Whether it is a journal that is still being written.
    pub is_live: bool,
}

impl Existing {
    pub(super) fn at(path: &Path) -> Option<Self> {
        // The metadata come first, so that a file that is replaced during this look is never moved.
        let metadata = path.symlink_metadata().ok()?;
        let header = Header::of(path);
        let is_live = match &header {
            Some(header) => header.is_live(),
            None => has_journal_name(path) && !is_stale(&metadata),
        };
        Some(Self {
            path: path.to_owned(),
            metadata,
            start: header.map(|header| header.start),
            is_live,
        })
    }

    /// Whether it was begun or written between that time, in microseconds since 1970, and now.
    pub(super) fn was_written_since(&self, unix_us: u64) -> bool {
        // A later time than now comes from a clock that is wrong.
        let since = unix_us + 1..=clock::unix(SystemTime::now());
        // Some file systems keep only whole seconds, so the start is looked at too.
        let started = self.start.as_ref().map_or(0, |start| start.unix_us);
        since.contains(&self.modified_us()) || since.contains(&started)
    }

    /// Whether `other` describes this file, unchanged. A number of an inode can be used again at once.
    pub(super) fn is_same(&self, other: &Metadata) -> bool {
        let version = |file: &Metadata| (file.ino(), file.len(), file.mtime(), file.mtime_nsec());
        version(&self.metadata) == version(other)
    }

    /// In a sticky folder such as `/tmp`, only a file's owner, the folder's and root may rename it.
    pub(super) fn is_immovable(&self) -> bool {
        let Some(Ok(folder)) = self.path.parent().map(Path::metadata) else {
            return false;
        };
        let user = rustix::process::geteuid().as_raw();
        folder.mode() & 0o1000 != 0 && ![0, self.metadata.uid(), folder.uid()].contains(&user)
    }

    /// Renames it after the time at which it was written, unless that has been done already.
    ///
    /// `rename` moves whatever has a name at that moment, which could be the new recording of a quicker process. So
    /// the right to move a file goes to whoever claims its new name, which all work out alike, and that one then checks
    /// that the file is still in place. A new name that is taken stays taken, so no second process can get the right.
    pub(super) fn set_aside(&self) -> io::Result<()> {
        let mut stamp = self.modified_us() / 1000;
        while self.is_in_place() {
            let aside = with_ending(&self.path, &format!("{SET_ASIDE_MARK}{stamp:013}"));
            match claim(&aside, Access::Private) {
                Ok(_) => return self.move_to(&aside),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) => {}
            }
            match aside.symlink_metadata() {
                // An earlier file was written in the same millisecond, or a process died while it was moving one.
                Ok(other) if other.len() > 0 || is_stale(&other) => stamp += 1,
                _ if clock::wait_until(MOVE_TIME, || !self.is_in_place()) => return Ok(()),
                _ => return Err(ErrorKind::ResourceBusy.into()),
            }
        }
        Ok(())
    }

    fn move_to(&self, claimed: &Path) -> io::Result<()> {
        if !self.is_in_place() {
            return fs::remove_file(claimed);
        }
        let moved = fs::rename(&self.path, claimed);
        if moved.is_err() {
            let _ = fs::remove_file(claimed);
        }
        moved
    }

    fn is_in_place(&self) -> bool {
        let now = self.path.symlink_metadata();
        now.is_ok_and(|now| self.is_same(&now))
    }

    fn modified_us(&self) -> u64 {
        self.metadata.modified().map_or(0, clock::unix)
    }
}
