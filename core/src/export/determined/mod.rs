//! Rows of Determined's `system_metrics` table: what its migration makes of imported rows, and the like of
//! Sampler's own recordings.

mod rows;

use core::fmt::Write;

use self::rows::{Column, Figure, write_trial};
use super::Error;
use super::series_csv::instant;
use crate::analysis::recording;
use crate::analysis::series::Series;
use crate::analysis::summary::Options;
use crate::formats::metrics::{Tables, migrated_name, profiler_group};
use crate::model::metrics::{Kind, Reading};
use crate::model::warning::MetricsWarning;
use crate::model::{FrontEnd, Run, Warning};
use crate::prelude::*;
use crate::present::warnings::word;

/// What the migration gives a trial that is not in `trials`.
const DEFAULT_RUN_ID: i32 = 1;

/// Writes the rows as JSON lines, and returns warnings. `trial_id` is the trial that recordings are filed under.
///
/// The run must have been read with [`Keep::Migration`](crate::formats::read::Keep), or with every reading.
pub fn write(run: &Run, trial_id: Option<i64>, out: &mut dyn Write) -> Result<Vec<Warning>, Error> {
    let tables = Tables::of(run.documents());
    let recorded = recording::series(run, &Options::default().model);
    let mut warnings = tables.overlaps();
    let mut trials = imported(&tables);
    match (recorded.is_empty(), trial_id.map(i32::try_from)) {
        (true, None) => {}
        (true, Some(_)) => warnings.push(MetricsWarning::TrialUnused),
        (false, Some(Ok(trial @ 1..))) => trials
            .entry(trial)
            .or_default()
            .extend(recorded.iter().filter_map(own)),
        (false, _) => {
            let advice = "give --trial-id the id of a trial, from 1 to 2147483647";
            return Err(Error::Unsuitable(format!(
                "a recording belongs to no trial of Determined's; {advice}"
            )));
        }
    }
    if trials.is_empty() {
        let advice =
            "give a recording, or an export of trial_profiler_metrics that has SYSTEM rows";
        let cause = run
            .documents()
            .find_map(|file| file.warnings.first())
            .map(|first| format!("\n{}", word(first, FrontEnd::CommandLine)));
        let (name, cause) = (run.name(), cause.unwrap_or_default());
        return Err(Error::Unsuitable(format!(
            "{name} has no system metrics to export; {advice}{cause}"
        )));
    }
    let absent: Vec<_> = trials
        .keys()
        .filter(|trial| !tables.restarts.contains_key(trial))
        .collect();
    if let &[&first, ref others @ ..] = &absent[..]
        && !tables.restarts.is_empty()
    {
        warnings.push(MetricsWarning::TrialsMissing {
            first,
            others: others.len(),
            run_id: DEFAULT_RUN_ID,
        });
    }
    for (trial, columns) in trials {
        write_trial(
            trial,
            tables
                .restarts
                .get(&trial)
                .copied()
                .unwrap_or(DEFAULT_RUN_ID),
            columns,
            out,
        )?;
    }
    Ok(warnings.into_iter().map(Warning::Metrics).collect())
}

/// The readings that the migration keeps, by trial. They are only gathered when their trial's turn comes.
fn imported<'a>(tables: &'a Tables<'_>) -> BTreeMap<i32, Vec<Column<'a>>> {
    let mut trials: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (labels, parts) in &tables.tracks {
        let (Kind::System, Some(trial), Some(agent)) = (labels.kind, labels.trial, &labels.agent)
        else {
            continue;
        };
        let (group, name) = migrated_name(&labels.name);
        let device = (group == Some("gpu")).then(|| labels.gpu.as_deref().unwrap_or_default());
        let readings = parts.iter().flat_map(|(_, track)| &track.migrated);
        let figures = Box::new(
            readings.map(|&reading: &Reading| (reading.micros(), Figure::Imported(reading))),
        );
        trials.entry(trial).or_default().push(Column {
            agent,
            group,
            device,
            name,
            figures,
        });
    }
    trials
}

/// A recorded series as the new profiler would report it: the mean of each second, stamped with its last reading.
/// None for what that profiler does not measure, such as power.
fn own(series: &Series) -> Option<Column<'_>> {
    let key = series.key();
    let group = profiler_group(&key.name)?;
    // A reading stands for the time since the one before it, which need not be the same for all.
    let times = series.times();
    let weight = |at: usize| {
        times
            .get(at.max(1))
            .map_or(1.0, |time| (time - times[at.max(1) - 1]).clamp(1e-6, 1.0))
    };
    let mut readings = (series
        .values()
        .iter()
        .enumerate()
        .filter(|(_, value)| !value.is_nan()))
    .filter_map(move |(at, &value)| Some((instant(times[at])?.as_microsecond(), value, weight(at))))
    .peekable();
    let figures = core::iter::from_fn(move || {
        let (mut last, mut mean, mut weights) = readings.next()?;
        while let Some((time, value, weight)) =
            readings.next_if(|next| second(next.0) == second(last))
        {
            weights += weight;
            mean += (value - mean) * (weight / weights);
            last = time;
        }
        Some((Some(last), Figure::Recorded(mean)))
    });
    let (agent, device) = (
        key.host.as_deref().unwrap_or_default(),
        key.device.as_deref(),
    );
    Some(Column {
        agent,
        group: Some(group),
        device,
        name: &key.name,
        figures: Box::new(figures),
    })
}

fn second(micros: i64) -> i64 {
    micros.div_euclid(1_000_000)
}
