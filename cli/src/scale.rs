//! `sampler scale`: speed-up, efficiency and cost by core count.

use std::path::PathBuf;

use sampler_core::Run;
use sampler_core::analysis::scale::Settings;
use sampler_core::present::{Scaling, charts};

use crate::compare::runs::{self, EachArgs};
use crate::output::{self, Format};
use crate::report::ReportArgs;
use sampler_core::present::table::View;

/// Work out speed-up, efficiency and cost by core count
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler scale n128/ n256/ n512/ --report report/
  sampler scale n*.txt --region CPL:RUN_LOOP --simulated 5d --efficiency 80%")]
pub struct Args {
    /// The runs, in any order; a path may hold several, and those with the same cores are repeats
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    question: Question,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print every region, not only those that limit scaling; in CSV, the regions in place of the runs
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    report: ReportArgs,
}

/// The flags that decide the result.
#[derive(clap::Args)]
pub struct Question {
    /// Take each run's time from the region of this name
    #[arg(long, value_name = "NAME")]
    region: Option<String>,
    /// The problem grew with the cores, so the ideal is an unchanged time
    #[arg(long)]
    weak: bool,
    /// The least efficiency worth having [default: 70%]
    #[arg(long, value_name = "PERCENT", value_parser = efficiency)]
    efficiency: Option<f64>,
    #[command(flatten)]
    pub each: EachArgs,
}

impl Question {
    pub fn answer(&self, by_path: &[Vec<Run>]) -> anyhow::Result<Scaling> {
        let mut options = self.each.options();
        options.region.clone_from(&self.region);
        let mut settings = Settings::default();
        settings.weak = self.weak;
        settings.efficiency = self.efficiency.unwrap_or(settings.efficiency);
        settings.cores = self.each.cores();
        settings.simulated_days = self.each.lengths();
        let runs: Vec<_> = by_path.iter().flatten().collect();
        Ok(Scaling::of(&runs, &options, &settings)?)
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let by_path = args.question.each.load(&args.paths, args.report.naming())?;
    let scaling = args.question.answer(&by_path)?;
    let document = || scaling.document(output::view(args.all));
    let csv = || {
        if args.all {
            scaling.saved_regions().csv()
        } else {
            scaling.runs_table(View::Csv).csv()
        }
    };
    args.report
        .write(document, &scaling.warnings, || charts::of_scaling(&scaling))?;
    output::print(args.format, &scaling, &scaling.warnings, document, || {
        [csv()]
    })
}

fn efficiency(text: &str) -> Result<f64, String> {
    let fraction = runs::percentage(text)
        .ok()
        .filter(|&fraction| fraction > 0.0 && fraction <= 1.0);
    fraction.ok_or_else(|| {
        "give a percentage above 0 and up to 100, with its sign, as in 70%".to_owned()
    })
}
