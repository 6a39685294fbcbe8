//! How each region scales, and which hold the run back.

use serde::Serialize;

use super::{Counts, Point, meets};
use crate::analysis::compare::matched::{Matched, Table};
use crate::analysis::compare::median;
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
    pub path: Vec<String>,
    /// Which of its parent's children of that name it is, from 0.
    pub occurrence: u32,
    /// Its name, with enough of its path to tell it from others.
    pub label: String,
    /// The slowest rank's time.
    pub seconds: Vec<Option<f64>>,
    /// The fewest cores' time over each.
    pub speedup: Vec<Option<f64>>,
    /// The speed-up over the run's ideal.
    pub efficiency: Vec<Option<f64>>,
    /// The first count at which it falls below the efficiency that was asked for.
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
    target: f64,
) -> Vec<RegionScaling> {
    let tables = matched
        .tables
        .iter()
        .filter(|table| table.format.unit() == "s");
    let mut regions: Vec<_> = tables
        .flat_map(|table| of_table(matched, table, counts, points, target))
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
        let by_name =
            || (&a.profile, &a.path, a.occurrence).cmp(&(&b.profile, &b.path, b.occurrence));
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
    target: f64,
) -> Vec<RegionScaling> {
    let Some(last) = points.last() else {
        return Vec::new();
    };
    let region = |(index, label): (usize, String)| {
        let (path, times) = (
            &table.paths[index],
            matched.figures(table, index, Region::slowest),
        );
        let seconds: Vec<_> = counts
            .values()
            .map(|repeats| median(repeats.iter().map(|&run| times[run])))
            .collect();
        let ratio =
            |time: &Option<f64>| Some(seconds[0]? / (*time)?).filter(|ratio| ratio.is_finite());
        let speedup: Vec<_> = seconds.iter().map(ratio).collect();
        let efficiency: Vec<_> = speedup
            .iter()
            .zip(points)
            .map(|(speedup, point)| Some((*speedup)? / point.ideal_speedup))
            .collect();
        let stop = efficiency
            .iter()
            .position(|efficiency| efficiency.is_some_and(|each| !meets(each, target)));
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
            path: table.names(index),
            occurrence: path.occurrence,
            label,
            stops_at: stop.map(|place| points[place].cores),
            limits: stop.is_some() && matters && is_part,
            waiting: path.waits,
            seconds,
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
