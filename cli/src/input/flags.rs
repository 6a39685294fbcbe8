//! The flags of every command that summarises a run.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Context;
use sampler_core::formats::read::Keep;
use sampler_core::load::Naming;
use sampler_core::{Options, Run};

use super::pick::pick;
use crate::record::settings::ModelArgs;

/// What commands that read one run take.
#[derive(clap::Args)]
pub struct RunArgs {
    /// The cores that the run had, where its files do not say or are wrong
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "The run")]
    cores: Option<u32>,
    /// Take the run's time from the region of this name
    #[arg(long, value_name = "NAME", help_heading = "The run")]
    region: Option<String>,
    #[command(flatten)]
    pub time: TimeArgs,
}

/// The part of [`RunArgs`] that `compare`, `trend` and `scale` share; they give `--cores` and `--region` their own meanings.
#[derive(clap::Args)]
pub struct TimeArgs {
    /// Where a path holds several runs, only the one of this name, or of a name with this in it; may be repeated
    #[arg(long, value_name = "NAME", help_heading = "The run")]
    run: Vec<String>,
    /// The model time that each segment covers, as in 6h, 30d or 1y (of 365 days)
    #[arg(long, value_name = "LENGTH", value_parser = simulated_days, help_heading = "The run")]
    simulated: Option<f64>,
    /// Only these segments, as in 3, 1..19 (both included), 1.. or 0,4..6
    #[arg(long, value_name = "RANGE", value_parser = segment_range, value_delimiter = ',', help_heading = "The run")]
    segments: Vec<RangeInclusive<u32>>,
    #[command(flatten)]
    model: ModelArgs,
}

impl RunArgs {
    pub fn options(&self) -> Options {
        let mut options = self.time.options();
        options.cores = self.cores;
        options.region.clone_from(&self.region);
        options
    }

    /// Reads all these paths together, under names that tell nothing of the folders above them.
    pub fn load(&self, paths: &[PathBuf], keep: Keep) -> anyhow::Result<Run> {
        self.time.load(paths, Naming::WithoutParents, keep)
    }

    /// [`load`](Self::load) for a result that is only printed, and so names files as the user did.
    pub fn load_to_print(&self, paths: &[PathBuf], keep: Keep) -> anyhow::Result<Run> {
        self.time.load(paths, Naming::AsGiven, keep)
    }
}

impl TimeArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.simulated_days = self.simulated;
        options.model = self.model.settings();
        options
    }

    /// Reads all these paths together. Of several runs, it keeps those that `--run` names.
    pub fn load(&self, paths: &[PathBuf], naming: Naming, keep: Keep) -> anyhow::Result<Run> {
        self.choose(super::load(paths, naming, keep)?)
    }

    /// What `--run` and `--segments` leave.
    pub fn choose(&self, all: Run) -> anyhow::Result<Run> {
        self.select(pick(all, &self.run)?)
    }

    /// Like [`choose`](Self::choose), but a single run is kept whatever `--run` says.
    pub fn choose_each(&self, mut run: Run) -> anyhow::Result<Vec<Run>> {
        if !run.runs().is_empty() {
            run = pick(run, &self.run)?;
        }
        Ok(self.select(run)?.split())
    }

    fn select(&self, run: Run) -> anyhow::Result<Run> {
        if self.segments.is_empty() {
            return Ok(run);
        }
        let segments = || run.runs().iter().chain([&run]).flat_map(Run::segments);
        let numbers = || segments().map(|segment| segment.number);
        let name = run.name().to_owned();
        let first = numbers().min().unwrap_or(0);
        let last = numbers().max().unwrap_or(0);
        run.select(&self.segments).with_context(|| {
            format!("--segments selects nothing that has a table; the segments of {name} that do are among {first} to {last}")
        })
    }
}

/// Reads a length of model time, such as `30d`, as days.
pub fn simulated_days(text: &str) -> Result<f64, String> {
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let days_in_unit = match unit {
        "s" => Some(1.0 / 86_400.0),
        "h" => Some(1.0 / 24.0),
        "d" => Some(1.0),
        "y" => Some(365.0),
        _ => None,
    };
    let days = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(days_in_unit)
        .map(|(number, days)| number * days);
    days.filter(|days| days.is_finite() && *days > 0.0)
        .ok_or_else(|| "give a positive number and s, h, d or y, as in 30d or 0.5y".to_owned())
}

fn segment_range(text: &str) -> Result<RangeInclusive<u32>, String> {
    Run::segment_range(text)
        .ok_or_else(|| "give a number or a rising range, as in 3, 1..19 or 1..".to_owned())
}
