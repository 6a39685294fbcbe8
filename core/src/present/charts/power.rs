//! Power over time, with the marked windows shaded and the regions of a trace below.

use super::curve::{curve, has_band};
use super::lanes::{self, LaneView};
use super::mark::WINDOW_COLOURS;
use super::series_names::{self, is_node_power};
use super::timeline::Origins;
use super::{Axis, Chart, Colour, Line, Panel, Plot, Shading, Style};
use crate::analysis::series;
use crate::model::{Run, Series};
use crate::prelude::*;
use crate::present::Summary;
use crate::present::text::{count, counted};

const COLUMNS: usize = 350;
const LEVELS: u32 = 3;

pub(super) fn power(
    run: &Run,
    summary: &Summary,
    all: &[Series],
    origins: &Origins,
) -> Option<Chart> {
    let shown: Vec<_> = all
        .iter()
        .filter(|series| is_node_power(series.key()))
        .collect();
    let origin = origins.of_series(shown.first()?);
    let seconds = series::span(shown.iter().copied())?.end() - origin;

    let mut chart = Chart::new("power", "Power over time", &summary.run.name);
    let mut lines = Vec::new();
    for part in &series_names::POWER_PARTS {
        let of_part = shown.iter().filter(|series| series.key().name == part.name);
        let members: Vec<_> = of_part.map(|&series| (series, origin)).collect();
        if !members.is_empty() {
            chart.explain(part.mark, part.label);
            lines.push(curve(&members, seconds, COLUMNS, part.mark));
        }
    }

    let hosts: BTreeSet<_> = shown.iter().map(|series| &series.key().host).collect();
    let mut quantity = "Power";
    if hosts.len() > 1 {
        quantity = "Power of a node";
        let nodes = count(hosts.len() as u64);
        chart.subtitle += &format!("; lines are the mean of {nodes} nodes, and bands their range");
    } else if lines.iter().any(has_band) {
        chart.subtitle += "; lines are means, and bands the range of the readings";
    }
    let y = Axis::holding(quantity, "W", lines.iter().flat_map(Line::values));
    let mut plot = Plot::new(Axis::elapsed("Time", seconds), y, lines);
    shade_longest_windows(&mut chart, &mut plot, summary);
    let view = LaneView {
        span: 0.0..seconds,
        columns: COLUMNS,
        levels: LEVELS,
        ..LaneView::default()
    };
    plot.lanes = lanes::of_run(run, &view);
    chart
        .notes
        .extend(plot.lanes.first().map(|lanes| lanes.note.clone()));
    chart.panels.push(Panel::Plot(plot));
    Some(chart)
}

fn shade_longest_windows(chart: &mut Chart, plot: &mut Plot, summary: &Summary) {
    let mut windows: Vec<_> = summary
        .energy
        .iter()
        .flat_map(|energy| &energy.windows)
        .collect();
    windows.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    for (index, window) in windows.iter().take(WINDOW_COLOURS).enumerate() {
        let colour = Colour::Window(index);
        let mut label = window.name.clone();
        if window.calls > 1 {
            label += &format!(" (×{})", count(window.calls));
        }
        chart.explain(Style::Pale.of(colour), label);
        let occurrences = window.occurrences.iter();
        let mut spans: Vec<_> = occurrences
            .map(|each| [each.start, each.start + each.seconds])
            .collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        plot.shadings.push(Shading { colour, spans });
    }
    if windows.len() > WINDOW_COLOURS {
        let left_out = counted((windows.len() - WINDOW_COLOURS) as u64, "shorter window");
        chart.notes.push(format!("Not shaded: {left_out}."));
    }
}
