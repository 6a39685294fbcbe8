//! `record --repeat`: the command that records each repeat, and what is said of them.

use std::ffi::OsString;

use anyhow::Context;
use sampler::Outcome;
use sampler_core::model::recording::Repeat;
use sampler_core::present::show;
use sampler_core::present::text::duration;
use sampler_core::{Options, Summary};

use crate::output;

/// Each repeat looks at the files of those before it.
pub const MOST: i64 = 1000;

/// This process's own command, with the repeat that it is to record.
pub fn recorder() -> anyhow::Result<impl Fn(&Repeat) -> Vec<OsString>> {
    let program =
        std::env::current_exe().context("cannot find the sampler program to run again")?;
    Ok(move |repeat: &Repeat| {
        let flag = format!("--repeat-of={}:{}", repeat.series, repeat.number);
        let mut words = vec![program.clone().into(), "record".into(), flag.into()];
        words.extend(std::env::args_os().skip(2));
        words
    })
}

/// Reads the flag that [`recorder`] writes.
pub fn parse(text: &str) -> Result<Repeat, &'static str> {
    let parts = text.split_once(':');
    let repeat =
        parts.and_then(|(series, number)| Some(Repeat::new(series.into(), number.parse().ok()?)));
    repeat.ok_or("use --repeat")
}

pub fn report_one(repeat: &Repeat, count: u32, outcome: &Outcome) {
    let summary = outcome
        .run
        .as_ref()
        .and_then(|run| Summary::of(run, &Options::default()).ok());
    let time = summary
        .and_then(|summary| summary.run.seconds)
        .map_or("an unknown time".into(), duration);
    let failure = match outcome.status {
        0 => String::new(),
        status => format!(", and ended with status {status}"),
    };
    output::note(&format!(
        "sampler: repeat {} of {count} took {time}{failure}",
        repeat.number
    ));
}

pub fn report_all(outcome: &Outcome) {
    // Where nothing was recorded, the first repeat has said why.
    let Some(summary) = outcome.run.as_ref().and_then(super::summary) else {
        return;
    };
    let mut document = show::after_recording(&summary);
    document.facts([super::saved_fact(outcome.saved.as_deref())]);
    output::print_aside(&document);
}
