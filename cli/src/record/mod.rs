//! `sampler record`.

/// Record a job
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("not built yet")
}

pub mod doctor;
pub mod mark;
pub mod settings;

/// The status for a failure of the sampler's own.
pub const OWN_FAILURE: u8 = 125;
