//! The names that `-o` gives to the files of each node.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sampler_core::model::recording::is_set_aside;

use crate::header::JOURNAL_ENDING;

const ENDINGS: [&str; 6] = [".json.gz", ".tar.gz", ".json", ".tgz", ".tar", ".gz"];
const LONGEST_HOST: usize = 100;
/// More recordings than this never want one name at once.
const MOST_NAMES: u32 = 10_000;

/// `run.json`, `run.n1.json`, `run.n1.2.json` and so on; in a folder `n1.json`, `n1.2.json`.
pub(super) struct Names {
    folder: PathBuf,
    /// The file that `-o` names, unless it names a folder.
    file: Option<PathBuf>,
    /// What stands before the host's name.
    prefix: String,
    ending: &'static str,
}

impl Names {
    pub(super) fn in_folder(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            file: None,
            prefix: String::new(),
            ending: ".json",
        }
    }

    pub(super) fn around_file(file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let ending = ENDINGS.into_iter().find(|ending| name.ends_with(ending));
        let ending = ending.unwrap_or_default();
        Self {
            folder: file.parent().unwrap_or(file).to_owned(),
            file: Some(file.to_owned()),
            prefix: format!("{}.", &name[..name.len() - ending.len()]),
            ending,
        }
    }

    /// What `-o` named.
    pub(super) fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(&self.folder)
    }

    pub(super) fn is_folder(&self) -> bool {
        self.file.is_none()
    }

    /// The names for a bundle of this host, in the order in which they are tried.
    pub(super) fn for_host(&self, host: &str) -> impl Iterator<Item = PathBuf> {
        let stem = self.stem(host);
        let of_host = (1..=MOST_NAMES).map(move |number| match number {
            1 => format!("{stem}{}", self.ending),
            _ => format!("{stem}.{number}{}", self.ending),
        });
        let of_host = of_host.map(|name| self.folder.join(name));
        self.file.clone().into_iter().chain(of_host)
    }

    /// The named file, and then `run.2.json`, `run.3.json` and so on.
    pub(super) fn numbered(&self) -> impl Iterator<Item = PathBuf> {
        let name = |number| format!("{}{number}{}", self.prefix, self.ending);
        let others = (2..=MOST_NAMES).map(move |number| self.folder.join(name(number)));
        self.file.clone().into_iter().chain(others)
    }

    /// Whether `path` is one of the names [`for_host`](Self::for_host) gives, or the journal of one.
    pub(super) fn is_for_host(&self, path: &Path, host: &str) -> bool {
        if let Some(file) = &self.file
            && (path == file || path == journal_of(file))
        {
            return true;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bundle = name.strip_suffix(JOURNAL_ENDING).unwrap_or(&name);
        let number = bundle
            .strip_suffix(self.ending)
            .and_then(|rest| rest.strip_prefix(&self.stem(host)));
        match number {
            Some("") => true,
            Some(number) => number
                .strip_prefix('.')
                .is_some_and(|digits| digits.parse::<u32>().is_ok()),
            None => false,
        }
    }

    /// The files that may be bundles or journals of any host, judged by their names alone.
    pub(super) fn existing(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let bundle = name.strip_suffix(JOURNAL_ENDING).unwrap_or(&name);
            // The dot lets a named file with no ending match too.
            if format!("{bundle}.").starts_with(&self.prefix)
                && bundle.ends_with(self.ending)
                && !is_set_aside(&name)
            {
                paths.push(entry.path());
            }
        }
        paths
    }

    fn stem(&self, host: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let host: String = host
            .chars()
            .take(LONGEST_HOST)
            .map(|c| if is_plain(c) { c } else { '_' })
            .collect();
        format!("{}{}", self.prefix, host.trim_start_matches('.'))
    }
}

pub(super) fn journal_of(bundle: &Path) -> PathBuf {
    with_ending(bundle, JOURNAL_ENDING)
}

pub(super) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(ending);
    name.into()
}
