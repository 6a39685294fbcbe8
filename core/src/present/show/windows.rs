//! The windows that a job marked.

use super::TableName;
use super::energy::{add_component_columns, mean_power};
use crate::analysis::energy::{Energy, Occurrence, Window};
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::region_tree::RegionFigure;
use crate::present::table::{Builder, Cell, Kind, Link, Table, View};

const BRIEF_ROWS: usize = 12;
const GRAMS: Kind = Kind::Quantity("g");

fn windows(energy: Option<&Energy>) -> &[Window] {
    energy.map_or(&[], |energy| &energy.windows)
}

fn name(window: &Window) -> Cell {
    Cell::from(&window.name).with_aside(window.interpolated.then_some("*"))
}

fn joules_cell(window: &Window, joules: Option<f64>) -> Cell {
    match joules {
        Some(joules) if window.resolved == Some(false) => {
            Cell::from(joules).shown_as(RegionFigure::Joules.text(joules, "s", window.purity))
        }
        joules => joules.into(),
    }
}

fn grams_cell(window: &Window, grams: Option<f64>) -> Cell {
    match grams {
        Some(grams) if window.resolved == Some(false) => {
            Cell::from(grams).shown_as(format!("({})", GRAMS.format(grams)))
        }
        grams => grams.into(),
    }
}

fn add_caveats<R: Copy>(table: &mut Builder<R>, energy: Option<&Energy>) {
    if let Some(caveat) = energy.and_then(|energy| Provenance::of(energy).caveat()) {
        table.note(&format!("The energy is {caveat}."));
    }
    if windows(energy).iter().any(|window| window.interpolated) {
        table.note("* marks an estimate from the readings around a window, where some node took none at its marks.");
    }
    if windows(energy)
        .iter()
        .any(|window| window.resolved == Some(false))
    {
        table.note("Energy in brackets is not resolved: the window was too short for the readings, or had a gap in them.");
    }
}

/// One row for each name, its occurrences together.
pub fn totals(energy: Option<&Energy>, view: View) -> Table {
    let mut table = Builder::new(TableName::WindowTotals.as_str(), "Windows", windows(energy));
    table.limit(view, BRIEF_ROWS, "window");
    table.show("Window", Kind::Name, name).saved_as("window");
    table
        .show("Calls", Kind::Count, |window| window.calls)
        .saved_as("calls");
    table
        .show("Time (s)", Kind::Number, |window| window.seconds)
        .saved_as("seconds");
    table
        .show("Energy", Kind::JOULES, |window| {
            joules_cell(window, window.joules)
        })
        .saved_as("joules");
    let each =
        |window: &Window| Some(window.joules? / window.calls as f64).filter(|_| window.calls > 1);
    table
        .show("Each", Kind::JOULES, |window| {
            joules_cell(window, each(window))
        })
        .optional();
    add_component_columns(&mut table, |window| &window.components);
    table
        .show("Mean power", Kind::WATTS, |window| {
            mean_power(window.joules, window.seconds).filter(|_| window.resolved != Some(false))
        })
        .optional();
    table.save("interpolated", |window| window.interpolated);
    table.save("self_joules", |window| window.self_joules);
    table.save("purity", |window| window.purity);
    table.save("resolved", |window| window.resolved);
    table
        .show("CO2e", GRAMS, |window| grams_cell(window, window.grams))
        .saved_as("grams");
    add_caveats(&mut table, energy);
    if view != View::Page && windows(energy).iter().any(|window| window.calls > 1) {
        table.note("--table windows lists each occurrence.");
    }
    table.finish()
}

#[derive(Clone, Copy)]
struct Line<'a> {
    window: &'a Window,
    /// Counts from 1.
    number: u64,
    span: &'a Occurrence,
}

/// One row for each occurrence of each window.
pub fn occurrences(energy: Option<&Energy>, view: View) -> Table {
    let mut lines = Vec::new();
    for window in windows(energy) {
        for (number, span) in (1..).zip(&window.occurrences) {
            lines.push(Line {
                window,
                number,
                span,
            });
        }
    }
    let numbered_name = |Line {
                             window,
                             number,
                             span,
                         }: Line<'_>| {
        name(window)
            .shown_as(format!("{} {number}", window.name))
            .linked_to(Link::Span {
                start: span.start,
                end: span.start + span.seconds,
            })
    };
    let mut table = Builder::new(TableName::Windows.as_str(), "Each window", lines);
    table.limit(view, BRIEF_ROWS, "occurrence");
    table
        .show("Window", Kind::Name, numbered_name)
        .saved_as("window");
    table.save("occurrence", |line| line.number);
    table
        .show("Start", Kind::Duration, |line| line.span.start)
        .saved_as("start")
        .optional();
    table
        .show("Length", Kind::Duration, |line| line.span.seconds)
        .saved_as("seconds");
    table
        .show("Energy", Kind::JOULES, |line| {
            joules_cell(line.window, line.span.joules)
        })
        .saved_as("joules");
    add_component_columns(&mut table, |line| &line.span.components);
    table
        .show("CO2e", GRAMS, |line| {
            grams_cell(line.window, line.span.grams)
        })
        .saved_as("grams");
    add_caveats(&mut table, energy);
    table.finish()
}
