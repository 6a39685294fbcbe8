//! `sampler compare`: what changed between runs, and a gate for CI.

pub mod runs;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use sampler_core::analysis::compare::{Settings, Verdict};
use sampler_core::present::Comparison;
use sampler_core::present::charts;

use self::runs::EachArgs;
use crate::input;
use crate::output::{self, Format};
use crate::report::ReportArgs;

/// Say what changed between runs, and fail on a real slowdown
#[derive(clap::Args)]
#[command(override_usage = "sampler compare [OPTIONS] <BASE>... <NEW>")]
#[command(
    after_help = "Exit status: 0 passed, 1 the gate failed, 2 the runs could not be compared.

Example:
  sampler compare before.json after.json
  sampler compare main-1.json main-2.json main-3.json new.json --fail-over 5% --report report/"
)]
pub struct Args {
    /// The last run is the candidate, and the others are repeats of the baseline; a path may hold several
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with status 1 if time, measured energy or a large region grew by more than this, as in 5%
    #[arg(long, value_name = "PERCENT", value_parser = runs::percentage)]
    fail_over: Option<f64>,
    /// Gate this region however small it is; the first gives the runs' time if nothing else does
    #[arg(long, value_name = "NAME")]
    region: Vec<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print every region, not only those that changed most
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    each: EachArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let by_path = args.each.load(&args.paths, args.report.naming())?;
    if let ([_, .., candidates], Some(path)) = (&by_path[..], args.paths.last()) {
        ensure!(
            candidates.len() == 1,
            "the candidate must be one run, but {} holds {}; pick one with --run",
            path.display(),
            input::list_of(candidates)
        );
    }
    let runs: Vec<_> = by_path.into_iter().flatten().collect();
    let mut settings = Settings::default();
    settings.fail_over = args.fail_over;
    settings.regions = args.region;
    settings.cores = args.each.cores();
    settings.simulated_days = args.each.lengths();
    let comparison = Comparison::of(
        &runs.iter().collect::<Vec<_>>(),
        &args.each.options(),
        &settings,
    )?;
    let document = || comparison.document(output::view(args.all));
    let plots = || {
        runs.last()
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
    let failed = comparison.verdict == Verdict::Regression;
    if failed && matches!(args.format, Format::Json | Format::Csv) {
        output::note(&format!("The gate failed. {}", comparison.lead));
    }
    Ok(if failed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
