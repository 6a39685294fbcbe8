//! Reads the runs of each path, for `compare`, `trend`, `scale` and `layout`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::slice;

use anyhow::ensure;
use sampler_core::load::{self, Naming};
use sampler_core::model::Keep;
use sampler_core::{Options, Run};

use crate::input::{self, TimeArgs};

/// What the user knows of each run.
#[derive(clap::Args)]
pub struct EachArgs {
    /// The cores of each run in the order given, as in 1,2,4, where the files do not say or are wrong
    #[arg(
        long,
        value_name = "N,...",
        value_delimiter = ',',
        help_heading = "The run"
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    cores: Vec<u32>,
    /// Like --simulated, for runs that differ: one length for each, as in 5d,10d
    #[arg(
        long,
        value_name = "LENGTH,...",
        value_delimiter = ',',
        help_heading = "The run"
    )]
    #[arg(value_parser = input::simulated_days, conflicts_with = "simulated")]
    lengths: Vec<f64>,
    #[command(flatten)]
    time: TimeArgs,
}

impl EachArgs {
    pub fn options(&self) -> Options {
        self.time.options()
    }

    pub fn cores(&self) -> Vec<Option<u32>> {
        self.cores.iter().copied().map(Some).collect()
    }

    pub fn lengths(&self) -> Vec<Option<f64>> {
        self.lengths.iter().copied().map(Some).collect()
    }

    /// The runs of each path. If two have one name, as `a/run.json` and `b/run.json` do, all are named by their paths.
    pub fn load(&self, paths: &[PathBuf], naming: Naming) -> anyhow::Result<Vec<Vec<Run>>> {
        let from_standard_input = paths.iter().filter(|path| path.as_os_str() == "-").count();
        ensure!(
            from_standard_input < 2,
            "standard input holds only one run; give the others as files"
        );
        let read = |path| self.choose(input::load(slice::from_ref(path), naming, Keep::Totals)?);
        let mut by_path = paths.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
        name_apart(&mut by_path, || load::distinct_names(paths, naming));
        Ok(by_path)
    }

    /// The runs that `--run` and `--segments` leave of one path's.
    pub fn choose(&self, all: Run) -> anyhow::Result<Vec<Run>> {
        self.time.choose_each(all)
    }
}

/// If two runs have one name, names all by their paths' `labels`.
pub fn name_apart(by_path: &mut [Vec<Run>], labels: impl FnOnce() -> Vec<String>) {
    let names: BTreeSet<_> = by_path.iter().flatten().map(Run::name).collect();
    if names.len() == by_path.iter().map(Vec::len).sum::<usize>() {
        return;
    }
    for (runs, label) in by_path.iter_mut().zip(labels()) {
        match &mut runs[..] {
            [only] => only.rename(&label),
            several => {
                for run in several {
                    run.rename(&format!("{label}/{}", run.name()));
                }
            }
        }
    }
}

/// `5%` as 0.05. A bare number is refused, since 0.5 and 5 could each mean two things.
pub fn percentage(text: &str) -> Result<f64, String> {
    let number = text
        .trim()
        .strip_suffix('%')
        .and_then(|number| number.trim().parse::<f64>().ok());
    let fraction = number
        .filter(|number| number.is_finite() && *number >= 0.0)
        .map(|number| number / 100.0);
    fraction.ok_or_else(|| "give a percentage with its sign, as in 5%".to_owned())
}
