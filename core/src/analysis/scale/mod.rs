//! Speed-up, efficiency and cost by core count. Every figure is of counts that were run; none is predicted.

mod amdahl;
mod findings;
mod regions;

use serde::{Deserialize, Serialize};

pub use self::amdahl::Amdahl;
pub use self::regions::RegionScaling;
pub use crate::analysis::compare::Error;
use crate::analysis::compare::matched::Matched;
use crate::analysis::compare::summaries::Summaries;
use crate::analysis::compare::{Basis, bases, median, spread};
use crate::analysis::energy::Scope;
use crate::analysis::summary::Figures;
use crate::analysis::summary::Options;
use crate::analysis::summary::Source;
use crate::model::Run;
use crate::prelude::*;

/// How a scaling study is to be read. [`Options::region`] names the region whose time is the runs'.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "ScaleSettings"))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The problem grew with the cores, so that the ideal is an unchanged time.
    pub weak: bool,
    /// The least efficiency that is worth having, as a fraction of 1.
    pub efficiency: f64,
    /// The cores of each run, in the order given.
    pub cores: Vec<Option<u32>>,
    /// The model time that a segment of each run covers, in the order given.
    pub simulated_days: Vec<Option<f64>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            weak: false,
            efficiency: 0.7,
            cores: Vec::new(),
            simulated_days: Vec::new(),
        }
    }
}

/// A scaling study. Its JSON is what `sampler scale --format json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scaling {
    /// `sampler.scale/1`.
    pub schema: &'static str,
    /// How far the runs scale, in a sentence or two.
    pub lead: String,
    /// What else was found, a sentence or two each.
    pub findings: Vec<String>,
    /// Whether the problem grew with the cores.
    pub weak: bool,
    /// The runs differ in simulated length, so `time`, `energy` and the regions' seconds are for one simulated day.
    pub per_simulated_day: bool,
    /// The source of time that all the runs have.
    pub seconds_from: Source,
    /// The region that it is from, if one was named.
    pub region: Option<String>,
    /// The source of the first run's cores.
    pub cores_from: Option<Source>,
    /// One for each core count, fewest first.
    pub runs: Vec<Point>,
    /// The efficiency that was asked for.
    pub target_efficiency: f64,
    /// The largest count that keeps it.
    pub efficient_cores: u32,
    /// The count that uses least energy; in weak scaling, least for each core's share of the problem.
    pub least_energy_cores: Option<u32>,
    /// Amdahl's law fitted to strong scaling, where it can describe the runs.
    pub amdahl: Option<Amdahl>,
    /// The regions of the fewest cores' runs: those that limit scaling, worst first, then the rest by time lost.
    pub regions: Vec<RegionScaling>,
    /// What could not be read, and what to beware of.
    pub warnings: Vec<String>,
}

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
    /// The core count.
    pub cores: u32,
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
    /// The run's energy.
    pub joules: Option<f64>,
    /// The energy that is compared: `joules`, or that for one simulated day.
    pub energy: Option<f64>,
    /// Part of the energy is from a model.
    pub modelled: bool,
}

/// CPMIP's year, whatever the model's calendar.
const DAYS_IN_YEAR: f64 = 365.0;

/// The indices of the runs at each core count.
type Counts = BTreeMap<u32, Vec<usize>>;

impl Scaling {
    /// Sets runs against those with the fewest cores.
    pub fn of(runs: &[&Run], options: &Options, settings: &Settings) -> Result<Self, Error> {
        let summaries = Summaries::of(runs, options, &settings.cores, &settings.simulated_days)?;
        let matched = Matched::new(&summaries);
        let (seconds_from, counts) = (seconds_from(&summaries)?, counts(&summaries)?);
        let mut warnings = summaries.warnings();
        // A weak study changes the grid, and often the time step with it.
        warnings.extend(matched.unlike_lengths().filter(|_| !settings.weak));
        let mut points: Vec<Point> = Vec::new();
        for (&cores, repeats) in &counts {
            points.push(point(
                &matched,
                cores,
                repeats,
                points.first(),
                settings.weak,
            ));
        }
        let efficient = points
            .iter()
            .rfind(|point| keeps(point.efficiency, settings.efficiency));
        let mut scaling = Self {
            schema: "sampler.scale/1",
            lead: String::new(),
            findings: Vec::new(),
            weak: settings.weak,
            per_simulated_day: summaries.per_simulated_day,
            seconds_from,
            region: summaries.region.clone(),
            cores_from: summaries.each[0].run.cores_from,
            target_efficiency: settings.efficiency,
            efficient_cores: efficient.unwrap_or(&points[0]).cores,
            least_energy_cores: least_energy(&summaries, &points, settings.weak, &mut warnings),
            amdahl: amdahl::fit(&points).filter(|_| !settings.weak),
            regions: regions::scale(&matched, &counts, &points, settings.efficiency),
            runs: points,
            warnings,
        };
        if scaling.regions.is_empty() && !matched.tables.is_empty() {
            scaling
                .warnings
                .push("the runs share no region; check that they are runs of one program".into());
        }
        let has_list = matched.tables.iter().any(|table| !table.format.is_tree());
        if let Some(name) = summaries
            .region
            .as_ref()
            .filter(|_| has_list && scaling.regions.iter().any(|each| each.limits))
        {
            scaling.warnings.push(format!(
                "the table does not say what nests, so a region named here may lie outside {name}"
            ));
        }
        (scaling.lead, scaling.findings) = (findings::lead(&scaling), findings::others(&scaling));
        Ok(scaling)
    }
}

fn keeps(efficiency: f64, target: f64) -> bool {
    efficiency >= target - 1e-12
}

fn seconds_from(summaries: &Summaries) -> Result<Source, Error> {
    let untimed = summaries
        .each
        .iter()
        .find(|summary| !summary.run.seconds.is_some_and(f64::is_normal));
    let problem = match (untimed, summaries.seconds_from()) {
        (None, Some(source)) => return Ok(source),
        (Some(Figures { run, .. }), _) if run.seconds.is_some() => {
            format!("the time of {} is 0", run.name)
        }
        (Some(Figures { run, .. }), _) => format!("no one table gives the time of {}", run.name),
        (None, None) => "no one source gives the time of every run".into(),
    };
    Err(Error::Unknown(format!(
        "{problem}; name the region that spans a run with --region"
    )))
}

fn counts(summaries: &Summaries) -> Result<Counts, Error> {
    let advice = "give each run's with --cores, as in --cores 1,2,4";
    let mut counts = Counts::new();
    for (index, Figures { run, .. }) in summaries.each.iter().enumerate() {
        let unknown =
            || Error::Unknown(format!("the cores of {} are not known; {advice}", run.name));
        let cores = run.cores.ok_or_else(unknown)?;
        if run
            .segments
            .iter()
            .any(|segment| segment.cores.is_some_and(|each| each != cores))
        {
            let problem = format!(
                "the segments of {} ran on different numbers of cores",
                run.name
            );
            return Err(Error::Unknown(format!(
                "{problem}; give each as a path of its own, or choose with --segments"
            )));
        }
        counts.entry(cores).or_default().push(index);
    }
    if counts.len() < 2 {
        let problem = "every run had the same number of cores; `sampler compare` is for those";
        return Err(Error::Unknown(format!(
            "{problem}. If the files are wrong, {advice}"
        )));
    }
    Ok(counts)
}

fn point(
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
    let mut energies = repeats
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
        names,
        cores,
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
        modelled: energies.any(|energy| bases(energy).contains(&Basis::Modelled)),
    }
}

fn least_energy(
    summaries: &Summaries,
    points: &[Point],
    weak: bool,
    warnings: &mut Vec<String>,
) -> Option<u32> {
    let energies = summaries
        .each
        .iter()
        .filter_map(|summary| summary.energy.as_ref());
    let energies: Vec<_> = energies.filter(|energy| energy.joules.is_some()).collect();
    let first = bases(energies.first()?);
    let problem = if points.iter().any(|point| point.energy.is_none()) {
        Some("not every core count has an energy figure")
    } else {
        let unlike = energies.iter().any(|energy| bases(energy) != first);
        unlike.then_some("the runs' energy is not measured or modelled alike")
    };
    if let Some(problem) = problem {
        warnings.push(format!("{problem}, so no count is named for least energy"));
        return None;
    }
    let whole_node = |(_, component): &(_, &crate::analysis::energy::Component)| {
        component.scope == Some(Scope::Node)
    };
    if energies.iter().any(|each| {
        each.shared_node == Some(true) && each.components.labelled().iter().any(whole_node)
    }) {
        warnings.push("some runs' energy includes other jobs on a shared node".into());
    }
    let cost = |point: &Point| {
        point.energy.unwrap_or(f64::INFINITY) / if weak { f64::from(point.cores) } else { 1.0 }
    };
    points
        .iter()
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .map(|point| point.cores)
}
