//! How every file of Sampler's gets its name and its content. The recorder and the command line share this.

mod new_file;
mod signal_cleanup;
mod streams;

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

pub use self::new_file::NewFile;
pub use self::signal_cleanup::clean_up_on_signals;
pub use self::streams::{write_bytes, write_text};
pub use crate::header::is_recording;

/// Who may use a file that is created.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Access<'a> {
    /// Whoever the umask allows.
    Usual,
    /// Only its owner.
    Private,
    /// Whoever may use this file, which it replaces.
    Like(&'a Metadata),
}

impl Access<'_> {
    /// The mode to create the file with. It must not be too open even briefly, since a reader could keep it open.
    fn first_mode(self) -> u32 {
        match self {
            Self::Usual => 0o666,
            Self::Private | Self::Like(_) => 0o600,
        }
    }

    /// Errors are ignored: a file system without owners and modes refuses these calls, and the file stays private.
    fn apply(self, file: &File) {
        let Self::Like(earlier) = self else {
            return;
        };
        let mut mode = earlier.mode() & 0o777;
        if fchown(file, None, Some(earlier.gid())).is_err() {
            // The file has another group, which must get no more than everyone else has.
            let of_others = mode & 0o007;
            mode &= 0o707 | of_others << 3;
        }
        let _ = file.set_permissions(Permissions::from_mode(mode));
    }
}

/// Takes a name by creating an empty file under it. Of any number of processes that try, one succeeds and the others
/// get [`io::ErrorKind::AlreadyExists`].
///
/// This rests on `O_EXCL` alone, which is atomic on local file systems, Lustre, and NFS from version 3. Locks may be
/// absent there or local to a node, and some file systems have no hard links.
pub(crate) fn claim(path: &Path, access: Access<'_>) -> io::Result<File> {
    let file = File::options()
        .read(true)
        .write(true)
        .create_new(true)
        .mode(access.first_mode())
        .open(path)?;
    access.apply(&file);
    Ok(file)
}
