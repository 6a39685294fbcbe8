//! Time, throughput and energy over a history of runs, each with its levels and its outliers.

use super::{Axis, Chart, Colour, Line, Mark, Panel, Plot, Point, Style};
use crate::analysis::trend::{Course, TrendRun};
use crate::prelude::*;
use crate::present::Trend;
use crate::present::text::signed_percent;
use crate::present::trend::sentences;

const RUN: Mark = Style::Points.of(Colour::Main);
const OUTLIER: Mark = Style::Points.of(Colour::Highlight);
const LEVEL: Mark = Style::Line.of(Colour::Ink);
const MODELLED_LEVEL: Mark = Style::Dashed.of(Colour::Ink);
/// The most steps that are told of under a chart.
const MOST_NOTES: usize = 8;

/// The chart of time, then those of throughput and energy if two runs have them.
pub fn of_trend(trend: &Trend) -> Vec<Chart> {
    let mut charts = vec![time(trend)];
    charts.extend(throughput(trend));
    charts.extend(energy(trend));
    charts
}

pub(super) fn time(trend: &Trend) -> Chart {
    let subject = sentences::time_subject(trend);
    let mut chart = plot(
        trend,
        "trend",
        &subject,
        "s",
        |run| run.seconds,
        &trend.time,
        LEVEL,
    );
    note_steps(&mut chart, trend, &trend.time);
    chart
}

fn throughput(trend: &Trend) -> Option<Chart> {
    trend.runs.iter().filter_map(|run| run.sypd).nth(1)?;
    let mut course = trend.time.clone();
    for (level, run) in course.levels.iter_mut().zip(&trend.runs) {
        let times = run.seconds.zip(*level);
        *level = times
            .zip(run.sypd)
            .map(|((own, level), sypd)| sypd * own / level);
    }
    let subject = "Simulated years a day (SYPD)";
    Some(plot(
        trend,
        "throughput",
        subject,
        "",
        |run| run.sypd,
        &course,
        LEVEL,
    ))
}

fn energy(trend: &Trend) -> Option<Chart> {
    let energy = trend
        .energy
        .as_ref()
        .filter(|energy| energy.course.change.is_some())?;
    let level = if energy.modelled {
        MODELLED_LEVEL
    } else {
        LEVEL
    };
    let subject = sentences::energy_subject(trend);
    let mut chart = plot(
        trend,
        "energy",
        &subject,
        "J",
        |run| run.joules,
        &energy.course,
        level,
    );
    note_steps(&mut chart, trend, &energy.course);
    Some(chart)
}

fn plot(
    trend: &Trend,
    name: &str,
    subject: &str,
    unit: &str,
    figure: fn(&TrendRun) -> Option<f64>,
    course: &Course,
    level: Mark,
) -> Chart {
    let noun = sentences::noun(trend);
    let mut chart = Chart::new(name, &format!("{subject}, {noun} by {noun}"), trend.title());
    let (mut typical, mut outlying) = (Vec::new(), Vec::new());
    for (index, run) in trend.runs.iter().enumerate() {
        let points = match course.outliers.binary_search(&index) {
            Ok(_) => &mut outlying,
            Err(_) => &mut typical,
        };
        points.extend(figure(run).map(|value| Point::new(number(index), Some(value))));
    }
    let across = if trend.segments_of.is_some() {
        "Segment"
    } else {
        "Run"
    };
    chart.explain(RUN, across);
    chart.explain(level, "Level");
    if !outlying.is_empty() {
        chart.explain(OUTLIER, "Outlier");
    }
    let lines = [
        (RUN, typical),
        (level, level_points(course)),
        (OUTLIER, outlying),
    ];
    let lines = Vec::from(lines.map(|(mark, points)| Line { mark, points }));
    let x = Axis::whole_numbers(across, 0.0, number(trend.runs.len()));
    let y = Axis::around(subject, unit, lines.iter().flat_map(Line::values));
    chart.panels.push(Panel::Plot(Plot::new(x, y, lines)));
    chart
}

/// Runs are numbered from 1.
fn number(index: usize) -> f64 {
    index as f64 + 1.0
}

/// The line breaks at each step, since no run had the values between.
fn level_points(course: &Course) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    let mut steps = course.steps.iter().peekable();
    for (index, level) in course.levels.iter().enumerate() {
        let x = number(index);
        if steps.next_if(|step| step.at == index).is_some() {
            let before = points.last().and_then(|point| point.y);
            points.extend(
                [(x - 0.6, before), (x - 0.5, None), (x - 0.4, *level)]
                    .map(|(x, y)| Point::new(x, y)),
            );
        }
        points.extend(level.map(|level| Point::new(x, Some(level))));
    }
    points
}

fn note_steps(chart: &mut Chart, trend: &Trend, course: &Course) {
    for step in course.steps.iter().take(MOST_NOTES) {
        chart.notes.push(format!(
            "No. {}: it {}.",
            step.at + 1,
            sentences::step(trend, step)
        ));
    }
    if course.steps.len() > MOST_NOTES {
        chart
            .notes
            .push(format!("The table has all {} steps.", course.steps.len()));
    }
    if let Some(drift) = course.drift {
        chart.notes.push(format!(
            "It drifts by {} over them all.",
            signed_percent(drift)
        ));
    }
}
