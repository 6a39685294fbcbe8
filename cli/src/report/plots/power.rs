//! Power over time, with the marked windows shaded.

use std::collections::BTreeSet;

use plotters::style::RGBColor;
use sampler_core::analysis::energy::{self, Window};
use sampler_core::analysis::series::{self, Series};
use sampler_core::present::text::{count, counted};
use sampler_core::{Run, Summary};

use super::Plot;
use super::curve::Curve;
use crate::report::draw::axis::Axis;
use crate::report::draw::lines::{Panel, WHOLE};
use crate::report::draw::palette::{
    BLUE, FAINT, GREEN, GREY, INK, ORANGE, PURPLE, SKY, VERMILION, tint,
};
use crate::report::draw::{Figure, Mark};

const COLUMNS: usize = 350;
/// A node's series, with what each is called and whether it is modelled.
const COMPONENTS: [(&str, &str, RGBColor, bool); 5] = [
    ("node_power", "Node meter", INK, false),
    ("cpu_power", "CPU", BLUE, false),
    ("cpu_power_modelled", "CPU, modelled", BLUE, true),
    ("dram_power", "DRAM", ORANGE, false),
    ("gpu_power", "GPU", GREEN, false),
];
/// None of these is a line's colour.
const WINDOWS: [RGBColor; 4] = [FAINT, PURPLE, VERMILION, SKY];
const STRIP: f64 = 7.0;

/// Whether the plot of power shows this series.
pub fn shows(series: &Series) -> bool {
    let key = series.key();
    key.group.as_deref() == Some("power")
        && key.device.is_none()
        && COMPONENTS.iter().any(|each| each.0 == key.name)
}

pub fn plot(run: &Run, summary: &Summary, all: &[Series]) -> Option<Plot> {
    let shown: Vec<_> = all.iter().filter(|series| shows(series)).collect();
    let (first, last) = series::span(shown.iter().copied())?.into_inner();
    let origin = energy::origin(run).unwrap_or(first);
    let curve = |&(name, label, colour, modelled): &(&str, &'static str, RGBColor, bool)| {
        let members: Vec<_> = shown
            .iter()
            .filter(|each| each.key().name == name)
            .map(|&each| (each, origin))
            .collect();
        let mark = if modelled {
            Mark::Dashed(colour)
        } else {
            Mark::Line(colour)
        };
        (!members.is_empty()).then(|| {
            (
                Curve::of(&members, last - origin, COLUMNS),
                label,
                colour,
                mark,
            )
        })
    };
    let curves: Vec<_> = COMPONENTS.iter().filter_map(curve).collect();
    let hosts = shown
        .iter()
        .map(|series| &series.key().host)
        .collect::<BTreeSet<_>>()
        .len() as u64;
    let reading = match (hosts > 1, curves.iter().any(|(curve, ..)| curve.has_band())) {
        (true, _) => format!(
            "; lines are the mean of {} nodes, and bands their range",
            count(hosts)
        ),
        (_, true) => "; lines are means, and bands the range of the readings".into(),
        _ => String::new(),
    };
    let mut plot = Plot::new(
        "power",
        "Power over time",
        &format!("{}{reading}", summary.run.name),
    );
    let figure = &mut plot.figure;

    let mut windows: Vec<_> = summary
        .energy
        .iter()
        .flat_map(|energy| &energy.windows)
        .collect();
    windows.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let left_out = windows.split_off(windows.len().min(WINDOWS.len())).len() as u64;
    let name = |window: &Window| {
        if window.calls > 1 {
            format!("{} (×{})", window.name, count(window.calls))
        } else {
            window.name.clone()
        }
    };
    let keys = curves
        .iter()
        .map(|(_, label, _, mark)| (*mark, (*label).to_owned()));
    let shades = windows
        .iter()
        .zip(WINDOWS)
        .map(|(window, colour)| (Mark::Solid(tint(colour, 0.6)), name(window)));
    figure.legend(&keys.chain(shades).collect::<Vec<_>>());

    let (least, most) = Curve::reach(curves.iter().map(|(curve, ..)| curve));
    let up = Axis::new(
        if hosts > 1 {
            "Power of a node"
        } else {
            "Power"
        },
        "W",
        least,
        most * 1.02,
    );
    let panel = figure.panel_under(
        windows.len() as f64 * STRIP,
        WHOLE,
        280.0,
        Axis::elapsed("Time", last - origin),
        up,
    );
    for (lane, (window, colour)) in windows.iter().zip(WINDOWS).enumerate() {
        shade(
            figure,
            &panel,
            window,
            colour,
            (windows.len() - lane) as f64 * STRIP,
        );
    }
    curves.iter().for_each(|(curve, _, colour, _)| {
        curve.draw_band(figure, &panel, if *colour == INK { GREY } else { *colour })
    });
    curves
        .iter()
        .for_each(|(curve, .., mark)| curve.draw_line(figure, &panel, *mark));
    figure.y = panel.end;
    if left_out > 0 {
        figure.note(&format!(
            "Not shaded: {}.",
            counted(left_out, "shorter window")
        ));
    }
    Some(plot)
}

/// Shades of nested windows mix, so each window also has a strip of its own, `above` the panel.
fn shade(figure: &mut Figure, panel: &Panel, window: &Window, colour: RGBColor, above: f64) {
    const GAP: f64 = 0.7;
    let mut columns: Vec<_> = window
        .occurrences
        .iter()
        .map(|each| panel.column(each.start, each.start + each.seconds))
        .collect();
    columns.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    // Occurrences too narrow to tell apart are joined; wider ones that touch keep a line between them.
    columns.dedup_by(|next, kept| {
        let joins = next.0.0 < kept.1.0 + GAP
            && (next.1.0 - next.0.0 < GAP * 4.0 || next.0.0 < kept.1.0 - GAP);
        kept.1.0 = if joins {
            kept.1.0.max(next.1.0)
        } else {
            kept.1.0
        };
        joins
    });
    for ((left, top), (right, bottom)) in columns {
        let right = (right - GAP).max(left + GAP);
        figure.fill((left, top), (right, bottom), Mark::Shade(colour));
        figure.fill(
            (left, top - above),
            (right, top - above + STRIP - 1.5),
            Mark::Solid(tint(colour, 0.6)),
        );
    }
}
