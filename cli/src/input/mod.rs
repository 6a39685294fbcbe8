//! From the paths on the command line to a run.

mod flags;
mod progress;
mod walk;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sampler_core::formats::read::{Error, Fault, Keep, stream};
use sampler_core::{Document, Run};

pub use self::flags::{RunArgs, TimeArgs, simulated_days};
pub use self::progress::Progress;

/// Reads all these paths as one run.
pub fn load(paths: &[PathBuf], keep: Keep) -> anyhow::Result<Run> {
    let inputs = paths
        .iter()
        .map(|path| Input::find(path, paths.len() == 1))
        .collect::<Result<Vec<_>, _>>()?;
    let progress = Progress::new("reading", inputs.iter().map(Input::bytes).sum());
    let mut documents = Vec::new();
    for found in in_parallel(&inputs, |input| input.read(keep, &progress)) {
        documents.extend(found?);
    }
    Ok(Run::assemble(&run_name(paths), documents))
}

/// Starting threads would take longer than reading one ordinary log.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    // Login nodes limit a user's threads, and more than a few only crowd the file system.
    let threads = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(16));
    if items.len() > 1 && rayon::current_thread_index().is_some() {
        return items.par_iter().map(work).collect();
    }
    match (items.len() > 1).then(|| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads())
            .build()
    }) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().map(work).collect()),
        _ => items.iter().map(work).collect(),
    }
}

/// A file to read, and what to call it.
struct Named {
    path: PathBuf,
    source: String,
    bytes: u64,
}

enum Input {
    Standard,
    File(Named),
    Folder {
        source: String,
        files: Vec<Result<Named, Error>>,
    },
}

impl Input {
    /// A folder's files are named from within it if it is `alone`, and by their whole path otherwise.
    fn find(path: &Path, alone: bool) -> Result<Self, Error> {
        let source = shown(path);
        if source == "-" {
            return Ok(Self::Standard);
        }
        let metadata = path
            .metadata()
            .map_err(|error| unreadable(&source, &error))?;
        Ok(if metadata.is_dir() {
            Self::Folder {
                files: walk::files(path, if alone { path } else { Path::new("") }),
                source,
            }
        } else {
            Self::File(Named {
                path: path.to_owned(),
                source,
                bytes: metadata.len(),
            })
        })
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Standard => 0,
            Self::File(file) => file.bytes,
            Self::Folder { files, .. } => files.iter().flatten().map(|file| file.bytes).sum(),
        }
    }

    fn read(&self, keep: Keep, progress: &Progress) -> Result<Vec<Document>, Error> {
        match self {
            Self::Standard => stream::read("stdin", "stdin", io::stdin().lock(), keep),
            Self::File(file) => file.read(keep, progress),
            Self::Folder { source, files } => {
                let read = |file: &Result<Named, Error>| {
                    file.as_ref().map_err(Error::clone)?.read(keep, progress)
                };
                stream::gather(source, in_parallel(files, read))
            }
        }
    }
}

impl Named {
    fn read(&self, keep: Keep, progress: &Progress) -> Result<Vec<Document>, Error> {
        let file = File::open(&self.path).map_err(|error| unreadable(&self.source, &error))?;
        stream::read(
            &self.source,
            &shown(&self.path),
            progress.watch(file, self.bytes),
            keep,
        )
    }
}

fn shown(path: &Path) -> String {
    let text = path.to_string_lossy();
    text.strip_prefix("./")
        .filter(|rest| !rest.is_empty())
        .unwrap_or(&text)
        .to_owned()
}

fn unreadable(source: &str, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::PermissionDenied => {
            "you may not read it; ask its owner for access".to_owned()
        }
        _ => format!("it cannot be read: {error}"),
    };
    Error::new(source, Fault::Unreadable(cause))
}

/// The one path's own name, or that of the folder that holds all the paths.
fn run_name(paths: &[PathBuf]) -> String {
    let Some(first) = paths.first() else {
        return String::new();
    };
    if first.as_os_str() == "-" {
        return "stdin".into();
    }
    let shared = first
        .ancestors()
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
        .unwrap_or(first);
    let whole = shared
        .file_name()
        .is_none()
        .then(|| Path::new(".").join(shared).canonicalize().ok())
        .flatten();
    let name = whole
        .as_deref()
        .unwrap_or(shared)
        .file_name()
        .map_or("run".into(), |name| name.to_string_lossy());
    sampler_core::formats::read::run_name(&name).to_owned()
}
