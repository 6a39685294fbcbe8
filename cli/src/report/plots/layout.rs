//! A coupled model's components as boxes of ranks by time. What is left blank is waiting.

use sampler_core::Summary;
use sampler_core::analysis::coupling::Component;
use sampler_core::present::text::{counted, duration};

use super::Plot;
use crate::report::draw::axis::Axis;
use crate::report::draw::bars::{Bar, Row};
use crate::report::draw::lines::WHOLE;
use crate::report::draw::palette::{FAINT, INK, ORANGE, SKY, tint};
use crate::report::draw::{Align, Figure, Font, Mark, Point};

pub fn plot(summary: &Summary) -> Option<Plot> {
    let coupling = summary.coupling.as_ref()?;
    let mut plot = Plot::new("layout", "Components, by ranks and time", &coupling.lead);
    let figure = &mut plot.figure;
    let (pace, other) = (
        Mark::Solid(tint(ORANGE, 0.65)),
        Mark::Solid(tint(SKY, 0.55)),
    );
    let Some(places) = coupling
        .components
        .iter()
        .map(|component| component.place)
        .collect::<Option<Vec<_>>>()
    else {
        let bar = |each: &Component| Bar::new(Some(each.seconds), other, size(each));
        let rows: Vec<_> = coupling
            .components
            .iter()
            .map(|each| Row {
                name: each.name.clone(),
                bars: vec![bar(each)],
            })
            .collect();
        figure.bars(&rows, "Time", "s");
        return Some(plot);
    };
    let mut keys = vec![
        (other, "Component".into()),
        (Mark::Dashed(FAINT), "End of the run loop".into()),
    ];
    if !coupling.bottleneck.is_empty() {
        keys.insert(0, (pace, "Sets the pace".into()));
    }
    figure.legend(&keys);
    let boxes = || coupling.components.iter().zip(&places);
    let ranks = places
        .iter()
        .map(|place| f64::from(place.offset) + f64::from(place.span))
        .fold(0.0, f64::max);
    let top = boxes()
        .map(|(component, place)| place.start + component.seconds)
        .fold(coupling.seconds, f64::max);
    let panel = figure.panel(
        WHOLE,
        320.0,
        Axis::exact("Ranks", "", ranks).in_whole_numbers(),
        Axis::elapsed("Time", top * 1.03),
    );
    let mut unlabelled = Vec::new();
    for (component, place) in boxes() {
        let (left, right) = (
            f64::from(place.offset),
            f64::from(place.offset) + f64::from(place.span),
        );
        let (from, to) = (
            panel.place((left, place.start + component.seconds)),
            panel.place((right, place.start)),
        );
        let inset = |length: f64| (length / 4.0).min(0.6);
        let (dx, dy) = (inset(to.0 - from.0), inset(to.1 - from.1));
        figure.fill(
            (from.0 + dx, from.1 + dy),
            (to.0 - dx, to.1 - dy),
            if component.sets_pace { pace } else { other },
        );
        if !label(figure, component, from, to) {
            unlabelled.push(format!("{} ({})", component.name, size(component)));
        }
    }
    panel.line(
        figure,
        &[(0.0, coupling.seconds), (ranks, coupling.seconds)],
        Mark::Dashed(FAINT),
    );
    figure.y = panel.end;
    if !unlabelled.is_empty() {
        figure.note(&format!("Too small to label: {}.", unlabelled.join("; ")));
    }
    let is_exact = coupling
        .components
        .iter()
        .all(|component| component.first_rank.is_some());
    let order = if is_exact {
        ""
    } else {
        " The file gives rank counts only, so places across are schematic."
    };
    figure.note(&format!(
        "Each box is a total over the run, and blank space is waiting.{order}"
    ));
    Some(plot)
}

fn size(component: &Component) -> String {
    let ranks = component
        .ranks
        .map(|ranks| format!(" on {}", counted(ranks.into(), "rank")))
        .unwrap_or_default();
    format!("{}{ranks}", duration(component.seconds))
}

/// Writes as much as fits in the box, and says whether that was anything.
fn label(figure: &mut Figure, component: &Component, from: Point, to: Point) -> bool {
    let (width, height, x, y) = (
        to.0 - from.0 - 4.0,
        to.1 - from.1,
        from.0.midpoint(to.0),
        from.1.midpoint(to.1),
    );
    let (name, size) = (&component.name, size(component));
    if height >= 34.0 && Font::STRONG.width(name).max(Font::SMALL.width(&size)) <= width {
        figure.text((x, y - 8.0), name, Font::STRONG, Align::Centre, INK);
        figure.text((x, y + 8.0), &size, Font::SMALL, Align::Centre, INK);
        return true;
    }
    let texts = [format!("{name}: {size}"), name.clone()];
    let text = texts
        .iter()
        .find(|text| height >= 12.0 && Font::SMALL.width(text) <= width);
    text.inspect(|text| figure.text((x, y), text, Font::SMALL, Align::Centre, INK))
        .is_some()
}
