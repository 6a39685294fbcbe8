//! What a segment's files say of its cores.

use core::cmp::Reverse;

use super::Source;
use crate::analysis::recording::Job;
use crate::model::Profile;
use crate::model::format::Cores;
use crate::prelude::*;

/// Every source of the cores, best first. `given` is what the user said.
pub(super) fn sources(
    given: Option<u32>,
    job: Option<&Job>,
    tables: &[&Profile],
) -> Vec<(Source, u32)> {
    let mut allocated = None;
    let mut counted = Vec::new();
    for table in tables {
        match table.format.spec().cores {
            Cores::Allocated => allocated = allocated.max(table.facts.cores),
            Cores::Counted {
                priority, count, ..
            } => counted.push((priority, Source::Table(table.format), count(table))),
            Cores::RanksOnly => {}
        }
    }
    counted.sort_by_key(|&(priority, _, count)| Reverse((priority, count)));
    let allocated = job.and_then(|job| job.cores).or(allocated);
    let mut sources = vec![(Source::Option, given), (Source::Scheduler, allocated)];
    sources.extend(
        counted
            .into_iter()
            .map(|(_, source, count)| (source, count)),
    );
    sources.extend(ranks(job, tables));

    let mut known: Vec<(Source, u32)> = Vec::new();
    for (source, count) in sources {
        let is_new = known.iter().all(|(other, _)| *other != source);
        known.extend(
            count
                .filter(|&count| count > 0 && is_new)
                .map(|count| (source, count)),
        );
    }
    known
}

/// Each count of ranks, the greatest first.
fn ranks(job: Option<&Job>, tables: &[&Profile]) -> Vec<(Source, Option<u32>)> {
    let of_tables = tables
        .iter()
        .map(|table| (Source::Table(table.format), table.facts.ranks));
    let mut ranks: Vec<_> = of_tables.collect();
    ranks.push((Source::Recording, job.and_then(|job| job.ranks)));
    ranks.sort_by_key(|&(_, count)| Reverse(count));
    ranks
}

/// A count that a file states, raised to the ranks where it is below them. The user's own count stands.
pub(super) fn at_least_ranks(
    (source, cores): (Source, u32),
    job: Option<&Job>,
    tables: &[&Profile],
) -> (Source, u32) {
    match ranks(job, tables).first() {
        Some(&(_, Some(ranks))) if ranks > cores && source != Source::Option => {
            (Source::Ranks, ranks)
        }
        _ => (source, cores),
    }
}
