//! The runs that a path holds, side by side.

use super::{Bar, BarGroup, Bars, Chart, Colour, Style};
use crate::analysis::summary::{Figures, ListedRun};
use crate::prelude::*;
use crate::present::text::{count, counted, duration, number};

const MAX_RUNS: usize = 40;

/// Their speeds if all have one, since they may differ in length; else their times.
pub(super) fn side_by_side(figures: &Figures) -> Option<Chart> {
    let runs = &figures.runs[..figures.runs.len().min(MAX_RUNS)];
    runs.iter().find_map(|each| each.run.seconds)?;
    let by_speed = runs.iter().all(|each| each.sypd.is_some());
    let (title, quantity, unit) = if by_speed {
        ("Speed of each run", "Simulated years a day", "")
    } else {
        ("Wall time of each run", "Wall time", "s")
    };
    let mut subtitle = figures.run.name.clone();
    if runs.len() < figures.runs.len() {
        let all = counted(figures.runs.len() as u64, "run");
        subtitle += &format!(", the first {} of {all}", count(runs.len() as u64));
    }
    let mut chart = Chart::new("runs", title, subtitle);
    let groups = runs
        .iter()
        .map(|each| BarGroup::single(&each.run.name, bar(each, by_speed)));
    chart
        .panels
        .push(Bars::panel(groups.collect(), quantity, unit));
    Some(chart)
}

fn bar(each: &ListedRun, by_speed: bool) -> Bar {
    let (length, mut text) = match (each.sypd, each.run.seconds) {
        (Some(sypd), _) if by_speed => (Some(sypd), format!("{} SYPD", number(sypd))),
        (_, Some(seconds)) => (Some(seconds), duration(seconds)),
        (_, None) => (None, "unknown".to_owned()),
    };
    if let Some(cores) = each.run.cores {
        text += &format!(" on {}", counted(cores.into(), "core"));
    }
    if !each.run.succeeded() {
        text += ", incomplete";
    }
    Bar::new(length, Style::Solid.of(Colour::Main), text)
}
