//! Shell completions and manual pages, made from the definitions that `--help` uses.

use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, output};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sampler completions bash > ~/.local/share/bash-completion/completions/sampler"
)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

/// Write the manual pages
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sampler man -o ~/.local/share/man/man1")]
pub struct ManArgs {
    /// The folder for a page on each command [default: the main page, on standard output]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn completions(args: CompletionsArgs) -> anyhow::Result<()> {
    // clap_complete panics when it cannot write, so it is not given the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sampler", &mut script);
    output::write(None, |out| Ok(out.write_all(&script)?))
}

pub fn man(args: ManArgs) -> anyhow::Result<()> {
    let Some(folder) = args.output else {
        return output::write(None, |out| {
            Ok(clap_mangen::Man::new(Cli::command()).render(out)?)
        });
    };
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
        .with_context(|| format!("cannot write to {}", folder.display()))
}
