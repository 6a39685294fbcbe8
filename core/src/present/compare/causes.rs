//! The tables of what caused a change, and of what waited for it.

use super::{Comparison, SLIGHT};
use crate::analysis::compare::{Cause, Causes};
use crate::prelude::*;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};

const BRIEF_CAUSES: usize = 5;

impl Comparison {
    /// The regions that account for the change, if any may be named.
    pub fn causes_table(&self, view: View) -> Option<Table> {
        let causes = self.named_causes()?;
        let title = if causes.slower {
            "Where time was added"
        } else {
            "Where time was saved"
        };
        let mut table = Builder::new("causes", title, largest(&causes.regions, view));
        self.add_cause_columns(&mut table, "Region", causes);
        table.note(if causes.overlapping {
            "These timers overlap, so their shares of the change do not add up."
        } else {
            "Ranked by the change in each region's own time over all its ranks, children left out."
        });
        table.finish().if_any_rows()
    }

    /// The connectors whose time changed, if there is a change to explain.
    pub fn waiting_table(&self, view: View) -> Option<Table> {
        let causes = self.causes_of_change()?;
        let mut table = Builder::new("waiting", "Waiting", largest(&causes.waiting, view));
        self.add_cause_columns(&mut table, "Connector", causes);
        table.note("These wait for other components, so they are effects rather than causes.");
        table.finish().if_any_rows()
    }

    fn add_cause_columns(&self, table: &mut Builder<&Cause>, heading: &str, causes: &Causes) {
        let measure = if causes.overlapping { "Mean" } else { "Own" };
        let time = format!("{measure}{}", self.unit_in_heading(causes.unit));
        let tone = if causes.slower {
            Tone::Caution
        } else {
            Tone::Plain
        };
        table
            .show(heading, Kind::Name, |cause| {
                Cell::from(&cause.label).with_aside(cause.net.then_some("(less what it replaces)"))
            })
            .saved_as("label");
        table
            .show(time, Kind::Difference, |cause| cause.seconds)
            .saved_as("seconds");
        table.save("rank_seconds", |cause| cause.rank_seconds);
        if table
            .rows()
            .iter()
            .any(|cause| cause.rank_seconds != cause.seconds)
        {
            table
                .show("Rank-seconds", Kind::Difference, |cause| cause.rank_seconds)
                .optional();
        }
        table
            .show("Share", Kind::Percent, |cause| cause.share)
            .saved_as("share");
        table
            .show("Size", Kind::Bar, |cause| {
                Cell::bar(cause.share, 1.0).toned(tone)
            })
            .optional();
    }
}

/// The first few causes that are not slight beside the largest, or all of them if they are asked for.
fn largest(causes: &[Cause], view: View) -> Vec<&Cause> {
    let size = |cause: &Cause| cause.rank_seconds.abs();
    let slight = causes.iter().map(size).fold(0.0, f64::max) * SLIGHT;
    match view {
        View::Brief | View::Page => causes
            .iter()
            .take(BRIEF_CAUSES)
            .filter(|cause| size(cause) >= slight)
            .collect(),
        View::All | View::Csv => causes.iter().collect(),
    }
}
