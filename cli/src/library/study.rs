//! What `compare`, `scale`, `trend` and `layout` make of paths, and of runs that are loaded already.

use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

use anyhow::{bail, ensure};
use sampler_core::load::{self, Naming};
use sampler_core::model::Given;
use sampler_core::present::charts::{self, Chart};
use sampler_core::present::table::{Table, View};
use sampler_core::present::{Comparison, Document, Layout, Scaling, Trend};
use sampler_core::{Options, Run};
use serde::Serialize;

use super::reading::{self, Stop};
use super::{Loaded, flags};
use crate::compare::runs::{EachArgs, name_apart};
use crate::{compare, layout, output, scale, trend};

/// What stands for one path of a command.
#[expect(clippy::exhaustive_enums, reason = "it is not a public interface")]
pub enum Source {
    Path(PathBuf),
    Loaded(Arc<Loaded>),
}

/// A command's result, whose JSON is the command's.
#[derive(Serialize)]
#[serde(untagged)]
#[expect(clippy::exhaustive_enums, reason = "it is not a public interface")]
pub enum Answer {
    Comparison(Box<Comparison>),
    Scaling(Box<Scaling>),
    Trend(Box<Trend>),
    Layout(Box<Layout>),
}

/// A result, and the runs that it is of.
pub struct Study {
    pub answer: Answer,
    runs: Vec<Run>,
    options: Options,
}

/// Results are drawn and passed on, so their runs are named as in a report.
fn read(sources: &[Source], each: &EachArgs, stop: &Stop) -> anyhow::Result<Vec<Vec<Run>>> {
    ensure!(
        !sources.is_empty(),
        "there are no runs; give paths or runs, and check any pattern that found them"
    );
    let mut by_source = Vec::new();
    let mut paths = Vec::new();
    for (number, source) in (1..).zip(sources) {
        let (run, path) = match source {
            Source::Path(path) => {
                let run = reading::read(slice::from_ref(path), Naming::WithoutParents, stop)?;
                (run, path.clone())
            }
            Source::Loaded(loaded) => {
                let run = loaded.to_pass_on()?;
                let label = format!("{}#{number}", run.name());
                (run, label.into())
            }
        };
        by_source.push(each.choose(run)?);
        paths.push(path);
    }
    name_apart(&mut by_source, || {
        load::distinct_names(&paths, Naming::WithoutParents)
    });
    Ok(by_source)
}

impl Study {
    /// The sources from `first_new` on are those of `--new`.
    pub fn compare(
        sources: &[Source],
        first_new: usize,
        flags: &[String],
        stop: &Stop,
    ) -> anyhow::Result<Self> {
        let question: compare::Question = flags::parse(flags)?;
        let runs = read(sources, &question.each, stop)?;
        let answer = question.answer(&runs, first_new.min(runs.len()))?;
        Ok(Self::new(
            Answer::Comparison(answer.into()),
            runs,
            &question.each,
        ))
    }

    pub fn scale(sources: &[Source], flags: &[String], stop: &Stop) -> anyhow::Result<Self> {
        let question: scale::Question = flags::parse(flags)?;
        let runs = read(sources, &question.each, stop)?;
        let answer = question.answer(&runs)?;
        Ok(Self::new(
            Answer::Scaling(answer.into()),
            runs,
            &question.each,
        ))
    }

    pub fn trend(sources: &[Source], flags: &[String], stop: &Stop) -> anyhow::Result<Self> {
        let question: trend::Question = flags::parse(flags)?;
        let runs = read(sources, &question.each, stop)?;
        let answer = question.answer(&runs)?;
        Ok(Self::new(
            Answer::Trend(answer.into()),
            runs,
            &question.each,
        ))
    }

    pub fn layout(sources: &[Source], flags: &[String], stop: &Stop) -> anyhow::Result<Self> {
        let question: layout::Question = flags::parse(flags)?;
        let runs = read(sources, &question.each, stop)?;
        let answer = Answer::Layout(question.answer(&runs)?.into());
        Ok(Self::new(answer, runs, &question.each))
    }

    fn new(answer: Answer, by_source: Vec<Vec<Run>>, each: &EachArgs) -> Self {
        let mut runs: Vec<_> = by_source.into_iter().flatten().collect();
        // The page must know what the flags said of each.
        let (cores, lengths) = (each.cores(), each.lengths());
        for (index, run) in runs.iter_mut().enumerate() {
            let mut given = Given::default();
            given.cores = cores.get(index).copied().flatten();
            given.simulated_days = lengths.get(index).copied().flatten();
            run.give(&given);
        }
        let options = each.options();
        Self {
            answer,
            runs,
            options,
        }
    }

    pub fn warnings(&self) -> &[String] {
        match &self.answer {
            Answer::Comparison(comparison) => &comparison.warnings,
            Answer::Scaling(scaling) => &scaling.warnings,
            Answer::Trend(trend) => &trend.warnings,
            Answer::Layout(layout) => &layout.warnings,
        }
    }

    /// The warnings that a command prints.
    pub fn concerns(&self) -> Vec<String> {
        output::first_warnings(self.warnings())
    }

    /// What the command prints, with or without `--all`.
    pub fn document(&self, all: bool) -> Document {
        let view = output::view(all);
        match &self.answer {
            Answer::Comparison(comparison) => comparison.document(view),
            Answer::Scaling(scaling) => scaling.document(view),
            Answer::Trend(trend) => trend.document(view),
            Answer::Layout(layout) => layout.document(view),
        }
    }

    pub fn table(&self, name: &str) -> anyhow::Result<Table> {
        Ok(match (&self.answer, name) {
            (Answer::Comparison(comparison), "changes") => comparison.saved_table(),
            (Answer::Scaling(scaling), "runs") => scaling.runs_table(View::Csv),
            (Answer::Scaling(scaling), "regions") => scaling.saved_regions(),
            (Answer::Trend(trend), "runs") => trend.runs_table(View::Csv),
            (Answer::Trend(trend), "steps") => trend.steps_table(View::Csv),
            (Answer::Layout(layout), "components") => layout.components_table(),
            (Answer::Layout(layout), "layouts") => layout.plans_table(View::Csv),
            _ => bail!("this result has no table `{name}`"),
        })
    }

    /// The plots of `--report`.
    pub fn charts(&self) -> Vec<Chart> {
        let charts = match (&self.answer, self.runs.last()) {
            (Answer::Comparison(comparison), Some(last)) => charts::of_comparison(comparison, last),
            (Answer::Comparison(_), None) => Vec::new(),
            (Answer::Scaling(scaling), _) => charts::of_scaling(scaling),
            (Answer::Trend(trend), _) => charts::of_trend(trend),
            (Answer::Layout(layout), _) => charts::of_layout(layout),
        };
        charts::with_caveats(charts, self.warnings())
    }

    /// The page of `view --each`.
    pub fn page(&self) -> anyhow::Result<String> {
        reading::page(&self.runs, &self.options)
    }
}
