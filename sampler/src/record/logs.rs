//! Finds the timing logs that the job wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::Read;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Component, Path, PathBuf};

use sampler_core::formats::read::Keep;
use sampler_core::formats::{log_folders, log_format};
use sampler_core::load;
use sampler_core::model::{Format, OlderLog};
use serde::{Deserialize, Serialize};

use super::bundle::IN_ARCHIVE;
use super::collected::Collected;

/// How far below a folder given by `--log` files are looked for.
const DEEPEST: usize = 6;

/// Tells whether a file was written to, without comparing this node's clock with a file server's.
pub(super) type Version = (u64, u64, i64, i64);

pub(super) fn version(path: &Path) -> Option<Version> {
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

/// A file that may be a log.
struct Log {
    path: PathBuf,
    /// What the recording calls it.
    name: String,
    /// Only a file that the user named is complained of for holding no table.
    is_named: bool,
    /// The job wrote a summary, which holds what the thousands of single ranks' logs do.
    is_summarised: bool,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// A working folder whose name is not text can still be reached by the process that is in it.
pub(super) fn working_folder() -> String {
    std::env::current_dir()
        .ok()
        .and_then(|folder| folder.to_str().map(str::to_owned))
        .unwrap_or(".".into())
}

impl Logs {
    pub(super) fn before_job(given: &[PathBuf]) -> Self {
        let mut logs = Self {
            folder: working_folder(),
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
        let mut real_paths = BTreeSet::new();
        let mut names = BTreeSet::from([IN_ARCHIVE.to_owned()]);
        let mut stale = Vec::new();
        for mut log in self.candidates(&mut collected.warnings) {
            let real = log.path.canonicalize().unwrap_or_else(|_| log.path.clone());
            let is_new = real_paths.insert(real);
            if !is_new || version(&log.path).is_none() {
                continue;
            }
            while names.contains(&log.name) {
                log.name.insert_str(0, "other/");
            }
            names.insert(log.name.clone());
            if self.is_stale(&log.path) {
                collected.older.push(OlderLog::new(log.name.clone(), None));
                if !log.is_summarised {
                    stale.push(log.name);
                }
                continue;
            }
            let old_end = self.end_of_old_tables(&log.path);
            if old_end.is_some() {
                collected
                    .older
                    .push(OlderLog::new(log.name.clone(), old_end));
            }
            if !log.is_summarised {
                collected.add_log(log.path, log.name, log.is_named, id, old_end);
            }
        }
        collected.warnings.extend(stale_warning(&stale));
        collected
    }

    /// The files that `--log` names, and then the well-known ones.
    fn candidates(&self, warnings: &mut Vec<String>) -> Vec<Log> {
        let mut logs = Vec::new();
        for (given, label) in self.given.iter().zip(self.labels()) {
            let top = Path::new(&self.folder).join(given);
            let files = self.files_of(given);
            if files.is_empty() {
                warnings.push(format!("{label}: the job wrote no such log"));
            }
            for path in files {
                let below = path.strip_prefix(&top).unwrap_or(&path);
                logs.push(Log {
                    name: plain(&Path::new(&label).join(below)),
                    is_named: path == top,
                    is_summarised: false,
                    path,
                });
            }
        }
        let known = self.well_known();
        let written = known.iter().filter(|(path, _)| !self.is_stale(path));
        let written: BTreeSet<_> = written.map(|(_, &format)| format).collect();
        for (path, format) in known {
            let summary = format.summarised_by();
            logs.push(Log {
                name: plain(path.strip_prefix(&self.folder).unwrap_or(&path)),
                is_named: false,
                is_summarised: summary.is_some_and(|summary| written.contains(&summary)),
                path,
            });
        }
        logs
    }

    /// What stands for each `--log` in the recording: itself, unless it names folders outside the working one.
    fn labels(&self) -> Vec<String> {
        let given = self.given.iter().map(String::as_str);
        let outside = given.filter(|path| load::leaves_working_folder(path));
        let outside: Vec<_> = outside.collect();
        let short: BTreeMap<_, _> = outside.iter().zip(load::short_names(&outside)).collect();
        let label = |path: &String| short.get(&path.as_str()).unwrap_or(path).clone();
        self.given.iter().map(label).collect()
    }

    fn is_stale(&self, path: &Path) -> bool {
        self.before.get(&text(path)).map(|&(version, _)| version) == version(path)
    }

    /// If the job only appended to a file, the last line of the tables that it already had.
    fn end_of_old_tables(&self, path: &Path) -> Option<u64> {
        let &((_, length, ..), before) = self.before.get(&text(path))?;
        let has_grown = version(path).is_some_and(|(_, now, ..)| now > length);
        if !has_grown || before.is_none() || fingerprint(path, length) != before {
            return None;
        }
        let old_part = File::open(path).ok()?.take(length);
        let old_part = load::read("", "", old_part, Keep::Totals).ok()?;
        let tables = old_part.iter().flat_map(|old| &old.content.profiles);
        tables.filter_map(|table| table.last_line()).max()
    }
}

/// A path without any `.` in it.
fn plain(path: &Path) -> String {
    let names = path.components().filter(|part| *part != Component::CurDir);
    text(&names.collect::<PathBuf>())
}

fn stale_warning(names: &[String]) -> Option<String> {
    let (name, others) = names.split_first()?;
    Some(match others.len() {
        0 => format!("{name} is older than the job, and is left out"),
        more => format!("{name} and {more} more logs are older than the job, and are left out"),
    })
}

/// Links to folders are not followed, since a run's folder often has one to all of its inputs or earlier outputs.
fn walk(path: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    if path.is_file() {
        files.push(path.to_owned());
    } else if depth > 0 {
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
        children.sort();
        for child in children {
            let name = child.file_name().unwrap_or_default().to_string_lossy();
            if !load::is_ignored(&name) && (child.is_file() || !child.is_symlink()) {
                walk(&child, depth - 1, files);
            }
        }
    }
}
