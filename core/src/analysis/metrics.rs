//! Imported readings as series in base units.

use crate::formats::metrics::{Scale, Tables, series_name};
use crate::model::metrics::{Kind, Reading};
use crate::model::{Keep, Run, Series, SeriesKey};
use crate::prelude::*;

/// The run's imported metrics, one series for each key. Under [`Keep::Totals`] the readings are not copied.
pub(crate) fn series(run: &Run, keep: Keep) -> Vec<Series> {
    let tables = Tables::of(run.documents());
    let mut all = BTreeMap::new();
    for (labels, parts) in tables
        .tracks
        .iter()
        .filter(|(labels, _)| labels.kind != Kind::Timing)
    {
        let (unit, scale) = tables.unit(labels).unwrap_or(("", Scale::NONE));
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
        let totals = tables.totals(labels);
        if totals.count > 0 {
            let range = scale.reading(totals.min)..=scale.reading(totals.max);
            series.count(
                totals.count,
                range,
                scale.sum(totals.sum()),
                totals.count as f64,
            );
        }
        if keep.has_series() {
            let lists = parts
                .iter()
                .flat_map(|(_, track)| [&track.migrated[..], &track.others]);
            let mut readings = lists.collect::<Vec<_>>().concat();
            readings.sort_by_key(Reading::order);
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
