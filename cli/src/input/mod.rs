//! From the paths on the command line to a run.

mod flags;
mod pick;
mod progress;
mod read_files;

use std::path::PathBuf;

use sampler_core::Run;
use sampler_core::load::{self, Disk, Files, Naming};
use sampler_core::model::Keep;

pub use self::flags::{RunArgs, TimeArgs, simulated_days};
pub use self::pick::list_of;
pub use self::progress::Progress;
pub use self::read_files::{ReadAs, how_read};

/// Reads all these paths together.
pub fn load(paths: &[PathBuf], naming: Naming, keep: Keep) -> anyhow::Result<Run> {
    let disk = Disk::list(paths)?;
    read_files::remember(disk.named());
    let progress = Progress::new("reading", disk.bytes());
    let loaded = load::load(&disk, naming, keep, &|bytes| progress.advance(bytes))?;
    Ok(loaded.into_run())
}
