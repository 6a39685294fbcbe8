//! Where the ranks' private folders are, and how they are removed.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::FlockOperation::NonBlockingLockExclusive;

use super::{ENTRY_LOCK, lock};
use crate::marks;

/// A folder that nobody has used for this long is from an earlier job.
const STALE_AGE: Duration = Duration::from_secs(60);
/// A file system with no more free blocks than this is full.
const MIN_FREE_BLOCKS: u64 = 16;

/// This user's own folder. `TMPDIR` comes last, since clusters often point it at a shared file system.
pub(super) fn root() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    for place in ["/dev/shm".into(), "/tmp".into(), std::env::temp_dir()] {
        let root = place.join(format!("sampler-{user}"));
        let _ = DirBuilder::new().mode(0o700).create(&root);
        let is_private = root
            .symlink_metadata()
            .is_ok_and(|found| found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0);
        // One without a limit has no blocks at all.
        let has_room = rustix::fs::statvfs(&root)
            .is_ok_and(|space| space.f_bavail > MIN_FREE_BLOCKS || space.f_blocks == 0);
        if is_private && has_room {
            return Ok(root);
        }
    }
    Err(ErrorKind::PermissionDenied.into())
}

pub(super) fn is_stale(metadata: io::Result<fs::Metadata>) -> bool {
    metadata
        .and_then(|metadata| metadata.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE_AGE))
}

/// The entry lock goes last, since a rank that finds none makes a new one and moves in.
pub(super) fn remove(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name() != ENTRY_LOCK {
            let _ = fs::remove_file(entry.path());
        }
    }
    let _ = fs::remove_file(folder.join(ENTRY_LOCK));
    let _ = fs::remove_dir(folder);
}

/// Removes what killed jobs left behind.
pub(super) fn remove_stale(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        if !is_stale(entry.metadata()) {
            continue;
        }
        let folder = entry.path();
        if let Some(_entry_lock) = try_lock(&folder.join(ENTRY_LOCK))
            && try_lock(&folder.join(marks::ALIVE)).is_some()
        {
            remove(&folder);
        }
    }
}

fn try_lock(path: &Path) -> Option<File> {
    let file = File::open(path).ok()?;
    lock(&file, NonBlockingLockExclusive).then_some(file)
}
