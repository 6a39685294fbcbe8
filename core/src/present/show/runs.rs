//! The list of the runs that a path holds.

use super::TableName;
use super::overview::{date, fault};
use crate::analysis::summary::ListedRun;
use crate::prelude::*;
use crate::present::Summary;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};
use crate::present::text::counted;

const BRIEF_RUNS: usize = 100;

/// One row for each run, which may be only the summary's own.
pub(super) fn table(summary: &Summary, view: View) -> Table {
    let only = summary
        .runs
        .is_empty()
        .then(|| ListedRun::of(summary, summary.coupling.as_deref()));
    let runs = summary.runs.iter().chain(&only);
    let title = counted(runs.clone().count() as u64, "run");
    let has_restarts = runs.clone().any(|each| each.run.segments.len() > 1);
    let machines: BTreeSet<_> = runs
        .clone()
        .map(|each| &each.run.identity.machine)
        .collect();

    let mut table = Builder::new(TableName::Runs.as_str(), title, runs);
    table.limit(view, BRIEF_RUNS, "run");
    table
        .show("Run", Kind::Name, |each| &each.run.name)
        .saved_as("name");
    table.save("started", |each| each.run.identity.started.as_ref());
    table.save("case", |each| each.run.identity.case.as_ref());
    table.save("machine", |each| each.run.identity.machine.as_ref());
    table.save("segments", |each| each.run.segments.len());
    table.save("seconds", |each| each.run.seconds);
    table.save("seconds_from", |each| {
        Some(each.run.seconds_from?.to_string())
    });
    table.save("init_seconds", |each| each.run.init_seconds);
    table
        .show("Started", Kind::Words, |each| date(&each.run.identity))
        .optional();
    table.show("Wall time", Kind::Duration, |each| each.run.seconds);
    if has_restarts {
        table
            .show("Segments", Kind::Count, |each| each.run.segments.len())
            .optional();
    }
    table
        .show("Cores", Kind::Count, |each| each.run.cores)
        .saved_as("cores");
    table.save("simulated_days", |each| each.simulated_days);
    table
        .show("SYPD", Kind::Number, |each| each.sypd)
        .saved_as("sypd");
    table
        .show("CHSY", Kind::Number, |each| each.chsy)
        .saved_as("chsy")
        .optional();
    table
        .show("Energy", Kind::JOULES, |each| {
            Cell::of_energy(each.joules, each.modelled)
        })
        .optional();
    table
        .show("Bottleneck", Kind::Words, |each| {
            (!each.bottleneck.is_empty()).then(|| each.bottleneck.join(", "))
        })
        .saved_as("bottleneck")
        .optional();
    if machines.len() > 1 {
        table
            .show("Machine", Kind::Words, |each| {
                each.run.identity.machine.as_ref()
            })
            .optional();
    }
    table.show("Fault", Kind::Remark, |each| {
        Cell::from(fault(each.run.exit_status, each.run.complete)).toned(Tone::Bad)
    });
    table.save("exit_status", |each| each.run.exit_status);
    table.save("complete", |each| each.run.complete);
    table.save("joules", |each| each.joules);
    table.save("modelled", |each| each.joules.map(|_| each.modelled));
    if table.rows().iter().any(|each| each.modelled) {
        table.note("~ marks energy that is wholly or partly modelled.");
    }
    if only.is_none() {
        table.note("These are separate runs, so they are not added up; --run NAME shows one.");
    }
    table.finish()
}
