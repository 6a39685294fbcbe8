//! The tracks of a timeline that can be zoomed: which series share one, and what each is called.
//!
//! A series is named by its index in the summary. Its readings are fetched apart, for the span in view.

use serde::Serialize;

use super::series_names::{DeviceNames, by_quantity, is_node_power, labels, line_style};
use super::{Colour, Mark, Style};
use crate::analysis::energy;
use crate::analysis::series::SeriesSummary;
use crate::analysis::summary::Figures;
use crate::model::{Run, Series, SeriesKey};
use crate::prelude::*;

/// More lines than this could not be told apart by colour.
const MAX_LINES: usize = 8;

/// The time that each series counts from. Trials may be months apart, so each has its own.
pub struct Origins(BTreeMap<Option<i64>, f64>);

impl Origins {
    /// A recording counts from its start, as its windows do, and a trial from its first reading.
    pub fn of(run: &Run, all: &[Series]) -> Self {
        let mut origins = BTreeMap::new();
        for series in all {
            if let Some(&first) = series.times().first() {
                let origin = origins.entry(series.key().trial).or_insert(first);
                *origin = first.min(*origin);
            }
        }
        if let Some(start) = energy::origin(run) {
            origins.insert(None, start);
        }
        Self(origins)
    }

    /// In seconds since 1970.
    pub fn of_series(&self, series: &Series) -> f64 {
        self.0.get(&series.key().trial).copied().unwrap_or(0.0)
    }
}

/// The series that measure one thing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[cfg_attr(feature = "schema", schemars(rename = "SeriesGroup"))]
pub struct Quantity {
    /// What they measure.
    pub title: String,
    /// Their indices.
    pub series: Vec<usize>,
}

/// One chart of a timeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Track {
    /// What it measures.
    pub title: String,
    /// The unit of its readings.
    pub unit: String,
    /// In the order of the summary.
    pub lines: Vec<TrackLine>,
    /// Says so if series were left out.
    pub note: Option<String>,
}

/// One series in a track.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrackLine {
    /// Its index.
    pub series: usize,
    /// What tells it from the others.
    pub label: String,
    /// Its style and colour.
    pub mark: Mark,
}

/// The `chosen` series by what they measure, in the order of their charts.
pub fn quantities(all: &[SeriesSummary], chosen: &[usize]) -> Vec<Quantity> {
    let keyed = chosen
        .iter()
        .filter_map(|&index| Some((index, &all.get(index)?.key)));
    let mut quantities = Vec::new();
    for (title, members) in by_quantity(keyed.collect(), |(_, key)| key) {
        let series = members.into_iter().map(|(index, _)| index).collect();
        quantities.push(Quantity { title, series });
    }
    quantities
}

/// A track for each quantity of the `chosen` series. The components of a single node share one track of power.
pub fn tracks(figures: &Figures, chosen: &[usize]) -> Vec<Track> {
    let all = &figures.series;
    let is_power = |&index: &usize| is_node_power(&all[index].key);
    let (mut power, others): (Vec<_>, Vec<_>) = quantities(all, chosen)
        .into_iter()
        .partition(|quantity| quantity.series.iter().all(is_power));
    let series: Vec<_> = power.iter().flat_map(|each| each.series.clone()).collect();
    let hosts: BTreeSet<_> = series.iter().map(|&index| &all[index].key.host).collect();
    if hosts.len() == 1 {
        let title = "Power".into();
        power = vec![Quantity { title, series }];
    }
    let in_order = power.into_iter().chain(others);
    in_order.map(|quantity| track(figures, quantity)).collect()
}

fn track(figures: &Figures, Quantity { title, series }: Quantity) -> Track {
    let all = &figures.series;
    let names = DeviceNames::of(figures.energy.as_ref());
    let keys: Vec<_> = series.iter().map(|&index| &all[index].key).collect();
    let peak = |index: usize| all[index].max.unwrap_or(0.0);
    let mut highest = series.clone();
    highest.sort_by(|&a, &b| peak(b).total_cmp(&peak(a)));
    highest.truncate(MAX_LINES);

    let mut lines = Vec::new();
    for (&series, label) in series.iter().zip(labels(&keys, &names)) {
        if highest.contains(&series) {
            // One reading makes no line.
            let style = if all[series].samples == 1 {
                Style::Dots
            } else {
                line_style(&all[series].key)
            };
            let colour = host_colour(&figures.run.hosts, &keys, &all[series].key);
            let mark = style.of(Colour::Series(colour.unwrap_or(lines.len())));
            lines.push(TrackLine {
                series,
                label,
                mark,
            });
        }
    }
    let mut note = None;
    if lines.len() < series.len() {
        let (shown, total) = (lines.len(), series.len());
        note = Some(format!(
            "The {shown} highest of {total} series. Choose a host or a device to see others."
        ));
    }
    Track {
        title,
        unit: keys.first().map(|key| key.unit.clone()).unwrap_or_default(),
        lines,
        note,
    }
}

/// Where a track has one line for each host, a host has the same colour in every track.
fn host_colour(hosts: &[String], track: &[&SeriesKey], key: &SeriesKey) -> Option<usize> {
    let in_track: BTreeSet<_> = track
        .iter()
        .take(MAX_LINES + 1)
        .map(|key| &key.host)
        .collect();
    if hosts.len() > MAX_LINES || in_track.len() < track.len() {
        return None;
    }
    hosts
        .iter()
        .position(|host| key.host.as_ref() == Some(host))
}
