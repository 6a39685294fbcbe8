//! Many series in a few rows: each metric over all its hosts, devices and trials.

use super::{SeriesKey, SeriesSummary};
use crate::prelude::*;

/// The series of one metric, taken together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pooled {
    /// The figures of all their readings. Its key has a trial, a host or a device only if they have no other.
    pub summary: SeriesSummary,
    /// How many trials they come from.
    pub trials: usize,
    /// How many hosts they come from.
    pub hosts: usize,
    /// How many devices they come from.
    pub devices: usize,
}

/// One row for each metric, by group and name. Those of no group come last. Series of whole nodes and series of
/// devices stay apart.
pub fn pooled(series: &[SeriesSummary]) -> Vec<Pooled> {
    let mut metrics: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for each in series {
        let SeriesKey {
            group,
            name,
            unit,
            device,
            ..
        } = &each.key;
        // A node's power is the sum of its devices', and has their name.
        metrics
            .entry((group.is_none(), group, name, unit, device.is_some()))
            .or_default()
            .push(each);
    }
    metrics
        .into_values()
        .map(|members| Pooled::of(members[0], &members))
        .collect()
}

impl From<&SeriesSummary> for Pooled {
    fn from(series: &SeriesSummary) -> Self {
        Self::of(series, &[series])
    }
}

impl Pooled {
    fn of(first: &SeriesSummary, members: &[&SeriesSummary]) -> Self {
        let keys = || members.iter().map(|member| &member.key);
        let (trial, trials) = distinct(keys().map(|key| &key.trial));
        let (host, hosts) = distinct(keys().map(|key| &key.host));
        let (device, _) = distinct(keys().map(|key| &key.device));
        // Every node has a zone called `package-0`, and each is a device of its own.
        let devices: BTreeSet<_> = keys()
            .filter_map(|key| Some((key.device.as_ref()?, &key.host)))
            .collect();
        let samples: u64 = members.iter().map(|member| member.samples).sum();
        let parts = members
            .iter()
            .filter_map(|member| Some(member.mean? * (member.samples as f64 / samples as f64)));
        let summary = SeriesSummary {
            key: SeriesKey {
                trial,
                host,
                device,
                ..first.key.clone()
            },
            samples,
            min: members
                .iter()
                .filter_map(|member| member.min)
                .reduce(f64::min),
            mean: parts.reduce(|a, b| a + b),
            max: members
                .iter()
                .filter_map(|member| member.max)
                .reduce(f64::max),
        };
        Self {
            summary,
            trials,
            hosts,
            devices: devices.len(),
        }
    }
}

/// The one value that they all have, and how many different ones there are.
fn distinct<'a, T: Clone + Ord + 'a>(
    values: impl Iterator<Item = &'a Option<T>>,
) -> (Option<T>, usize) {
    let values: BTreeSet<_> = values.collect();
    let only = values
        .first()
        .filter(|_| values.len() == 1)
        .and_then(|&only| only.clone());
    (only, values.into_iter().flatten().count())
}
