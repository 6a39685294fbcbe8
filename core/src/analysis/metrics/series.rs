//! Imported readings as series in base units.

use super::totals::Totals;
use super::units::{Scale, base_unit, series_name};
use super::{Kind, Labels, Tables};
use crate::Run;
use crate::analysis::series::{Series, SeriesKey};
use crate::formats::read::Keep;
use crate::prelude::*;

/// No machine has this many gigabytes or gigabits a second, and none runs with so few bytes free.
const OLD_UNITS_LIMIT: f32 = 1e5;

/// The run's imported metrics, one series for each key. Under [`Keep::Totals`] the readings are not copied.
pub(crate) fn series(run: &Run, keep: Keep) -> Vec<Series> {
    let tables = Tables::of(run.documents());
    let mut all = BTreeMap::new();
    for (labels, parts) in tables
        .tracks
        .iter()
        .filter(|(labels, _)| labels.kind != Kind::Timing)
    {
        let (unit, scale) = unit(&tables, labels).unwrap_or(("", Scale::NONE));
        let (group, name) = series_name(labels);
        let key = SeriesKey {
            host: labels.agent.clone(),
            trial: labels.trial.map(i64::from),
            group: group.map(String::from),
            device: labels.gpu.clone(),
            name: name.to_owned(),
            unit: unit.to_owned(),
        };
        let series = all
            .entry((key.trial, key.clone()))
            .or_insert_with(|| Series::new(key));
        let totals = totals(&tables, labels);
        if totals.count > 0 {
            let range = scale.reading(totals.min)..=scale.reading(totals.max);
            series.count(
                totals.count,
                range,
                scale.sum(totals.sum()),
                totals.count as f64,
            );
        }
        if keep != Keep::Totals {
            let lists = parts
                .iter()
                .flat_map(|(_, track)| [&track.migrated[..], &track.others]);
            let mut readings = lists.collect::<Vec<_>>().concat();
            readings.sort_by_key(super::Reading::order);
            series.hold(readings.iter().map(|reading| {
                let time = reading
                    .micros()
                    .map_or(f64::NAN, |micros| micros as f64 / 1e6);
                (
                    time,
                    reading
                        .value()
                        .filter(|value| value.is_finite())
                        .map_or(f64::NAN, |value| scale.reading(value)),
                )
            }));
        }
    }
    all.into_values().collect()
}

fn totals(tables: &Tables<'_>, labels: &Labels) -> Totals {
    tables
        .tracks
        .get(labels)
        .into_iter()
        .flatten()
        .fold(Totals::default(), |all, (_, track)| all.and(&track.totals))
}

/// A series' base unit and the scale to it, where they are known.
fn unit(tables: &Tables<'_>, labels: &Labels) -> Option<(&'static str, Scale)> {
    let old = base_unit(&labels.name);
    if !labels.from_new_master {
        return old;
    }
    // Migrated and new readings share their names, but their sizes can tell them apart.
    let is_small = |name: &str| {
        let totals = totals(
            tables,
            &Labels {
                name: name.to_owned(),
                ..labels.clone()
            },
        );
        (totals.count > 0).then_some(totals.max < OLD_UNITS_LIMIT)
    };
    match old {
        None if labels.name == "memory_free" => Some((
            "B",
            if is_small("memory_free")? {
                Scale::GIGABYTES
            } else {
                Scale::NONE
            },
        )),
        // A small rate may be an idle network in bytes, so the agent's memory must say which profiler ran.
        Some((unit, Scale::GIGABITS)) => {
            let is_old = is_small(&labels.name)?
                && is_small("memory_free").or_else(|| is_small("free_memory"))?;
            Some((unit, if is_old { Scale::GIGABITS } else { Scale::NONE }))
        }
        _ => old,
    }
}

/// A warning for each file with a known metric whose unit cannot be told.
pub(super) fn unknown_units(tables: &Tables<'_>) -> Vec<String> {
    let doubtful =
        |labels: &Labels| base_unit(&labels.name).is_some() && unit(tables, labels).is_none();
    let parts = tables
        .tracks
        .iter()
        .filter(|(labels, _)| doubtful(labels))
        .flat_map(|(_, parts)| parts);
    let sources: BTreeSet<_> = parts.map(|(document, _)| &document.source).collect();
    let advice = "fetch the agent's memory_free too, whose size tells which";
    (sources.into_iter())
        .map(|source| format!("{source}: network rates may be in Gbit/s or bytes/s, and are given no unit; {advice}"))
        .collect()
}
