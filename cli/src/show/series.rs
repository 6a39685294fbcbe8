//! The part of `show` about series.

use sampler_core::Summary;
use sampler_core::analysis::series::{self, Pooled, SeriesSummary};
use sampler_core::present::text::{count, counted, number, quantity};

use super::Detail;
use crate::output::{Cell, Column, Csv, Page, Table};

/// Past this many series, a brief page gives each metric one row for all its hosts, devices and trials.
const BRIEF_ROWS: usize = 24;

pub fn add(page: &mut Page, summary: &Summary, detail: Detail) {
    let all = &summary.series;
    if all.is_empty() {
        return;
    }
    page.heading("System metrics");
    let is_pooled = detail == Detail::Brief && all.len() > BRIEF_ROWS;
    let rows = if is_pooled {
        series::pooled(all)
    } else {
        in_order(all)
    };
    let shown = if detail == Detail::Brief {
        rows.len().min(BRIEF_ROWS)
    } else {
        rows.len()
    };
    // The overview has already named a run's only host.
    let one_host =
        summary.run.hosts.len() == 1 && all.iter().all(|series| series.key.host == all[0].key.host);
    let mut table = Table::new([
        Column::figure("Trial"),
        Column::text("Host"),
        Column::text("Metric"),
        Column::text("Device"),
        Column::figure("Min"),
        Column::figure("Mean"),
        Column::figure("Max"),
        Column::figure("Readings").optional(),
    ]);
    for Pooled {
        summary,
        trials,
        hosts,
        devices,
        ..
    } in &rows[..shown]
    {
        let key = &summary.key;
        let one_or = |one: Option<String>, many: usize, noun: &str| {
            Cell::from(one.or_else(|| (many > 0).then(|| counted(many as u64, noun))))
        };
        let figure = |value: Option<f64>| Cell::from(value.map(|value| in_unit(value, &key.unit)));
        table.row([
            one_or(key.trial.map(|trial| trial.to_string()), *trials, "trial"),
            if one_host {
                Cell::default()
            } else {
                one_or(key.host.clone(), *hosts, "host")
            },
            key.name.as_str().into(),
            one_or(key.device.clone(), *devices, "device"),
            figure(summary.min),
            figure(summary.mean),
            figure(summary.max),
            count(summary.samples).into(),
        ]);
    }
    page.table(table);
    if is_pooled {
        let left = rows.len() - shown;
        let more = if left > 0 {
            format!(" {} not shown.", counted(left as u64, "more metric"))
        } else {
            String::new()
        };
        page.note(format!(
            "{} series, pooled by metric; --all shows each.{more}",
            count(all.len() as u64)
        ));
    }
}

/// Each series alone, with those of one metric together under their trial and host.
fn in_order(all: &[SeriesSummary]) -> Vec<Pooled> {
    let mut all: Vec<_> = all.iter().collect();
    all.sort_by_key(|SeriesSummary { key, .. }| {
        (
            key.trial,
            &key.host,
            key.group.is_none(),
            &key.group,
            &key.name,
        )
    });
    all.into_iter().map(Pooled::from).collect()
}

/// One row for each series.
pub fn csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&[
        "host", "trial", "group", "device", "name", "unit", "samples", "min", "mean", "max",
    ]);
    for series in &summary.series {
        let key = &series.key;
        csv.row(&[
            &key.host,
            &key.trial,
            &key.group,
            &key.device,
            &key.name,
            &key.unit,
            &series.samples,
            &series.min,
            &series.mean,
            &series.max,
        ]);
    }
    csv
}

fn in_unit(value: f64, unit: &str) -> String {
    match unit {
        "" => number(value),
        "%" if value.abs() < 99.95 => format!("{value:.1}%"),
        "%" => format!("{}%", number(value)),
        "1/s" => format!("{}/s", number(value)),
        unit => quantity(value, unit),
    }
}
