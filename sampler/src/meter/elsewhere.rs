//! What stands in for `record::in_process` where there is no `/proc`.

use std::io;
use std::path::Path;

use crate::sensors::Used;

pub(crate) fn enclosing_recordings() -> Vec<String> {
    Vec::new()
}

pub(crate) fn set_aside(_: &Path) -> io::Result<()> {
    Err(io::ErrorKind::AlreadyExists.into())
}

/// This process, and the children that it has waited for.
pub(crate) struct Family;

impl Family {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn has_descendants(&self) -> bool {
        false
    }

    pub(crate) fn pids(&self) -> impl Iterator<Item = u32> {
        [std::process::id()].into_iter()
    }

    pub(crate) fn used(&mut self, _with_memory: bool) -> Used {
        Used::by(libc::RUSAGE_SELF).plus(Used::by(libc::RUSAGE_CHILDREN))
    }
}
