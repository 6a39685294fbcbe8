//! What can go wrong while a job is recorded. A journal stores these as text, so none may hold an argument of the job.

use std::io;
use std::path::PathBuf;

use super::stacks::{StacksError, UnnamedPython};

#[derive(Debug, thiserror::Error)]
pub(super) enum Warning {
    #[error("no stacks were recorded, since {0}")]
    NoStacks(StacksError),
    #[error("the stacks show Python's interpreter and not your functions, since {0}")]
    UnnamedPython(UnnamedPython),
    #[error(
        "the job wrote no trace in its working folder. A program that uses ESMF 8 writes one by itself; PyTorch's \
         profiler must export one; give a trace that is elsewhere with --log; for any other program use --stacks"
    )]
    NoTrace,
    #[error(
        "the job's trace is empty, since the job ended before its tracer wrote anything out; let it run to its end"
    )]
    EmptyTrace,
    #[error(
        "`record` wrapped the launcher of a job on several nodes, so these figures are of one node only"
    )]
    WrappedLauncher,
    /// The same for the terminal alone, since it repeats the command.
    #[error(
        "the job spans several nodes, and `record` sees only this one. To record them all, put it inside the \
         launcher: {better_command}"
    )]
    WrappedLauncherAdvice { better_command: String },
    #[error(
        "the process was running before it was recorded, so these figures are of only a part of its run"
    )]
    Attached,
    #[error("a mark is `begin NAME` or `end NAME`, so `{line}` is left out")]
    MalformedMark { line: String },
    #[error("the last mark has no newline, so it is left out")]
    UnfinishedMark,
    #[error(
        "the file for marks was removed {seconds:.1} s into the run, perhaps by a cleaner of /dev/shm; any later \
         marks are lost"
    )]
    MarksFileRemoved { seconds: f64 },
    #[error("a mark could not be written, perhaps because /dev/shm is full; it is lost")]
    MarkNotWritten,
    #[error("this node is no longer recorded: cannot open {}: {cause}", path.display())]
    JournalNotOpened { path: PathBuf, cause: io::Error },
    #[error("the sampler did not finish; its journal holds what was recorded")]
    SamplerTimedOut,
    #[error("cannot write {}: {cause}", path.display())]
    BundleNotWritten { path: PathBuf, cause: io::Error },
}
