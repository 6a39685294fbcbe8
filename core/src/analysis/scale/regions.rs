//! How each region scales, and which hold the run back.

use serde::Serialize;

use super::own_ranks::{job_ranks, own_cores};
use super::{Counts, Point, meets};
use crate::analysis::compare::RegionPath;
use crate::analysis::compare::matched::{Matched, Table};
use crate::analysis::statistics::median;
use crate::model::Region;
use crate::prelude::*;

/// A region that loses less of the largest run's time than this is no limit, however badly it scales.
const MATERIAL_SHARE: f64 = 0.02;
/// A parent is passed over for children that account for this much of its loss.
const EXPLAINED: f64 = 0.8;

/// One region at each core count. Its lists follow the study's `runs`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RegionScaling {
    /// The title of its table.
    pub profile: String,
    /// The names from the top of the tree down to it.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub path: RegionPath,
    /// Which of its parent's children of that name it is, from 0.
    pub occurrence: u32,
    /// Its name, with enough of its path to tell it from others.
    pub label: String,
    /// The slowest rank's time.
    pub seconds: Vec<Option<f64>>,
    /// The fewest cores' time over each.
    pub speedup: Vec<Option<f64>>,
    /// Its own cores, if it ran on only some of the job's ranks.
    pub cores: Option<Vec<Option<f64>>>,
    /// The speed-up over the ideal: that of its own `cores` if it has them, else the run's.
    pub efficiency: Vec<Option<f64>>,
    /// The first count at which its speed-up over the run's ideal falls below the efficiency that was asked for.
    pub stops_at: Option<u32>,
    /// Its time on the most cores, less what ideal scaling would have left.
    pub lost_seconds: Option<f64>,
    /// It stops scaling, loses enough to matter, and neither waits nor merely holds another that does.
    pub limits: bool,
    /// It is a connector, or inside one: its time goes on waiting for another component.
    pub waiting: bool,
}

pub(super) fn scale(
    matched: &Matched<'_>,
    counts: &Counts,
    points: &[Point],
    settings: &super::Settings,
) -> Vec<RegionScaling> {
    let tables = matched
        .tables
        .iter()
        .filter(|table| table.format.unit() == "s");
    let mut regions: Vec<_> = tables
        .flat_map(|table| of_table(matched, table, counts, points, settings))
        .collect();
    regions.retain(|region| {
        region.seconds[0].is_some() && region.seconds[1..].iter().any(Option::is_some)
    });
    let stage =
        |region: &RegionScaling| (!region.limits, region.stops_at.filter(|_| region.limits));
    // By time lost, the timers around a culprit would come before it. Its part of the run grows more than theirs.
    let share =
        |region: &RegionScaling, place: usize| Some(region.seconds[place]? / points[place].time);
    let lost = |region: &RegionScaling| {
        let growth = share(region, points.len() - 1)
            .zip(share(region, 0))
            .map(|(last, first)| last - first);
        if region.limits {
            growth
        } else {
            region.lost_seconds
        }
        .unwrap_or(f64::NEG_INFINITY)
    };
    regions.sort_by(|a, b| {
        let by_name = || (&a.profile, a.path.order()).cmp(&(&b.profile, b.path.order()));
        stage(a)
            .cmp(&stage(b))
            .then(lost(b).total_cmp(&lost(a)))
            .then_with(by_name)
    });
    regions
}

fn of_table(
    matched: &Matched<'_>,
    table: &Table<'_>,
    counts: &Counts,
    points: &[Point],
    settings: &super::Settings,
) -> Vec<RegionScaling> {
    let Some(last) = points.last() else {
        return Vec::new();
    };
    let job_ranks: Vec<_> = matched.summaries.each.iter().map(job_ranks).collect();
    let region = |(index, label): (usize, String)| {
        let (path, times) = (
            &table.paths[index],
            matched.figures(table, index, Region::slowest),
        );
        let by_count = |values: Vec<Option<f64>>| -> Vec<_> {
            let of_repeats = |repeats: &Vec<usize>| median(repeats.iter().map(|&run| values[run]));
            counts.values().map(of_repeats).collect()
        };
        let seconds = by_count(times);
        let ratio =
            |time: &Option<f64>| Some(seconds[0]? / (*time)?).filter(|ratio| ratio.is_finite());
        let speedup: Vec<_> = seconds.iter().map(ratio).collect();
        let against_run: Vec<_> = speedup
            .iter()
            .zip(points)
            .map(|(speedup, point)| Some((*speedup)? / point.ideal_speedup))
            .collect();
        let is_low =
            |each: &Option<f64>| each.is_some_and(|each| !meets(each, settings.efficiency));
        let stop = against_run.iter().position(is_low);
        let rows: Vec<_> = (0..job_ranks.len())
            .map(|run| table.row(index, run))
            .collect();
        let cores = own_cores(&rows, &job_ranks)
            .map(|cores| by_count(cores.into_iter().map(|own| own.map(f64::from)).collect()));
        let efficiency = match &cores {
            Some(cores) if !settings.weak => {
                let own = |place: usize| Some(speedup[place]? * cores[0]? / cores[place]?);
                (0..points.len()).map(own).collect()
            }
            _ => against_run,
        };
        let lost_seconds = seconds[0]
            .zip(seconds[points.len() - 1])
            .map(|(first, end)| end - first / last.ideal_speedup);
        let matters = lost_seconds.is_some_and(|lost| lost >= last.time * MATERIAL_SHARE);
        // A timer that outlasts the run's own lies outside it, as start-up does beside a run loop.
        let fits = seconds
            .iter()
            .zip(points)
            .all(|(time, point)| time.is_none_or(|time| time <= point.time));
        let is_whole = path.parent.is_none() && matched.is_wrapper(table, index);
        let is_part = path.in_scope && fits && !path.waits && !is_whole;
        RegionScaling {
            profile: table.title.clone(),
            path: table.names.path(index),
            occurrence: path.occurrence,
            label,
            stops_at: stop.map(|place| points[place].cores),
            limits: stop.is_some() && matters && is_part,
            waiting: path.waits,
            seconds,
            cores,
            speedup,
            efficiency,
            lost_seconds,
        }
    };
    let mut regions: Vec<_> = table.labels().into_iter().enumerate().map(region).collect();
    let mut explained = vec![0.0; regions.len()];
    for (index, region) in regions.iter_mut().enumerate().rev() {
        let lost = region.lost_seconds.unwrap_or(0.0);
        region.limits &= explained[index] < lost * EXPLAINED;
        if let Some(parent) = table.paths[index].parent {
            explained[parent] += if region.limits {
                lost
            } else {
                explained[index]
            };
        }
    }
    regions
}
