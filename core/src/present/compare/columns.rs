//! The columns that every table of figures before and after has.

use crate::analysis::compare::{Change, Verdict};
use crate::prelude::*;
use crate::present::table::{Builder, Cell, Kind, Tone};

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Regression => Tone::Bad,
        Verdict::Slower | Verdict::Undecided => Tone::Caution,
        Verdict::Faster => Tone::Good,
        Verdict::Ok | Verdict::Appeared | Verdict::Vanished | Verdict::Unknown => Tone::Plain,
    }
}

/// The verdict, unless there is nothing to remark.
pub(super) fn verdict_cell(verdict: Verdict) -> Cell {
    match verdict {
        Verdict::Ok => Cell::default(),
        _ => Cell::from(verdict.to_string()).toned(tone(verdict)),
    }
}

/// Adds the baselines' and the candidate's figures. `unit` follows each heading.
pub(super) fn add_sides<'a, R: Copy>(
    table: &mut Builder<R>,
    unit: &str,
    figures: impl Fn(R) -> (&'a Change, Kind),
) {
    let side = |row, value: fn(&Change) -> Option<f64>| {
        let (change, kind) = figures(row);
        Cell::from(value(change)).of_kind(kind)
    };
    table
        .show(format!("Base{unit}"), Kind::Number, |row| {
            side(row, |change| change.base)
        })
        .saved_as("base");
    table.save("base_min", |row| figures(row).0.base_min);
    table.save("base_max", |row| figures(row).0.base_max);
    table
        .show(format!("New{unit}"), Kind::Number, |row| {
            side(row, |change| change.new)
        })
        .saved_as("new");
}

/// Adds the relative change, in the tone of its verdict.
pub(super) fn add_change<'a, R: Copy>(table: &mut Builder<R>, figures: impl Fn(R) -> &'a Change) {
    let change = |row| Cell::from(figures(row).change).toned(tone(figures(row).verdict));
    table
        .show("Change", Kind::Change, change)
        .saved_as("change");
    table.save("verdict", |row| figures(row).verdict.to_string());
}

/// Adds the interval of the change, where both sides have repeats.
pub(super) fn add_interval<'a, R: Copy>(table: &mut Builder<R>, figures: impl Fn(R) -> &'a Change) {
    let interval = |row| {
        figures(row)
            .interval
            .map(|[low, high]| Kind::Change.range(low, high))
    };
    table.show("95% interval", Kind::Plain, interval);
    table.save("change_low", |row| Some(figures(row).interval?[0]));
    table.save("change_high", |row| Some(figures(row).interval?[1]));
}

/// Adds the range of the baselines, where they differ.
pub(super) fn add_range<'a, R: Copy>(
    table: &mut Builder<R>,
    figures: impl Fn(R) -> (&'a Change, Kind),
) {
    let range = |row| {
        let (change, kind) = figures(row);
        let (least, most) = change.base_min.zip(change.base_max)?;
        (least < most).then(|| Cell::from(kind.range(least, most)).toned(Tone::Faint))
    };
    table.show("Baselines", Kind::Plain, range).optional();
}
