//! The plots of a compute proposal: throughput against cores, and parts of the model against their own.

use super::mark::SERIES_COLOURS;
use super::{Axis, Chart, Colour, Line, Mark, Panel, Plot, Point, Style};
use crate::analysis::scale;
use crate::prelude::*;
use crate::present::Scaling;

pub(super) const CHSY: &str = "Core-hours a year (CHSY)";
pub(super) const SYPD: &str = "Simulated years a day (SYPD)";
const IDEAL: Mark = Style::Dashed.of(Colour::Neutral);

/// SYPD where every run has it, and else time. Each configuration has an ideal line from its own fewest cores.
pub(super) fn throughput(study: &Scaling) -> Chart {
    let has_sypd = all_runs(study).all(|run| run.sypd.is_some());
    let title = if has_sypd { "Throughput" } else { "Time" };
    let mut chart = new_chart(study, "throughput", title);
    let is_per_day = study.configurations().all(|each| each.per_simulated_day);
    let figure = |run: &scale::Point| match run.sypd.filter(|_| has_sypd) {
        Some(sypd) => sypd,
        None if is_per_day => run.time,
        None => run.seconds,
    };
    let mut lines = Vec::new();
    for each in study.configurations() {
        let ideal = |run: &scale::Point| {
            let gain = if has_sypd {
                run.ideal_speedup
            } else {
                1.0 / run.ideal_speedup
            };
            Point::new(
                place(study, run),
                each.runs.first().map(|first| figure(first) * gain),
            )
        };
        lines.push(Line {
            mark: IDEAL,
            points: each.runs.iter().map(ideal).collect(),
        });
    }
    lines.extend(curves(&mut chart, study, &|run| {
        let mut point = Point::new(0.0, Some(figure(run)));
        let at = |time: f64| {
            figure(run)
                * if has_sypd {
                    run.time / time
                } else {
                    time / run.time
                }
        };
        point.range = run
            .time_range
            .map(|[least, most]| [at(least).min(at(most)), at(least).max(at(most))]);
        point
    }));
    chart.explain(IDEAL, "Ideal");
    let quantity = match (has_sypd, is_per_day) {
        (true, _) => SYPD,
        (false, true) => "Time (s/day)",
        (false, false) => "Time (s)",
    };
    let y = logarithmic(quantity, lines.iter().flat_map(Line::values).collect());
    chart
        .panels
        .push(Panel::Plot(Plot::new(across(study), y, lines)));
    chart
}

/// Efficiency and cost, with a curve for each configuration.
pub(super) fn side_by_side(study: &Scaling) -> [Chart; 2] {
    let plot = |name, title, (quantity, unit), figure: &dyn Fn(&scale::Point) -> Option<f64>| {
        let mut chart = new_chart(study, name, title);
        let lines = curves(&mut chart, study, &|run| Point::new(0.0, figure(run)));
        let y = Axis::holding(quantity, unit, lines.iter().flat_map(Line::values));
        chart
            .panels
            .push(Panel::Plot(Plot::new(across(study), y, lines)));
        chart
    };
    let efficiency = ("Parallel efficiency", super::axis::SHARE);
    let cost = if all_runs(study).all(|run| run.chsy.is_some()) {
        plot("cost", "Cost", (CHSY, ""), &|run| run.chsy)
    } else {
        let of_run = |run: &scale::Point| Some(f64::from(run.cores) * run.seconds / 3600.0);
        plot("cost", "Cost", ("Core-hours", ""), &of_run)
    };
    [
        plot("efficiency", "Efficiency", efficiency, &|run| {
            Some(run.efficiency)
        }),
        cost,
    ]
}

/// The regions that were chosen, or else a coupled model's components, each against its own cores.
pub(super) fn parts(study: &Scaling) -> Option<Chart> {
    let subtitle = match &study.configuration {
        Some(name) => format!("The slowest rank's time, in {name}"),
        None => "The slowest rank's time".into(),
    };
    let mut chart = Chart::new("components", "Each part against its own cores", subtitle);
    let mut lines = Vec::new();
    for (index, part) in study.parts.iter().take(SERIES_COLOURS).enumerate() {
        let mark = Style::Dots.of(Colour::Series(index));
        chart.explain(mark, &part.name);
        let points = part.cores.iter().zip(&part.seconds);
        let points = points.map(|(&cores, &seconds)| Point::new(cores.into(), Some(seconds)));
        lines.push(Line {
            mark,
            points: points.collect(),
        });
    }
    let cores = lines
        .iter()
        .flat_map(|line| &line.points)
        .map(|point| point.x);
    let x = logarithmic("Its own cores", cores.collect());
    let quantity = if study.per_simulated_day {
        "Time (s/day)"
    } else {
        "Time (s)"
    };
    let y = logarithmic(quantity, lines.iter().flat_map(Line::values).collect());
    chart.panels.push(Panel::Plot(Plot::new(x, y, lines)));
    (!study.parts.is_empty()).then_some(chart)
}

fn new_chart(study: &Scaling, name: &str, title: &str) -> Chart {
    if study.others.is_empty() {
        super::scaling::new_chart(study, name, title)
    } else {
        Chart::new(
            name,
            title,
            format!("{}, with each configuration by itself", study.title()),
        )
    }
}

fn all_runs(study: &Scaling) -> impl Iterator<Item = &scale::Point> {
    study.configurations().flat_map(|each| &each.runs)
}

/// A line for each configuration, of the values that `point` gives.
fn curves(chart: &mut Chart, study: &Scaling, point: &dyn Fn(&scale::Point) -> Point) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, each) in study.configurations().enumerate() {
        let colour = if study.others.is_empty() {
            Colour::Main
        } else {
            Colour::Series(index)
        };
        let mark = Style::Dots.of(colour);
        chart.explain(mark, each.configuration.as_deref().unwrap_or("Measured"));
        let placed = |run| Point {
            x: place(study, run),
            ..point(run)
        };
        lines.push(Line {
            mark,
            points: each.runs.iter().map(placed).collect(),
        });
    }
    lines
}

fn place(study: &Scaling, run: &scale::Point) -> f64 {
    run.nodes
        .filter(|_| study.by_nodes)
        .unwrap_or(run.cores)
        .into()
}

fn across(study: &Scaling) -> Axis {
    let counts = BTreeSet::from_iter(all_runs(study).map(|run| place(study, run) as u32));
    let counts = Vec::from_iter(counts.into_iter().map(f64::from));
    let quantity = if study.by_nodes { "Nodes" } else { "Cores" };
    Axis::logarithmic(quantity, counts.clone().into_iter(), counts)
}

/// With ticks at round numbers, as many as suit the range.
fn logarithmic(quantity: &str, values: Vec<f64>) -> Axis {
    let with = |leading: &[f64]| {
        let powers = (-6..10).map(|power| libm::exp10(power.into()));
        let ticks = powers.flat_map(|power| leading.iter().map(move |digit| digit * power));
        Axis::logarithmic(quantity, values.iter().copied(), ticks.collect())
    };
    let coarse = with(&[1.0]);
    match coarse.max / coarse.min {
        ..3.0 => Axis::around(quantity, "", values.into_iter()),
        ..12.0 => with(&[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0]),
        ..2000.0 => with(&[1.0, 2.0, 5.0]),
        _ => coarse,
    }
}
