//! `sampler layout`: how to share cores between a coupled model's components.

use std::path::PathBuf;

use sampler_core::Run;
use sampler_core::analysis::layout::Settings;
use sampler_core::present::table::View;
use sampler_core::present::{Layout, charts};

use crate::compare::runs::EachArgs;
use crate::output::{self, Format};
use crate::report::ReportArgs;

/// Advise how to share cores between a coupled model's components
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler layout timing/ --budget 4096
  sampler layout small.summary large.summary --node-size 104 --set OCN=416")]
pub struct Args {
    /// Runs of one model on any layouts; the last is the one to change
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    question: Question,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print every component's ranks for each budget; in CSV, the budgets in place of the components
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    report: ReportArgs,
}

/// The flags that decide the result.
#[derive(clap::Args)]
pub struct Question {
    /// The most cores to use [default: the last run's]
    #[arg(long, value_name = "CORES")]
    budget: Option<u32>,
    /// The cores of a node, where the files do not say or are wrong
    #[arg(long, value_name = "N")]
    node_size: Option<u32>,
    /// Only predict the last run's layout with these ranks, as in OCN=384; may be repeated
    #[arg(long, value_name = "NAME=RANKS", value_delimiter = ',', value_parser = name_and_ranks)]
    set: Vec<(String, u32)>,
    #[command(flatten)]
    pub each: EachArgs,
}

impl Question {
    pub fn answer(&self, by_path: &[Vec<Run>]) -> anyhow::Result<Layout> {
        let mut settings = Settings::default();
        settings.budget = self.budget;
        settings.node_size = self.node_size;
        settings.set.clone_from(&self.set);
        settings.cores = self.each.cores();
        settings.simulated_days = self.each.lengths();
        let runs: Vec<_> = by_path.iter().flatten().collect();
        Ok(Layout::of(&runs, &self.each.options(), &settings)?)
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let by_path = args.question.each.load(&args.paths, args.report.naming())?;
    let layout = args.question.answer(&by_path)?;
    let document = || layout.document(output::view(args.all));
    let csv = || match args.all {
        true => [layout.plans_table(View::Csv).csv()],
        false => [layout.components_table().csv()],
    };
    args.report
        .write(document, &layout.warnings, || charts::of_layout(&layout))?;
    output::print(args.format, &layout, &layout.warnings, document, csv)
}

fn name_and_ranks(text: &str) -> Result<(String, u32), &'static str> {
    let parts = text.rsplit_once('=');
    let read =
        parts.and_then(|(name, ranks)| Some((name.trim().to_owned(), ranks.trim().parse().ok()?)));
    read.ok_or("give a component and its ranks, as in OCN=384")
}
