//! The cores of a component that ran on only some of its job's ranks.

use crate::analysis::regions::Row;
use crate::analysis::summary::Figures;
use crate::prelude::*;

/// The most ranks that any of a run's regions has.
pub(super) fn job_ranks(run: &Figures) -> Option<u32> {
    let rows = run.tables().flat_map(|table| &table.regions);
    rows.filter_map(|row| row.ranks).max()
}

/// Takes one region's row in each run. Returns its own cores in each, if in some run it had fewer ranks than the job.
pub(super) fn own_cores(
    rows: &[Option<&Row>],
    job_ranks: &[Option<u32>],
) -> Option<Vec<Option<u32>>> {
    let ranks = rows.iter().map(|row| (*row)?.ranks);
    let is_component = ranks
        .zip(job_ranks)
        .any(|(own, &all)| own.is_some() && own < all);
    let cores = |row: &Option<&Row>| {
        let row = (*row)?;
        row.pes.or(row.ranks).filter(|&cores| cores > 0)
    };
    is_component.then(|| rows.iter().map(cores).collect())
}

/// The same for the longest region of a name, if it has ranks in every run.
pub(super) fn of_named(runs: &[Figures], name: &str) -> Option<Vec<Option<u32>>> {
    let rows: Vec<_> = runs.iter().map(|run| longest_named(run, name)).collect();
    let job_ranks: Vec<_> = runs.iter().map(job_ranks).collect();
    own_cores(&rows, &job_ranks).filter(|cores| cores.iter().all(Option::is_some))
}

/// The longest of a run's regions of this name.
pub(super) fn longest_named<'a>(run: &'a Figures, name: &str) -> Option<&'a Row> {
    let all = run.overall().into_iter().flat_map(|table| &table.regions);
    let seconds = |row: &Row| row.slowest().unwrap_or(0.0);
    let named = all.filter(|row| row.name == name);
    named.max_by(|a, b| seconds(a).total_cmp(&seconds(b)))
}
