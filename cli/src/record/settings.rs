//! The flags of the energy models, for `record` and for every command that reads a recording.

use sampler_core::energy::Settings;

#[derive(clap::Args)]
pub struct ModelArgs {}

impl ModelArgs {
    pub fn settings(&self) -> Settings {
        Settings::default()
    }
}
