//! Gives a finished bundle its name.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::existing::Existing;
use super::names::{Names, journal_of};
use crate::clock;
use crate::files::{self, Access, NewFile};
use crate::record::journal::Journal;
use crate::record::rendezvous::Plan;

/// Names the bundle, removes its journal, and returns the name.
///
/// The planned name may have been lost meanwhile: the job can delete the journal, and a recorder on another node
/// moves aside that of a job that has long been suspended. The bundle then takes the first name that is free.
pub(in crate::record) fn publish(
    bundle: NewFile,
    plan: &Plan,
    journal: &Journal,
) -> io::Result<PathBuf> {
    for path in Names::around_file(&plan.bundle).numbered() {
        let claimed = journal_of(&path);
        let is_own_journal = journal.is_at(&claimed);
        if !is_own_journal {
            match files::claim(&claimed, Access::Private) {
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                Err(error) => return Err(error),
            }
        }
        if !make_room(&path, plan) {
            if !is_own_journal {
                fs::remove_file(&claimed)?;
            }
            continue;
        }
        let named = bundle.replace(&path);
        if !is_own_journal {
            let _ = fs::remove_file(&claimed);
        }
        named?;
        if journal.is_at(&plan.journal) {
            let _ = fs::remove_file(&plan.journal);
        }
        return Ok(path);
    }
    Err(ErrorKind::AlreadyExists.into())
}

/// Says whether the bundle may take this name, and moves aside a file that the job put under the planned one.
fn make_room(path: &Path, plan: &Plan) -> bool {
    let Some(file) = Existing::at(path) else {
        return true;
    };
    let elapsed = clock::monotonic() - plan.zero;
    let began = clock::unix(SystemTime::now()).saturating_sub(elapsed);
    match &file.start {
        // The node's other ranks ended, and wrote this, before the last had begun.
        Some(other) if other.id == plan.id => true,
        Some(other) if other.unix_us > began => false,
        _ => path == plan.bundle && file.set_aside().is_ok(),
    }
}
