//! Which jobs continue one another, and so are the segments of one run.

use super::jobs::Job;
use crate::model::format::Segments;
use crate::model::{Beginning, Format, Identity, Profile};
use crate::prelude::*;

/// What the jobs of one run share: the kind of file that says whose they are, its case and its machine.
type Lineage<'a> = Option<(Format, Option<&'a str>, Option<&'a str>)>;

/// The jobs of each run, in order.
pub(super) fn link(mut jobs: Vec<Job<'_>>) -> Vec<Vec<Job<'_>>> {
    jobs.sort_by_key(|job| job.recorded);
    let mut recorded = jobs.iter().filter(|job| job.recorded.is_some());
    let mut last_recorded = recorded.find_map(stating_table);

    let mut chains = Vec::new();
    let mut by_lineage: BTreeMap<Lineage<'_>, Vec<_>> = BTreeMap::new();
    for job in jobs {
        let own = stating_table(&job);
        let table = if job.recorded.is_some() {
            // A recorded job that left no such file, as when it crashed, is of the run before it.
            last_recorded = own.or(last_recorded);
            last_recorded
        } else if own.is_some() {
            own
        } else {
            chains.push(vec![job]);
            continue;
        };
        let identity = table.map(|table| &table.facts.identity);
        let started = identity.and_then(|identity| identity.started);
        let id = identity.and_then(|identity| identity.job.as_ref());
        let order = (started.map(|started| started as i64), id, job.recorded);
        by_lineage
            .entry(table.map(lineage))
            .or_default()
            .push((order, job));
    }
    for mut jobs in by_lineage.into_values() {
        jobs.sort_by_key(|&(order, _)| order);
        let mut chain = Vec::new();
        for (_, job) in jobs {
            let beginning = stating_table(&job).and_then(|table| table.facts.identity.beginning);
            if beginning == Some(Beginning::ColdStart) && !chain.is_empty() {
                chains.push(core::mem::take(&mut chain));
            }
            chain.push(job);
        }
        chains.push(chain);
    }
    chains
}

/// The table that says which job of which run this is.
fn stating_table<'a>(job: &Job<'a>) -> Option<&'a Profile> {
    let table = job.table(Segments::OnePerFile);
    table.or(job.table(Segments::SpansAll)).filter(|table| {
        let identity = &table.facts.identity;
        identity.job.is_some() || identity.beginning.is_some() && identity.started.is_some()
    })
}

fn lineage(table: &Profile) -> (Format, Option<&str>, Option<&str>) {
    let Identity { case, machine, .. } = &table.facts.identity;
    (table.format, case.as_deref(), machine.as_deref())
}
