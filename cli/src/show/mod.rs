//! `sampler show`: the summary of one run.

mod clusters;
mod coupling;
pub mod energy;
mod overview;
mod regions;
mod series;
pub mod usage;

use std::path::PathBuf;

use sampler_core::Summary;
use sampler_core::formats::read::Keep;

pub use self::regions::Selection;
use crate::input::RunArgs;
use crate::output::{self, Csv, Format, Page};

/// Print where a run's time and energy went
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler show run.json
  sampler show archive/ --segments 1..19 --flat
  sampler show ESMF_Profile.summary --filter halo --format csv")]
pub struct Args {
    /// Logs, bundles, journals, folders or archives, together one run; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Merge the regions of one name, wherever they are in the tree
    #[arg(long)]
    flat: bool,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The table that --format csv prints [default: the first of these that the run has]
    #[arg(long, value_enum, value_name = "TABLE")]
    table: Option<CsvTable>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CsvTable {
    /// Each region of each profile
    Regions,
    /// Each occurrence of each marked window
    Windows,
    /// Each component's energy
    Energy,
    /// Each series in four figures
    Series,
    /// Each operator of each cluster's busiest member
    Operators,
    /// Each member of each cluster
    Members,
    /// Each segment
    Segments,
}

/// How much of each table to print.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What a person can read at once.
    Brief,
    /// Every row.
    All,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let run = args.run.load(&args.paths, Keep::Totals)?;
    let mut options = args.run.options();
    options.flat = args.flat;
    let mut summary = Summary::of(&run, &options)?;
    let format = if args.table.is_some() && args.format == Format::Table {
        Format::Csv
    } else {
        args.format
    };
    if matches!(format, Format::Json | Format::Csv) {
        args.selection.prune(&mut summary);
    }
    let printed = output::print(
        format,
        &summary,
        &summary.warnings,
        || page(&summary, &args.selection),
        || csv(&summary, args.table),
    );
    // The process is about to end, and freeing a large profile row by row takes a tenth of the time.
    std::mem::forget((run, summary));
    printed
}

/// The whole summary as a page.
pub fn page(summary: &Summary, selection: &Selection) -> Page {
    let (mut page, detail) = (Page::default(), selection.detail());
    overview::add(&mut page, summary, detail);
    usage::add(&mut page, summary, detail);
    energy::add(&mut page, summary, detail);
    overview::add_segments(&mut page, summary, detail);
    coupling::add(&mut page, summary, detail);
    clusters::add(&mut page, summary, detail);
    regions::add(&mut page, summary, selection);
    series::add(&mut page, summary, detail);
    page
}

fn csv(summary: &Summary, table: Option<CsvTable>) -> Csv {
    let one = |table: &CsvTable| match table {
        CsvTable::Regions => regions::csv(summary),
        CsvTable::Windows => energy::windows_csv(summary),
        CsvTable::Energy => energy::csv(summary),
        CsvTable::Series => series::csv(summary),
        CsvTable::Operators => clusters::operators_csv(summary),
        CsvTable::Members => clusters::members_csv(summary),
        CsvTable::Segments => overview::segments_csv(summary),
    };
    let first_with_rows = || {
        let mut tables = <CsvTable as clap::ValueEnum>::value_variants()
            .iter()
            .map(one);
        tables.find(|csv| csv.text().lines().nth(1).is_some())
    };
    let default = || {
        if summary.profiles.is_empty() {
            first_with_rows()
        } else {
            None
        }
    };
    table
        .as_ref()
        .map(one)
        .or_else(default)
        .unwrap_or_else(|| regions::csv(summary))
}
