//! What each run, or each segment of one, shows of its components.

use alloc::borrow::Cow;

use super::Settings;
use super::arrangement::Arrangement;
use crate::analysis::compare::summaries::{check_finished, check_lists, for_run, lengths_differ};
use crate::analysis::coupling::{self, Component, Coupling};
use crate::analysis::members::Members;
use crate::analysis::summary::{Figures, Options};
use crate::analysis::{Difference, Error, LayoutError};
use crate::model::warning::StudyWarning;
use crate::model::{ComponentLayout, Run, Warning};
use crate::prelude::*;

/// A component that takes less of the run than this need not be in every run.
const NEGLIGIBLE: f64 = 0.02;
/// A component that takes this much of the run is a major one.
const MAJOR: f64 = 0.1;
/// Times that differ by this ratio beyond what their ranks allow are of different work.
const UNLIKE_WORK: f64 = 10.0;
/// Counts of calls within this ratio are those of runs of one length.
const SAME_CALLS: f64 = 1.1;

/// One job.
pub(super) struct Observed {
    pub name: String,
    pub coupling: Coupling,
    /// Every component's ranks, where the file has them. This includes those that took no time.
    pub stated: Vec<ComponentLayout>,
    pub cores: Option<u32>,
    pub node_size: Option<u32>,
    pub days: Option<f64>,
    /// Its times are divided by this, to stand for one simulated day or for the last run's length.
    pub length: f64,
    machine: Option<String>,
    grid: Option<String>,
    models: Option<String>,
}

impl Observed {
    /// Every job of the runs that finished, in order.
    pub(super) fn all(
        runs: &[&Run],
        options: &Options,
        settings: &Settings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Self>, Error> {
        check_lists(runs.len(), &settings.cores, &settings.simulated_days)?;
        let mut all = Vec::new();
        let mut unfinished = None;
        for (index, &run) in runs.iter().enumerate() {
            let mut own = options.clone();
            own.cores = for_run(&settings.cores, index).or(options.cores);
            own.simulated_days = for_run(&settings.simulated_days, index).or(own.simulated_days);
            let segments = Members::of(&[run]);
            let is_divided = segments.count() > 1;
            if is_divided {
                warnings.extend(segments.shared_warnings());
            }
            for segment in 0..segments.count().max(1) {
                let job = match is_divided {
                    true => segments.get(segment),
                    false => Cow::Borrowed(run),
                };
                let name = job.name().to_owned();
                let mut found = Vec::new();
                let figures = Figures::of(&job, &own, &mut found)?;
                if let Err(error) = check_finished(&figures.run) {
                    warnings.push(StudyWarning::Unfinished { run: name }.into());
                    unfinished = Some(error);
                    continue;
                }
                warnings.extend(found.into_iter().map(|warning| {
                    let (run, warning) = (name.clone(), Box::new(warning));
                    Warning::Study(StudyWarning::OfRun { run, warning })
                }));
                all.push(Self::of(&job, figures)?);
            }
        }
        let Some(last) = all.last() else {
            return Err(unfinished.unwrap_or(LayoutError::NoRuns.into()));
        };
        for other in &all {
            if let Some(difference) = other.difference_from(last) {
                let runs = [other.name.clone(), last.name.clone()];
                return Err(LayoutError::Unlike { runs, difference }.into());
            }
        }
        set_lengths(&mut all, warnings)?;
        if let Some((last, others)) = all.split_last() {
            for other in others {
                if let Some(component) = other.unlike_in_work(last) {
                    let runs = [other.name.clone(), last.name.clone()];
                    let difference = Difference::Work(component);
                    return Err(LayoutError::Unlike { runs, difference }.into());
                }
            }
        }
        Ok(all)
    }

    fn of(run: &Run, figures: Figures) -> Result<Self, LayoutError> {
        let name = figures.run.name.clone();
        let has_ranks = |each: &Component| each.ranks.is_some_and(|ranks| ranks > 0);
        let coupling = coupling::summarise(&figures)
            .filter(|coupling| coupling.components.iter().all(has_ranks))
            .ok_or_else(|| LayoutError::NotCoupled { run: name.clone() })?;
        let tables = figures.overall();
        let table = tables
            .iter()
            .find(|table| table.title() == coupling.profile);
        let stated = table.map(|table| table.layout.clone()).unwrap_or_default();
        let is_timed = |name: &str| coupling.components.iter().any(|each| each.name == name);
        if let Some(strided) = (stated.iter()).find(|each| each.stride > 1 && is_timed(&each.name))
        {
            let component = strided.name.clone();
            return Err(LayoutError::Strided {
                run: name,
                component,
            });
        }
        Ok(Self {
            name,
            coupling,
            stated,
            cores: figures.run.cores,
            node_size: figures.run.node_size(run),
            days: figures.run.simulated_days(),
            length: 1.0,
            machine: figures.run.identity.machine,
            grid: run.stated(|facts| facts.grid.clone()),
            models: run.stated(|facts| facts.models.clone()),
        })
    }

    pub(super) fn component(&self, name: &str) -> Option<&Component> {
        let mut all = self.coupling.components.iter();
        all.find(|each| each.name == name)
    }

    /// The length of its run loop.
    pub(super) fn seconds(&self) -> f64 {
        self.coupling.slowest_seconds / self.length
    }

    /// The time that the others wait for a component, which is its slowest rank's. The slowest ranks of several phases
    /// need not be one rank, so only one phase's lag is added. A coupler's lag is itself a wait for the others.
    pub(super) fn time_of(&self, component: &Component) -> f64 {
        let lag = if self.is_coupler(component) {
            0.0
        } else {
            component.clues.lag
        };
        (component.seconds + lag) / self.length
    }

    pub(super) fn is_coupler(&self, component: &Component) -> bool {
        self.coupling.format.coupler() == Some(&component.name)
    }

    /// The ranks of each set of components that shares none with another.
    pub(super) fn sets(&self) -> Vec<u32> {
        let counts = self.counts();
        let all = self.arrangement();
        let sets = all.iter().flat_map(Arrangement::sets);
        sets.map(|set| set.ranks(&counts)).collect()
    }

    /// The ranks of each of its components, in their order.
    pub(super) fn counts(&self) -> Vec<u32> {
        let all = self.coupling.components.iter();
        all.filter_map(|each| each.ranks).collect()
    }

    /// The time of each of its components, in their order.
    pub(super) fn times(&self) -> Vec<f64> {
        let all = self.coupling.components.iter();
        all.map(|each| self.time_of(each)).collect()
    }

    pub(super) fn arrangement(&self) -> Option<Arrangement> {
        let all = self.coupling.components.iter();
        let boxes = all.map(|each| each.place.map(|place| (place.offset, place.span)));
        Some(Arrangement::of(&boxes.collect::<Option<Vec<_>>>()?))
    }

    fn difference_from(&self, other: &Self) -> Option<Difference> {
        let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        if differ(&self.machine, &other.machine) {
            return Some(Difference::Machine);
        }
        if differ(&self.grid, &other.grid) {
            return Some(Difference::Grid);
        }
        for (run, beside) in [(self, other), (other, self)] {
            for component in &run.coupling.components {
                let name = &component.name;
                if run.time_of(component) < run.seconds() * NEGLIGIBLE {
                    continue;
                }
                let counterpart = beside.component(name);
                if counterpart.is_none_or(|theirs| differ(&theirs.model, &component.model)) {
                    return Some(Difference::Component(name.clone()));
                }
                let threads = run.threads_of(name).zip(beside.threads_of(name));
                if threads.is_some_and(|(own, theirs)| own != theirs) {
                    return Some(Difference::Threads(name.clone()));
                }
            }
        }
        differ(&self.models, &other.models).then_some(Difference::Models)
    }

    /// A component that matters in one of the two, and whose times in them no change of its ranks could explain.
    fn unlike_in_work(&self, other: &Self) -> Option<String> {
        let is_unlike = |own: &Component| {
            let theirs = other
                .component(&own.name)
                .filter(|_| !self.is_coupler(own))?;
            let times = (self.time_of(own), other.time_of(theirs));
            let matters = times.0 > self.seconds() * MAJOR || times.1 > other.seconds() * MAJOR;
            let ranks = f64::from(own.ranks?) / f64::from(theirs.ranks?);
            let (least, most) = (ranks.min(1.0) / UNLIKE_WORK, ranks.max(1.0) * UNLIKE_WORK);
            (matters && !(least..most).contains(&(times.1 / times.0))).then(|| own.name.clone())
        };
        self.coupling.components.iter().find_map(is_unlike)
    }

    fn threads_of(&self, name: &str) -> Option<u32> {
        let stated = self.stated.iter().find(|each| each.name == name);
        stated.map(|each| each.threads)
    }
}

/// Brings the runs to one simulated day, or else to the last one's length, as their calls show it.
fn set_lengths(all: &mut [Observed], warnings: &mut Vec<Warning>) -> Result<(), LayoutError> {
    let days: Vec<_> = all.iter().map(|run| run.days).collect();
    let Some(unknown) = days.iter().position(Option::is_none) else {
        for run in all {
            run.length = run.days.unwrap_or(1.0);
        }
        return Ok(());
    };
    let run = all[unknown].name.clone();
    if lengths_differ(&days) {
        return Err(LayoutError::UnknownLength { run });
    }
    let last = &all[all.len() - 1];
    let component = last.coupling.components[0].name.clone();
    let calls_in = |run: &Observed| run.component(&component)?.clues.calls.filter(|&n| n > 0);
    let wanted = calls_in(last);
    for each in all.iter_mut() {
        let ratio = calls_in(each)
            .zip(wanted)
            .map(|(own, wanted)| own as f64 / wanted as f64);
        each.length = ratio
            .filter(|ratio| ratio.max(1.0 / ratio) > SAME_CALLS)
            .unwrap_or(1.0);
        each.days = None;
    }
    if all.iter().any(|each| each.length != 1.0) {
        warnings.push(StudyWarning::LengthByCalls { component }.into());
    } else if days.iter().any(Option::is_some) {
        warnings.push(StudyWarning::UnknownLength { run }.into());
    }
    Ok(())
}
