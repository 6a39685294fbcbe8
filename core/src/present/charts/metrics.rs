//! System metrics over time, a small plot for each quantity.

use super::curve::{curve, has_band};
use super::series_names::{self, by_quantity, is_node_power};
use super::timeline::Origins;
use super::{Axis, Chart, Colour, LegendEntry, Line, Panel, Plot, Style, numbered};
use crate::model::{Series, SeriesKey};
use crate::prelude::*;
use crate::present::Summary;
use crate::present::text::count;

const PLOTS_IN_CHART: usize = 14;
/// A quantity with more series than this is drawn as their mean and range, since its plot is small.
const MAX_LINES: usize = 4;
const COLUMNS: usize = 150;

/// A series, and the time at which its trial or recording began.
type Member<'a> = (&'a Series, f64);

pub(super) fn metrics(summary: &Summary, all: &[Series], origins: &Origins) -> Vec<Chart> {
    let mut members = Vec::new();
    let mut seconds = 0.0_f64;
    for series in all.iter().filter(|series| gets_a_plot(series)) {
        let origin = origins.of_series(series);
        members.push((series, origin));
        seconds = seconds.max(series.times().last().map_or(0.0, |last| last - origin));
    }
    let trials: BTreeSet<_> = members
        .iter()
        .map(|(series, _)| series.key().trial)
        .collect();
    let time = if trials.len() > 1 {
        "Time from each trial's start"
    } else {
        "Time"
    };
    let x = Axis::elapsed(time, seconds);

    let quantities = by_quantity(members, |(series, _)| series.key());
    let chart = |quantities: &[(String, Vec<Member<'_>>)]| {
        let mut chart = Chart::new("metrics", "System metrics", &summary.run.name);
        let mut is_banded = false;
        for (title, members) in quantities {
            let plot = plot(
                title,
                members,
                &x,
                &series_names::DeviceNames::of(summary.energy.as_ref()),
            );
            is_banded |= plot.lines.iter().any(has_band);
            chart.panels.push(Panel::Plot(plot));
        }
        if is_banded {
            let note = "Where a line has a band, the line is the mean and the band is the range of the readings.";
            chart.notes.push(note.into());
        }
        chart
    };
    let mut charts = numbered(quantities.chunks(PLOTS_IN_CHART).map(chart));
    let left_out = quantities
        .len()
        .saturating_sub(charts.len() * PLOTS_IN_CHART);
    if let Some(last) = charts.last_mut()
        && left_out > 0
    {
        let left_out = count(left_out as u64);
        last.notes.push(format!(
            "{left_out} more metrics are not drawn; `sampler view` shows them."
        ));
    }
    charts
}

/// A node's power has a chart of its own, and that of its sockets and zones only splits what that shows.
fn gets_a_plot(series: &Series) -> bool {
    let key = series.key();
    let splits_node_power =
        key.trial.is_none() && series_names::is_power(key) && key.name != "gpu_power";
    !is_node_power(key)
        && !splits_node_power
        && series.values().iter().any(|value| value.is_finite())
}

fn plot(
    title: &str,
    members: &[Member<'_>],
    x: &Axis,
    names: &series_names::DeviceNames<'_>,
) -> Plot {
    let keys: Vec<_> = members.iter().map(|(series, _)| series.key()).collect();
    let mark = |index| Style::Line.of(Colour::Series(index));
    let mut lines = Vec::new();
    let mut legend = Vec::new();
    if members.len() > MAX_LINES {
        lines.push(curve(members, x.max, COLUMNS, mark(0)));
        let label = format!(
            "Mean of {} {}",
            count(keys.len() as u64),
            plural_noun(&keys)
        );
        legend.push(LegendEntry::new(mark(0), label));
    } else {
        for (index, label) in series_names::labels(&keys, names).into_iter().enumerate() {
            lines.push(curve(&members[index..=index], x.max, COLUMNS, mark(index)));
            if members.len() > 1 {
                legend.push(LegendEntry::new(mark(index), label));
            }
        }
    }
    let unit = keys.first().map_or("", |key| &key.unit);
    let full_scale = if unit == "%" { 100.0 } else { 0.0 };
    let y = Axis::holding(
        title,
        unit,
        lines.iter().flat_map(Line::values).chain([full_scale]),
    );
    let mut plot = Plot::new(x.clone(), y, lines);
    plot.legend = legend;
    plot
}

/// What these series are each of.
fn plural_noun(keys: &[&SeriesKey]) -> &'static str {
    if keys.iter().any(|key| key.trial.is_some()) {
        "series"
    } else if keys.iter().any(|key| key.device.is_some()) {
        "devices"
    } else {
        "nodes"
    }
}
