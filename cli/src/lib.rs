//! The `sampler` command: arguments, files, tables and plots. The figures come from `sampler-core`.

mod archive;
mod compare;
mod export;
mod input;
mod layout;
#[doc(hidden)]
pub mod library;
mod manual;
mod output;
mod record;
mod report;
mod scale;
mod show;
mod trend;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The status for bad input or usage, and for a gate with no verdict.
const BAD_INPUT: u8 = 2;

/// Where a run's time and energy went, and what changed
#[derive(Parser)]
#[command(name = "sampler", version, max_term_width = 100)]
#[command(after_help = "Example:
  sampler record -o run.json -- mpiexec -n 4 ./model
  sampler show run.json
  sampler report run.json -o report/")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Record(record::Args),
    Mark(record::mark::Args),
    Doctor(record::doctor::Args),
    Show(show::Args),
    Report(report::Args),
    View(view::Args),
    Compare(compare::Args),
    Trend(trend::Args),
    Scale(scale::Args),
    Layout(layout::Args),
    Archive(archive::Args),
    Export(export::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        let done = |result: anyhow::Result<()>| result.map(|()| ExitCode::SUCCESS);
        match self {
            Self::Record(args) => record::run(args),
            Self::Mark(args) => done(record::mark::run(args)),
            Self::Doctor(args) => record::doctor::run(args),
            Self::Show(args) => done(show::run(args)),
            Self::Report(args) => done(report::run(args)),
            Self::View(args) => done(view::run(args)),
            Self::Compare(args) => compare::run(args),
            Self::Trend(args) => trend::run(args),
            Self::Scale(args) => done(scale::run(args)),
            Self::Layout(args) => done(layout::run(args)),
            Self::Archive(args) => done(archive::run(args)),
            Self::Export(args) => done(export::run(args)),
            Self::Completions(args) => done(manual::completions(args)),
            Self::Man(args) => done(manual::man(args)),
        }
    }
}

#[doc(hidden)]
pub fn main() -> ExitCode {
    sampler::files::clean_up_on_signals();
    // `record` returns its job's status, so its own failures need one that jobs seldom use.
    let is_record = std::env::args_os()
        .nth(1)
        .is_some_and(|command| command == "record");
    let failure = ExitCode::from(if is_record {
        record::OWN_FAILURE
    } else {
        BAD_INPUT
    });
    match Cli::try_parse() {
        Ok(cli) => cli.command.run().unwrap_or_else(|error| {
            output::error(&format!("{error:#}"));
            failure
        }),
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            if usage.use_stderr() {
                failure
            } else {
                ExitCode::SUCCESS
            }
        }
    }
}
