//! What changed between a baseline and a candidate, and whether that fails a gate.

mod alignment;
mod causes;
mod change;
mod checks;
mod coverage;
mod energy;
mod gate;
pub(crate) mod matched;
mod missing;
mod own_time;
mod pairing;
mod region_energy;
mod region_path;
mod regions;
mod renamings;
pub(crate) mod summaries;
mod windows;

use serde::{Deserialize, Serialize};

pub use self::causes::{Cause, Causes};
pub use self::change::{Change, Verdict};
use self::checks::{check_common_ground, check_for_crashes, warn_of_differences};
pub use self::energy::{ComponentChange, EnergyChange, NotGated};
pub(crate) use self::energy::{bases, obstacles_to_gating};
use self::gate::Gate;
pub(crate) use self::gate::ROUNDING;
use self::matched::Matched;
pub use self::missing::MissingPart;
pub use self::region_energy::RegionEnergyChange;
pub use self::region_path::RegionPath;
pub use self::regions::RegionChange;
use self::summaries::Summaries;
pub use self::windows::WindowChange;
use crate::analysis::Error;
use crate::analysis::summary::Options;
use crate::analysis::summary::{Source, Throughput};
use crate::model::Run;
use crate::model::Warning;
use crate::prelude::*;

/// How runs are to be compared.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "CompareSettings"))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The slowdown that fails, as a fraction of 1. Without one nothing fails.
    pub fail_over: Option<f64>,
    /// How many of the last runs are the candidate's repeats; one if it is not given.
    pub candidates: Option<usize>,
    /// Regions that fail however small they are. The first gives the runs' time if nothing else does.
    pub regions: Vec<String>,
    /// The cores of each run in the order given, or one count for all.
    pub cores: Vec<Option<u32>>,
    /// The model time that a segment of each run covers, in the order given.
    pub simulated_days: Vec<Option<f64>>,
}

/// The figures of a candidate against its baselines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Changes {
    /// `regression` if anything failed the gate, else `undecided` if it could not decide on something, else `ok`.
    pub verdict: Verdict,
    /// The gate's threshold.
    pub fail_over: Option<f64>,
    /// The kinds of figure that the gate checked.
    pub gated: Vec<Gated>,
    /// A part of the baseline's run that the candidate lacks, which leaves the gate without a verdict.
    pub missing: Option<MissingPart>,
    /// The baselines in the order given, then the candidate's repeats.
    pub runs: Vec<RunFacts>,
    /// How many of `runs` are baselines.
    pub baselines: usize,
    /// The runs differ in simulated length, so every time and energy outside `runs` is for one simulated day.
    pub per_simulated_day: bool,
    /// The run's time.
    pub seconds: Change,
    /// The source of time that all the runs have.
    pub seconds_from: Option<Source>,
    /// The region that it is from, if no other source would do.
    pub region: Option<String>,
    /// Energy, where every run was recorded.
    pub energy: Option<EnergyChange>,
    /// Speed and cost in model time.
    pub throughput: Option<ThroughputChange>,
    /// The regions that account for the change.
    pub causes: Option<Causes>,
    /// Some table is of traces that cover unlike parts of the runs.
    #[serde(skip)]
    pub(crate) has_unlike_traces: bool,
    /// Every region of the tables that both sides have, the greatest change in seconds first.
    pub regions: Vec<RegionChange>,
}

/// A kind of figure that a gate checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Gated {
    /// The run's time.
    Time,
    /// The energy of the components that can be gated.
    Energy,
    /// The regions of timing tables.
    Regions,
    /// Marked windows.
    Windows,
}

/// One of the runs, as it was measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RunFacts {
    /// Its name.
    pub name: String,
    /// Its length.
    pub seconds: Option<f64>,
    /// How many segments were added up.
    pub segments: usize,
    /// The cores that it had.
    pub cores: Option<u32>,
    /// The model time that it covered.
    pub simulated_days: Option<f64>,
    /// Its energy.
    pub joules: Option<f64>,
}

/// Speed and cost in model time. None of it is gated, since it follows from time and energy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ThroughputChange {
    /// Simulated years for each day of running.
    pub sypd: Change,
    /// Core-hours for each simulated year.
    pub chsy: Change,
    /// Joules for each simulated year.
    pub jpsy: Change,
    /// The source of the cores, if every run has the same.
    pub cores_from: Option<Source>,
}

impl Changes {
    /// Compares the last runs, which are the candidate's repeats, with the others.
    pub(crate) fn of(
        runs: &[&Run],
        options: &Options,
        settings: &Settings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let summaries = summarise(runs, options, settings)?;
        let candidates = settings.candidates.unwrap_or(1);
        if !(1..runs.len()).contains(&candidates) {
            return Err(Error::EmptySide);
        }
        let baselines = runs.len() - candidates;
        summaries.warn(warnings);
        let matched = Matched::new(&summaries, baselines);
        check_common_ground(&matched, settings)?;
        if settings.fail_over.is_some() {
            check_for_crashes(runs, baselines)?;
        }
        warn_of_differences(&matched, warnings);

        let gate = Gate::new(settings.fail_over, baselines);
        let seconds = gate.judge(&matched.times());
        let regions = regions::compare(&matched, gate, seconds.base, &settings.regions)?;
        let energy = energy::compare(&matched, gate, &settings.regions, warnings);
        let mut changes = Self {
            verdict: Verdict::Ok,
            fail_over: settings.fail_over,
            gated: Vec::new(),
            missing: None,
            runs: (0..runs.len()).map(|run| facts(&summaries, run)).collect(),
            baselines,
            per_simulated_day: summaries.per_simulated_day,
            seconds_from: summaries.seconds_from(),
            region: summaries.region.clone(),
            throughput: throughput(&summaries, baselines, energy.as_ref()),
            causes: causes::find(&matched, &seconds, &regions),
            has_unlike_traces: matched.tables.iter().any(|table| table.saw_unlike_parts()),
            seconds,
            energy,
            regions,
        };
        if gate.is_set {
            changes.missing = missing::find(&matched, gate, &seconds);
            changes.gated = changes.gated_kinds();
            changes.verdict = changes.outcome();
        }
        Ok(changes)
    }

    fn gated_kinds(&self) -> Vec<Gated> {
        let has_gated = |window: bool| {
            let mut regions = self.regions.iter();
            regions.any(|region| region.gated && region.window == window)
        };
        let energy = self.energy.as_ref();
        let kinds = [
            (Gated::Time, self.seconds.difference().is_some()),
            (
                Gated::Energy,
                energy.is_some_and(|energy| energy.gated.difference().is_some()),
            ),
            (Gated::Regions, has_gated(false)),
            (Gated::Windows, has_gated(true)),
        ];
        let checked = kinds.into_iter().filter(|&(_, is_checked)| is_checked);
        checked.map(|(kind, _)| kind).collect()
    }

    fn outcome(&self) -> Verdict {
        let mut verdicts = vec![self.seconds.verdict];
        verdicts.extend(self.regions.iter().map(|region| region.figures.verdict));
        if let Some(energy) = &self.energy {
            verdicts.push(energy.gated.verdict);
            verdicts.extend(energy.windows.iter().map(|window| window.gated.verdict));
        }
        verdicts.extend(self.missing.iter().map(|_| Verdict::Undecided));
        Verdict::of_gate(verdicts)
    }
}

fn summarise(runs: &[&Run], options: &Options, settings: &Settings) -> Result<Summaries, Error> {
    summaries::check_counts(runs.len(), &settings.cores, &settings.simulated_days)?;
    let timed_by = |name: &String| {
        let mut options = options.clone();
        options.region = Some(name.clone());
        options
    };
    let with =
        |options: &Options| Summaries::of(runs, options, &settings.cores, &settings.simulated_days);
    let summaries = match (with(options), settings.regions.first()) {
        (Err(Error::UnlikeRegions(_)), Some(name)) => return with(&timed_by(name)),
        (summaries, _) => summaries?,
    };
    let is_timer = |name: &&String| {
        summaries.each.iter().all(|summary| {
            let mut timed = summary
                .profiles
                .iter()
                .filter(|profile| profile.unit == "s");
            timed.any(|profile| profile.regions.iter().any(|row| row.name == **name))
        })
    };
    match settings
        .regions
        .first()
        .filter(|_| summaries.seconds_from().is_none())
        .filter(is_timer)
    {
        Some(name) => with(&timed_by(name)),
        None => Ok(summaries),
    }
}

fn facts(summaries: &Summaries, run: usize) -> RunFacts {
    let summary = &summaries.each[run];
    RunFacts {
        name: summary.run.name.clone(),
        seconds: summary.run.seconds,
        segments: summary.run.segments.len(),
        cores: summary.run.cores,
        simulated_days: summaries.days[run],
        joules: summary.energy.as_ref().and_then(|energy| energy.joules),
    }
}

fn throughput(
    summaries: &Summaries,
    baselines: usize,
    energy: Option<&EnergyChange>,
) -> Option<ThroughputChange> {
    summaries.seconds_from()?;
    let all: Vec<_> = summaries
        .each
        .iter()
        .map(|summary| summary.throughput.as_ref())
        .collect::<Option<_>>()?;
    let sides = |figure: fn(&Throughput) -> Option<f64>| {
        let mut base: Vec<_> = all.iter().map(|each| figure(each)).collect();
        let new = base.split_off(baselines);
        (base, new)
    };
    let change = |figure| {
        let (base, new) = sides(figure);
        Change::unjudged(&base, &new)
    };
    let (base_rates, new_rates) = sides(|each| Some(each.sypd));
    Some(ThroughputChange {
        sypd: Change::of_rates(&base_rates, &new_rates),
        chsy: change(|each| each.chsy),
        jpsy: change(|each| each.jpsy).only_if(energy.is_some_and(|energy| energy.comparable)),
        cores_from: summaries.cores_from(),
    })
}
