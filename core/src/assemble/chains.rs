//! Which jobs continue one another, and so are the segments of one run.

use super::jobs::Job;
use crate::model::format::Segments;
use crate::model::{Beginning, Format, Identity, Profile};
use crate::prelude::*;

/// What the jobs of one run share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Lineage<'a> {
    /// The kind of file that says whose they are, its case and its machine.
    Stated(Format, Option<&'a str>, Option<&'a str>),
    /// Only their sequence of recordings.
    Recordings(Option<usize>),
}

impl<'a> Lineage<'a> {
    fn of(table: &'a Profile) -> Self {
        let Identity { case, machine, .. } = &table.facts.identity;
        Self::Stated(table.format, case.as_deref(), machine.as_deref())
    }
}

/// The jobs of each run, in order.
pub(super) fn link(mut jobs: Vec<Job<'_>>) -> Vec<Vec<Job<'_>>> {
    jobs.sort_by_key(|job| job.recorded);
    // A recorded job that left no file to say whose it is, as when it crashed, is of the run before it, or else of the
    // first.
    let mut last_recorded = BTreeMap::new();
    for job in jobs.iter().rev() {
        let sequence = job.recorded.map(|recorded| recorded.sequence);
        last_recorded.extend(sequence.zip(stating_table(job)));
    }
    let mut chains = Vec::new();
    let mut by_lineage: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for job in jobs {
        let sequence = job.recorded.map(|recorded| recorded.sequence);
        last_recorded.extend(sequence.zip(stating_table(&job)));
        let table = stating_table(&job).or_else(|| last_recorded.get(&sequence?).copied());
        let is_repeat = job.recorded.is_some_and(|recorded| recorded.is_repeat);
        if is_repeat || table.is_none() && sequence.is_none() {
            chains.push(vec![job]);
            continue;
        }
        let identity = table.map(|table| &table.facts.identity);
        let started = identity.and_then(|identity| identity.started);
        let id = identity.and_then(|identity| identity.job.as_ref());
        let order = (started.map(|started| started as i64), id, job.recorded);
        let lineage = table.map_or(Lineage::Recordings(sequence), Lineage::of);
        by_lineage.entry(lineage).or_default().push((order, job));
    }
    for mut jobs in by_lineage.into_values() {
        jobs.sort_by_key(|&(order, _)| order);
        chains.extend(from_each_cold_start(jobs.into_iter().map(|(_, job)| job)));
    }
    chains
}

/// A job continues the latest run in its own folder, or else the latest of all.
fn from_each_cold_start<'a>(jobs: impl Iterator<Item = Job<'a>>) -> Vec<Vec<Job<'a>>> {
    let mut chains: Vec<Vec<Job<'a>>> = Vec::new();
    let mut latest_in_folder = BTreeMap::new();
    for job in jobs {
        let chain = if chains.is_empty() || beginning(&job) == Some(Beginning::ColdStart) {
            chains.push(Vec::new());
            chains.len() - 1
        } else {
            let own = latest_in_folder.get(job.directory);
            own.copied().unwrap_or(chains.len() - 1)
        };
        latest_in_folder.insert(job.directory, chain);
        chains[chain].push(job);
    }
    chains
}

fn beginning(job: &Job<'_>) -> Option<Beginning> {
    stating_table(job)?.facts.identity.beginning
}

/// Whether a job is taken to continue another only because they are of one case.
pub(super) fn is_assumed_to_continue(job: &Job<'_>) -> bool {
    job.recorded.is_none() && beginning(job).is_none()
}

/// The table that says which job of which run this is.
fn stating_table<'a>(job: &Job<'a>) -> Option<&'a Profile> {
    let table = job.table(Segments::OnePerFile);
    table.or(job.table(Segments::SpansAll)).filter(|table| {
        let identity = &table.facts.identity;
        identity.job.is_some() || identity.beginning.is_some() && identity.started.is_some()
    })
}
