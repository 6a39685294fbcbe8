//! Reads the files that the job wrote, for its bundle.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use sampler_core::formats::read::Keep;
use sampler_core::load;
use sampler_core::model::{Document, OlderLog};

/// The logs that were read.
#[derive(Default)]
pub(super) struct Collected {
    pub documents: Vec<Document>,
    /// Each raw file, with its name in an archive.
    pub files: Vec<(PathBuf, String)>,
    /// The logs, and the starts of logs, that were there before the job.
    pub older: Vec<OlderLog>,
    pub warnings: Vec<String>,
    /// The job has spans, on this node or another.
    pub is_traced: bool,
}

impl Collected {
    /// What a file holds. Only one that `is_named` is complained of for being of no known format.
    fn read(&mut self, path: &Path, name: &str, is_named: bool) -> Option<Vec<Document>> {
        match File::open(path).map(|file| load::read(name, name, file, Keep::Readings)) {
            Ok(Ok(documents)) => {
                // A folder of logs may be the one that the recordings go to.
                let is_log = |document: &Document| document.content.recording.is_none();
                documents.iter().all(is_log).then_some(documents)
            }
            Ok(Err(error)) if error.is_foreign() && !is_named => None,
            Ok(Err(error)) => {
                self.warnings.push(error.brief());
                Some(Vec::new())
            }
            Err(error) => {
                self.warnings
                    .push(format!("{name}: it cannot be read: {error}"));
                None
            }
        }
    }

    fn add(&mut self, mut document: Document, id: &str) {
        document.origin.recorded_by = Some(id.to_owned());
        self.documents.push(document);
    }

    /// Adds a log of the recording `id`, less the tables that end no later than the line `old_end`.
    pub(super) fn add_log(
        &mut self,
        path: PathBuf,
        name: String,
        is_named: bool,
        id: &str,
        old_end: Option<u64>,
    ) {
        let Some(documents) = self.read(&path, &name, is_named) else {
            return;
        };
        for mut document in documents {
            if let Some(line) = old_end {
                document.drop_up_to(line);
                if document.is_empty() {
                    self.warnings.push(format!(
                        "{name}: the job added no table to it, and its older ones are left out"
                    ));
                    continue;
                }
            }
            self.add(document, id);
        }
        self.files.push((path, name));
    }

    /// Adds a rank's folded stacks, and returns them.
    pub(super) fn add_stacks(&mut self, path: &Path, id: &str) -> Option<&mut Document> {
        let name = path.file_name()?.to_string_lossy().into_owned();
        let first = self.documents.len();
        self.add_log(path.to_owned(), name, true, id, None);
        self.documents.get_mut(first)
    }

    /// Adds those of these files, each with its name, that are traces and were not given as logs.
    pub(super) fn add_traces(&mut self, files: impl Iterator<Item = (PathBuf, String)>, id: &str) {
        let mut seen: BTreeSet<_> = self
            .files
            .iter()
            .flat_map(|(path, _)| path.canonicalize())
            .collect();
        for (path, name) in files {
            let is_new = path.canonicalize().is_ok_and(|real| seen.insert(real));
            if !is_new {
                continue;
            }
            let documents = self.read(&path, &name, false).unwrap_or_default();
            let is_trace =
                |document: &Document| document.has_spans() && document.origin.bundle.is_none();
            if documents.iter().any(is_trace) {
                for document in documents {
                    self.add(document, id);
                }
                self.files.push((path, name));
            }
        }
    }
}
