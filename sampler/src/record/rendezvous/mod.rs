//! Where the ranks of one node meet: a private folder in the node's own memory, never on a shared file system.
//!
//! Three locks order them, and the kernel frees each when its holder dies. `gate` lets one rank at a time come or go.
//! Every rank shares `alive`, so the one that can have it alone is the last. Whoever holds `turn` samples the node,
//! and the others sleep in the queue for it. Ranks tell the sampler of themselves by appending to `events`.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::FlockOperation::{LockExclusive, LockShared, NonBlockingLockExclusive, Unlock};
use rustix::fs::{Access, FlockOperation};
use sampler_core::model::recording::Exit;
use serde::{Deserialize, Serialize};

use super::launcher::Launcher;
use super::logs::Logs;
use crate::marks::{self, Progress};
use crate::sensors::Used;
use crate::{Error, clock};

const MARKS: &str = "marks";
const PLAN: &str = "plan";
/// The journal of a node whose ranks all ended before the rest had begun.
const PARKED: &str = "parked";
/// A folder that nobody has used for this long is from an earlier job.
const FORGOTTEN: Duration = Duration::from_secs(60);

/// What the first rank settled for all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub id: String,
    pub name: String,
    /// The recordings whose jobs this one is a part of.
    pub within: Vec<String>,
    /// The monotonic time of the recording's time 0.
    pub zero: u64,
    #[serde(with = "any_path")]
    pub bundle: PathBuf,
    #[serde(with = "any_path")]
    pub journal: PathBuf,
}

/// serde refuses a path that is not UTF-8, but takes any `OsStr`.
mod any_path {
    use super::{Deserialize, Path, PathBuf, Serialize};

    pub(super) fn serialize<S: serde::Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(to)
    }

    pub(super) fn deserialize<'a, D: serde::Deserializer<'a>>(
        from: D,
    ) -> Result<PathBuf, D::Error> {
        std::ffi::OsString::deserialize(from).map(PathBuf::from)
    }
}

/// One rank's `record`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub rank: Option<u32>,
    pub pid: u32,
    /// Its value of `CUDA_VISIBLE_DEVICES`.
    pub gpus: Option<String>,
    /// Children of its that are not the job's.
    pub helpers: Vec<u32>,
    /// The CPU time of children that it had before it became `record`, through `exec`.
    pub inherited_cpu_us: u64,
    pub joined: u64,
}

impl Member {
    pub(super) fn this_process(rank: Option<u32>, gpus: Option<String>, helpers: Vec<u32>) -> Self {
        let inherited_cpu_us = Used::by(libc::RUSAGE_CHILDREN).cpu_us;
        Self {
            rank,
            pid: std::process::id(),
            gpus,
            helpers,
            inherited_cpu_us,
            joined: clock::monotonic(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Event {
    /// Rank 0 says where the logs will be.
    Joined(Member, Option<Logs>),
    Ended(Exit, Used),
    Warning(String),
}

/// Every file is held open, so that a cleaner of temporary folders cannot end the recording.
pub(super) struct Rendezvous {
    folder: PathBuf,
    gate: File,
    alive: File,
    turn: File,
    pub events: File,
    pub marks: File,
    pub progress: File,
    /// What each rank had used when it was last seen.
    pub seen: File,
    plan: Option<Plan>,
}

fn lock(file: &File, operation: FlockOperation) -> bool {
    rustix::io::retry_on_intr(|| rustix::fs::flock(file, operation)).is_ok()
}

impl Rendezvous {
    /// Joins the other ranks of this job on this node. None can come or go until [`admit_others`](Self::admit_others).
    pub(super) fn enter(launcher: &Launcher, output: &Path) -> Result<Self, Error> {
        let refuse = Error::system("keep the sampler's own files in /dev/shm or /tmp");
        let root = root().map_err(&refuse)?;
        sweep(&root);
        let launch = &launcher.launch;
        let mut key = DefaultHasher::new();
        match launch.rank {
            Some(_) => (
                launch.identity(),
                launch.ranks,
                &launcher.host,
                output,
                reachable_gpus(),
            )
                .hash(&mut key),
            None => (std::process::id(), clock::monotonic()).hash(&mut key),
        }
        let mut generation = 0;
        loop {
            let Some(mut rendezvous) =
                Self::open(root.join(format!("{:016x}-{generation}", key.finish())))
                    .map_err(&refuse)?
            else {
                continue;
            };
            let is_repeat = rendezvous.ranks().contains(&launch.rank);
            let is_deserted = lock(&rendezvous.alive, NonBlockingLockExclusive);
            rendezvous.plan = fs::read(rendezvous.folder.join(PLAN))
                .ok()
                .and_then(|text| serde_json::from_slice(&text).ok());
            if is_repeat && !is_deserted {
                // Another job that looks just like this one is running here.
                generation += 1;
            } else if is_deserted
                && rendezvous.plan.is_some()
                && (is_repeat || !rendezvous.resume(launch.identity().is_some()))
            {
                rendezvous.remove();
                // If it cannot be removed, another will do.
                generation += u32::from(
                    rendezvous
                        .gate
                        .metadata()
                        .is_ok_and(|gate| gate.nlink() > 0),
                );
            } else {
                lock(&rendezvous.alive, LockShared);
                return Ok(rendezvous);
            }
        }
    }

    /// Opens the folder and takes its gate; none if it was removed meanwhile.
    fn open(folder: PathBuf) -> io::Result<Option<Self>> {
        let opened = || {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&folder)?;
            let open = |name, appends| {
                File::options()
                    .read(true)
                    .write(true)
                    .append(appends)
                    .create(true)
                    .open(folder.join(name))
            };
            let gate = open("gate", false)?;
            rustix::io::retry_on_intr(|| rustix::fs::flock(&gate, LockExclusive))?;
            if gate.metadata()?.nlink() == 0 {
                return Err(ErrorKind::NotFound.into());
            }
            let (alive, turn, seen) = (
                open(marks::ALIVE, false)?,
                open("turn", false)?,
                open("seen", false)?,
            );
            let (events, marks, progress) = (
                open("events", true)?,
                open(MARKS, true)?,
                open(marks::PROGRESS, false)?,
            );
            Ok::<_, io::Error>(Self {
                folder: folder.clone(),
                gate,
                alive,
                turn,
                events,
                marks,
                progress,
                seen,
                plan: None,
            })
        };
        match opened() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) =>
            {
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Carries on the recording of ranks that have all gone, if they were of this job.
    fn resume(&self, is_identified: bool) -> bool {
        let Some(plan) = self
            .plan
            .as_ref()
            .filter(|_| !is_forgotten(self.events.metadata()))
        else {
            return false;
        };
        let Ok(mut parked) = File::open(self.folder.join(PARKED)) else {
            return is_identified && plan.journal.exists();
        };
        let restored = File::create_new(&plan.journal)
            .and_then(|mut journal| io::copy(&mut parked, &mut journal));
        restored
            .and_then(|_| fs::remove_file(self.folder.join(PARKED)))
            .is_ok()
    }

    pub(super) fn park(&self, mut journal: impl Read) -> io::Result<u64> {
        io::copy(&mut journal, &mut File::create(self.folder.join(PARKED))?)
    }

    /// None for the first rank to come.
    pub(super) fn plan(&mut self) -> Option<Plan> {
        self.plan.take()
    }

    pub(super) fn set_plan(&self, plan: &Plan) -> Result<(), Error> {
        let written = serde_json::to_vec(plan)
            .map_err(io::Error::from)
            .and_then(|text| fs::write(self.folder.join(PLAN), text));
        written.map_err(Error::system("write to /dev/shm or /tmp"))
    }

    pub(super) fn admit_others(&self) {
        lock(&self.gate, Unlock);
    }

    /// Tells the sampler, whichever rank that is. Returns how far it must read to know; 0 if it cannot be told.
    pub(super) fn announce(&self, event: &Event) -> u64 {
        let Ok(line) = serde_json::to_string(event) else {
            return 0;
        };
        let mut events = &self.events;
        events
            .write_all((line + "\n").as_bytes())
            .and_then(|()| events.stream_position())
            .unwrap_or(0)
    }

    pub(super) fn await_sampler(&self, announced: u64, patience: Duration) {
        clock::wait_until(patience, || {
            Progress::read(&self.progress).events >= announced
        });
    }

    /// Sleeps until no other rank samples the node.
    pub(super) fn await_turn(&self) -> bool {
        lock(&self.turn, LockExclusive)
    }

    pub(super) fn pass_turn(&self) {
        lock(&self.turn, Unlock);
    }

    /// Says whether this is the node's last rank. If so it keeps the gate, and a late one waits until it has ended.
    pub(super) fn leave(&self) -> bool {
        // A rank that was stopped while it held the gate must not keep this one from ending.
        clock::wait_until(Duration::from_secs(10), || {
            lock(&self.gate, NonBlockingLockExclusive)
        });
        lock(&self.alive, Unlock);
        // A mark that is looking for a living sampler holds this lock for a moment.
        let is_last = clock::wait_until(Duration::from_micros(500), || {
            lock(&self.alive, NonBlockingLockExclusive)
        });
        lock(if is_last { &self.alive } else { &self.gate }, Unlock);
        is_last
    }

    pub(super) fn remove(&self) {
        remove(&self.folder);
    }

    fn history(&self) -> Vec<Event> {
        history(&self.events)
    }

    fn ranks(&self) -> BTreeSet<Option<u32>> {
        self.history()
            .into_iter()
            .filter_map(|event| {
                if let Event::Joined(member, _) = event {
                    Some(member.rank)
                } else {
                    None
                }
            })
            .collect()
    }

    /// How many ranks have come.
    pub(super) fn members(&self) -> usize {
        self.ranks().len()
    }

    pub(super) fn logs(&self) -> Option<Logs> {
        self.history().into_iter().find_map(|event| {
            if let Event::Joined(_, logs) = event {
                logs
            } else {
                None
            }
        })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn marks_path(&self) -> PathBuf {
        self.folder.join(MARKS)
    }

    pub(super) fn stacks_path(&self, rank: u32) -> PathBuf {
        self.folder.join(format!("rank{rank}.folded"))
    }

    pub(super) fn stacks(&self) -> Vec<PathBuf> {
        self.ranks()
            .into_iter()
            .map(|rank| self.stacks_path(rank.unwrap_or(0)))
            .filter(|path| path.exists())
            .collect()
    }
}

fn history(events: &File) -> Vec<Event> {
    let mut offset = 0;
    let pieces =
        std::iter::from_fn(|| Some(new_lines(events, &mut offset)).filter(|text| !text.is_empty()));
    pieces
        .collect::<String>()
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// The ids of the recordings that already count this process as their job's.
pub(super) fn enclosing_recordings() -> Option<Vec<String>> {
    let marks = PathBuf::from(std::env::var_os(marks::VARIABLE)?);
    let Plan { id, mut within, .. } =
        serde_json::from_slice(&fs::read(marks.with_file_name(PLAN)).ok()?).ok()?;
    // The variable also reaches ranks that a launcher's daemon starts, and those are nobody's descendants.
    let ancestors = std::iter::successors(Some(std::process::id()), |&pid| {
        super::process_tree::parent_of(pid)
    });
    let ancestors: BTreeSet<_> = ancestors.take(256).collect();
    let is_ancestor = |event: &Event| matches!(event, Event::Joined(member, _) if ancestors.contains(&member.pid));
    within.push(id);
    history(&File::open(marks.with_file_name("events")).ok()?)
        .iter()
        .any(is_ancestor)
        .then_some(within)
}

/// The whole lines that a file has gained since `offset`, which is moved past them.
pub(super) fn new_lines(file: &File, offset: &mut u64) -> String {
    const MOST_BYTES: u64 = 64 << 20;
    let waiting = file
        .metadata()
        .map_or(0, |metadata| metadata.len())
        .saturating_sub(*offset)
        .min(MOST_BYTES);
    let mut bytes = vec![0; waiting as usize];
    let whole = file
        .read_exact_at(&mut bytes, *offset)
        .ok()
        .and_then(|()| bytes.iter().rposition(|&byte| byte == b'\n'));
    bytes.truncate(whole.map_or(
        if waiting == MOST_BYTES {
            bytes.len()
        } else {
            0
        },
        |end| end + 1,
    ));
    *offset += bytes.len() as u64;
    String::from_utf8_lossy(&bytes).into_owned()
}

/// This user's own folder. `TMPDIR` comes last, since clusters often point it at a shared file system.
fn root() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let is_ours = |root: &PathBuf| {
        let _ = DirBuilder::new().mode(0o700).create(root);
        let is_private = root
            .symlink_metadata()
            .is_ok_and(|it| it.is_dir() && it.uid() == user && it.mode() & 0o077 == 0);
        is_private
            && rustix::fs::statvfs(root)
                .is_ok_and(|space| space.f_bavail > 16 || space.f_blocks == 0)
    };
    let places = [
        PathBuf::from("/dev/shm"),
        "/tmp".into(),
        std::env::temp_dir(),
    ];
    places
        .into_iter()
        .map(|place| place.join(format!("sampler-{user}")))
        .find(is_ours)
        .ok_or(ErrorKind::PermissionDenied.into())
}

fn is_forgotten(metadata: io::Result<fs::Metadata>) -> bool {
    metadata
        .and_then(|metadata| metadata.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > FORGOTTEN))
}

/// The gate goes last, since a rank that finds none makes a new one and moves in.
fn remove(folder: &Path) {
    let inner = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name() != "gate");
    inner
        .map(|entry| entry.path())
        .chain([folder.join("gate")])
        .for_each(|path| drop(fs::remove_file(path)));
    let _ = fs::remove_dir(folder);
}

/// Removes what killed jobs left behind.
fn sweep(root: &Path) {
    for entry in fs::read_dir(root)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| is_forgotten(entry.metadata()))
    {
        let hold = |name| {
            File::open(entry.path().join(name))
                .ok()
                .filter(|file| lock(file, NonBlockingLockExclusive))
        };
        if let Some(_gate) = hold("gate")
            && hold(marks::ALIVE).is_some()
        {
            remove(&entry.path());
        }
    }
}

/// Ranks that a cgroup confines to different GPUs cannot read one another's, and so must each sample their own.
fn reachable_gpus() -> Vec<u32> {
    (0..32)
        .filter(|index| rustix::fs::access(format!("/dev/nvidia{index}"), Access::READ_OK).is_ok())
        .collect()
}
