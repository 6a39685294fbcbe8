//! Regions and windows in speedscope's JSON, as its `src/lib/file-format-spec.ts` defines it.

pub(super) mod nesting;

use core::fmt::{self, Write};

use serde::Serialize;

use self::nesting::{Span, lanes};
use super::Error;
use crate::analysis::summary::{Options, ProfileSummary};
use crate::model::Run;
use crate::model::format::Unit;
use crate::prelude::*;
use crate::present::Summary;
use crate::present::charts::flame_layout::{Measure, Width, widths};

/// Writes a profile for each table that stands for the run, and a timeline of its windows.
pub fn write(run: &Run, options: &Options, out: &mut dyn Write) -> Result<(), Error> {
    let summary = summarise(run, options)?;
    let tables = summary
        .overall()
        .into_iter()
        .map(|table| (table, weights(table)));
    let mut tables: Vec<_> = tables
        .filter(|(_, widths)| widths.iter().any(|width| width.own > 0.0))
        .collect();
    // The first profile is the one that opens.
    tables.sort_by_key(|(table, _)| !table.tree);
    let lanes = lanes(&summary);
    if tables.is_empty() && lanes.is_empty() {
        let name = run.name();
        return Err(Error::Unsuitable(format!(
            "{name} has no timed regions or windows; --to trace holds its series"
        )));
    }
    let (name, version) = (json(run.name())?, env!("CARGO_PKG_VERSION"));
    write!(
        out,
        r#"{{"$schema":"https://www.speedscope.app/file-format-schema.json","#
    )?;
    write!(
        out,
        r#""exporter":"sampler@{version}","name":{name},"activeProfileIndex":0,"profiles":["#
    )?;
    let mut frames = Frames::default();
    let mut separator = "\n";
    for (table, widths) in &tables {
        out.write_str(separator)?;
        separator = ",\n";
        sampled(table, widths, &mut frames, out)?;
    }
    for (index, lane) in lanes.iter().enumerate() {
        out.write_str(separator)?;
        separator = ",\n";
        let name = if index == 0 {
            "Windows".into()
        } else {
            format!("Windows that overlap others ({index})")
        };
        evented(&name, lane, &mut frames, out)?;
    }
    Ok(writeln!(
        out,
        "\n],\"shared\":{{\"frames\":{}}}}}",
        json(&frames.list)?
    )?)
}

pub(super) fn summarise(run: &Run, options: &Options) -> Result<Summary, Error> {
    let mut options = options.clone();
    options.flat = false;
    Summary::of(run, &options).map_err(|error| Error::Unsuitable(error.to_string()))
}

pub(super) fn json(value: &(impl Serialize + ?Sized)) -> Result<String, fmt::Error> {
    serde_json::to_string(value).map_err(|_| fmt::Error)
}

#[derive(Serialize)]
struct Frame<'a> {
    name: &'a str,
}

/// One frame for each name, so that speedscope's Sandwich view adds up a region wherever it occurs.
#[derive(Default)]
struct Frames<'a> {
    list: Vec<Frame<'a>>,
    indices: BTreeMap<&'a str, usize>,
}

impl<'a> Frames<'a> {
    fn index(&mut self, name: &'a str) -> usize {
        let next = self.list.len();
        let index = *self.indices.entry(name).or_insert(next);
        if index == next {
            self.list.push(Frame { name });
        }
        index
    }
}

/// Only a tree needs rank-seconds. A list keeps the seconds that its file shows.
fn weights(table: &ProfileSummary) -> Vec<Width> {
    if table.tree {
        return widths(&table.regions, Measure::Time);
    }
    let times = table
        .regions
        .iter()
        .map(|row| row.typical().filter(|time| time.is_finite()).unwrap_or(0.0));
    times
        .map(|time| Width {
            parent: None,
            total: time,
            own: time,
        })
        .collect()
}

fn sampled<'a>(
    table: &'a ProfileSummary,
    widths: &[Width],
    frames: &mut Frames<'a>,
    out: &mut dyn Write,
) -> fmt::Result {
    let (unit, remark) = match (table.format.spec().unit, table.tree) {
        (Unit::Seconds, true)
            if table
                .regions
                .iter()
                .any(|row| row.rank_seconds() != row.typical()) =>
        {
            ("seconds", ", all ranks added")
        }
        (Unit::Seconds, true) => ("seconds", ""),
        (Unit::Seconds, false) => ("seconds", ", timers that overlap and do not add up"),
        (Unit::Samples, _) => ("none", ", in samples"),
    };
    let name = json(&format!("{}{remark}", table.title()))?;
    write!(
        out,
        r#"{{"type":"sampled","name":{name},"unit":"{unit}","samples":["#
    )?;
    let (mut stack, mut weights) = (Vec::new(), Vec::new());
    for (row, width) in table.regions.iter().zip(widths) {
        stack.truncate(row.depth as usize);
        stack.push(frames.index(&row.name));
        if width.own > 0.0 {
            write!(
                out,
                "{}{}",
                if weights.is_empty() { "" } else { "," },
                json(&stack)?
            )?;
            weights.push(width.own);
        }
    }
    let end = json(&weights.iter().sum::<f64>())?;
    write!(
        out,
        r#"],"weights":{},"startValue":0,"endValue":{end}}}"#,
        json(&weights)?
    )
}

fn evented<'a>(
    name: &str,
    lane: &[Span<'a>],
    frames: &mut Frames<'a>,
    out: &mut dyn Write,
) -> fmt::Result {
    let end = lane.iter().map(|span| span.end).max().unwrap_or(0);
    write!(
        out,
        r#"{{"type":"evented","name":"{name}","unit":"microseconds","startValue":0,"endValue":{end},"events":["#
    )?;
    let mut separator = "";
    let mut event = |kind: char, (at, frame): (u64, usize)| {
        out.write_str(separator)?;
        separator = ",";
        write!(out, r#"{{"type":"{kind}","at":{at},"frame":{frame}}}"#)
    };
    let mut open: Vec<(u64, usize)> = Vec::new();
    for span in lane {
        while let Some(closed) = open.pop_if(|(end, _)| *end <= span.start) {
            event('C', closed)?;
        }
        let frame = frames.index(span.name);
        event('O', (span.start, frame))?;
        open.push((span.end, frame));
    }
    while let Some(closed) = open.pop() {
        event('C', closed)?;
    }
    out.write_str("]}")
}
