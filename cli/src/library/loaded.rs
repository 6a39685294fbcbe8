//! What `show`, `report`, `view` and `export` make of one reading of some paths.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::export::{self, series_csv};
use sampler_core::load::Naming;
use sampler_core::present::charts::{self, Chart};
use sampler_core::present::show::{self, TableName, overview};
use sampler_core::present::table::{Table, View};
use sampler_core::present::{Document, methods, profiles};
use sampler_core::{Options, Run, Summary};

use super::flags;
use super::reading::{self, Stop};
use crate::input::{self, RunArgs};
use crate::show::{RowArgs, table_name};

/// A run, what was said of it, and its figures.
pub struct Loaded {
    run: Run,
    options: Options,
    summary: Summary,
}

/// Which of a run's tables of regions are wanted.
#[derive(Clone, Copy, PartialEq)]
#[expect(clippy::exhaustive_enums, reason = "it is not a public interface")]
pub enum Regions {
    /// Each one, as in the CSV.
    Each,
    /// Those that `show` prints, which stand for the whole run.
    Overall,
    /// Those of the first one's unit among them, with each segment's in place of a sum.
    BySegment,
}

/// The flags of `show` that choose what is printed.
#[derive(clap::Args)]
struct ShowArgs {
    #[arg(long)]
    flat: bool,
    #[arg(long, value_parser = table_name())]
    table: Option<TableName>,
    #[command(flatten)]
    rows: RowArgs,
}

impl Loaded {
    /// Reads these paths as `show` does with these flags.
    pub fn read(paths: &[PathBuf], flags: &[String], stop: &Stop) -> anyhow::Result<Self> {
        let args: RunArgs = flags::parse(flags)?;
        let run = reading::read(paths, Naming::AsGiven, stop)?;
        Self::new(args.time.choose(run)?, args.options())
    }

    pub fn new(run: Run, options: Options) -> anyhow::Result<Self> {
        let summary = Summary::of(&run, &options)?;
        Ok(Self {
            run,
            options,
            summary,
        })
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Each of the runs that it holds, if there are several.
    pub fn runs(&self) -> anyhow::Result<Vec<Self>> {
        let each = self.run.runs().iter();
        each.map(|run| Self::new(run.clone(), self.options.clone()))
            .collect()
    }

    /// What went wrong with the job, and then the summary's warnings.
    pub fn concerns(&self) -> Vec<String> {
        let problem = overview::problem(&self.summary.run);
        let problem = problem.map(|problem| format!("{}: {problem}", self.run.name()));
        let warnings = crate::output::first_warnings(&self.summary.warnings);
        problem.into_iter().chain(warnings).collect()
    }

    fn flat_summary(&self, is_flat: bool) -> anyhow::Result<Option<Summary>> {
        let mut options = self.options.clone();
        options.flat = true;
        Ok(is_flat
            .then(|| Summary::of(&self.run, &options))
            .transpose()?)
    }

    /// What `show` prints with these flags.
    pub fn document(&self, flags: &[String]) -> anyhow::Result<Document> {
        let args: ShowArgs = flags::parse(flags)?;
        let flat = self.flat_summary(args.flat)?;
        let summary = flat.as_ref().unwrap_or(&self.summary);
        let selection = args.rows.selection();
        Ok(match args.table {
            Some(name) => show::document_of_table(summary, name, &selection),
            None => show::document(summary, &selection),
        })
    }

    /// The pieces of the table that `show --table NAME --format csv` prints.
    pub fn table(&self, name: &str) -> anyhow::Result<Vec<Table>> {
        let found = TableName::ALL
            .into_iter()
            .find(|each| each.as_str() == name);
        let found = found.with_context(|| {
            let names = TableName::ALL.map(TableName::as_str).join(", ");
            format!("there is no table `{name}`; choose one of {names}")
        })?;
        Ok(found.tables(&self.summary, View::Csv))
    }

    /// The pieces of each wanted table of regions. The tables of one sum's segments count as one.
    pub fn regions(&self, wanted: Regions, is_flat: bool) -> anyhow::Result<Vec<Vec<Table>>> {
        let flat = self.flat_summary(is_flat)?;
        let summary = flat.as_ref().unwrap_or(&self.summary);
        let overall = profiles::worth_showing(summary)
            .into_iter()
            .map(|(_, table)| table);
        let groups: Vec<Vec<&ProfileSummary>> = match wanted {
            Regions::Each => vec![summary.profiles.iter().collect()],
            Regions::Overall => vec![overall.collect()],
            Regions::BySegment => {
                self.ensure_one_run()?;
                let mut tables: Vec<_> = overall.collect();
                let unit = tables.first().map(|table| table.unit);
                tables.retain(|table| Some(table.unit) == unit);
                tables
                    .into_iter()
                    .map(|table| parts_of(table, summary))
                    .collect()
            }
        };
        let pieces = |group: Vec<&ProfileSummary>| {
            let mut pieces = TableName::Regions.tables(summary, View::Csv);
            for table in group {
                pieces.extend(show::saved_regions(summary, table));
            }
            pieces
        };
        Ok(groups.into_iter().map(pieces).collect())
    }

    fn ensure_one_run(&self) -> anyhow::Result<()> {
        ensure!(
            self.run.runs().is_empty(),
            "{} holds {}; pick one with --run",
            self.run.name(),
            input::list_of(self.run.runs())
        );
        Ok(())
    }

    /// What `export --to series-csv` writes; none if there are no series.
    pub fn series_csv(&self) -> anyhow::Result<Option<String>> {
        let mut text = String::new();
        match series_csv::write(&self.run, &self.options, &mut text) {
            Ok(()) => Ok(Some(text)),
            Err(export::Error::Unsuitable(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// The paragraph for a paper.
    pub fn methods(&self) -> anyhow::Result<String> {
        self.ensure_one_run()?;
        methods::paragraph(&self.summary).with_context(|| {
            let name = self.run.name();
            format!("{name} was not recorded, so its hardware and energy are unknown; use `sampler record` or a Meter")
        })
    }

    /// The run with its options, and without the folders above it.
    pub(super) fn to_pass_on(&self) -> anyhow::Result<Run> {
        reading::from_bundle(self.run.name(), self.to_bundle()?)
    }

    /// All of it as text, for another process.
    pub fn to_bundle(&self) -> anyhow::Result<String> {
        reading::to_bundle(&self.run, &self.options)
    }

    pub fn from_bundle(name: &str, text: String) -> anyhow::Result<Self> {
        Self::new(reading::from_bundle(name, text)?, Options::default())
    }

    /// The plots of `report`.
    pub fn charts(&self) -> anyhow::Result<Vec<Chart>> {
        let run = self.to_pass_on()?;
        let summary = Summary::of(&run, &self.options)?;
        Ok(charts::of_run(&run, &self.options, &summary))
    }

    /// The page of `view`.
    pub fn page(&self) -> anyhow::Result<String> {
        reading::page(&self.to_pass_on()?.split(), &self.options)
    }

    /// Writes its bundle.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        Ok(sampler::save_bundle(&self.to_pass_on()?, path)?)
    }
}

fn parts_of<'a>(table: &'a ProfileSummary, summary: &'a Summary) -> Vec<&'a ProfileSummary> {
    if table.parts.is_empty() {
        return vec![table];
    }
    table
        .parts
        .iter()
        .map(|&index| &summary.profiles[index])
        .collect()
}
