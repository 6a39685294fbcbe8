//! Files and folders of the file system.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{Files, Named, unreadable, walk};
use crate::formats::read::Error;
use crate::prelude::*;

const STANDARD_INPUT: &str = "-";
/// Login nodes limit a user's threads, and more than a few only crowd the file system.
const MOST_THREADS: usize = 16;

/// Some paths of the file system, with the files under those that are folders.
pub struct Disk(Vec<Named<DiskFile>>);

/// A file of the file system.
#[non_exhaustive]
pub struct DiskFile {
    /// The path by which it was found.
    pub path: PathBuf,
    /// For a file in a folder, its absolute path with no link in it.
    pub real: PathBuf,
}

impl Disk {
    /// Finds the files that these paths name. `-` is standard input.
    pub fn list(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut named = Vec::new();
        for path in paths {
            let path = &journal_of(path).unwrap_or_else(|| path.clone());
            let text = path.to_string_lossy();
            let shown = match text.strip_prefix("./") {
                Some(rest) if !rest.is_empty() => rest,
                _ => &text,
            };
            let found = find(path, shown);
            named.push(found.map_err(|error| Error::new(shown, unreadable(&error)))?);
        }
        Ok(Self(named))
    }

    /// The size of all the files.
    pub fn bytes(&self) -> u64 {
        let entries = self.0.iter().flat_map(|named| &named.entries);
        entries.map(|entry| entry.bytes).sum()
    }
}

/// The journal that stands for a bundle until its job has ended.
fn journal_of(bundle: &Path) -> Option<PathBuf> {
    let journal = bundle.with_added_extension("partial");
    (!bundle.exists() && journal.is_file()).then_some(journal)
}

fn find(path: &Path, shown: &str) -> io::Result<Named<DiskFile>> {
    let file = |real: &Path| DiskFile {
        path: path.to_owned(),
        real: real.to_owned(),
    };
    if path.as_os_str() == STANDARD_INPUT {
        return Ok(Named::file("stdin", file(Path::new("/dev/stdin")), 0));
    }
    let metadata = path.metadata()?;
    if metadata.is_dir() {
        Ok(Named::folder(shown, walk::files_under(path)?))
    } else {
        Ok(Named::file(shown, file(path), metadata.len()))
    }
}

impl Files for Disk {
    type File = DiskFile;

    fn named(&self) -> &[Named<DiskFile>] {
        &self.0
    }

    fn open(&self, file: &DiskFile) -> io::Result<impl Read> {
        let input: Box<dyn Read> = if file.path.as_os_str() == STANDARD_INPUT {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(&file.real)?)
        };
        Ok(input)
    }

    fn reopen(&self, file: &DiskFile) -> Option<File> {
        let is_plain = file.path.as_os_str() != STANDARD_INPUT && file.real.is_file();
        is_plain.then(|| File::open(&file.real).ok())?
    }

    fn folder_name(&self, path: &str) -> Option<String> {
        let real = Path::new(".").join(path).canonicalize().ok()?;
        Some(real.file_name()?.to_string_lossy().into_owned())
    }

    /// rayon would do this in one call, but it and its five crates add 9 CPU-seconds to a release build.
    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&Self, &T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let take_items = || {
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                match items.get(index) {
                    Some(item) => done.push((index, work(self, item))),
                    None => return done,
                }
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(MOST_THREADS).min(items.len());
        let mut done = thread::scope(|scope| {
            // This thread works too, so any that the system refuses to start only cost time.
            let others: Vec<_> = (1..threads)
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, take_items).ok())
                .collect();
            let mut done = take_items();
            for other in others {
                match other.join() {
                    Ok(more) => done.extend(more),
                    Err(panic) => std::panic::resume_unwind(panic),
                }
            }
            done
        });
        done.sort_by_key(|&(index, _)| index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
