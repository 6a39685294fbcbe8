//! System metrics and power, each series in four figures.

use super::TableName;
use crate::analysis::series::{self, Pooled, SeriesSummary};
use crate::analysis::summary::Figures;
use crate::prelude::*;
use crate::present::charts::series_names;
use crate::present::table::{Builder, Cell, Kind, Table, View};
use crate::present::text::{count, counted, reading};

/// Past this many series, each metric gets one row for all its hosts, devices and trials.
const BRIEF_ROWS: usize = 24;

/// The run's series: each by itself if they are few or all are asked for, and otherwise pooled by metric.
pub fn for_reading(figures: &Figures, view: View) -> Table {
    let all = &figures.series;
    if view == View::All || all.len() <= BRIEF_ROWS {
        return each(figures, all, view);
    }
    let mut pooled = series::pooled(all);
    pooled.sort_by_key(|row| series_names::order(&row.summary.key));
    let mut table = Builder::new(TableName::Series.as_str(), "System metrics", &pooled);
    table.note(&format!(
        "The readings of {} series are pooled by metric, not added.",
        count(all.len() as u64)
    ));
    if view == View::Brief {
        table.note("--table series lists each.");
    }
    table.limit(view, BRIEF_ROWS, "metric");
    add_columns(table, figures)
}

/// One row for each of these series of a run, those of one metric together under their trial and host.
pub fn each<'a>(
    figures: &Figures,
    series: impl IntoIterator<Item = &'a SeriesSummary>,
    view: View,
) -> Table {
    let mut series = Vec::from_iter(series);
    if view != View::Csv {
        series.sort_by_key(|SeriesSummary { key, .. }| {
            (
                key.trial,
                &key.host,
                series_names::order(key),
                key.group.is_none(),
                &key.group,
                &key.name,
            )
        });
    }
    let rows: Vec<_> = series.into_iter().map(Pooled::from).collect();
    let mut table = Builder::new(TableName::Series.as_str(), "System metrics", &rows);
    table.limit(view, BRIEF_ROWS, "metric");
    add_columns(table, figures)
}

fn add_columns(mut table: Builder<&Pooled>, figures: &Figures) -> Table {
    let names = series_names::DeviceNames::of(figures.energy.as_ref());
    table.save("host", |row| row.summary.key.host.as_ref());
    table
        .show("Trial", Kind::Plain, |row| {
            one_or_many(row.summary.key.trial, row.trials, "trial")
        })
        .saved_as("trial");
    // The overview has already named a run's only host.
    let first_host = figures.series.first().map(|series| &series.key.host);
    if figures.run.hosts.len() != 1
        || figures
            .series
            .iter()
            .any(|series| Some(&series.key.host) != first_host)
    {
        table.show("Host", Kind::Name, |row| {
            one_or_many(row.summary.key.host.as_ref(), row.hosts, "host")
        });
    }
    table.save("group", |row| row.summary.key.group.as_ref());
    table.show("Metric", Kind::Name, |row| {
        series_names::title(&row.summary.key)
    });
    table
        .show("Device", Kind::Name, |row| match &row.summary.key.device {
            Some(device) => Cell::from(device).shown_as(names.name(device)),
            None => one_or_many(None::<&String>, row.devices, "device"),
        })
        .saved_as("device");
    table.save("name", |row| &row.summary.key.name);
    table.save("unit", |row| &row.summary.key.unit);
    table.save("samples", |row| row.summary.samples);
    table
        .show("Min", Kind::Number, |row| in_unit(row.summary.min, row))
        .saved_as("min")
        .optional();
    table
        .show("Mean", Kind::Number, |row| in_unit(row.summary.mean, row))
        .saved_as("mean");
    table
        .show("Max", Kind::Number, |row| in_unit(row.summary.max, row))
        .saved_as("max");
    table
        .show("Readings", Kind::Count, |row| row.summary.samples)
        .optional();
    table.finish()
}

/// The one trial, host or device of a row, or how many it has.
fn one_or_many(one: Option<impl Into<Cell>>, many: usize, noun: &str) -> Cell {
    match one {
        None if many > 0 => Cell::default().shown_as(counted(many as u64, noun)),
        one => one.into(),
    }
}

fn in_unit(value: Option<f64>, row: &Pooled) -> Option<Cell> {
    value.map(|value| Cell::from(value).shown_as(reading(value, &row.summary.key.unit)))
}
