//! Chooses the files to write. Nothing that exists is ever overwritten, and only earlier jobs' files are moved aside.

mod claim;
mod earlier;
mod existing;
mod names;
mod publish;

use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sampler_core::model::recording::{Launch, Start};

use self::claim::Claim;
use self::earlier::RunningJobs;
use self::existing::Existing;
use self::names::{Names, journal_of};
pub(super) use self::publish::publish;
use crate::Error;

/// What `-o` names.
pub(super) struct Output {
    /// Absolute, since the working folder may be gone when the job ends.
    names: Names,
    /// See [`earlier::recorder_started`].
    started: u64,
    /// Set in the one process of a node that begins its journal.
    claim: OnceLock<Claim>,
}

impl Output {
    pub(super) fn new(given: &Path) -> Result<Self, Error> {
        let started = earlier::recorder_started();
        let refuse = |cause| Error::Output {
            path: given.to_owned(),
            cause,
        };
        if given.as_os_str() == "-" {
            let cause = io::Error::other("standard output belongs to the job");
            return Err(refuse(cause));
        }
        let path = std::path::absolute(given).map_err(refuse)?;
        let is_special = given.metadata().is_ok_and(|metadata| !metadata.is_file())
            || given.parent() == Some(Path::new("/dev"));
        let names = if given.as_os_str().as_bytes().ends_with(b"/") || given.is_dir() {
            fs::create_dir_all(given).map_err(refuse)?;
            Names::in_folder(&path)
        } else if is_special {
            return Err(refuse(io::Error::other("it is not an ordinary file")));
        } else {
            Names::around_file(&path)
        };
        Ok(Self {
            names,
            started,
            claim: OnceLock::new(),
        })
    }

    pub(super) fn path(&self) -> &Path {
        self.names.path()
    }

    pub(super) fn is_folder(&self) -> bool {
        self.names.is_folder()
    }

    /// The bundles and journals of a series of repeats, in order.
    pub(super) fn repeats(&self, series: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for path in self.names.existing() {
            let repeat = Existing::at(&path).and_then(|file| file.start?.repeat);
            if let Some(repeat) = repeat.filter(|repeat| repeat.series == series) {
                found.push((repeat.number, path));
            }
        }
        found.sort();
        found.into_iter().map(|(_, path)| path).collect()
    }

    /// Begins a journal, which counts as live while `self` does. Returns the bundle's path and the journal's.
    pub(super) fn claim(&self, start: &Start, warn: fn(&str)) -> Result<(PathBuf, PathBuf), Error> {
        let claim = claim::first_free(&self.names, start, self.started, warn)?;
        let claim = self.claim.get_or_init(|| claim);
        Ok((claim.bundle.clone(), journal_of(&claim.bundle)))
    }

    /// Moves aside the recordings that the claimed one replaces, if this process made the claim.
    pub(super) fn set_aside_earlier(&self, warn: fn(&str)) {
        let Some(claim) = self.claim.get() else {
            return;
        };
        for file in &claim.replaced {
            if let Err(error) = file.set_aside() {
                let name = file.path.display();
                warn(&format!(
                    "the earlier {name} cannot be moved aside: {error}"
                ));
            }
        }
    }

    /// Moves aside what earlier jobs left of nodes that this launch may not have, so that the output reads as this
    /// launch alone. A job that is still running keeps all of its nodes.
    pub(super) fn set_aside_other_jobs(&self, launch: &Launch, host: &str, warn: fn(&str)) {
        if launch.rank.is_none() {
            return;
        }
        let paths = self.names.existing();
        let files: Vec<_> = paths.iter().filter_map(|path| Existing::at(path)).collect();
        let running = RunningJobs::among(&files, launch);
        if self.names.is_folder() && running.include_a_launch() {
            warn(&format!(
                "another job is being recorded in {}, which will read as both",
                self.path().display()
            ));
        }
        for file in &files {
            let Some(other) = &file.start else {
                continue;
            };
            // The names that this node could take were seen to when it claimed one.
            if !self.names.is_for_host(&file.path, host)
                && self.names.is_for_host(&file.path, &other.host)
                && other.launch.identity() != launch.identity()
                && !file.is_live
                && !file.was_written_since(self.started)
                && !running.overlap(file)
            {
                // A file that stays is still told apart by its ids.
                let _ = file.set_aside();
            }
        }
    }
}

/// Moves a recording out of the way of a new one.
pub(crate) fn set_aside(path: &Path) -> std::io::Result<()> {
    match existing::Existing::at(path) {
        Some(file) if file.is_live => Err(std::io::ErrorKind::ResourceBusy.into()),
        Some(file) => file.set_aside(),
        None => Ok(()),
    }
}
