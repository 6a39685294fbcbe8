//! Fills [`Metrics`] from the rows of an export or the entries of a bundle, and joins those of a run's files.

mod tables;
mod units;

pub(crate) use self::tables::Tables;
pub(crate) use self::units::{Scale, migrated_name, profiler_group, series_name};
use crate::model::Keep;
use crate::model::metrics::{Entry, Labels, Metrics, Reading, Track};
use crate::prelude::*;

/// The migration keeps the first of every so many readings of a row.
const MIGRATION_STEP: usize = 10;

/// Adds a row of `trial_profiler_metrics`.
pub(super) fn add_row(
    metrics: &mut Metrics,
    labels: Labels,
    readings: impl Iterator<Item = Reading>,
    keep: Keep,
) {
    let track = metrics.tracks.entry(labels).or_default();
    for (position, reading) in readings.enumerate() {
        add_reading(
            track,
            reading,
            position.is_multiple_of(MIGRATION_STEP),
            keep,
        );
    }
}

/// Adds a row of `trials`. `run_id` counts restarts, so of two exports the later has the greater.
pub(super) fn add_trial(restarts: &mut BTreeMap<i32, i32>, trial: i32, run_id: i32) {
    let known = restarts.entry(trial).or_insert(run_id);
    *known = run_id.max(*known);
}

/// Adds an entry of a bundle, or says what is wrong with it.
pub(super) fn add_entry(metrics: &mut Metrics, entry: Entry, keep: Keep) -> Result<(), String> {
    match entry {
        Entry::Trials(trials) => {
            for (trial, run_id) in trials {
                add_trial(&mut metrics.restarts, trial, run_id);
            }
        }
        Entry::Readings {
            labels,
            migrated,
            steps,
            values,
        } => {
            if steps.len() != values.len() {
                return Err(format!(
                    "{} has {} times for {} values",
                    labels.name,
                    steps.len(),
                    values.len()
                ));
            }
            let track = metrics.tracks.entry(labels).or_default();
            let mut clock = 0_i64;
            for (step, value) in steps.into_iter().zip(values) {
                clock = clock.saturating_add(step.unwrap_or(0));
                if clock.saturating_abs() >= Reading::TIME_LIMIT {
                    return Err("a reading's time is out of range".into());
                }
                let reading = Reading::new(step.map(|_| clock), value.map(|value| value.0));
                add_reading(track, reading, migrated, keep);
            }
        }
    }
    Ok(())
}

fn add_reading(track: &mut Track, reading: Reading, migrated: bool, keep: Keep) {
    track.digest = track.digest.wrapping_add(reading.hash(migrated));
    if let Some(value) = reading.value() {
        track.totals.add(value);
    }
    if let Some(time) = reading.micros() {
        let (first, last) = track.span.unwrap_or((time, time));
        track.span = Some((first.min(time), last.max(time)));
    }
    match (keep, migrated) {
        (Keep::Totals | Keep::Energy, _) | (Keep::Migration, false) => {}
        (Keep::Migration | Keep::Readings, true) => track.migrated.push(reading),
        (Keep::Readings, false) => track.others.push(reading),
    }
}
