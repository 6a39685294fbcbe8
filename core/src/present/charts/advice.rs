//! Advice on a layout: the layout itself, what other budgets give, and the curves that it rests on.

use super::layout::{BOTTLENECK, COMPONENT, END_OF_LOOP, blocks_plot};
use super::proposal::{CHSY, SYPD};
use super::{Axis, Block, BlockLabel, Chart, Colour, Line, Mark, Panel, Plot, Point, Style};
use crate::analysis::layout::{Plan, Prediction, Verdict};
use crate::prelude::*;
use crate::present::Layout;
use crate::present::text::{counted, number};

/// The most components whose curves are drawn.
const MOST_CURVES: usize = 4;
/// Components that take less of the run than this have no curve drawn.
const MINOR: f64 = 0.02;

const PREDICTED: Mark = Style::Dashed.of(Colour::Main);
const BY_BUDGET: Mark = Style::Rings.of(Colour::Main);
const MEASURED: Mark = Style::Points.of(Colour::Ink);
const GIVEN: Mark = Style::Dots.of(Colour::Highlight);

/// The charts of advice on a layout.
pub fn of_layout(layout: &Layout) -> Vec<Chart> {
    let mut charts = vec![blocks(layout)];
    charts.extend(budgets(layout));
    charts.extend(curves(layout));
    charts
}

fn label(layout: &Layout) -> &'static str {
    match layout.verdict {
        Verdict::Change => "Advised",
        Verdict::Keep => "Present",
        Verdict::Set => "Chosen",
    }
}

/// The present layout and the new one, to one scale.
fn blocks(layout: &Layout) -> Chart {
    let mut chart = Chart::new("layout", "Components, by ranks and time", &layout.lead);
    let mut plans = vec![("Present", &layout.present)];
    if layout.is_changed() {
        plans.push((label(layout), &layout.plan));
    }
    chart.explain(COMPONENT, "Component");
    if layout.plan.is_extrapolated() {
        chart.explain(BOTTLENECK, "On a count outside those that were run");
    }
    chart.explain(END_OF_LOOP, "End of the run loop");
    let ranks = plans
        .iter()
        .map(|(_, plan)| plan.ranks())
        .max()
        .unwrap_or(0);
    let all: Vec<_> = plans
        .iter()
        .map(|(_, plan)| blocks_of(layout, plan))
        .collect();
    let ends = plans.iter().map(|(_, plan)| plan.predicted.seconds);
    let latest = ends
        .chain(all.iter().flatten().map(|block| block.y[1]))
        .fold(0.0, f64::max);
    for ((name, plan), blocks) in plans.into_iter().zip(all) {
        let x = Axis::whole_numbers(&format!("{name} layout's ranks"), 0.0, ranks.into());
        let y = Axis::holding("Time", layout.time_unit(), [latest].into_iter());
        chart
            .panels
            .push(blocks_plot(x, y, plan.predicted.seconds, blocks));
    }
    chart
        .notes
        .push("Each box is a total, and blank space is waiting.".into());
    chart
}

fn blocks_of(layout: &Layout, plan: &Plan) -> Vec<Block> {
    let mut blocks = Vec::new();
    for each in &plan.components {
        let Some(seconds) = each.seconds else {
            continue;
        };
        let left = f64::from(each.first_rank);
        let ranks = counted(each.ranks.into(), "rank");
        blocks.push(Block {
            x: [left, left + f64::from(each.ranks)],
            y: [each.start, each.start + seconds],
            mark: if each.extrapolated {
                BOTTLENECK
            } else {
                COMPONENT
            },
            label: Some(BlockLabel {
                name: each.name.clone(),
                detail: format!("{} {} on {ranks}", number(seconds), layout.time_unit()),
            }),
        });
    }
    blocks
}

/// Speed and cost against cores.
fn budgets(layout: &Layout) -> Option<Chart> {
    if layout.budgets.len() < 2 {
        return None;
    }
    let mut chart = Chart::new(
        "budgets",
        "Throughput against cost",
        "The fastest layout for each budget",
    );
    chart.explain(BY_BUDGET, "Predicted, with its range");
    chart.explain(MEASURED, "Present, as measured");
    let is_changed = layout.verdict == Verdict::Change;
    if is_changed {
        chart.explain(GIVEN, label(layout));
    }
    let quantities = match layout.per_simulated_day {
        true => [SYPD, CHSY],
        false => ["Time (s)", "Core-hours"],
    };
    let speed: fn(&Prediction) -> (f64, [f64; 2]) = |all| {
        let in_sypd = all.sypd.zip(all.sypd_range());
        in_sypd.unwrap_or((all.seconds, [all.low, all.high]))
    };
    let cost: fn(&Prediction) -> (f64, [f64; 2]) = |all| {
        let cost = all.chsy.unwrap_or(all.core_hours());
        (
            cost,
            [all.low, all.high].map(|time| cost * time / all.seconds),
        )
    };
    for (quantity, figure) in quantities.into_iter().zip([speed, cost]) {
        let point = |plan: &Plan| {
            let (value, range) = figure(&plan.predicted);
            Point {
                range: Some(range),
                ..Point::new(plan.predicted.cores.into(), Some(value))
            }
        };
        let points = layout.budgets.iter().map(point).collect();
        let mut lines = vec![Line {
            mark: BY_BUDGET,
            points,
        }];
        let single = |mark, plan| Line {
            mark,
            points: vec![Point {
                range: None,
                ..point(plan)
            }],
        };
        lines.extend(is_changed.then(|| single(GIVEN, &layout.plan)));
        lines.push(single(MEASURED, &layout.present));
        let places = lines
            .iter()
            .flat_map(|line| &line.points)
            .map(|point| point.x);
        let x = Axis::around("Cores", "", places);
        let y = Axis::holding(quantity, "", lines.iter().flat_map(Line::values));
        chart.panels.push(Panel::Plot(Plot::new(x, y, lines)));
    }
    Some(chart)
}

fn curves(layout: &Layout) -> Option<Chart> {
    let mut chart = Chart::new(
        "curves",
        "Each component against its own ranks",
        "The slowest rank's time",
    );
    chart.explain(MEASURED, "Measured");
    chart.explain(PREDICTED, "Predicted, with its range");
    chart.explain(GIVEN, label(layout));
    let least = Some(layout.plan.predicted.seconds * MINOR);
    let all = layout.plan.components.iter().zip(&layout.curves);
    for (each, curve) in all
        .filter(|(each, _)| each.seconds >= least)
        .take(MOST_CURVES)
    {
        let at = |ranks: u32, time: f64| Point::new(ranks.into(), Some(time));
        let fitted = curve.fitted.iter().map(|&(ranks, time)| Point {
            range: Some([time.low, time.high]),
            ..at(ranks, time.middle)
        });
        let measured = BTreeSet::from_iter(
            curve
                .measured
                .iter()
                .map(|&(ranks, time)| (ranks, time.to_bits())),
        );
        let measured = measured
            .into_iter()
            .map(|(ranks, bits)| at(ranks, f64::from_bits(bits)));
        let lines = vec![
            Line {
                mark: PREDICTED,
                points: fitted.collect(),
            },
            Line {
                mark: GIVEN,
                points: vec![Point::new(each.ranks.into(), each.seconds)],
            },
            Line {
                mark: MEASURED,
                points: measured.collect(),
            },
        ];
        let most = curve.fitted.last().map_or(0, |&(ranks, _)| ranks);
        let x = Axis::whole_numbers(
            &format!("Ranks of {}", each.name),
            0.0,
            f64::from(most) * 1.03,
        );
        let y = Axis::holding(
            "Time",
            layout.time_unit(),
            lines.iter().flat_map(Line::values),
        );
        chart.panels.push(Panel::Plot(Plot::new(x, y, lines)));
    }
    (!chart.panels.is_empty()).then_some(chart)
}
