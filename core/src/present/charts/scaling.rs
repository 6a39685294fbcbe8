//! Speed-up, efficiency and cost by core count. No line goes beyond the counts that were run.

use super::axis::SHARE;
use super::mark::{SERIES_COLOURS, WHISKER};
use super::{Axis, Chart, Colour, LegendEntry, Line, Mark, Panel, Plot, Point, Style};
use crate::analysis::scale::{self, Amdahl, RegionScaling};
use crate::model::FrontEnd;
use crate::prelude::*;
use crate::present::text::{counted, given_percent, percent};
use crate::present::{Scaling, sources};

/// How many straight pieces draw Amdahl's curve.
const CURVE_STEPS: u32 = 48;
/// Two regions whose times are within this part of each other on every core count would be drawn as one line.
const SAME_LINE: f64 = 0.01;

const MEASURED: Mark = Style::Dots.of(Colour::Main);
const IDEAL: Mark = Style::Dashed.of(Colour::Neutral);
const TARGET: Mark = Style::Dashed.of(Colour::Guide);
const FIT: Mark = Style::Line.of(Colour::Highlight);
const WHOLE_RUN: Mark = Style::Dots.of(Colour::Ink);
const MEASURED_ENERGY: Mark = Style::Dots.of(Colour::Series(2));
const MODELLED_ENERGY: Mark = Style::Rings.of(Colour::Series(2));

pub(super) fn speedup(study: &Scaling) -> Chart {
    let mut chart = new_chart(study, "speedup", "Speed-up");
    explain_measured(&mut chart, study);
    chart.explain(IDEAL, "Ideal");
    let mut lines = vec![line(study, IDEAL, |run| Some(run.ideal_speedup))];
    // A fit through two counts has no error to judge it by.
    if let Some(law) = study.amdahl.filter(|law| law.worst_error.is_some()) {
        chart.explain(
            FIT,
            format!("Amdahl's law, {} serial", percent(law.serial_fraction)),
        );
        lines.extend(amdahl_curve(study, law));
    }
    let mut measured = line(study, MEASURED, |run| Some(run.speedup));
    for (point, run) in measured.points.iter_mut().zip(&study.runs) {
        point.range = run.speedup_range;
    }
    lines.push(measured);

    let values = lines.iter().flat_map(Line::values);
    let y = if study.weak {
        Axis::holding("Speed-up", "", values)
    } else {
        let powers_of_two = (-10..32).map(|power| libm::exp2(power.into()));
        Axis::logarithmic("Speed-up", values, powers_of_two.collect())
    };
    chart
        .panels
        .push(Panel::Plot(Plot::new(cores_axis(study), y, lines)));
    chart
}

pub(super) fn efficiency(study: &Scaling) -> Chart {
    let mut chart = new_chart(study, "efficiency", "Efficiency");
    explain_measured(&mut chart, study);
    let mut measured = line(study, MEASURED, |run| Some(run.efficiency));
    for (point, run) in measured.points.iter_mut().zip(&study.runs) {
        point.range = run
            .speedup_range
            .map(|range| range.map(|speedup| speedup / run.ideal_speedup));
    }
    add_efficiency_plot(&mut chart, study, vec![measured]);
    chart
}

/// Core-hours, and beside them energy if any run has it.
pub(super) fn cost(study: &Scaling) -> Chart {
    let mut chart = new_chart(study, "cost", "Cost");
    let per_day = if study.per_simulated_day {
        " per simulated day"
    } else {
        ""
    };
    let (quantity, hours) = if study.runs.iter().all(|run| run.chsy.is_some()) {
        let hours = line(study, MEASURED, |run| run.chsy);
        (super::proposal::CHSY.into(), hours)
    } else {
        let hours = line(study, MEASURED, |run| Some(run.core_hours));
        (format!("Core-hours{per_day}"), hours)
    };
    let y = Axis::holding(&quantity, "", hours.values());
    chart
        .panels
        .push(Panel::Plot(Plot::new(cores_axis(study), y, vec![hours])));

    let mut lines = Vec::new();
    let mut legend = Vec::new();
    for (modelled, mark, label) in [
        (false, MEASURED_ENERGY, "Measured"),
        (true, MODELLED_ENERGY, "Wholly or partly modelled"),
    ] {
        let energy = line(study, mark, |run| {
            run.energy.filter(|_| run.modelled == modelled)
        });
        if energy.values().next().is_some() {
            lines.push(energy);
            legend.push(LegendEntry::new(mark, label));
        }
    }
    if !lines.is_empty() {
        let y = Axis::holding(
            &format!("Energy{per_day}"),
            "J",
            lines.iter().flat_map(Line::values),
        );
        let mut plot = Plot::new(cores_axis(study), y, lines);
        plot.legend = legend;
        chart.panels.push(Panel::Plot(plot));
    }
    chart
}

/// The efficiency of the regions that limit scaling, beside the run's.
pub(super) fn limiting_regions(study: &Scaling) -> Option<Chart> {
    let mut regions: Vec<_> = study
        .regions
        .iter()
        .filter(|region| region.limits)
        .collect();
    regions.dedup_by(|a, b| have_the_same_times(a, b));
    regions.truncate(SERIES_COLOURS);
    if regions.is_empty() {
        return None;
    }
    let mut chart = new_chart(study, "regions", "The regions that stop scaling first");
    let mut lines = Vec::new();
    for (index, region) in regions.into_iter().enumerate() {
        let mark = Style::Dots.of(Colour::Series(index));
        chart.explain(mark, &region.label);
        let by_count = study.runs.iter().zip(&region.efficiency);
        let points = by_count.map(|(run, &efficiency)| Point::new(run.cores.into(), efficiency));
        lines.push(Line {
            mark,
            points: points.collect(),
        });
    }
    // The region that matters most is drawn over the others.
    lines.reverse();
    chart.explain(WHOLE_RUN, "The run");
    lines.push(line(study, WHOLE_RUN, |run| Some(run.efficiency)));
    add_efficiency_plot(&mut chart, study, lines);
    Some(chart)
}

fn have_the_same_times(a: &RegionScaling, b: &RegionScaling) -> bool {
    a.seconds.iter().zip(&b.seconds).all(|pair| match pair {
        (Some(a), Some(b)) => (a - b).abs() <= a * SAME_LINE,
        _ => false,
    })
}

pub(super) fn new_chart(study: &Scaling, name: &str, title: &str) -> Chart {
    let kind = if study.weak { "Weak" } else { "Strong" };
    let fewest = study.runs.first().map_or(0, |run| run.cores);
    let fewest = counted(fewest.into(), "core");
    let per_day = if study.per_simulated_day {
        ", per simulated day"
    } else {
        ""
    };
    let source = study
        .region
        .as_deref()
        .unwrap_or(sources::of_time(study.seconds_from, FrontEnd::CommandLine));
    let of = (study.configuration.as_ref()).map_or(String::new(), |name| format!(" of {name}"));
    let subtitle = format!("{kind} scaling{of} against {fewest}{per_day}; time is from {source}");
    Chart::new(name, title, subtitle)
}

fn explain_measured(chart: &mut Chart, study: &Scaling) {
    if study.runs.iter().any(|run| run.time_range.is_some()) {
        chart.explain(MEASURED, "Median");
        chart.explain(WHISKER, "Range of repeats");
    } else {
        chart.explain(MEASURED, "Measured");
    }
}

/// Core counts mostly double, so the axis is logarithmic.
fn cores_axis(study: &Scaling) -> Axis {
    let cores = study.runs.iter().map(|run| f64::from(run.cores));
    Axis::logarithmic("Cores", cores.clone(), cores.collect())
}

fn line(study: &Scaling, mark: Mark, figure: impl Fn(&scale::Point) -> Option<f64>) -> Line {
    let points = study
        .runs
        .iter()
        .map(|run| Point::new(run.cores.into(), figure(run)));
    Line {
        mark,
        points: points.collect(),
    }
}

fn amdahl_curve(study: &Scaling, law: Amdahl) -> Option<Line> {
    let (first, last) = (study.runs.first()?, study.runs.last()?);
    let mut points = Vec::new();
    for step in 0..=CURVE_STEPS {
        let ratio = libm::pow(last.ideal_speedup, f64::from(step) / f64::from(CURVE_STEPS));
        points.push(Point::new(
            f64::from(first.cores) * ratio,
            Some(law.speedup(ratio)),
        ));
    }
    Some(Line { mark: FIT, points })
}

/// Adds a plot of `lines` over the target, which always reaches 100%.
fn add_efficiency_plot(chart: &mut Chart, study: &Scaling, mut lines: Vec<Line>) {
    let target = study.target_efficiency;
    chart.explain(TARGET, format!("Target of {}", given_percent(target)));
    lines.insert(0, line(study, TARGET, |_| Some(target)));
    let values = lines.iter().flat_map(Line::values).chain([1.0]);
    let y = Axis::holding("Parallel efficiency", SHARE, values);
    chart
        .panels
        .push(Panel::Plot(Plot::new(cores_axis(study), y, lines)));
}
