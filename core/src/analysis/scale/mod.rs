//! Speed-up, efficiency and cost by core count. Every figure is of counts that were run; none is predicted.

mod amdahl;
mod configurations;
mod own_ranks;
mod parts;
mod point;
mod regions;
mod short_names;

use serde::{Deserialize, Serialize};

pub use self::amdahl::Amdahl;
pub use self::parts::Part;
pub use self::point::{Planned, Point};
pub use self::regions::RegionScaling;
use crate::analysis::Error;
use crate::analysis::compare::bases;
use crate::analysis::compare::matched::Matched;
use crate::analysis::compare::summaries::{Summaries, check_counts, for_run};
use crate::analysis::energy::{Energy, Scope};
use crate::analysis::summary::Figures;
use crate::analysis::summary::Options;
use crate::analysis::summary::Source;
use crate::model::Run;
use crate::model::Warning;
use crate::model::warning::StudyWarning;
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
    /// The configuration of each run, in the order given. Without any, the files decide.
    pub configurations: Vec<String>,
    /// The regions or components to draw against their own cores. Without any, a coupled model's components are.
    pub plot: Vec<String>,
    /// The cores of one node. If it is given, the plots are against nodes.
    pub node_size: Option<u32>,
    /// The simulated years that are planned.
    pub years: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            weak: false,
            efficiency: 0.7,
            cores: Vec::new(),
            simulated_days: Vec::new(),
            configurations: Vec::new(),
            plot: Vec::new(),
            node_size: None,
            years: None,
        }
    }
}

/// The figures of a scaling study.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ScalingFigures {
    /// The name of the configuration that these figures are of, where the study has several.
    pub configuration: Option<String>,
    /// Whether the problem grew with the cores.
    pub weak: bool,
    /// The runs differ in simulated length, so `time`, `energy` and the regions' seconds are for one simulated day.
    pub per_simulated_day: bool,
    /// The source of time that all the runs have.
    pub seconds_from: Source,
    /// The region that it is from, if one was named.
    pub region: Option<String>,
    /// The source of the cores, if every run has the same.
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
    /// The regions that were chosen, or else a coupled model's components, against their own cores.
    pub parts: Vec<Part>,
    /// The simulated years that each count's `planned` is for.
    pub years: Option<f64>,
    /// The plots are against nodes.
    #[serde(skip)]
    pub(crate) by_nodes: bool,
}

/// The indices of the runs at each core count.
type Counts = BTreeMap<u32, Vec<usize>>;

impl ScalingFigures {
    /// The figures of each configuration. The first has two core counts or more.
    pub(crate) fn of_each(
        runs: &[&Run],
        options: &Options,
        settings: &Settings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Self>, Error> {
        check_counts(runs.len(), &settings.cores, &settings.simulated_days)?;
        let (all, is_component) = summarise(runs, options, settings)?;
        let cores: Vec<_> = all.each.iter().map(|each| each.run.cores).collect();
        seconds_from(&all)?;
        for (run, figures) in runs.iter().zip(&all.each) {
            if let Some(threads) = figures.run.uncounted_threads(run) {
                let run = figures.run.name.clone();
                return Err(Error::UncountedThreads { run, threads });
            }
        }
        if counts(&all)?.len() < 2 {
            return Err(Error::OneCoreCount);
        }
        let mut studies = Vec::new();
        for (name, members) in configurations::of(runs, &cores, settings)? {
            if name.is_none() {
                return Ok(vec![Self::of(
                    runs,
                    &all,
                    is_component,
                    settings,
                    warnings,
                )?]);
            }
            let runs: Vec<_> = members.iter().map(|&run| runs[run]).collect();
            let own_cores = |&run: &usize| {
                cores[run]
                    .filter(|_| is_component)
                    .or(for_run(&settings.cores, run))
            };
            let own_cores: Vec<_> = members.iter().map(own_cores).collect();
            let days: Vec<_> = members
                .iter()
                .map(|&run| for_run(&settings.simulated_days, run))
                .collect();
            let summaries = Summaries::of(&runs, options, &own_cores, &days)?;
            let study = Self::of(&runs, &summaries, is_component, settings, warnings)?;
            studies.push(Self {
                configuration: name,
                ..study
            });
        }
        Ok(studies)
    }

    /// Sets one configuration's runs against those with the fewest cores.
    fn of(
        runs: &[&Run],
        summaries: &Summaries,
        is_component: bool,
        settings: &Settings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let matched = Matched::new(summaries, runs.len() - 1);
        let seconds_from = seconds_from(summaries)?;
        let counts = counts(summaries)?;
        summaries.warn(warnings);
        // A weak study changes the grid, and often the time step with it.
        if !settings.weak {
            warnings.extend(matched.unlike_lengths());
        }
        let mut points: Vec<Point> = Vec::new();
        for (&cores, repeats) in &counts {
            points.push(point::point(
                &matched,
                cores,
                repeats,
                points.first(),
                settings.weak,
            ));
        }
        let names: Vec<_> = points.iter().map(|point| point.name.clone()).collect();
        let short_names = short_names::shortened(&names);
        for ((point, repeats), short_name) in
            points.iter_mut().zip(counts.values()).zip(short_names)
        {
            let stated = summaries.each[repeats[0]].run.node_size(runs[repeats[0]]);
            let node_size = settings.node_size.or(stated).filter(|&size| size > 0);
            point.nodes = node_size.map(|size| point.cores.div_ceil(size));
            point.short_name = short_name;
            if let Some(years) = settings.years {
                let run = point.name.clone();
                point.planned = Some(point.plan(years).ok_or(Error::NoThroughput { run })?);
            }
        }
        let efficient = points
            .iter()
            .rfind(|point| meets(point.efficiency, settings.efficiency));
        let least_energy_cores = least_energy(summaries, &points, settings.weak, warnings);
        let mut regions = regions::scale(&matched, &counts, &points, settings);
        if is_component {
            // The other components were not given these ranks, and cannot be judged by them.
            let own: Vec<_> = points
                .iter()
                .map(|point| Some(point.cores.into()))
                .collect();
            regions.retain(|region| region.cores.as_ref() == Some(&own));
        }
        if points.len() > 1 {
            warn_of_regions(&matched, &regions, warnings);
        }
        Ok(Self {
            configuration: None,
            parts: parts::of(summaries, &settings.plot)?,
            years: settings.years,
            by_nodes: settings.node_size > Some(0),
            weak: settings.weak,
            per_simulated_day: summaries.per_simulated_day,
            seconds_from,
            region: summaries.region.clone(),
            cores_from: if is_component {
                Some(Source::Region)
            } else {
                summaries.cores_from()
            },
            target_efficiency: settings.efficiency,
            efficient_cores: efficient.unwrap_or(&points[0]).cores,
            least_energy_cores,
            amdahl: amdahl::fit(&points).filter(|_| !settings.weak),
            regions,
            runs: points,
        })
    }
}

/// Where the region that times the runs is a component, its own cores are the runs', and the flag is set.
fn summarise(
    runs: &[&Run],
    options: &Options,
    settings: &Settings,
) -> Result<(Summaries, bool), Error> {
    let with =
        |cores: &[Option<u32>]| Summaries::of(runs, options, cores, &settings.simulated_days);
    let summaries = with(&settings.cores)?;
    let are_given = summaries
        .each
        .iter()
        .any(|each| each.run.cores_from == Some(Source::Option));
    let region = summaries.region.as_ref().filter(|_| !are_given);
    let Some((region, cores)) =
        region.and_then(|name| Some((name, own_ranks::of_named(&summaries.each, name)?)))
    else {
        return Ok((summaries, false));
    };
    if cores.iter().all(|&own| own == cores[0]) {
        return Err(Error::FixedComponent {
            region: region.clone(),
        });
    }
    Ok((with(&cores)?, true))
}

/// Whether an efficiency meets the target. The rounding of floats does not decide one that is exactly at it.
pub(crate) fn meets(efficiency: f64, target: f64) -> bool {
    efficiency >= target - 1e-12
}

fn seconds_from(summaries: &Summaries) -> Result<Source, Error> {
    let likely = || Figures::likely_spans(&summaries.each);
    for Figures { run, .. } in &summaries.each {
        let name = run.name.clone();
        match run.seconds {
            Some(seconds) if seconds.is_normal() => {}
            Some(_) => return Err(Error::ZeroTime { run: name }),
            None => {
                return Err(Error::UnknownTime {
                    run: name,
                    likely: likely(),
                });
            }
        }
    }
    summaries
        .seconds_from()
        .ok_or_else(|| Error::NoSharedTime { likely: likely() })
}

fn counts(summaries: &Summaries) -> Result<Counts, Error> {
    let mut counts = Counts::new();
    for (index, Figures { run, .. }) in summaries.each.iter().enumerate() {
        let name = run.name.clone();
        let Some(cores) = run.cores else {
            return Err(Error::UnknownCores { run: name });
        };
        let mut of_segments = run.segments.iter().filter_map(|segment| segment.cores);
        if of_segments.any(|each| each != cores) {
            return Err(Error::MixedCores { run: name });
        }
        counts.entry(cores).or_default().push(index);
    }
    Ok(counts)
}

fn warn_of_regions(matched: &Matched<'_>, regions: &[RegionScaling], warnings: &mut Vec<Warning>) {
    if regions.is_empty() && !matched.tables.is_empty() {
        warnings.push(StudyWarning::NoSharedRegion.into());
    }
    if let Some(region) = matched.summaries.region.clone()
        && matched.tables.iter().any(|table| !table.format.is_tree())
        && regions.iter().any(|region| region.limits)
    {
        warnings.push(StudyWarning::UnknownNesting { region }.into());
    }
}

fn least_energy(
    summaries: &Summaries,
    points: &[Point],
    weak: bool,
    warnings: &mut Vec<Warning>,
) -> Option<u32> {
    let energies: Vec<_> = summaries
        .each
        .iter()
        .filter_map(|summary| summary.energy.as_ref())
        .filter(|energy| energy.joules.is_some())
        .collect();
    let first = bases(energies.first()?);
    if points.iter().any(|point| point.energy.is_none()) {
        warnings.push(StudyWarning::EnergyOfSomeCounts.into());
        return None;
    }
    let models = energies[0].components.models();
    if energies
        .iter()
        .any(|energy| bases(energy) != first || energy.components.models() != models)
    {
        warnings.push(StudyWarning::UnlikeEnergy.into());
        return None;
    }
    if energies.iter().any(|energy| includes_other_jobs(energy)) {
        warnings.push(StudyWarning::SharedNode.into());
    }
    let cost = |point: &Point| {
        let joules = point.energy.unwrap_or(f64::INFINITY);
        if weak {
            joules / f64::from(point.cores)
        } else {
            joules
        }
    };
    let least = points.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
    Some(least.cores)
}

fn includes_other_jobs(energy: &Energy) -> bool {
    let components = energy.components.labelled();
    energy.shared_node == Some(true)
        && components
            .iter()
            .any(|(_, component)| component.scope == Some(Scope::Node))
}
