//! What can go wrong before a job starts. Once it has, faults are only warnings.

use std::io;
use std::path::PathBuf;

/// Why nothing was recorded or measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The output cannot be written.
    #[error("cannot write {}: {cause}; give -o a file or folder that you may write to", path.display())]
    Output {
        /// The output.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A run cannot be saved.
    #[error("cannot write {}: {cause}; choose a file that you may write to", path.display())]
    NotSaved {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The command cannot be started.
    #[error("cannot run `{command}`: {cause}")]
    Command {
        /// The program.
        command: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The system refused the sampler something that it needs.
    #[error("cannot {action}: {cause}")]
    System {
        /// What was tried.
        action: &'static str,
        /// What the system said.
        cause: io::Error,
    },
    /// A setting or a name is impossible.
    #[error("{0}")]
    Invalid(String),
    /// A window was ended that had not begun.
    #[error("the window `{0}` has not begun; call `begin` with the same label first")]
    NotBegun(String),
    /// A meter was used in a process that was forked from the one that made it.
    #[error(
        "this meter belongs to the process that made it, which counts its children too; a child needs a meter of its own"
    )]
    Forked,
    /// A meter that keeps no readings was asked for its run.
    #[error("this meter keeps no run; make it with `Meter::recording`")]
    NoRun,
    /// A mark could not be written.
    #[error("the mark is lost: cannot write to the file that SAMPLER_MARKS names: {cause}")]
    MarkLost {
        /// What the system said.
        cause: io::Error,
    },
    /// This is not Linux.
    #[error("recording needs Linux; recordings made there can be read here")]
    Unsupported,
}

impl Error {
    /// The status that a shell gives a command that could not be started, if that is what went wrong.
    pub fn command_status(&self) -> Option<u8> {
        let Self::Command { cause, .. } = self else {
            return None;
        };
        Some(if cause.kind() == io::ErrorKind::NotFound {
            127
        } else {
            126
        })
    }

    pub(crate) fn system(action: &'static str) -> impl Fn(io::Error) -> Self {
        move |cause| Self::System { action, cause }
    }
}
