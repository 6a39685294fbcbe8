//! Takes a name for a new recording.
//!
//! Whoever creates `NAME.partial` has `NAME`, until it removes that journal again. A bundle takes its name before its
//! journal is removed, so the next to claim the name cannot miss it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sampler_core::model::recording::Start;

use super::earlier::{self, is_other_part_of_job};
use super::existing::Existing;
use super::names::{Names, journal_of};
use crate::Error;
use crate::files::{self, Access};
use crate::record::journal;

pub(super) struct Claim {
    pub bundle: PathBuf,
    /// The recordings that this one replaces.
    pub replaced: Vec<Existing>,
    /// Kept open for its lock.
    _journal: File,
}

/// Why a name cannot be had.
enum Obstacle {
    /// Another node of the same job has it, as is expected.
    OwnJob,
    OtherJob,
    /// A file has it that is not to be moved, or cannot be.
    File,
}

/// Begins a journal under the first name that no other node or job is using.
pub(super) fn first_free(
    names: &Names,
    start: &Start,
    started: u64,
    warn: fn(&str),
) -> Result<Claim, Error> {
    let search = Search {
        start,
        earlier: earlier::replaced_by(start, names, started),
    };
    let mut reason = None;
    for (attempt, bundle) in names.for_host(&start.host).enumerate() {
        match search.try_name(&bundle, attempt == 0) {
            Ok(Ok(mut claim)) => {
                if let Some(reason) = reason {
                    let name = bundle.display();
                    warn(&format!("{reason}, so this recording goes to {name}"));
                }
                claim.replaced.extend(search.earlier);

                return Ok(claim);
            }
            Ok(Err(Obstacle::OwnJob)) => {}
            Ok(Err(Obstacle::OtherJob)) => {
                reason.get_or_insert("another job is being recorded under that name");
            }
            Ok(Err(Obstacle::File)) => {
                reason.get_or_insert("the file that has that name cannot be moved aside");
            }
            Err(cause) => {
                return Err(Error::Output {
                    path: bundle,
                    cause,
                });
            }
        }
    }
    Err(Error::Output {
        path: names.path().to_owned(),
        cause: ErrorKind::AlreadyExists.into(),
    })
}

/// A recording is as private as the file that it replaces. Its recorders must be able to write to it, though, and
/// another user's file must not make it more open than the umask does.
fn access_in_place_of(earlier: &Metadata) -> Access<'_> {
    let is_own = earlier.is_file() && earlier.uid() == rustix::process::geteuid().as_raw();
    if is_own && earlier.mode() & 0o600 == 0o600 {
        Access::Like(earlier)
    } else if earlier.mode() & 0o044 == 0o044 {
        Access::Usual
    } else {
        Access::Private
    }
}

struct Search<'a> {
    start: &'a Start,
    /// The only recordings that may be moved aside.
    earlier: Vec<Existing>,
}

impl Search<'_> {
    fn try_name(&self, bundle: &Path, is_first: bool) -> io::Result<Result<Claim, Obstacle>> {
        let path = journal_of(bundle);
        if let Some(other) = Existing::at(&path) {
            if let Some(obstacle) = self.obstacle(&other, is_first) {
                return Ok(Err(obstacle));
            }
            if other.set_aside().is_err() {
                return Ok(Err(Obstacle::File));
            }
        }
        let earlier = bundle.metadata().ok();
        let access = earlier.as_ref().map_or(Access::Usual, access_in_place_of);
        let file = match files::claim(&path, access) {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Ok(Err(self.unknown_recorder()));
            }
            Err(error) => return Err(error),
        };
        let replaced = Existing::at(bundle);
        if let Some(other) = &replaced
            && let Some(obstacle) = self.obstacle(other, is_first)
        {
            fs::remove_file(&path)?;
            return Ok(Err(obstacle));
        }
        if let Err(error) = journal::begin(&file, self.start) {
            let _ = fs::remove_file(&path);
            return Err(error);
        }
        Ok(Ok(Claim {
            bundle: bundle.to_owned(),
            replaced: Vec::from_iter(replaced),
            _journal: file,
        }))
    }

    /// None if the file may be moved aside.
    fn obstacle(&self, file: &Existing, is_first_name: bool) -> Option<Obstacle> {
        let own = self.start;
        let Some(other) = &file.start else {
            return if file.is_live {
                Some(self.unknown_recorder())
            } else if !is_first_name || file.is_immovable() {
                Some(Obstacle::File)
            } else {
                None
            };
        };
        if is_other_part_of_job(other, own) {
            Some(Obstacle::OwnJob)
        } else if file.is_live || !self.is_earlier(file) {
            Some(Obstacle::OtherJob)
        } else if file.is_immovable() {
            Some(Obstacle::File)
        } else {
            None
        }
    }

    fn is_earlier(&self, file: &Existing) -> bool {
        self.earlier.iter().any(|seen| seen.is_same(&file.metadata))
    }

    /// A recorder whose journal has no header yet. Under a launcher it is most likely another node of the job.
    fn unknown_recorder(&self) -> Obstacle {
        match self.start.launch.identity() {
            Some(_) => Obstacle::OwnJob,
            None => Obstacle::OtherJob,
        }
    }
}
