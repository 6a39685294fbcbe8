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
  sampler scale n*.txt --region CPL:RUN_LOOP --simulated 5d --efficiency 80%
  sampler scale old/ new/ --configurations old,new --years 500 --node-size 128")]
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
    /// Add what this many simulated years would take, in core-hours and node-hours
    #[arg(long, value_name = "N", value_parser = years)]
    years: Option<f64>,
    /// The cores of a node, where the files do not say; the throughput is then drawn against nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    node_size: Option<u32>,
    /// A name for each path, as in old,old,new,new; each name is a curve of its own
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    configurations: Vec<String>,
    /// Draw this region or component against its own cores; may be repeated
    #[arg(long, value_name = "NAME")]
    plot: Vec<String>,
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
        settings.years = self.years;
        settings.node_size = self.node_size;
        settings.plot.clone_from(&self.plot);
        settings.configurations = if self.configurations.len() == by_path.len() {
            let by_path = self.configurations.iter().zip(by_path);
            by_path
                .flat_map(|(name, runs)| vec![name.clone(); runs.len()])
                .collect()
        } else {
            self.configurations.clone()
        };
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

fn years(text: &str) -> Result<f64, &'static str> {
    let years = text
        .parse()
        .ok()
        .filter(|years| (1e-9..1e9).contains(years));
    years.ok_or("give a number of years above 0, as in 500")
}

fn efficiency(text: &str) -> Result<f64, String> {
    let fraction = runs::percentage(text)
        .ok()
        .filter(|&fraction| fraction > 0.0 && fraction <= 1.0);
    fraction.ok_or_else(|| {
        "give a percentage above 0 and up to 100, with its sign, as in 70%".to_owned()
    })
}
