//! `sampler trend`: when a history of runs changed, and a gate for nightly jobs.

use std::path::PathBuf;
use std::process::ExitCode;

use sampler_core::Run;
use sampler_core::analysis::trend::Settings;
use sampler_core::present::table::View;
use sampler_core::present::{Trend, charts};

use crate::compare::gate;
use crate::compare::runs::{self, EachArgs};
use crate::output::{self, Format};
use crate::report::ReportArgs;

/// Find when a history of runs became slower or faster, and through which region
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 passed, 1 the gate failed, 2 it has no verdict, or the runs could not be read.

Example:
  sampler trend history/*.json --fail-over 5% --report report/
  sampler trend timing/ --region OCN"
)]
pub struct Args {
    /// The runs, by their own dates if all have one and else in this order; one run stands for its segments
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    question: Question,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print every run and step of a long history
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    report: ReportArgs,
}

/// The flags that decide the result.
#[derive(clap::Args)]
pub struct Question {
    /// Follow the region or the marked window of this name, and not the whole run
    #[arg(long, value_name = "NAME")]
    region: Option<String>,
    /// Exit with status 1 if the latest level of time or measured energy is more than this above the first, as in 5%
    #[arg(long, value_name = "PERCENT", value_parser = runs::percentage)]
    fail_over: Option<f64>,
    #[command(flatten)]
    pub each: EachArgs,
}

impl Question {
    pub fn answer(&self, by_path: &[Vec<Run>]) -> anyhow::Result<Trend> {
        let mut options = self.each.options();
        options.region.clone_from(&self.region);
        let mut settings = Settings::default();
        settings.fail_over = self.fail_over;
        settings.cores = self.each.cores();
        settings.simulated_days = self.each.lengths();
        let runs: Vec<_> = by_path.iter().flatten().collect();
        Ok(Trend::of(&runs, &options, &settings)?)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let by_path = args.question.each.load(&args.paths, args.report.naming())?;
    let trend = args.question.answer(&by_path)?;
    let document = || trend.document(output::view(args.all));
    args.report
        .write(document, &trend.warnings, || charts::of_trend(&trend))?;
    let csv = || [trend.runs_table(View::Csv).csv()];
    output::print(args.format, &trend, &trend.warnings, document, csv)?;
    Ok(gate::conclude(
        trend.verdict,
        trend.gate(),
        &trend.lead,
        args.format,
    ))
}
