//! Where the ranks of one node meet: a private folder in the node's own memory, never on a shared file system.
//!
//! Three locks order them, and the kernel frees each when its holder dies. The entry lock lets one rank at a time come
//! or go. Every rank shares the `alive` lock, so the one that can have it alone is the last. Whoever holds the
//! sampler's lock samples the node, and the others sleep in the queue for it.

mod events;
mod folder;
mod plan;

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::FlockOperation::{LockExclusive, LockShared, NonBlockingLockExclusive, Unlock};
use rustix::fs::{Access, FlockOperation};

pub(super) use self::events::{Event, Member, new_lines};
pub(super) use self::plan::{Plan, enclosing_recordings};
use super::launcher::Launcher;
use super::logs::Logs;
use super::traces::Traces;
use crate::marks::{self, Progress};
use crate::{Error, clock};

const ENTRY_LOCK: &str = "entry";
const SAMPLER_LOCK: &str = "sampler";
const EVENTS: &str = "events";
const MARKS: &str = "marks";
const SEEN: &str = "seen";
/// The journal of a node whose ranks all ended before the rest had begun.
const PARKED: &str = "parked";
/// A rank that was stopped while it held the entry lock must not keep the others from ending.
const ENTRY_TIMEOUT: Duration = Duration::from_secs(10);
/// A mark that is looking for a living sampler holds the `alive` lock for less than this.
const ALIVE_TIMEOUT: Duration = Duration::from_micros(500);

/// Every file is held open, so that a cleaner of temporary folders cannot end the recording.
pub(super) struct Rendezvous {
    folder: PathBuf,
    entry_lock: File,
    alive_lock: File,
    sampler_lock: File,
    pub events: File,
    pub marks: File,
    pub progress: File,
    /// What each rank had used when it was last seen.
    pub seen: File,
}

fn lock(file: &File, operation: FlockOperation) -> bool {
    rustix::io::retry_on_intr(|| rustix::fs::flock(file, operation)).is_ok()
}

impl Rendezvous {
    /// Joins the other ranks of this job on this node, and gives their plan if there are any. None can come or go
    /// until [`admit_others`](Self::admit_others).
    pub(super) fn enter(launcher: &Launcher, output: &Path) -> Result<(Self, Option<Plan>), Error> {
        let refuse = Error::system("keep the sampler's own files in /dev/shm or /tmp");
        let root = folder::root().map_err(&refuse)?;
        folder::remove_stale(&root);
        let key = key(launcher, output);
        let mut generation = 0;
        loop {
            let rendezvous = match Self::open(root.join(format!("{key:016x}-{generation}"))) {
                Ok(rendezvous) => rendezvous,
                // The last rank of an earlier job removed it meanwhile.
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) =>
                {
                    continue;
                }
                Err(error) => return Err(refuse(error)),
            };
            let is_repeat = rendezvous.ranks().contains(&launcher.launch.rank);
            let is_deserted = lock(&rendezvous.alive_lock, NonBlockingLockExclusive);
            if is_repeat && !is_deserted {
                // Another job that looks just like this one is running here.
                generation += 1;
                continue;
            }
            let plan = Plan::read(&rendezvous.folder);
            if is_deserted && let Some(plan) = &plan {
                let is_identified = launcher.launch.identity().is_some();
                let is_resumed = if is_repeat {
                    false
                } else {
                    rendezvous.resume(plan, is_identified)
                };
                if !is_resumed {
                    rendezvous.remove();
                    // If it cannot be removed, another will do.
                    if !is_removed(&rendezvous.entry_lock) {
                        generation += 1;
                    }
                    continue;
                }
            }
            lock(&rendezvous.alive_lock, LockShared);
            return Ok((rendezvous, plan));
        }
    }

    /// Opens the folder and takes its entry lock.
    fn open(folder: PathBuf) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)?;
        let mut overwriting = File::options();
        overwriting.read(true).write(true).create(true);
        let mut appending = overwriting.clone();
        appending.append(true);
        let entry_lock = overwriting.open(folder.join(ENTRY_LOCK))?;
        rustix::io::retry_on_intr(|| rustix::fs::flock(&entry_lock, LockExclusive))?;
        if is_removed(&entry_lock) {
            return Err(ErrorKind::NotFound.into());
        }
        Ok(Self {
            entry_lock,
            alive_lock: overwriting.open(folder.join(marks::ALIVE))?,
            sampler_lock: overwriting.open(folder.join(SAMPLER_LOCK))?,
            seen: overwriting.open(folder.join(SEEN))?,
            events: appending.open(folder.join(EVENTS))?,
            marks: appending.open(folder.join(MARKS))?,
            progress: overwriting.open(folder.join(marks::PROGRESS))?,
            folder,
        })
    }

    /// Carries on the recording of ranks that have all gone, if they were of this job.
    fn resume(&self, plan: &Plan, is_identified: bool) -> bool {
        if folder::is_stale(self.events.metadata()) {
            return false;
        }
        let Ok(mut parked) = File::open(self.folder.join(PARKED)) else {
            return is_identified && plan.journal.exists();
        };
        let restored = File::create_new(&plan.journal)
            .and_then(|mut journal| io::copy(&mut parked, &mut journal));
        restored
            .and_then(|_| fs::remove_file(self.folder.join(PARKED)))
            .is_ok()
    }

    /// Keeps a finished journal, for a late rank to carry on.
    pub(super) fn park(&self, mut journal: impl Read) -> io::Result<u64> {
        io::copy(&mut journal, &mut File::create(self.folder.join(PARKED))?)
    }

    pub(super) fn set_plan(&self, plan: &Plan) -> Result<(), Error> {
        plan.write(&self.folder)
            .map_err(Error::system("write to /dev/shm or /tmp"))
    }

    pub(super) fn admit_others(&self) {
        lock(&self.entry_lock, Unlock);
    }

    /// Tells the sampler, whichever rank that is. Returns how far it must read to know; 0 if it cannot be told.
    pub(super) fn announce(&self, event: &Event) -> u64 {
        let append = || {
            let mut events = &self.events;
            events.write_all((serde_json::to_string(event)? + "\n").as_bytes())?;
            events.stream_position()
        };
        append().unwrap_or(0)
    }

    /// Waits until the sampler has dealt with an event.
    pub(super) fn await_sampler(&self, announced: u64, timeout: Duration) {
        clock::wait_until(timeout, || {
            Progress::read(&self.progress).events >= announced
        });
    }

    /// Sleeps until no other rank samples the node.
    pub(super) fn become_sampler(&self) {
        lock(&self.sampler_lock, LockExclusive);
    }

    pub(super) fn resign_as_sampler(&self) {
        lock(&self.sampler_lock, Unlock);
    }

    /// Says whether this is the node's last rank. If so it keeps the entry lock, and a late rank waits until it has ended.
    pub(super) fn leave(&self) -> bool {
        clock::wait_until(ENTRY_TIMEOUT, || {
            lock(&self.entry_lock, NonBlockingLockExclusive)
        });
        lock(&self.alive_lock, Unlock);
        let is_last = clock::wait_until(ALIVE_TIMEOUT, || {
            lock(&self.alive_lock, NonBlockingLockExclusive)
        });
        if is_last {
            lock(&self.alive_lock, Unlock);
        } else {
            self.admit_others();
        }
        is_last
    }

    pub(super) fn remove(&self) {
        folder::remove(&self.folder);
    }

    /// The ranks that have come.
    fn ranks(&self) -> BTreeSet<Option<u32>> {
        let arrivals = events::arrivals(&self.events);
        arrivals.iter().map(|(member, _)| member.rank).collect()
    }

    /// How many ranks have come.
    pub(super) fn members(&self) -> usize {
        self.ranks().len()
    }

    pub(super) fn logs(&self) -> Option<Logs> {
        let arrivals = events::arrivals(&self.events);
        arrivals.into_iter().find_map(|(_, logs)| logs)
    }

    pub(super) fn traces(&self) -> Vec<Traces> {
        let arrivals = events::arrivals(&self.events).into_iter();
        arrivals.filter_map(|(member, _)| member.traces).collect()
    }

    /// The files that the sampler reads as they grow.
    pub(super) fn growing_files(&self) -> [PathBuf; 2] {
        [self.marks_path(), self.folder.join(EVENTS)]
    }

    pub(super) fn marks_path(&self) -> PathBuf {
        self.folder.join(MARKS)
    }

    pub(super) fn stacks_path(&self, rank: Option<u32>) -> PathBuf {
        self.folder
            .join(format!("rank{}.folded", rank.unwrap_or(0)))
    }

    /// Each rank that has left folded stacks, and their file.
    pub(super) fn stacks(&self) -> Vec<(Option<u32>, PathBuf)> {
        self.ranks()
            .into_iter()
            .map(|rank| (rank, self.stacks_path(rank)))
            .filter(|(_, path)| path.exists())
            .collect()
    }
}

pub(super) fn is_removed(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

/// The same for the ranks that are to share one journal.
fn key(launcher: &Launcher, output: &Path) -> u64 {
    let launch = &launcher.launch;
    let mut key = DefaultHasher::new();
    if launch.rank.is_some() {
        (launch.identity(), &launch.local_step, launch.ranks).hash(&mut key);
        (&launcher.host, output, reachable_gpus()).hash(&mut key);
    } else {
        (std::process::id(), clock::monotonic()).hash(&mut key);
    }
    key.finish()
}

/// Ranks that a cgroup confines to different GPUs cannot read one another's, and so must each sample their own.
fn reachable_gpus() -> Vec<u32> {
    (0..32)
        .filter(|index| rustix::fs::access(format!("/dev/nvidia{index}"), Access::READ_OK).is_ok())
        .collect()
}
