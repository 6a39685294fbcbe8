//! Chooses the files to write. Nothing that exists is ever overwritten.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sampler_core::model::recording::{Launch, SET_ASIDE_MARK, Start, is_set_aside};

use super::journal;
use super::rendezvous::Plan;
use crate::header::Header;
use crate::{Error, clock};

const JOURNAL_ENDING: &str = ".partial";
/// More recordings than this never want one name at once.
const MOST_RIVALS: u32 = 10_000;
/// Every node may look for a running job's journals at once, so none reads them all.
const MOST_JOURNALS_READ: usize = 32;

pub(super) struct Output {
    /// Absolute, since the working folder may be gone when the job ends.
    path: PathBuf,
    is_folder: bool,
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(ending);
    name.into()
}

impl Output {
    pub(super) fn new(given: &Path) -> Result<Self, Error> {
        let refuse = |cause| Error::Output {
            path: given.to_owned(),
            cause,
        };
        let is_folder = given.as_os_str().as_bytes().ends_with(b"/") || given.is_dir();
        if given.as_os_str() == "-" {
            return Err(refuse(io::Error::other(
                "standard output belongs to the job",
            )));
        } else if is_folder {
            fs::create_dir_all(given).map_err(refuse)?;
        } else if given.metadata().is_ok_and(|metadata| !metadata.is_file())
            || given.parent() == Some(Path::new("/dev"))
        {
            return Err(refuse(io::Error::other("it is not an ordinary file")));
        }
        Ok(Self {
            path: std::path::absolute(given).map_err(refuse)?,
            is_folder,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The files that other nodes or jobs may have been given for this output, and their journals.
    fn neighbours(&self) -> impl Iterator<Item = PathBuf> {
        let folder = if self.is_folder {
            &self.path
        } else {
            self.path.parent().unwrap_or(&self.path)
        };
        let (stem, ending) = if self.is_folder {
            (String::new(), ".json")
        } else {
            self.stem_and_ending()
        };
        let is_like = move |name: &str| {
            let bundle = name.strip_suffix(JOURNAL_ENDING).unwrap_or(name);
            name.starts_with(&stem) && bundle.ends_with(ending) && !is_set_aside(name)
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(move |entry| is_like(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
    }

    /// The launches other than `own` that the first `most` journals show to be running still.
    fn running(&self, own: &Launch, most: usize) -> Vec<Launch> {
        let journals = self.neighbours().filter(|path| {
            path.as_os_str()
                .as_bytes()
                .ends_with(JOURNAL_ENDING.as_bytes())
        });
        let headers = journals.take(most).filter_map(|path| Header::of(&path));
        let others = headers.filter(|other| {
            other
                .start
                .launch
                .identity()
                .is_some_and(|id| Some(id) != own.identity())
        });
        others
            .filter(Header::is_live)
            .map(|other| other.start.launch)
            .collect()
    }

    /// Whether this is a finished node of a job whose other nodes are still running.
    fn is_of_a_running_job(&self, bundle: &Path, own: &Launch) -> bool {
        let earlier = Header::of(bundle).map(|header| header.start.launch);
        earlier
            .filter(|earlier| earlier.ranks > Some(1) && !is_same_job(earlier, own))
            .is_some_and(|earlier| {
                self.running(own, MOST_JOURNALS_READ)
                    .iter()
                    .any(|running| is_same_job(running, &earlier))
            })
    }

    /// Moves aside what earlier jobs left of nodes that this one may not have, so that the folder reads as this job
    /// alone. A job that is still running keeps all of its nodes.
    pub(super) fn set_aside_other_jobs(&self, launch: &Launch, warn: fn(&str)) {
        if self.is_folder && launch.rank.is_none() {
            return;
        }
        let running = self.running(launch, usize::MAX);
        if self.is_folder && !running.is_empty() {
            warn(&format!(
                "another job is being recorded in {}, which will read as both",
                self.path.display()
            ));
        }
        for path in self.neighbours() {
            let Some(header) = Header::of(&path) else {
                continue;
            };
            let Start {
                host,
                launch: other,
                ..
            } = &header.start;
            let named = self.candidate(host, u32::from(!self.is_folder));
            let ending = if self.is_folder {
                ".json"
            } else {
                self.stem_and_ending().1
            };
            let start = named
                .to_string_lossy()
                .strip_suffix(ending)
                .map(|stem| format!("{stem}."));
            let is_a_nodes = start
                .is_some_and(|start| format!("{}.", path.display()).starts_with(&start))
                && (self.is_folder || other.ranks > Some(1));
            let is_over =
                || !running.iter().any(|running| is_same_job(running, other)) && !header.is_live();
            if is_a_nodes && other.identity() != launch.identity() && is_over() {
                // Its own node may have replaced it meanwhile. A file that stays is still told apart by its ids.
                let opened = header.file.metadata().map(|metadata| metadata.ino()).ok();
                if let Some(metadata) = path
                    .symlink_metadata()
                    .ok()
                    .filter(|metadata| Some(metadata.ino()) == opened)
                {
                    let _ = set_aside(&path, &metadata, false);
                }
            }
        }
    }

    /// Creates a journal, under the first name that no other node or job is using. Returns the bundle's path and its own.
    pub(super) fn claim(&self, start: &Start, warn: fn(&str)) -> Result<(PathBuf, PathBuf), Error> {
        let is_sibling = |other: &Header| {
            is_same_job(&other.start.launch, &start.launch)
                && (other.start.launch.rank, &other.start.host) != (start.launch.rank, &start.host)
        };
        const IN_USE: &str = "another job is being recorded under that name";
        let mut displaced = None;
        for bundle in (0..MOST_RIVALS).map(|attempt| self.candidate(&start.host, attempt)) {
            let refuse = |cause| Error::Output {
                path: bundle.clone(),
                cause,
            };
            let journal = with_ending(&bundle, JOURNAL_ENDING);
            if let Ok(metadata) = journal.symlink_metadata() {
                // A journal that was created a moment ago has no header yet.
                let is_new = metadata.len() == 0
                    && metadata
                        .modified()
                        .is_ok_and(|time| time.elapsed().unwrap_or_default().as_secs() < 5);
                clock::wait_until(Duration::from_secs(is_new.into()), || {
                    Header::of(&journal).is_some() || !journal.exists()
                });
                match Header::of(&journal) {
                    Some(other) if is_sibling(&other) => continue,
                    Some(other) if other.is_live() => {
                        displaced = Some(IN_USE);
                        continue;
                    }
                    _ => match set_aside(&journal, &metadata, false) {
                        Err(error)
                            if matches!(
                                error.kind(),
                                ErrorKind::AlreadyExists | ErrorKind::NotFound
                            ) =>
                        {
                            continue;
                        }
                        result => drop(result.map_err(refuse)?),
                    },
                }
            }
            if is_immovable(&bundle) {
                displaced = Some("another user's file has that name and cannot be moved aside");
                continue;
            } else if self.is_of_a_running_job(&bundle, &start.launch) {
                displaced = Some(IN_USE);
                continue;
            }
            match File::create_new(&journal) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                Err(error) => return Err(refuse(error)),
                // A bundle takes its name before its journal is removed, so this look cannot miss a sibling's.
                Ok(_) if Header::of(&bundle).is_some_and(|other| is_sibling(&other)) => {
                    fs::remove_file(&journal).map_err(refuse)?
                }
                Ok(file) => {
                    journal::begin(&file, start)
                        .inspect_err(|_| drop(fs::remove_file(&journal)))
                        .map_err(refuse)?;
                    if let Some(cause) = displaced {
                        warn(&format!(
                            "{cause}, so this recording goes to {}",
                            bundle.display()
                        ));
                    }
                    return Ok((bundle, journal));
                }
            }
        }
        Err(Error::Output {
            path: self.path.clone(),
            cause: ErrorKind::AlreadyExists.into(),
        })
    }

    /// `run.json`, `run.n1.json`, `run.n1.2.json` and so on; in a folder `n1.json`, `n1.2.json`.
    fn candidate(&self, host: &str, attempt: u32) -> PathBuf {
        let host: String = host
            .chars()
            .take(100)
            .map(|c| {
                if c.is_alphanumeric() || "-_.".contains(c) {
                    c
                } else {
                    '_'
                }
            })
            .collect();
        let host = host.trim_start_matches('.');
        let numbered = |number| {
            if number > 1 {
                format!("{host}.{number}")
            } else {
                host.to_owned()
            }
        };
        if self.is_folder {
            return self.path.join(format!("{}.json", numbered(attempt + 1)));
        }
        if attempt == 0 {
            return self.path.clone();
        }
        let (stem, ending) = self.stem_and_ending();
        self.path
            .with_file_name(format!("{stem}.{}{ending}", numbered(attempt)))
    }

    fn stem_and_ending(&self) -> (String, &'static str) {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let endings = [".json.gz", ".tar.gz", ".json", ".tgz", ".tar", ".gz"];
        let ending = endings
            .into_iter()
            .find(|ending| name.ends_with(ending))
            .unwrap_or_default();
        (name[..name.len() - ending.len()].to_owned(), ending)
    }
}

/// In a sticky folder such as `/tmp`, only a file's owner, the folder's and root may rename it.
fn is_immovable(path: &Path) -> bool {
    let (Ok(file), Some(Ok(folder))) = (path.symlink_metadata(), path.parent().map(Path::metadata))
    else {
        return false;
    };
    folder.mode() & 0o1000 != 0
        && ![0, file.uid(), folder.uid()].contains(&rustix::process::geteuid().as_raw())
}

fn is_same_job(a: &Launch, b: &Launch) -> bool {
    a.identity().is_some() && a.identity() == b.identity()
}

/// Renames a file after the time at which it was written. Of two nodes that try at once only one succeeds, since
/// both choose the same name; `insist` tries other names instead.
fn set_aside(path: &Path, metadata: &fs::Metadata, insist: bool) -> io::Result<PathBuf> {
    let mut stamp = clock::unix(metadata.modified()?) / 1000;
    loop {
        let aside = with_ending(path, &format!("{SET_ASIDE_MARK}{stamp:013}"));
        let moved = match fs::hard_link(path, &aside) {
            Ok(()) => fs::remove_file(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && insist => {
                stamp += 1;
                continue;
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) =>
            {
                Err(error)
            }
            // Some file systems have no hard links.
            Err(_) => fs::rename(path, &aside),
        };
        return moved.map(|()| aside);
    }
}

/// Makes room for the bundle, and says whether there is any.
pub(super) fn set_aside_earlier(plan: &Plan, warn: fn(&str)) -> bool {
    let Ok(metadata) = plan.bundle.symlink_metadata() else {
        return true;
    };
    if Header::of(&plan.bundle).is_some_and(|header| header.start.id == plan.id) {
        return true;
    }
    match set_aside(&plan.bundle, &metadata, true) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            warn(&format!(
                "the earlier {} cannot be moved aside: {error}",
                plan.bundle.display()
            ));
            false
        }
        _ => true,
    }
}
