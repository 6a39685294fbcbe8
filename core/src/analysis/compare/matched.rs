//! The regions of several runs, matched by path.

use core::ops::Range;

use super::alignment::align;
use super::coverage;
use super::pairing::{Counterparts, pair};
use super::region_path::NameTree;
use super::summaries::Summaries;
use crate::analysis::regions::Row;
use crate::analysis::summary::{Figures, ProfileSummary, Source};
use crate::model::Format;
use crate::model::Region;
use crate::model::Warning;
use crate::model::format::{Nesting, TimeFrom};
use crate::model::warning::StudyWarning;
use crate::prelude::*;

/// A timer that covers this much of the run only restates the run's time.
const WRAPPER_SHARE: f64 = 0.9;
/// Calls that differ by more than this factor suggest runs of different lengths.
const SAME_CALLS: f64 = 1.2;

pub(crate) struct Matched<'a> {
    pub summaries: &'a Summaries,
    pub tables: Vec<Table<'a>>,
    /// How many of the first runs are baselines.
    baselines: usize,
}

/// One table across the runs.
pub(crate) struct Table<'a> {
    /// Its title in the last run that has it.
    pub title: String,
    pub format: Format,
    pub profiles: Counterparts<'a>,
    /// The part of each run that it covers.
    coverage: Vec<f64>,
    /// Parents come before their children.
    pub paths: Vec<Path<'a>>,
    pub names: NameTree,
    pub in_baseline: bool,
    pub in_candidate: bool,
}

/// One region across the runs.
pub(crate) struct Path<'a> {
    pub name: &'a str,
    pub parent: Option<usize>,
    pub occurrence: u32,
    /// How many ancestors it has.
    pub depth: usize,
    has_children: bool,
    /// No baseline has it.
    pub appeared: bool,
    /// None of the candidate's repeats has it.
    pub vanished: bool,
    /// Its index among each run's rows.
    pub rows: Vec<Option<usize>>,
    /// Its time goes on waiting for another component.
    pub waits: bool,
    /// It may be part of the time that stands for the run.
    pub in_scope: bool,
}

impl<'a> Matched<'a> {
    pub(crate) fn new(summaries: &'a Summaries, baselines: usize) -> Self {
        let tables = pair(&summaries.each)
            .into_iter()
            .filter_map(|each| Table::new(each, summaries, baselines));
        Self {
            summaries,
            tables: tables.collect(),
            baselines,
        }
    }

    pub(super) fn baselines(&self) -> Range<usize> {
        0..self.baselines
    }

    pub(super) fn candidates(&self) -> Range<usize> {
        self.baselines..self.summaries.each.len()
    }

    /// Each run's time as it is compared; none unless all have it from one source.
    pub(crate) fn times(&self) -> Vec<Option<f64>> {
        let comparable = self.summaries.seconds_from().is_some();
        let runs = self.summaries.each.iter().enumerate();
        runs.map(|(run, summary)| {
            self.summaries
                .compared(run, summary.run.seconds)
                .filter(|_| comparable)
        })
        .collect()
    }

    /// A figure of one region in each run, as it is compared.
    pub(crate) fn figures(
        &self,
        table: &Table<'_>,
        path: usize,
        figure: fn(&Region) -> Option<f64>,
    ) -> Vec<Option<f64>> {
        let of_run =
            |run| self.compared(table, run, table.row(path, run).and_then(|row| figure(row)));
        (0..table.profiles.len()).map(of_run).collect()
    }

    /// An amount from one run's table, as it is compared.
    pub(super) fn compared(
        &self,
        table: &Table<'_>,
        run: usize,
        amount: Option<f64>,
    ) -> Option<f64> {
        self.summaries
            .compared(run, amount.map(|amount| amount / table.coverage[run]))
    }

    /// Whether a region holds others and is most of the run, in every run that has it.
    pub(crate) fn is_wrapper(&self, table: &Table<'_>, path: usize) -> bool {
        if table.format.spec().nesting == Nesting::Disjoint {
            return table.format.is_total_row(table.paths[path].name);
        }
        if table.format.is_tree() && !table.paths[path].has_children {
            return false;
        }
        self.summaries
            .each
            .iter()
            .enumerate()
            .all(|(run, summary)| {
                table.row(path, run).is_none_or(|row| {
                    let share = row.share.or_else(|| {
                        Some(row.slowest()? / table.coverage[run] / summary.run.seconds?)
                    });
                    share.is_some_and(|share| share >= WRAPPER_SHARE)
                })
            })
    }

    /// Whether it is a workflow's, and one of its rows is the run's time. The others then lie around that, not in it.
    pub(crate) fn only_restates_run(&self, table: &Table<'_>) -> bool {
        let is_run_time = |path: usize| {
            let mut runs = self.summaries.each.iter().enumerate();
            runs.all(|(run, summary)| {
                let own = table.row(path, run).and_then(|row| row.slowest());
                own.zip(summary.run.seconds).is_some_and(|(own, whole)| {
                    (own / table.coverage[run] - whole).abs() <= whole * 1e-9
                })
            })
        };
        table.format.is_of_workflow() && (0..table.paths.len()).any(is_run_time)
    }

    /// Most logs do not say how much was simulated, but the calls of the heaviest repeated region give it away.
    pub(crate) fn unlike_lengths(&self) -> Option<Warning> {
        // Unlike counts of segments have a warning of their own.
        if self.summaries.days.iter().all(Option::is_some)
            || self.summaries.unlike_segments().is_some()
        {
            return None;
        }
        let mut repeated = Vec::new();
        for table in self
            .tables
            .iter()
            .filter(|table| table.format.unit() == "s")
        {
            for (index, path) in table.paths.iter().enumerate() {
                if let Some((least, most)) = table.call_range(index)
                    && most > 1
                    && let Some(seconds) = table.row(index, 0).and_then(|row| row.slowest())
                {
                    repeated.push((seconds, path.name, least, most));
                }
            }
        }
        let (_, name, least, most) = repeated
            .into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)))?;
        if most as f64 <= least as f64 * SAME_CALLS {
            return None;
        }
        let region = name.to_owned();
        Some(
            StudyWarning::UnlikeCalls {
                region,
                least,
                most,
            }
            .into(),
        )
    }
}

impl<'a> Table<'a> {
    fn new(profiles: Counterparts<'a>, summaries: &Summaries, baselines: usize) -> Option<Self> {
        let share = |(profile, summary): (&Option<_>, &Figures)| {
            profile.map_or(1.0, |table| coverage::share(summary, table))
        };
        let coverage = profiles.iter().zip(&summaries.each).map(share).collect();
        let last = profiles.iter().flatten().last()?;
        let rows = |run: usize| profiles[run].map_or(&[][..], |profile| &profile.regions);
        let nodes = align(&Vec::from_iter((0..profiles.len()).map(rows)));
        let names = NameTree::of(&nodes);
        let spanning = spanning_row(last, summaries);
        let mut paths: Vec<Path<'_>> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let mut found = node.rows.iter().enumerate();
            let row = found.find_map(|(run, row)| rows(run).get((*row)?))?;
            let parent = node.parent.map(|parent| &paths[parent]);
            let in_scope = match spanning {
                None => !row.is_outside_total,
                Some(spanning) if last.tree => {
                    row.name == spanning.name || parent.is_some_and(|parent| parent.in_scope)
                }
                // A list does not say what nests, but a timer inside a loop is called again and again.
                Some(spanning) => {
                    spanning.calls.is_none_or(|calls| calls <= 1) || !is_outside_loop(row)
                }
            };
            let waits =
                parent.is_some_and(|parent| parent.waits) || last.format.is_waiting_row(&row.name);
            let depth = parent.map_or(0, |parent| parent.depth + 1);
            let (base, new) = node.rows.split_at(baselines);
            if let Some(parent) = node.parent {
                paths[parent].has_children = true;
            }
            paths.push(Path {
                name: &row.name,
                parent: node.parent,
                occurrence: node.occurrence,
                depth,
                has_children: false,
                appeared: base.iter().all(Option::is_none),
                vanished: new.iter().all(Option::is_none),
                rows: node.rows,
                waits,
                in_scope,
            });
        }
        Some(Self {
            title: last.title(),
            format: last.format,
            in_baseline: profiles[..baselines].iter().any(Option::is_some),
            in_candidate: profiles[baselines..].iter().any(Option::is_some),
            profiles,
            coverage,
            paths,
            names,
        })
    }

    /// The fewest and the most calls of a region in a whole run, if every run counts them.
    fn call_range(&self, path: usize) -> Option<(u64, u64)> {
        let mut calls = Vec::new();
        for (run, coverage) in self.coverage.iter().enumerate() {
            calls.push(libm::round(self.row(path, run)?.calls? as f64 / coverage) as u64);
        }
        Some((*calls.iter().min()?, *calls.iter().max()?))
    }

    /// Whether a tracer was on for only a part of some run, and saw other numbers of calls in the runs. The table then
    /// says nothing of how the whole runs differ.
    pub(super) fn saw_unlike_parts(&self) -> bool {
        let mut wholes = self
            .profiles
            .iter()
            .flatten()
            .flat_map(|each| &each.attributed);
        let has_unlike_calls = |path: usize| {
            let rows = (0..self.profiles.len()).filter_map(|run| self.row(path, run));
            let mut calls = rows.map(|row| row.calls);
            let first = calls.next();
            calls.any(|own| Some(own) != first)
        };
        let mut at_top = (0..self.paths.len()).filter(|&path| self.paths[path].depth == 0);
        wholes.any(|whole| whole.large_share_while_off().is_some()) && at_top.any(has_unlike_calls)
    }

    /// Whether the candidate and a baseline both have it.
    pub(super) fn is_compared(&self) -> bool {
        self.in_baseline && self.in_candidate
    }

    pub(crate) fn row(&self, path: usize, run: usize) -> Option<&'a Row> {
        self.profiles[run]?.regions.get(self.paths[path].rows[run]?)
    }

    /// Each region's name with the component that it is in, or with its parent if that does not tell it from others.
    pub(crate) fn labels(&self) -> Vec<String> {
        let size =
            |path: usize| (0..self.profiles.len()).find_map(|run| self.row(path, run)?.slowest());
        let mut components: Vec<Option<&str>> = Vec::with_capacity(self.paths.len());
        let mut contexts = Vec::with_capacity(self.paths.len());
        let mut largest: BTreeMap<_, f64> = BTreeMap::new();
        for (index, path) in self.paths.iter().enumerate() {
            let outer = path.parent.and_then(|parent| components[parent]);
            let is_component = path.name.starts_with('[');
            components.push(if is_component && path.name != "[ESMF]" {
                Some(path.name)
            } else {
                outer
            });
            contexts.push(outer.filter(|_| !is_component));
            let most = largest.entry((path.name, contexts[index])).or_default();
            *most = most.max(size(index).unwrap_or(0.0));
        }
        // Of namesakes, the largest is the one that people mean.
        let label = |(index, path): (usize, &Path<'a>)| {
            let is_lesser = size(index).unwrap_or(0.0) < largest[&(path.name, contexts[index])];
            let parent = path
                .parent
                .filter(|_| is_lesser)
                .map(|parent| self.paths[parent].name);
            let nth = if path.occurrence > 0 {
                format!(" ({})", path.occurrence + 1)
            } else {
                String::new()
            };
            let context = parent
                .or(contexts[index])
                .map(|outer| format!(" in {outer}"))
                .unwrap_or_default();
            format!("{}{nth}{context}", path.name)
        };
        self.paths.iter().enumerate().map(label).collect()
    }
}

/// The row whose time is the runs': the one that was named, or the table's run loop if their time has no start-up.
fn spanning_row<'a>(table: &'a ProfileSummary, summaries: &Summaries) -> Option<&'a Row> {
    let named = |name: &str| table.regions.iter().find(|row| row.name == name);
    if let Some(name) = &summaries.region {
        return named(name);
    }
    match (summaries.seconds_from()?, table.format.timer()?.from) {
        (Source::Table(source), TimeFrom::Row(names)) if !source.timer()?.includes_start_up => {
            names.iter().find_map(|name| named(name))
        }
        _ => None,
    }
}

/// CIME's driver prefixes the timers of a component's start-up and shutdown, as in `a_i:` and `l_f:`.
fn is_outside_loop(row: &Row) -> bool {
    row.calls.is_some_and(|calls| calls <= 1)
        || matches!(row.name.as_bytes(), [_, b'_', b'i' | b'f', b':', ..])
}
