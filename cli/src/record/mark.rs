//! `sampler mark`.

use sampler::Edge;

/// Begin or end a named window, from inside a recorded job
///
/// Windows may nest and repeat, and those of one name that overlap count as their union. Outside a recorded job this
/// does nothing and succeeds.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler mark begin epoch
  ./train --epochs 1
  sampler mark end epoch")]
pub struct Args {
    /// Which end of the window this is
    #[arg(value_enum)]
    edge: Which,
    /// The window's name
    #[arg(allow_hyphen_values = true)]
    name: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Which {
    Begin,
    End,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let edge = match args.edge {
        Which::Begin => Edge::Begin,
        Which::End => Edge::End,
    };
    match sampler::try_mark(edge, &args.name) {
        // A script under `set -e` must go on.
        Err(lost @ sampler::Error::MarkLost { .. }) => crate::output::warn(&lost.to_string()),
        result => result?,
    }
    Ok(())
}
