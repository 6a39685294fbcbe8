//! From paths, folders and archives to a run.
//!
//! A front end says what the user named through [`Files`]; [`Disk`] does so for the file system. Which files are passed
//! over, what each is called, and what the run is called are decided here, and so are the same everywhere.

mod archive_contents;
#[cfg(feature = "compressions")]
mod compressions;
mod disk;
mod feed;
mod gather;
mod layers;
mod links;
mod names;
mod retained;
mod sparse;
mod stored_paths;
mod stream;
mod tar_archive;
mod walk;
#[cfg(feature = "compressions")]
mod zip_archive;

use std::io::{self, Read};

pub use self::disk::{Disk, DiskFile};
pub use self::gather::is_ignored;
pub use self::names::{Naming, distinct_names, leaves_working_folder, run_name, short_names};
pub use self::retained::{has_contents_of, has_recordings_of};
pub use self::stream::read;
use crate::formats::read::{Error, Fault};
use crate::model::{Document, Keep, Run};
use crate::prelude::*;

/// The files and folders that a user named, wherever they are kept.
pub trait Files {
    /// What [`open`](Self::open) needs to find a file.
    type File: Sync;

    /// What the user named, in order.
    fn named(&self) -> &[Named<Self::File>];

    /// A file's bytes.
    fn open(&self, file: &Self::File) -> io::Result<impl Read>;

    /// The same as a file that can be read in any order, as a zip must be.
    fn reopen(&self, _file: &Self::File) -> Option<std::fs::File> {
        None
    }

    /// The name of a folder whose path does not end in one, as `.` does not.
    fn folder_name(&self, _path: &str) -> Option<String> {
        None
    }

    /// Whether one bad file among several that were named is only a warning, as it is in a folder.
    fn forgives_bad_files(&self) -> bool {
        false
    }

    /// Does `work` for each item, in parallel where that is possible, and returns the results in order.
    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&Self, &T) -> R + Sync) -> Vec<R> {
        items.iter().map(|item| work(self, item)).collect()
    }
}

/// A file or a folder that the user named.
#[non_exhaustive]
pub struct Named<F> {
    /// As it was given, with `/` between folders.
    pub path: String,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// The file itself, or every file under the folder.
    pub entries: Vec<Entry<F>>,
}

/// A file that was named or found.
#[non_exhaustive]
pub struct Entry<F> {
    /// Its path below the folder that was named; empty if it was itself named.
    pub name: String,
    /// Its size, for showing progress; 0 if that is unknown.
    pub bytes: u64,
    /// The file, or why there is none to read.
    pub file: Result<F, Fault>,
}

impl<F> Named<F> {
    /// One file.
    pub fn file(path: &str, file: F, bytes: u64) -> Self {
        Self {
            path: path.to_owned(),
            is_folder: false,
            entries: vec![Entry::new("", file, bytes)],
        }
    }

    /// A folder, with its files in any order.
    pub fn folder(path: &str, mut entries: Vec<Entry<F>>) -> Self {
        entries.retain(|entry| !is_ignored(&entry.name));
        entries.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
        Self {
            path: path.to_owned(),
            is_folder: true,
            entries,
        }
    }
}

impl<F> Entry<F> {
    /// A file whose path below its folder is `name`.
    pub fn new(name: &str, file: F, bytes: u64) -> Self {
        Self {
            name: name.to_owned(),
            bytes,
            file: Ok(file),
        }
    }
}

/// What some files held, before it is assembled into a run.
#[non_exhaustive]
pub struct Loaded {
    /// What the run is called, unless its bundles have a name of their own.
    pub name: String,
    /// Each file's path and its documents. A warning that is about no one file comes under the path of its folder.
    pub files: Vec<(String, Vec<Document>)>,
}

impl Loaded {
    /// All of it as one run.
    pub fn into_run(self) -> Run {
        let documents = self.files.into_iter().flat_map(|(_, found)| found);
        Run::assemble(&self.name, documents.collect())
    }
}

/// A file to read, with its names as [`read`] takes them.
struct Task<'a, F> {
    entry: &'a Entry<F>,
    source: String,
    path: String,
}

/// Reads everything that the user named. `progress` is told of each number of bytes that are done with.
///
/// A named file that cannot be read is an error, and so is a named folder in which none can.
pub fn load<F: Files>(
    files: &F,
    naming: Naming,
    keep: Keep,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Loaded, Error> {
    let named = files.named();
    let mut tasks = Vec::new();
    for (item, label) in named.iter().zip(names::labels(named, naming)) {
        for entry in &item.entries {
            let path = names::join(&label, &entry.name);
            let source = if item.is_folder && named.len() == 1 {
                entry.name.clone()
            } else {
                path.clone()
            };
            tasks.push(Task {
                entry,
                source,
                path,
            });
        }
    }
    let mut outcomes = files.map(&tasks, |files, task| read_one(files, task, keep, progress));
    read_again_for_spans(files, &tasks, &mut outcomes);
    let mut outcomes = tasks.into_iter().map(|task| task.path).zip(outcomes);

    let mut loaded = Vec::new();
    let mut first_error = None;
    for item in named {
        let own = outcomes.by_ref().take(item.entries.len());
        if item.is_folder {
            loaded.extend(gather::gather(&item.path, own)?);
            continue;
        }
        for (path, outcome) in own {
            match outcome {
                Ok(documents) => loaded.push((path, documents)),
                Err(mut error) => {
                    // An error goes into no file, and is clearest with the path that the user gave.
                    stream::rename(&mut error.file, &path, &item.path);
                    if !files.forgives_bad_files() {
                        return Err(error);
                    }
                    loaded.push((path, vec![gather::stand_in(&error)]));
                    first_error.get_or_insert(error);
                }
            }
        }
    }
    let mut documents = loaded.iter().flat_map(|(_, documents)| documents);
    if let Some(error) = first_error.filter(|_| documents.all(Document::is_empty)) {
        return Err(error);
    }
    if naming == Naming::WithoutParents {
        stored_paths::shorten(loaded.iter_mut().flat_map(|(_, documents)| documents));
    }
    Ok(Loaded {
        name: names::of_run(files, naming),
        files: loaded,
    })
}

/// Joules for each region need every reading of energy, and a trace may have come to light only after its recording was
/// read. A pipe, which has no size, cannot be read twice.
fn read_again_for_spans<F: Files>(
    files: &F,
    tasks: &[Task<'_, F::File>],
    outcomes: &mut [gather::Outcome],
) {
    if !outcomes.iter().flatten().flatten().any(Document::has_spans) {
        return;
    }
    let lacks_readings = |&index: &usize| {
        let documents = outcomes[index].iter().flatten();
        let mut recordings = documents.flat_map(|document| &document.content.recording);
        tasks[index].entry.bytes > 0 && recordings.any(|own| !own.has_every_energy_reading())
    };
    let wanted: Vec<_> = (0..tasks.len()).filter(lacks_readings).collect();
    let again = files.map(&wanted, |files, &index| {
        read_one(files, &tasks[index], Keep::Energy, &|_| {})
    });
    for (index, outcome) in wanted.into_iter().zip(again) {
        if outcome.is_ok() {
            outcomes[index] = outcome;
        }
    }
}

fn read_one<F: Files>(
    files: &F,
    task: &Task<'_, F::File>,
    keep: Keep,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Vec<Document>, Error> {
    let refuse = |fault| Error::new(&task.source, fault);
    let file = task.entry.file.as_ref().map_err(|f| refuse(f.clone()))?;
    let opened = files.open(file).map_err(|e| refuse(unreadable(&e)))?;
    let input = layers::Watched::new(opened, task.entry.bytes, progress);
    stream::read_file(&task.source, &task.path, input, keep, &|| {
        files.reopen(file)
    })
}

fn unreadable(error: &io::Error) -> Fault {
    Fault::Unreadable(match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::PermissionDenied => {
            "you may not read it; ask its owner for access".to_owned()
        }
        _ => format!("it cannot be read: {error}"),
    })
}
