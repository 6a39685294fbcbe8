//! A coupled model's components as blocks of ranks by time.

use super::{
    Axis, Bar, BarGroup, Bars, Block, BlockLabel, Chart, Colour, Line, Mark, Panel, Plot, Point,
    Style,
};
use crate::analysis::coupling::{Component, Coupling};
use crate::prelude::*;
use crate::present::Summary;
use crate::present::text::{counted, duration};

pub(super) const BOTTLENECK: Mark = Style::Pale.of(Colour::Highlight);
pub(super) const COMPONENT: Mark = Style::Pale.of(Colour::Secondary);
pub(super) const END_OF_LOOP: Mark = Style::Dashed.of(Colour::Guide);

/// Blocks, between which blank space is waiting. Where the components' places are unknown, bars of their times.
pub fn layout(summary: &Summary) -> Option<Chart> {
    let coupling = summary.coupling.as_ref()?;
    let mut chart = Chart::new("layout", "Components, by ranks and time", &coupling.lead);
    let blocks: Option<Vec<_>> = coupling.components.iter().map(block).collect();
    match blocks {
        Some(blocks) => add_blocks(&mut chart, coupling, blocks),
        None => add_bars(&mut chart, coupling),
    }
    Some(chart)
}

fn block(component: &Component) -> Option<Block> {
    let place = component.place?;
    let left = f64::from(place.offset);
    Some(Block {
        x: [left, left + f64::from(place.span)],
        y: [place.start, place.start + component.seconds],
        mark: if component.sets_pace {
            BOTTLENECK
        } else {
            COMPONENT
        },
        label: Some(BlockLabel {
            name: component.name.clone(),
            detail: time_and_ranks(component),
        }),
    })
}

fn add_blocks(chart: &mut Chart, coupling: &Coupling, blocks: Vec<Block>) {
    if !coupling.bottleneck.is_empty() {
        chart.explain(BOTTLENECK, "Bottleneck");
    }
    chart.explain(COMPONENT, "Component");
    chart.explain(END_OF_LOOP, "End of the run loop");

    let ranks = blocks.iter().map(|block| block.x[1]).fold(0.0, f64::max);
    let latest = blocks
        .iter()
        .map(|block| block.y[1])
        .fold(coupling.seconds, f64::max);
    let x = Axis::whole_numbers("Ranks", 0.0, ranks);
    let y = Axis::elapsed("Time", latest * 1.03);
    chart
        .panels
        .push(blocks_plot(x, y, coupling.seconds, blocks));

    let mut note = String::from("Each box is a total over the run, and blank space is waiting.");
    if coupling
        .components
        .iter()
        .any(|each| each.first_rank.is_none())
    {
        note += " The file gives rank counts only, so places across are schematic.";
    }
    chart.notes.push(note);
}

/// Blocks under a line at the end of the run loop.
pub(super) fn blocks_plot(x: Axis, y: Axis, seconds: f64, blocks: Vec<Block>) -> Panel {
    let end_of_loop = Line {
        mark: END_OF_LOOP,
        points: [x.min, x.max].map(|x| Point::new(x, Some(seconds))).into(),
    };
    let mut plot = Plot::new(x, y, vec![end_of_loop]);
    plot.blocks = blocks;
    Panel::Plot(plot)
}

fn add_bars(chart: &mut Chart, coupling: &Coupling) {
    let mut groups = Vec::new();
    for component in &coupling.components {
        let bar = Bar::new(
            Some(component.seconds),
            COMPONENT,
            time_and_ranks(component),
        );
        groups.push(BarGroup::single(&component.name, bar));
    }
    chart.panels.push(Bars::panel(groups, "Time", "s"));
}

fn time_and_ranks(component: &Component) -> String {
    let time = duration(component.seconds);
    match component.ranks {
        Some(ranks) => format!("{time} on {}", counted(ranks.into(), "rank")),
        None => time,
    }
}
