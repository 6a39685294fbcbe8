//! `sampler show`: the summary of one run.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sampler_core::Summary;
use sampler_core::model::Keep;
use sampler_core::present::show::{self, Selection, TableName};

use crate::input::RunArgs;
use crate::output::{self, Format};

/// Print where a run's time and energy went
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler show run.json
  sampler show archive/ --segments 1..19 --flat
  sampler show run.json --table windows
  sampler show ESMF_Profile.summary --filter halo --format csv")]
pub struct Args {
    /// Logs, bundles, journals, folders or archives, read together; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Merge the regions of one name, wherever they are in the tree
    #[arg(long)]
    flat: bool,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print only this table; without it, CSV has the first of these that the run has
    #[arg(long, value_name = "TABLE", value_parser = table_name())]
    table: Option<TableName>,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// Which rows to print.
#[derive(clap::Args)]
#[command(next_help_heading = "Rows")]
pub struct RowArgs {
    /// Print every row, not only those that matter most
    #[arg(short, long)]
    all: bool,
    /// Print this many rows of each profile
    #[arg(long, value_name = "N", conflicts_with = "all")]
    top: Option<usize>,
    /// Print this many levels of a tree
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Print the regions whose names hold this text, in any case, and their parents
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

impl RowArgs {
    pub fn selection(self) -> Selection {
        let mut selection = Selection::default();
        selection.all = self.all;
        selection.top = self.top;
        selection.depth = self.depth;
        selection.filter = self.filter;
        selection
    }
}

pub fn table_name() -> impl TypedValueParser<Value = TableName> {
    let values = TableName::ALL.map(|name| PossibleValue::new(name.as_str()).help(name.about()));
    PossibleValuesParser::new(values).try_map(|text| {
        let found = TableName::ALL
            .into_iter()
            .find(|name| name.as_str() == text);
        found.ok_or("there is no such table")
    })
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let run = args.run.load_to_print(&args.paths, Keep::Totals)?;
    let mut options = args.run.options();
    options.flat = args.flat;
    let selection = args.rows.selection();
    let mut summary = Summary::of(&run, &options)?;
    if matches!(args.format, Format::Json | Format::Csv) {
        selection.prune(&mut summary);
    }
    let document = || match args.table {
        Some(name) => show::document_of_table(&summary, name, &selection),
        None => show::document(&summary, &selection),
    };
    let csv = || {
        let name = args.table.unwrap_or_else(|| TableName::first_of(&summary));
        name.csv(&summary)
    };
    let printed = if args.format == Format::Json {
        output::print_summary_json(&mut summary)
    } else {
        output::print(args.format, &summary, &summary.warnings, document, || {
            [csv()]
        })
    };
    // The process is about to end, and freeing a large profile row by row takes a tenth of the time.
    std::mem::forget((run, summary));
    printed
}
