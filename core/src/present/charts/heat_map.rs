//! Heat maps of ranks, members and nodes side by side.

use serde::Serialize;

use super::axis::SHARE;
use super::members;
use super::series_names::{short_id, title};
use crate::analysis::clusters::Cluster;
use crate::analysis::regions::{self, Row};
use crate::analysis::series::{self, on_one_axis};
use crate::analysis::summary::ProfileSummary;
use crate::model::{RankTime, Series};
use crate::prelude::*;
use crate::present::text::stopwatch;

const MAX_REGIONS: usize = 40;
const TIME_COLUMNS: usize = 160;
/// Members are seldom idle, so a ramp from 0 would hide how they differ. It starts at this part of the busiest's use,
/// or lower if some member is.
const COOLEST_MEMBER: f64 = 0.75;

/// A grid of figures, each shown as a colour.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct HeatMap {
    /// What it shows.
    pub title: String,
    /// How to read it.
    pub note: String,
    /// From the top down.
    pub rows: Vec<HeatRow>,
    /// The label of each column.
    pub columns: Vec<String>,
    /// What goes before a column's label to name it in words, such as `Rank`.
    pub column_prefix: String,
    /// The name of each cell, where rows and columns only wrap a list. Otherwise empty.
    pub cell_names: Vec<String>,
    /// The unit of the values: `s`, `share` for a fraction of 1, or a series' unit.
    pub unit: String,
    /// What the coolest and the hottest colour stand for, where all rows agree. Otherwise each row has its own
    /// `hottest`, and colours are shares of it.
    pub ramp: Option<[f64; 2]>,
    /// Row after row, with NaN where there is no figure. It may hold millions, so it is handed over apart.
    #[serde(skip)]
    pub values: Vec<f64>,
}

/// A row of a heat map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct HeatRow {
    /// Its label.
    pub name: String,
    /// How far the label is indented.
    pub depth: u32,
    /// The value that has the hottest colour in this row.
    pub hottest: f64,
}

/// The greatest of the values, or 1 if none is above 0.
fn hottest(values: &[f64]) -> f64 {
    let greatest = values.iter().copied().fold(0.0, f64::max);
    if greatest > 0.0 { greatest } else { 1.0 }
}

/// Each member's CPU use, wrapped into rows. None unless there are several, and one has a figure.
pub fn of_members(cluster: &Cluster) -> Option<HeatMap> {
    let all = &cluster.members;
    if all.len() < 2 || all.iter().all(|member| member.cpu.is_none()) {
        return None;
    }
    let width = all.len().min(if all.len() > 1024 { 128 } else { 32 });
    let values: Vec<_> = all
        .iter()
        .map(|member| member.cpu.unwrap_or(f64::NAN))
        .collect();
    let hottest = hottest(&values);
    let coolest = values
        .iter()
        .copied()
        .fold(hottest * COOLEST_MEMBER, f64::min);

    let mut rows = Vec::new();
    for row in all.chunks(width) {
        let name = format!("{}–{}", row[0].index, row[row.len() - 1].index);
        rows.push(HeatRow {
            name,
            depth: 0,
            hottest,
        });
    }
    let columns = if rows.len() > 1 {
        (0..width).map(|offset| format!("+{offset}")).collect()
    } else {
        all.iter().map(|member| member.index.to_string()).collect()
    };
    Some(HeatMap {
        title: members::TITLE.into(),
        note: "100% is one core.".into(),
        rows,
        columns,
        column_prefix: String::new(),
        cell_names: all.iter().map(members::name).collect(),
        unit: SHARE.into(),
        ramp: Some([coolest, hottest]),
        values,
    })
}

fn rank_times(row: &Row) -> &[RankTime] {
    row.details
        .as_ref()
        .map_or(&[], |details| &details.rank_times)
}

/// Whether [`of_ranks`] has anything to show.
pub fn has_rank_times(table: &ProfileSummary) -> bool {
    table.regions.iter().any(|row| !rank_times(row).is_empty())
}

/// Each rank's time in a table's largest regions.
pub fn of_ranks(table: &ProfileSummary) -> HeatMap {
    let chosen = regions::heaviest(&table.regions, MAX_REGIONS, u32::MAX);
    let shown: Vec<_> = chosen
        .into_iter()
        .map(|index| &table.regions[index])
        .collect();
    let times = shown.iter().flat_map(|row| rank_times(row));
    let mut ranks: Vec<_> = times.map(|time| time.rank).collect();
    ranks.sort_unstable();
    ranks.dedup();

    let mut rows = Vec::new();
    let mut values = Vec::new();
    for row in shown {
        let mut seconds = vec![f64::NAN; ranks.len()];
        for time in rank_times(row) {
            seconds[ranks.partition_point(|&rank| rank < time.rank)] = time.seconds;
        }
        rows.push(HeatRow {
            name: row.name.clone(),
            depth: row.depth,
            hottest: hottest(&seconds),
        });
        values.append(&mut seconds);
    }
    HeatMap {
        title: "Regions by rank".into(),
        note: "Each rank's time in the largest regions, against the slowest rank's in the same region.".into(),
        rows,
        columns: ranks.iter().map(u32::to_string).collect(),
        column_prefix: "Rank".into(),
        cell_names: Vec::new(),
        unit: "s".into(),
        ramp: None,
        values,
    }
}

/// A row for each of the series of one quantity, which count from `origin`. None if they hold no reading.
pub fn of_nodes(members: &[&Series], origin: f64) -> Option<HeatMap> {
    let first = members.first()?.key();
    let end = *series::span(members.iter().copied())?.end();
    let (_, lines) = on_one_axis(members, origin..=end, TIME_COLUMNS);
    let mut values = Vec::new();
    for line in lines {
        // Each interval has the same number of points, among them its highest.
        let mut intervals = line.chunks((line.len() / TIME_COLUMNS).max(1));
        for _ in 0..TIME_COLUMNS {
            let points = intervals.next().unwrap_or_default();
            values.push(points.iter().copied().fold(f64::NAN, f64::max));
        }
    }
    let hottest = hottest(&values);

    let mut rows = Vec::new();
    for series in members {
        let key = series.key();
        let place = key
            .host
            .iter()
            .chain(&key.device)
            .map(|name| short_id(name));
        let name = place.collect::<Vec<_>>().join(" ");
        rows.push(HeatRow {
            name,
            depth: 0,
            hottest,
        });
    }
    let step = (end - origin) / TIME_COLUMNS as f64;
    Some(HeatMap {
        title: format!("{}, node by node", title(first)),
        note: "The highest value in each interval.".into(),
        rows,
        columns: (0..TIME_COLUMNS)
            .map(|column| stopwatch(column as f64 * step, step, end - origin))
            .collect(),
        column_prefix: "At".into(),
        cell_names: Vec::new(),
        unit: first.unit.clone(),
        ramp: Some([0.0, hottest]),
        values,
    })
}
