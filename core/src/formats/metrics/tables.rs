//! The imported rows of all of a run's files together.

use super::add_trial;
use super::units::{Scale, base_unit};
use crate::model::Document;
use crate::model::metrics::{Labels, Totals, Track};
use crate::model::warning::MetricsWarning;
use crate::prelude::*;

/// No machine has this many gigabytes or gigabits a second, and none runs with so few bytes free.
const OLD_UNITS_LIMIT: f32 = 1e5;

/// The rows of all of a run's files.
#[derive(Default)]
pub(crate) struct Tables<'a> {
    /// The parts of each series, with the file of each.
    pub tracks: BTreeMap<&'a Labels, Vec<(&'a Document, &'a Track)>>,
    pub restarts: BTreeMap<i32, i32>,
}

impl<'a> Tables<'a> {
    /// A series that two files both hold, as two forms of one export do, counts once.
    pub(crate) fn of(documents: impl IntoIterator<Item = &'a Document>) -> Self {
        let mut tables = Self::default();
        for document in documents {
            let Some(metrics) = &document.content.metrics else {
                continue;
            };
            for (labels, track) in &metrics.tracks {
                let parts = tables.tracks.entry(labels).or_default();
                if parts.iter().all(|(_, other)| *other != track) {
                    parts.push((document, track));
                }
            }
            for (&trial, &run_id) in &metrics.restarts {
                add_trial(&mut tables.restarts, trial, run_id);
            }
        }
        tables
    }

    /// A warning for each pair of files that may repeat some of one another's rows.
    pub(crate) fn overlaps(&self) -> Vec<MetricsWarning> {
        let mut files = BTreeMap::new();
        for (labels, parts) in &self.tracks {
            let mut parts = parts.clone();
            parts.sort_by_key(|(_, track)| track.span);
            for pair in parts.windows(2) {
                let ((first, earlier), (second, later)) = (pair[0], pair[1]);
                if earlier
                    .span
                    .zip(later.span)
                    .is_some_and(|((_, end), (start, _))| start <= end)
                {
                    files
                        .entry((&first.origin.source, &second.origin.source))
                        .or_insert(&labels.name);
                }
            }
        }
        files
            .into_iter()
            .map(|((first, second), metric)| MetricsWarning::Overlap {
                first: first.clone(),
                second: second.clone(),
                metric: metric.clone(),
            })
            .collect()
    }

    pub(crate) fn totals(&self, labels: &Labels) -> Totals {
        let parts = self.tracks.get(labels).into_iter().flatten();
        parts.fold(Totals::default(), |all, (_, track)| all.and(&track.totals))
    }

    /// A series' base unit and the scale to it, where they are known.
    pub(crate) fn unit(&self, labels: &Labels) -> Option<(&'static str, Scale)> {
        let old = base_unit(&labels.name);
        if !labels.from_new_master {
            return old;
        }
        // Migrated and new readings share their names, but their sizes can tell them apart.
        let is_small = |name: &str| {
            let totals = self.totals(&Labels {
                name: name.to_owned(),
                ..labels.clone()
            });
            (totals.count > 0).then_some(totals.max < OLD_UNITS_LIMIT)
        };
        match old {
            None if labels.name == "memory_free" => {
                let is_old = is_small("memory_free")?;
                Some((
                    "B",
                    if is_old {
                        Scale::GIGABYTES
                    } else {
                        Scale::NONE
                    },
                ))
            }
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
    pub(crate) fn unknown_units(&self) -> Vec<MetricsWarning> {
        let mut sources = BTreeSet::new();
        for (labels, parts) in &self.tracks {
            if base_unit(&labels.name).is_some() && self.unit(labels).is_none() {
                sources.extend(parts.iter().map(|(document, _)| &document.origin.source));
            }
        }
        sources
            .into_iter()
            .map(|file| MetricsWarning::UnknownRateUnit { file: file.clone() })
            .collect()
    }
}
