//! Finds the timing logs that the job wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::Read;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Component, Path, PathBuf};

use sampler_core::formats::read::{Keep, stream};
use sampler_core::formats::{log_folders, log_format};
use sampler_core::model::{Document, Format};
use serde::{Deserialize, Serialize};

/// How far below a folder given by `--log` files are looked for.
const DEEPEST: usize = 6;

/// Tells whether a file was written to, without comparing this node's clock with a file server's.
type Version = (u64, u64, i64, i64);

fn version(path: &Path) -> Option<Version> {
    let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
    Some((
        metadata.ino(),
        metadata.len(),
        metadata.mtime(),
        metadata.mtime_nsec(),
    ))
}

/// A hash of the last page of a file's first `length` bytes, which tells appending from writing anew.
fn fingerprint(path: &Path, length: u64) -> Option<u64> {
    let mut page = vec![0; length.min(4096) as usize];
    File::open(path)
        .ok()?
        .read_exact_at(&mut page, length.saturating_sub(4096))
        .ok()?;
    let mut hasher = DefaultHasher::new();
    hasher.write(&page);
    Some(hasher.finish())
}

/// Where to look for logs, and what was there before the job. Paths are kept as text, for passing between ranks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Logs {
    folder: String,
    given: Vec<String>,
    /// Each with its fingerprint.
    before: BTreeMap<String, (Version, Option<u64>)>,
}

/// The logs that were read.
#[derive(Default)]
pub(super) struct Collected {
    pub documents: Vec<Document>,
    /// Each raw file, with its name in an archive.
    pub files: Vec<(PathBuf, String)>,
    pub warnings: Vec<String>,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Logs {
    pub(super) fn before_job(given: &[PathBuf]) -> Self {
        // A working folder whose name is not text can still be reached by the process that is in it.
        let folder = std::env::current_dir()
            .ok()
            .and_then(|folder| folder.to_str().map(str::to_owned))
            .unwrap_or(".".into());
        let mut logs = Self {
            folder,
            given: given.iter().map(|path| text(path)).collect(),
            before: BTreeMap::new(),
        };
        let files = logs
            .given
            .iter()
            .flat_map(|given| logs.files_of(given))
            .chain(logs.well_known().into_keys());
        let state =
            |path: &Path| version(path).map(|version| (version, fingerprint(path, version.1)));
        logs.before = files
            .filter_map(|path| Some((text(&path), state(&path)?)))
            .collect();
        logs
    }

    fn files_of(&self, given: &str) -> Vec<PathBuf> {
        let mut files = Vec::new();
        walk(&Path::new(&self.folder).join(given), DEEPEST, &mut files);
        files
    }

    /// The files that have the names which programs give their timing logs.
    fn well_known(&self) -> BTreeMap<PathBuf, Format> {
        let mut found = BTreeMap::new();
        for folder in log_folders() {
            let entries = fs::read_dir(Path::new(&self.folder).join(folder));
            for entry in entries.into_iter().flatten().flatten() {
                if let Some(name) = entry.file_name().to_str()
                    && let Some(format) = log_format(folder, name)
                {
                    found.insert(entry.path(), format);
                }
            }
        }
        found
    }

    /// Reads those that the job wrote, as documents of the recording `id`.
    pub(super) fn collect(&self, id: &str) -> Collected {
        let mut collected = Collected::default();
        let (mut seen, mut stale, mut appended) = (BTreeSet::new(), Vec::new(), Vec::new());
        let is_stale = |path: &Path| {
            self.before.get(&text(path)).map(|&(version, _)| version) == version(path)
        };
        let mut take = |path: PathBuf, is_named: bool, collected: &mut Collected| {
            if version(&path).is_none()
                || !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
            {
                return;
            }
            let name = self.name_of(&path);
            appended.extend(self.keeps_an_old_table(&path, &name).then(|| name.clone()));
            if is_stale(&path) {
                stale.push(name)
            } else {
                collected.read(path, name, id, is_named)
            }
        };
        for given in &self.given {
            let (files, is_file) = (
                self.files_of(given),
                Path::new(&self.folder).join(given).is_file(),
            );
            if files.is_empty() {
                collected
                    .warnings
                    .push(format!("{given}: the job wrote no such log"));
            }
            files
                .into_iter()
                .for_each(|path| take(path, is_file, &mut collected));
        }
        let known = self.well_known();
        let written: BTreeSet<_> = known
            .iter()
            .filter(|(path, _)| !is_stale(path))
            .map(|(_, &format)| format)
            .collect();
        for (path, format) in known {
            // A summary holds what the thousands of single ranks' logs do.
            if format
                .summarised_by()
                .is_none_or(|summary| !written.contains(&summary))
            {
                take(path, false, &mut collected);
            }
        }
        collected.warnings.extend(match &stale[..] {
            [] => None,
            [name] => Some(format!("{name} is older than the job, and is left out")),
            [name, rest @ ..] => Some(format!(
                "{name} and {} more logs are older than the job, and are left out",
                rest.len()
            )),
        });
        collected.warnings.extend(appended.first().map(|name| {
            let others = if appended.len() > 1 {
                format!(" and {} more", appended.len() - 1)
            } else {
                String::new()
            };
            format!(
                "the job only appended to {name}{others}, which already held a timing table; \
                 timings from there may be an earlier run's"
            )
        }));
        collected
    }

    /// Whether the job only appended to a file that had a table in it.
    fn keeps_an_old_table(&self, path: &Path, name: &str) -> bool {
        let Some(&((_, length, ..), before @ Some(_))) = self.before.get(&text(path)) else {
            return false;
        };
        let old_part = || {
            stream::read(
                name,
                name,
                File::open(path).ok()?.take(length),
                Keep::Totals,
            )
            .ok()
        };
        version(path).is_some_and(|(_, now, ..)| now > length)
            && fingerprint(path, length) == before
            && old_part().is_some_and(|documents| {
                documents
                    .iter()
                    .any(|document| !document.content.profiles.is_empty())
            })
    }

    /// Its path from the working folder, or from the root if it lies elsewhere; never one that leads up.
    fn name_of(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.folder).unwrap_or(path).components();
        text(
            &parts
                .filter(|part| matches!(part, Component::Normal(_)))
                .collect::<PathBuf>(),
        )
    }
}

fn walk(path: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    if path.is_file() {
        files.push(path.to_owned());
    } else if depth > 0 {
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let wanted =
            entries.filter(|entry| !stream::is_ignored(&entry.file_name().to_string_lossy()));
        let mut inner: Vec<_> = wanted
            .map(|entry| entry.path())
            .filter(|path| path.is_file() || !path.is_symlink())
            .collect();
        inner.sort();
        inner.iter().for_each(|path| walk(path, depth - 1, files));
    }
}

impl Collected {
    /// Only a file that the user named is complained of for holding no table.
    fn read(&mut self, path: PathBuf, name: String, id: &str, is_named: bool) {
        let documents =
            match File::open(&path).map(|file| stream::read(&name, &name, file, Keep::Readings)) {
                Ok(Ok(documents)) => documents,
                Ok(Err(error)) if error.is_foreign() && !is_named => return,
                Ok(Err(error)) => {
                    self.warnings.push(error.brief());
                    Vec::new()
                }
                Err(error) => {
                    return self
                        .warnings
                        .push(format!("{name}: it cannot be read: {error}"));
                }
            };
        // A folder of logs may be the one that the recordings go to.
        if documents
            .iter()
            .all(|document| document.content.recording.is_none())
        {
            self.files.push((path, name));
            for mut document in documents {
                document.origin.recorded_by = Some(id.to_owned());
                self.documents.push(document);
            }
        }
    }

    pub(super) fn add_stacks(&mut self, files: Vec<PathBuf>, id: &str) {
        for path in files {
            let name = text(Path::new(path.file_name().unwrap_or_default()));
            self.read(path, name, id, true);
        }
    }
}
