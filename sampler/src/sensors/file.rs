//! A file of the kernel's that is kept open and read again and again.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// More than any of these files holds; a wrong `--procfs` must not fill the memory.
const MAX_BYTES: usize = 4 << 20;

pub(crate) struct KernelFile {
    path: PathBuf,
    file: Option<File>,
}

impl KernelFile {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            file: File::open(&path).ok(),
            path,
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_open(&self) -> bool {
        self.file.is_some()
    }

    /// Why it cannot be opened, if it cannot.
    pub(crate) fn refusal(&self) -> Option<io::Error> {
        self.file
            .is_none()
            .then(|| File::open(&self.path).err())
            .flatten()
    }

    /// As much of its beginning as fits, in one call.
    pub(crate) fn head<'a>(&self, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
        let length = self.file.as_ref()?.read_at(buffer, 0).ok()?;
        Some(&buffer[..length])
    }

    /// All of it. One read gives about a page at most, however large the buffer.
    pub(crate) fn whole<'a>(&self, buffer: &'a mut Vec<u8>) -> Option<&'a str> {
        let mut length = 0;
        while length < MAX_BYTES {
            if buffer.len() < length + 4096 {
                buffer.resize(length + 8192, 0);
            }
            match self
                .file
                .as_ref()?
                .read_at(&mut buffer[length..], length as u64)
                .ok()?
            {
                0 => return str::from_utf8(&buffer[..length]).ok(),
                more => length += more,
            }
        }
        None
    }

    /// The number that it begins with. A failed read is no number: taken as 0, it would look like a wrap.
    pub(crate) fn number(&mut self) -> Option<u64> {
        let read = |this: &Self| numbers(str::from_utf8(this.head(&mut [0; 64])?).ok()?).next();
        // A zone vanishes when its last CPU goes offline, and comes back as a new file.
        let is_there = self
            .file
            .as_ref()
            .and_then(|file| file.metadata().ok())
            .is_some_and(|file| file.nlink() > 0);
        is_there.then(|| read(self)).flatten().or_else(|| {
            self.file = File::open(&self.path).ok();
            read(self)
        })
    }
}

/// The numbers that a text begins with.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split_ascii_whitespace()
        .map_while(|word| word.parse().ok())
}

/// The one line that a small file holds.
pub(super) fn line(path: impl AsRef<Path>) -> Option<String> {
    Some(
        String::from_utf8_lossy(KernelFile::new(path.as_ref()).head(&mut [0; 256])?)
            .trim()
            .to_owned(),
    )
}
