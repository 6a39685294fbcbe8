//! The files that this process has read. They are kept for the whole process, so that no command can forget to protect
//! its input from its output.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use sampler_core::load::{DiskFile, Named};

static FILES: Mutex<Vec<(PathBuf, ReadAs)>> = Mutex::new(Vec::new());

/// How a file came to be read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadAs {
    InFolder,
    Named,
}

pub(super) fn remember(named: &[Named<DiskFile>]) {
    let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
    for item in named {
        let how = if item.is_folder {
            ReadAs::InFolder
        } else {
            ReadAs::Named
        };
        let found = item.entries.iter().flat_map(|entry| &entry.file);
        files.extend(found.map(|file| (file.real.clone(), how)));
    }
}

/// None if the file was not read under any of its names.
pub fn how_read(file: &Metadata) -> Option<ReadAs> {
    let identity = |file: &Metadata| (file.dev(), file.ino());
    let is_same = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|it| identity(&it) == identity(file))
    };
    let files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
    let same = files.iter().filter(|(path, _)| is_same(path));
    same.map(|&(_, how)| how).max()
}
