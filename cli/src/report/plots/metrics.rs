//! System metrics over time, a small panel for each.

use std::collections::{BTreeMap, BTreeSet};

use sampler_core::Summary;
use sampler_core::analysis::series::{Series, SeriesKey};
use sampler_core::present::text::count;

use super::curve::Curve;
use super::{Plot, numbered, power};
use crate::report::draw::axis::Axis;
use crate::report::draw::lines::HALVES;
use crate::report::draw::palette::SERIES;
use crate::report::draw::{Figure, Mark};

const PANELS_IN_PLOT: usize = 14;
/// A metric of more series than this is drawn as their mean and range.
const MAX_LINES: usize = 4;
const COLUMNS: usize = 150;
const TITLES: [(&str, &str); 13] = [
    ("cpu_util_simple", "CPU use of the node"),
    ("job_cpu_util", "CPU use of the job, 100 being one core"),
    ("memory_free", "Free memory"),
    ("job_memory", "Memory of the job"),
    ("gpu_util", "GPU use"),
    ("gpu_free_memory", "Free GPU memory"),
    ("gpu_power", "Power of each GPU"),
    ("disk_throughput_read", "Disk reads"),
    ("disk_throughput_write", "Disk writes"),
    ("disk_iops", "Disk operations"),
    ("disk_util", "Disk space used"),
    ("net_throughput_recv", "Network, received"),
    ("net_throughput_sent", "Network, sent"),
];

/// The series of one metric, each with the time at which its trial or recording began.
type Members<'a> = Vec<(&'a Series, f64)>;

pub fn plots(summary: &Summary, all: &[Series]) -> Vec<Plot> {
    // Trials may be weeks apart, so each is drawn from its own start.
    let mut spans: BTreeMap<_, (f64, f64)> = BTreeMap::new();
    for (series, (&first, &last)) in all
        .iter()
        .filter_map(|each| Some((each, each.times().first().zip(each.times().last())?)))
    {
        let span = spans.entry(series.key().trial).or_insert((first, last));
        *span = (span.0.min(first), span.1.max(last));
    }
    let seconds = spans
        .values()
        .map(|(first, last)| last - first)
        .fold(0.0, f64::max);
    let mut metrics: BTreeMap<_, Members<'_>> = BTreeMap::new();
    for series in all.iter().filter(|series| is_worth_a_panel(series)) {
        let SeriesKey {
            name,
            unit,
            group,
            trial,
            ..
        } = series.key();
        let order = TITLES
            .iter()
            .position(|(known, _)| known == name)
            .unwrap_or(TITLES.len());
        metrics
            .entry((order, group, name, unit))
            .or_default()
            .extend(spans.get(trial).map(|span| (series, span.0)));
    }
    let metrics: Vec<_> = metrics
        .into_values()
        .filter(|members| !members.is_empty())
        .collect();
    let across = Axis::elapsed(
        if spans.len() > 1 {
            "Time from each trial's start"
        } else {
            "Time"
        },
        seconds,
    );
    let plot = |metrics: &[Members<'_>]| {
        let mut plot = Plot::new("metrics", "System metrics", &summary.run.name);
        let mut has_band = false;
        for pair in metrics.chunks(2) {
            let drawn = pair
                .iter()
                .zip(HALVES)
                .map(|(members, half)| panel(&mut plot.figure, members, half, &across, seconds));
            let (end, banded) = drawn.fold((0.0_f64, false), |all, each| {
                (all.0.max(each.0), all.1 || each.1)
            });
            (plot.figure.y, has_band) = (end, has_band || banded);
        }
        if has_band {
            plot.figure
                .note("Where a line has a band, the line is the mean and the band is the range of the readings.");
        }
        plot
    };
    let mut plots: Vec<_> = numbered(metrics.chunks(PANELS_IN_PLOT).map(plot)).collect();
    let left_out = metrics.len().saturating_sub(plots.len() * PANELS_IN_PLOT) as u64;
    if let Some(last) = plots.last_mut().filter(|_| left_out > 0) {
        last.figure.note(&format!(
            "{} more metrics are not drawn; `sampler view` shows them.",
            count(left_out)
        ));
    }
    plots
}

/// Sockets' and zones' power only splits what the plot of power shows.
fn is_worth_a_panel(series: &Series) -> bool {
    let key = series.key();
    let is_own_power =
        key.trial.is_none() && key.group.as_deref() == Some("power") && key.name != "gpu_power";
    !is_own_power && !power::shows(series) && series.values().iter().any(|value| value.is_finite())
}

/// Returns where the panel ends, and whether it has a band.
fn panel(
    figure: &mut Figure,
    members: &Members<'_>,
    (left, right): (f64, f64),
    across: &Axis,
    seconds: f64,
) -> (f64, bool) {
    let key = members[0].0.key();
    let curves: Vec<_> = match members.len() {
        1..=MAX_LINES => members
            .iter()
            .zip(names(members))
            .map(|(each, name)| (Curve::of(&[*each], seconds, COLUMNS), name))
            .collect(),
        many => {
            vec![(
                Curve::of(members, seconds, COLUMNS),
                format!("Mean of {} {}", count(many as u64), kind(members)),
            )]
        }
    };
    let title = TITLES
        .iter()
        .find(|(name, _)| *name == key.name && !key.unit.is_empty())
        .map_or(key.name.as_str(), |(_, title)| title);
    let (least, most) = Curve::reach(curves.iter().map(|(curve, _)| curve));
    let most = if key.unit == "%" {
        most.max(100.0)
    } else {
        most * 1.02
    };
    let panel = figure.panel(
        (left, right),
        100.0,
        across.clone(),
        Axis::new(title, &key.unit, least, most),
    );
    curves
        .iter()
        .zip(SERIES)
        .for_each(|((curve, _), colour)| curve.draw_band(figure, &panel, colour));
    curves
        .iter()
        .zip(SERIES)
        .for_each(|((curve, _), colour)| curve.draw_line(figure, &panel, Mark::Line(colour)));
    let has_band = curves.iter().any(|(curve, _)| curve.has_band());
    let keys: Vec<_> = curves
        .into_iter()
        .zip(SERIES)
        .map(|((_, name), colour)| (Mark::Line(colour), name))
        .collect();
    match members.len() {
        1 => (panel.end, has_band),
        _ => (
            figure.legend_within(&keys, (left, panel.end - 6.0), right) + 10.0,
            has_band,
        ),
    }
}

fn kind(members: &Members<'_>) -> &'static str {
    let all = |is: fn(&SeriesKey) -> bool| members.iter().all(|(series, _)| is(series.key()));
    match (
        all(|key| key.trial.is_none()),
        all(|key| key.device.is_none()),
        all(|key| key.device.is_some()),
    ) {
        (true, true, _) => "nodes",
        (true, _, true) => "devices",
        _ => "series",
    }
}

/// What tells each series from the others.
fn names(members: &Members<'_>) -> Vec<String> {
    let parts = |(series, _): &(&Series, f64)| {
        let SeriesKey {
            trial,
            host,
            device,
            ..
        } = series.key();
        [
            trial.map(|trial| format!("trial {trial}")),
            host.clone(),
            device.clone(),
        ]
    };
    let all: Vec<_> = members.iter().map(parts).collect();
    let varies = |place: usize| {
        all.iter()
            .map(|parts| &parts[place])
            .collect::<BTreeSet<_>>()
            .len()
            > 1
    };
    // Agents and GPUs go by UUIDs, whose beginnings are enough.
    let brief = |part: &String| {
        if part.len() >= 36 && part.matches('-').count() >= 4 {
            part.chars().take(12).collect()
        } else {
            part.clone()
        }
    };
    let name = |parts: &[Option<String>; 3]| {
        (0..3)
            .filter(|&place| varies(place))
            .filter_map(|place| parts[place].as_ref().map(brief))
            .collect::<Vec<_>>()
            .join(", ")
    };
    all.iter().map(name).collect()
}
