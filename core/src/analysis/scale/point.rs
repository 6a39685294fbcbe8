//! The figures of the runs at one core count.

use serde::Serialize;

use crate::analysis::compare::matched::Matched;
use crate::analysis::statistics::{median, spread};
use crate::analysis::summary::{DAYS_IN_YEAR, Figures};
use crate::prelude::*;

/// The runs at one core count. Time and energy are the medians of the repeats, and the rest follows from them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "ScalingPoint"))]
#[non_exhaustive]
pub struct Point {
    /// The name of the first.
    pub name: String,
    /// The names of them all.
    pub names: Vec<String>,
    /// The part of `name` that tells it from the others.
    pub short_name: String,
    /// The core count.
    pub cores: u32,
    /// The nodes that hold those, where their size is known.
    pub nodes: Option<u32>,
    /// The run's length; for repeats of different simulated lengths, `time` over the median of those.
    pub seconds: f64,
    /// The time that is compared: `seconds`, or that for one simulated day.
    pub time: f64,
    /// The least and the greatest `time` of repeats.
    pub time_range: Option<[f64; 2]>,
    /// The fewest cores' time over this one's.
    pub speedup: f64,
    /// The speed-up of the slowest and the quickest repeat.
    pub speedup_range: Option<[f64; 2]>,
    /// What the speed-up would be at an efficiency of 1.
    pub ideal_speedup: f64,
    /// The speed-up over the ideal.
    pub efficiency: f64,
    /// Cores times `time`, in hours.
    pub core_hours: f64,
    /// Simulated years for each day of running.
    pub sypd: Option<f64>,
    /// Simulated days for each day of running.
    pub sdpd: Option<f64>,
    /// Core-hours for each simulated year.
    pub chsy: Option<f64>,
    /// Joules for each simulated year.
    pub jpsy: Option<f64>,
    /// What the planned simulated years would take.
    pub planned: Option<Planned>,
    /// The run's energy.
    pub joules: Option<f64>,
    /// The energy that is compared: `joules`, or that for one simulated day.
    pub energy: Option<f64>,
    /// Part of the energy is from a model.
    pub modelled: bool,
    /// Part of the energy is from sensors.
    #[serde(skip)]
    pub measured: bool,
}

/// What a number of simulated years would take at one core count's measured speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Planned {
    /// Days of running, without any time in a queue.
    pub days: f64,
    /// Cores times hours.
    pub core_hours: f64,
    /// Nodes times hours.
    pub node_hours: Option<f64>,
    /// The energy.
    pub joules: Option<f64>,
}

impl Point {
    /// None if its simulated length is not known.
    pub(super) fn plan(&self, years: f64) -> Option<Planned> {
        let days = years / self.sypd?;
        Some(Planned {
            days,
            core_hours: self.chsy? * years,
            node_hours: self.nodes.map(|nodes| f64::from(nodes) * days * 24.0),
            joules: self.jpsy.map(|jpsy| jpsy * years),
        })
    }
}

/// The figures of the runs at the indices `repeats`, against those of the fewest cores if that is another count.
pub(super) fn point(
    matched: &Matched<'_>,
    cores: u32,
    repeats: &[usize],
    first: Option<&Point>,
    weak: bool,
) -> Point {
    let summaries = matched.summaries;
    let of = |figure: fn(&Figures) -> Option<f64>| {
        median(repeats.iter().map(|&run| figure(&summaries.each[run])))
    };
    let joules = |summary: &Figures| summary.energy.as_ref()?.joules;
    let times = matched.times();
    let times = repeats.iter().map(|&run| times[run]);
    let time = median(times.clone()).unwrap_or(f64::NAN);
    let range = spread(times).filter(|_| repeats.len() > 1);
    let (first_time, first_cores) = first.map_or((time, cores), |first| (first.time, first.cores));
    let ideal_speedup = if weak {
        1.0
    } else {
        f64::from(cores) / f64::from(first_cores)
    };
    let names: Vec<_> = repeats
        .iter()
        .map(|&run| summaries.each[run].run.name.clone())
        .collect();
    let energies = repeats
        .iter()
        .filter_map(|&run| summaries.each[run].energy.as_ref());
    let energy = median(
        repeats
            .iter()
            .map(|&run| summaries.compared(run, joules(&summaries.each[run]))),
    );
    let core_hours = f64::from(cores) * time / 3600.0;
    let common_days = summaries.common_days(repeats);
    let days = if summaries.per_simulated_day {
        Some(1.0)
    } else {
        common_days
    };
    let sdpd = days
        .map(|days| 86_400.0 * days / time)
        .filter(|sdpd| sdpd.is_finite());
    let per_year = |amount: Option<f64>| {
        Some(amount? / days? * DAYS_IN_YEAR).filter(|amount| amount.is_finite())
    };
    // The median of whole runs of different lengths would belong to no length.
    let is_mixed = summaries.per_simulated_day && common_days.is_none();
    let length = median(repeats.iter().map(|&run| summaries.days[run])).filter(|_| is_mixed);
    let whole = |compared: Option<f64>, figure| {
        length.map_or_else(|| of(figure), |days| Some(compared? * days))
    };
    Point {
        name: names[0].clone(),
        short_name: names[0].clone(),
        names,
        cores,
        nodes: None,
        planned: None,
        seconds: whole(Some(time), |summary| summary.run.seconds).unwrap_or(f64::NAN),
        time,
        time_range: range.map(<[f64; 2]>::from),
        speedup: first_time / time,
        speedup_range: range.map(|(least, most)| [first_time / most, first_time / least]),
        ideal_speedup,
        efficiency: first_time / time / ideal_speedup,
        core_hours,
        sypd: sdpd.map(|sdpd| sdpd / DAYS_IN_YEAR),
        sdpd,
        chsy: per_year(Some(core_hours)),
        jpsy: per_year(energy),
        joules: whole(energy, joules),
        energy,
        modelled: energies
            .clone()
            .any(|energy| energy.modelled().contains(&true)),
        measured: energies
            .clone()
            .any(|energy| energy.measured_joules > Some(0.0)),
    }
}
