//! `sampler compare`: what changed between runs, and a gate for CI.

pub mod gate;
pub mod runs;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use sampler_core::Run;
use sampler_core::analysis::compare::Settings;
use sampler_core::present::Comparison;
use sampler_core::present::charts;

use self::runs::EachArgs;
use crate::input;
use crate::output::{self, Format};
use crate::report::ReportArgs;

/// Say what changed between runs, and fail on a real slowdown
#[derive(clap::Args)]
#[command(override_usage = "sampler compare [OPTIONS] <BASE>... <NEW>
       sampler compare [OPTIONS] <BASE>... --new <NEW>...")]
#[command(
    after_help = "Exit status: 0 passed, 1 the gate failed, 2 it has no verdict, or the runs could not be compared.

Example:
  sampler compare before.json after.json
  sampler compare main-*.json --new branch-*.json
  sampler compare main-1.json main-2.json main-3.json new.json --fail-over 5% --report report/"
)]
pub struct Args {
    /// Repeats of the baseline and, without --new, the candidate last; a path may hold several runs
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Repeats of the candidate; with repeats on both sides, the change gets a 95% interval
    #[arg(long, value_name = "PATH", num_args = 1..)]
    new: Vec<PathBuf>,
    #[command(flatten)]
    question: Question,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print every region, not only those that changed most
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    report: ReportArgs,
}

/// The flags that decide the result.
#[derive(clap::Args)]
pub struct Question {
    /// Exit with status 1 if time, measured energy or a large region or window grew by more than this, as in 5%
    #[arg(long, value_name = "PERCENT", value_parser = runs::percentage)]
    fail_over: Option<f64>,
    /// Gate this region or window however small it is; the first gives the runs' time if nothing else does
    #[arg(long, value_name = "NAME")]
    region: Vec<String>,
    #[command(flatten)]
    pub each: EachArgs,
}

impl Question {
    /// The runs of the paths from `first_new` on are the candidate's. If there are none, the last path's are.
    pub fn answer(&self, by_path: &[Vec<Run>], first_new: usize) -> anyhow::Result<Comparison> {
        let candidates = match by_path.split_at(first_new) {
            ([only], []) => {
                ensure!(
                    !only.iter().all(Run::is_repeat),
                    "{} are only repeats of one command; give the runs to compare them with too",
                    input::list_of(only)
                );
                1
            }
            ([.., last], []) => last.len(),
            (_, new) => new.iter().map(Vec::len).sum(),
        };
        let runs: Vec<_> = by_path.iter().flatten().collect();
        let new_runs = &runs[runs.len().saturating_sub(candidates)..];
        ensure!(
            candidates == 1
                || first_new < by_path.len()
                || new_runs.iter().all(|run| run.is_repeat()),
            "the last path holds {}; pick one with --run, or give it after --new if they are repeats",
            input::list_of(new_runs.iter().copied())
        );
        let mut settings = Settings::default();
        settings.fail_over = self.fail_over;
        settings.candidates = Some(candidates);
        settings.regions.clone_from(&self.region);
        settings.cores = self.each.cores();
        settings.simulated_days = self.each.lengths();
        Ok(Comparison::of(&runs, &self.each.options(), &settings)?)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let paths = [&args.paths[..], &args.new].concat();
    let by_path = args.question.each.load(&paths, args.report.naming())?;
    let comparison = args.question.answer(&by_path, args.paths.len())?;
    let document = || comparison.document(output::view(args.all));
    let plots = || {
        by_path
            .iter()
            .flatten()
            .last()
            .map(|candidate| charts::of_comparison(&comparison, candidate))
            .unwrap_or_default()
    };
    args.report.write(document, &comparison.warnings, plots)?;
    output::print(
        args.format,
        &comparison,
        &comparison.warnings,
        document,
        || comparison.csv(),
    )?;
    Ok(gate::conclude(
        comparison.verdict,
        comparison.gate(),
        &comparison.lead,
        args.format,
    ))
}
