//! How to share cores between a coupled model's components, and what a given layout would take.

mod arrangement;
mod curve;
mod given;
mod model;
mod nodes;
mod observed;
mod plan;
mod search;
mod waiting;

use serde::{Deserialize, Serialize};

pub(crate) use self::curve::{ASSUMED_SERIAL, Estimate};
use self::model::Model;
use self::observed::Observed;
pub use self::plan::{Allotment, Plan, Prediction};
use self::search::{Choice, REACH, Search};
use crate::analysis::summary::Options;
use crate::analysis::{Error, LayoutError};
use crate::model::warning::StudyWarning;
use crate::model::{Format, Run, Warning};
use crate::prelude::*;

/// More ranks than any machine has.
const MOST_RANKS: u32 = 1 << 24;
/// A layout that takes this many times as long as the best is nearly as fast.
const NEARLY_AS_FAST: f64 = 1.05;
/// A layout is cheaper if it takes less than this part of the core-hours.
const CHEAPER: f64 = 0.99;
/// A layout that costs this many times as much as a faster one is lopsided.
const LOPSIDED: f64 = 1.15;
/// How many budgets are set side by side, at most.
const BUDGETS: u32 = 9;
/// Runs on one count that differ by more than this are more than noisy.
const UNSTEADY: f64 = 0.1;
/// A doubt of less than this part of the time is not worth a run.
const WORTH_A_RUN: f64 = 0.005;
/// How many straight pieces draw a component's curve.
const CURVE_STEPS: u32 = 24;

/// What is asked of a layout.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "LayoutSettings"))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The most cores to use; by default the last run's.
    pub budget: Option<u32>,
    /// The cores of one node; by default what the last run's files say.
    pub node_size: Option<u32>,
    /// Components and their ranks. With any, that layout is predicted and no other is searched for.
    pub set: Vec<(String, u32)>,
    /// The cores of each run, in the order given.
    pub cores: Vec<Option<u32>>,
    /// The model time that a segment of each run covers, in the order given.
    pub simulated_days: Vec<Option<f64>>,
}

/// Which layout is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "LayoutVerdict"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The best within the budget, which is not the last run's.
    Change,
    /// The last run's, since it is within the range of the best.
    Keep,
    /// The one that was set.
    Set,
}

/// The figures of the advice. Times are for one simulated day, or else for the last run's length.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LayoutFigures {
    /// Which layout `components` and `predicted` are of.
    pub verdict: Verdict,
    /// That layout.
    #[serde(flatten)]
    pub plan: Plan,
    /// The runs and segments that it rests on.
    pub runs: Vec<String>,
    /// Whether times are for one simulated day.
    pub per_simulated_day: bool,
    /// The most cores that may be used.
    pub budget: u32,
    /// The cores of one node.
    pub node_size: Option<u32>,
    /// The ranks in which counts go up.
    pub step: u32,
    /// The job's ranks that run none of the components, and are kept in every layout.
    pub other_ranks: u32,
    /// The last run's layout. Its times are measured.
    pub present: Plan,
    /// The fastest within the budget, where the present one is kept instead.
    pub best: Option<Plan>,
    /// The one of fewest core-hours that is within 5% of the best's time, if that is another.
    pub cheapest: Option<Plan>,
    /// The fastest for other budgets, fewest cores first.
    pub budgets: Vec<Plan>,
    /// The run that would narrow the range most; none if that is a repeat of the last.
    pub next_run: Option<NextRun>,
    /// The usual least and greatest of the runs' times over those of their busiest ranks.
    pub overhead: [f64; 2],
    /// The components that ran on only one count, and are taken to scale as usual.
    pub assumed: Vec<String>,
    /// The sets of ranks run one after another, and not side by side.
    pub alternates: bool,
    /// The components that take no time but would lie beyond the job's last rank, with the ranks from 0 that they get.
    pub moved_idle: Vec<(String, u32)>,
    /// The kind of table that it rests on.
    pub format: Format,
    /// One for each of `components`.
    #[serde(skip)]
    pub(crate) curves: Vec<Drawn>,
}

/// The count whose time is most in doubt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct NextRun {
    /// The component.
    pub name: String,
    /// The ranks to run it on.
    pub ranks: u32,
}

/// A component's time against its ranks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drawn {
    pub measured: Vec<(u32, f64)>,
    pub fitted: Vec<(u32, Estimate)>,
}

impl LayoutFigures {
    /// Fits the runs, and keeps the arrangement of the last.
    pub(crate) fn of(
        runs: &[&Run],
        options: &Options,
        settings: &Settings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let set = settings.set.iter().map(|&(_, ranks)| ranks);
        let mut given = set.chain(settings.budget).chain(settings.node_size);
        if given.any(|count| !(1..=MOST_RANKS).contains(&count)) {
            return Err(LayoutError::ImpossibleCount { most: MOST_RANKS }.into());
        }
        let observed = Observed::all(runs, options, settings, warnings)?;
        let last = observed.last().ok_or(LayoutError::NoRuns)?;
        let model = Model::new(&observed, last, settings.node_size)?;
        let present = Plan::as_run(&model, last);
        let (least, most) = model.factors();
        if !(least.is_normal() && most.is_normal() && model.busiest(&model.present).is_normal()) {
            let run = last.name.clone();
            return Err(LayoutError::NoArrangement { run }.into());
        }
        warn_of_unsteady(&model, last, warnings);
        let assumed = model.parts.iter().filter(|part| part.curve.is_assumed());
        let mut figures = Self {
            verdict: Verdict::Set,
            plan: present.clone(),
            runs: observed.iter().map(|run| run.name.clone()).collect(),
            per_simulated_day: last.days.is_some(),
            budget: settings
                .budget
                .unwrap_or(present.predicted.cores.max(model.cores(&model.present))),
            node_size: model.nodes.size,
            step: model.nodes.step,
            other_ranks: model.other_ranks,
            present,
            best: None,
            cheapest: None,
            budgets: Vec::new(),
            next_run: None,
            overhead: [least, most],
            assumed: assumed.map(|part| part.name.clone()).collect(),
            alternates: model.alternates,
            moved_idle: Vec::new(),
            format: last.coupling.format,
            curves: Vec::new(),
        };
        if settings.set.is_empty() {
            figures.advise(&model, last)?;
        } else {
            figures.plan = Plan::new(&model, last, &given::counts(&model, last, &settings.set)?);
        }
        let in_doubt = figures.best.as_ref().unwrap_or(&figures.plan);
        figures.next_run = next_run(&model, &in_doubt.counts());
        figures.moved_idle = moved_idle(last, &figures.plan, &settings.set);
        figures.curves = curves(&model, &figures.plan);
        Ok(figures)
    }

    /// Whether the layout that is given has other counts than the last run's.
    pub(crate) fn is_changed(&self) -> bool {
        self.plan.counts() != self.present.counts()
    }

    fn advise(&mut self, model: &Model, last: &Observed) -> Result<(), LayoutError> {
        let most_ranks = model
            .nodes
            .ranks(self.budget)
            .saturating_sub(model.other_ranks);
        let search = Search::new(model, most_ranks);
        let plan = |choice: &Choice| Plan::new(model, last, &search.settled(choice));
        let cores = |choice: &Choice| model.cores(&choice.counts);
        let within = |budget: u32| search.best.iter().rfind(|choice| cores(choice) <= budget);
        let unchanged = Plan::new(model, last, &model.present);
        let fits = unchanged.predicted.cores <= self.budget;
        let least = search.best.first().map_or(0, cores);
        let best = match within(self.budget) {
            Some(choice) => plan(choice),
            None if fits => unchanged.clone(),
            None => {
                return Err(LayoutError::SmallBudget {
                    budget: self.budget,
                    least,
                });
            }
        };

        let limit = model.busiest(&best.counts()) * NEARLY_AS_FAST;
        let cost = |choice: &&Choice| f64::from(cores(choice)) * choice.time;
        let nearly = (search.best.iter())
            .filter(|choice| choice.time <= limit && cores(choice) <= self.budget);
        let cheapest = nearly.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(plan);

        let most = search.best.last().map_or(0, cores);
        let budgets = (0..BUDGETS).map(|step| between(least, most, step, BUDGETS - 1));
        for budget in BTreeSet::from_iter(budgets.chain([self.budget])) {
            let choice = within(budget).filter(|&choice| {
                (self.budgets.last()).is_none_or(|last| last.predicted.cores < cores(choice))
            });
            self.budgets.extend(choice.map(plan));
        }

        // The least budgets leave no choice but a lopsided layout, which says only where the search stops.
        let is_lopsided = |plans: &[Plan]| matches!(plans, [first, next, ..] if first.predicted.cores != best.predicted.cores && first.predicted.core_hours() > next.predicted.core_hours() * LOPSIDED);
        while is_lopsided(&self.budgets) {
            self.budgets.remove(0);
        }

        if fits && unchanged.predicted.seconds <= best.predicted.high {
            (self.verdict, self.plan) = (Verdict::Keep, unchanged);
            self.best =
                Some(best).filter(|best| best.predicted.seconds < self.plan.predicted.seconds);
        } else {
            (self.verdict, self.plan) = (Verdict::Change, best);
        }
        let advised = self.plan.predicted;
        self.cheapest = cheapest.filter(|plan| {
            plan.predicted.cores < advised.cores
                && plan.predicted.core_hours() < advised.core_hours() * CHEAPER
        });
        Ok(())
    }
}

/// The count that is `step` of `steps` equal ratios from `least` towards `most`.
fn between(least: u32, most: u32, step: u32, steps: u32) -> u32 {
    let ratio = f64::from(most) / f64::from(least);
    libm::round(f64::from(least) * libm::pow(ratio, f64::from(step) / f64::from(steps))) as u32
}

/// The count that was not run and whose time, if it were known, would narrow the range of the busiest ranks most.
fn next_run(model: &Model, counts: &[u32]) -> Option<NextRun> {
    let times = model.times(counts);
    let busiest = model.busiest_of(&times);
    let doubt = |index: usize| {
        // Another's doubt can hide its own, so each is judged with the others at their most likely.
        let exact = |time: &Estimate| Estimate {
            low: time.middle,
            high: time.middle,
            ..*time
        };
        let mut alone = Vec::from_iter(times.iter().map(exact));
        alone[index] = times[index];
        let range = model.busiest_of(&alone);
        (index, range.high - range.low)
    };
    let untried = (0..counts.len())
        .filter(|&index| !model.parts[index].measured_at().contains(&counts[index]));
    let (index, width) = untried.map(doubt).max_by(|a, b| a.1.total_cmp(&b.1))?;
    (width > busiest.middle * WORTH_A_RUN).then(|| NextRun {
        name: model.parts[index].name.clone(),
        ranks: counts[index],
    })
}

/// A job has ranks for every component, even one that does nothing.
fn moved_idle(last: &Observed, plan: &Plan, set: &[(String, u32)]) -> Vec<(String, u32)> {
    let mut moved = Vec::new();
    for idle in last
        .stated
        .iter()
        .filter(|each| last.component(&each.name).is_none())
    {
        let given = set
            .iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(&idle.name));
        let ranks = given.map_or(idle.tasks, |&(_, ranks)| ranks);
        let end = idle
            .first_rank
            .saturating_add(ranks.saturating_mul(idle.stride));
        if end > plan.ranks() || ranks != idle.tasks {
            moved.push((idle.name.clone(), ranks.min(plan.ranks())));
        }
    }
    moved
}

fn curves(model: &Model, plan: &Plan) -> Vec<Drawn> {
    let mut curves = Vec::new();
    for (part, given) in model.parts.iter().zip(&plan.components) {
        let counts = given.measured_at.iter().copied();
        let least = counts
            .clone()
            .map(|ranks| ranks.div_ceil(REACH))
            .fold(given.ranks, u32::min);
        let most = counts
            .clone()
            .map(|ranks| ranks.saturating_mul(REACH))
            .fold(given.ranks, u32::max);
        let along = (0..=CURVE_STEPS).map(|step| between(least, most, step, CURVE_STEPS));
        let along = BTreeSet::from_iter(along.chain(counts));
        curves.push(Drawn {
            measured: part.points.clone(),
            fitted: along
                .into_iter()
                .map(|ranks| (ranks, part.curve.at(ranks)))
                .collect(),
        });
    }
    curves
}

fn warn_of_unsteady(model: &Model, last: &Observed, warnings: &mut Vec<Warning>) {
    for (part, time) in model.parts.iter().zip(last.times()) {
        if let Some((ranks, spread)) = part.curve.widest_spread()
            && spread > UNSTEADY
            && time > last.seconds() * UNSTEADY
        {
            let component = part.name.clone();
            warnings.push(
                StudyWarning::UnsteadyComponent {
                    component,
                    ranks,
                    spread,
                }
                .into(),
            );
        }
    }
}
