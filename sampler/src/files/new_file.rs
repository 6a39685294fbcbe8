//! A file that is written whole or not at all.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use super::signal_cleanup::RemoveOnSignal;
use super::{Access, claim};

/// A file that takes its name only when it is whole and on the disk. Until then, an error or a signal leaves nothing.
///
/// Where the file system allows, it has no name at all, which covers SIGKILL too. Elsewhere, as on NFS, it has a
/// temporary one.
pub struct NewFile {
    file: File,
    is_unnamed: bool,
    temporary: TemporaryName,
}

impl NewFile {
    /// Begins a file in the folder of `path`.
    pub fn beside(path: &Path, access: Access<'_>) -> io::Result<Self> {
        let folder = match path.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        };
        let temporary = TemporaryName::new(folder);
        let (file, is_unnamed) = match unnamed::create(folder, access) {
            Ok(file) => (file, true),
            Err(_) => (claim(&temporary.path, access)?, false),
        };
        Ok(Self {
            file,
            is_unnamed,
            temporary,
        })
    }

    /// The file, open for writing and reading.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives it the name `path`, in place of any file that has it.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        self.prepare()?;
        fs::rename(&self.temporary.path, path)
    }

    /// Gives it the name `path`, unless a file has it.
    pub fn insert(self, path: &Path) -> io::Result<()> {
        self.prepare()?;
        claim(path, Access::Private)?;
        let renamed = fs::rename(&self.temporary.path, path);
        if renamed.is_err() {
            let _ = fs::remove_file(path);
        }
        renamed
    }

    fn prepare(&self) -> io::Result<()> {
        self.file.sync_all()?;
        if self.is_unnamed {
            unnamed::link(&self.file, &self.temporary.path)?;
        }
        Ok(())
    }
}

/// A random name. A file that has it is removed when this is dropped, or when a signal ends the process.
struct TemporaryName {
    path: PathBuf,
    _on_signal: Option<RemoveOnSignal>,
}

impl TemporaryName {
    fn new(folder: &Path) -> Self {
        let random = RandomState::new().hash_one(std::process::id());
        // Searches of folders pass over names that start with `._`.
        let path = folder.join(format!("._sampler-{random:016x}"));
        Self {
            _on_signal: RemoveOnSignal::new(&path),
            path,
        }
    }
}

impl Drop for TemporaryName {
    fn drop(&mut self) {
        // There is no such file once it has been renamed.
        let _ = fs::remove_file(&self.path);
    }
}

/// Files made with `O_TMPFILE`, which open(2) describes.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::fs::{AtFlags, CWD, linkat};

    use super::{Access, File, Path, fs, io};

    pub(super) fn create(folder: &Path, access: Access<'_>) -> io::Result<File> {
        let file = File::options()
            .read(true)
            .write(true)
            .custom_flags(libc::O_TMPFILE)
            .mode(access.first_mode())
            .open(folder)?;
        // Without /proc it could never be given a name.
        fs::metadata(in_proc(&file))?;
        access.apply(&file);
        Ok(file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        linkat(CWD, in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?;
        Ok(())
    }

    fn in_proc(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{Access, File, Path, io};

    pub(super) fn create(_: &Path, _: Access<'_>) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
