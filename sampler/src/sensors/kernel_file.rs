//! The kernel's small files, some of which are kept open and read again and again.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// More than any of these files holds; a wrong `--procfs` must not fill the memory.
const MAX_BYTES: u64 = 4 << 20;

/// A file that is kept open, since opening one in `/proc` or `/sys` costs more than reading it.
pub(super) struct KernelFile {
    path: PathBuf,
    file: io::Result<File>,
    text: String,
}

impl KernelFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            file: File::open(&path),
            path,
            text: String::new(),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Why it cannot be opened, if it cannot.
    pub(super) fn refusal(&self) -> Option<&io::Error> {
        self.file.as_ref().err()
    }

    /// What it holds now.
    pub(super) fn text(&mut self) -> Option<&str> {
        let file = self.file.as_mut().ok()?;
        file.rewind().ok()?;
        self.text.clear();
        file.take(MAX_BYTES).read_to_string(&mut self.text).ok()?;
        Some(&self.text)
    }

    /// The number that it begins with. A failed read is no number: taken as 0, it would look like a wrap.
    pub(super) fn number(&mut self) -> Option<u64> {
        let metadata = self
            .file
            .as_ref()
            .ok()
            .and_then(|file| file.metadata().ok());
        let is_there = metadata.is_some_and(|metadata| metadata.nlink() > 0);
        if is_there && let Some(number) = self.first_number() {
            return Some(number);
        }
        // A RAPL zone vanishes when its last CPU goes offline, and comes back as a new file.
        self.file = File::open(&self.path);
        self.first_number()
    }

    fn first_number(&mut self) -> Option<u64> {
        self.text()?.split_ascii_whitespace().next()?.parse().ok()
    }
}

/// The one line that a small file holds.
pub(super) fn line(path: PathBuf) -> Option<String> {
    Some(KernelFile::new(path).text()?.trim().to_owned())
}

/// The names in a folder, sorted; none if it cannot be read.
pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort();
    names
}
