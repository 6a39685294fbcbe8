//! `sampler export`: a run in the formats of other tools.

use std::path::PathBuf;

use anyhow::ensure;
use sampler_core::export::bundle;
use sampler_core::formats::read::{Keep, archive_stem};
use sampler_core::present::warnings::word_all;
use sampler_core::{Summary, export};

use crate::input::{self, RunArgs};
use crate::output;

/// Write a run for another tool
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler export archive/output000 --to bundle -o output000.json.gz
  sampler export metrics.csv trials.csv --to determined > system_metrics.jsonl")]
pub struct Args {
    /// Logs, bundles, journals, folders or archives, read together; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// The file to write, compressed if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The trial that Sampler's own recordings are filed under, for --to determined
    #[arg(long, value_name = "ID")]
    trial_id: Option<i64>,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// Sampler's own format, which every command and the viewer read
    Bundle,
    /// Every reading as a row, for pandas or DuckDB
    SeriesCsv,
    /// Rows of Determined's system_metrics table, as JSON lines
    Determined,
    /// The regions, for speedscope
    Speedscope,
    /// Chrome trace events with counters, for Perfetto
    Trace,
    /// A Hydro deployment's graphs coloured by share, for Graphviz
    Dot,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        let name = output.to_string_lossy();
        let is_archive = archive_stem(&name).is_some();
        ensure!(
            !is_archive,
            "{name} names an archive, but `export` writes one file; end the name in .json.gz, or use `sampler archive`"
        );
    }
    let keep = match args.to {
        Target::Determined => Keep::Migration,
        Target::Speedscope | Target::Dot => Keep::Totals,
        Target::Bundle | Target::SeriesCsv | Target::Trace => Keep::Readings,
    };
    let run = args.run.load(&args.paths, keep)?;
    let has_recordings = run.recordings().iter().any(|each| !each.is_empty());
    let is_of_one_run = match args.to {
        Target::Bundle | Target::SeriesCsv | Target::Determined => false,
        // Their windows are timed from one run's start.
        Target::Speedscope | Target::Trace => has_recordings,
        Target::Dot => true,
    };
    ensure!(
        !is_of_one_run || run.runs().is_empty(),
        "this format takes one run, but {} holds {}; pick one with --run",
        run.name(),
        input::list_of(run.runs())
    );
    let options = args.run.options();
    let mut warnings: Vec<_> = run
        .documents()
        .flat_map(|document| document.warnings.clone())
        .collect();
    // A region that the run lacks would make its bundle unreadable without a flag.
    if args.to == Target::Bundle && options.timing_region().is_some() {
        Summary::of(&run, &options)?;
    }
    let of_summary = match args.to {
        Target::Dot => Some(Summary::of(&run, &options)?.warnings),
        _ => None,
    };
    output::write_text(args.output.as_deref(), |out| {
        match args.to {
            Target::Bundle => bundle::write_with(&run, &options.given(), out)?,
            Target::SeriesCsv => export::series_csv::write(&run, &options, out)?,
            Target::Determined => {
                warnings.extend(export::determined::write(&run, args.trial_id, out)?)
            }
            Target::Speedscope => export::speedscope::write(&run, &options, out)?,
            Target::Trace => export::trace::write(&run, &options, out)?,
            Target::Dot => export::dot::write(&run, &options, out)?,
        }
        Ok(())
    })?;
    output::warn_all(&of_summary.unwrap_or_else(|| word_all(&warnings, options.front_end)));
    Ok(())
}
