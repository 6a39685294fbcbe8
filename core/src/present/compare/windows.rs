//! The table of the marked windows' energy before and after.

use super::Comparison;
use super::columns::{add_change, add_interval, add_sides, verdict_cell};
use crate::analysis::compare::{Change, WindowChange};
use crate::prelude::*;
use crate::present::table::{Builder, Kind, Table, View};

const BRIEF_WINDOWS: usize = 12;

impl Comparison {
    /// Each window's energy, if any has some on both sides.
    pub fn windows_table(&self, view: View) -> Option<Table> {
        let energy = self.energy.as_ref()?;
        let title = if self.per_simulated_day {
            "Energy of marked windows, per simulated day"
        } else {
            "Energy of marked windows"
        };
        let mut table = Builder::new("windows", title, &energy.windows);
        table.rank(view, |window| {
            window.gated.verdict.stops_gate().then_some(1.0)
        });
        table.limit(view, BRIEF_WINDOWS, "window");
        table
            .show("Window", Kind::Name, |window| &window.name)
            .saved_as("window");
        add_sides(&mut table, "", |window| (shown(window), Kind::JOULES));
        add_change(&mut table, shown);
        add_interval(&mut table, shown);
        table.show("Verdict", Kind::Remark, |window| {
            verdict_cell(shown(window).verdict)
        });
        if let Some(caveat) = super::totals::energy_caveat(energy) {
            table.note(&format!("This energy is {caveat}."));
        }
        let is_part = |window: &&WindowChange| shown(window).base != window.joules.base;
        if table.rows().iter().any(is_part) {
            table.note("A window that stops the gate shows only its gated components.");
        }
        table.finish().if_any_rows()
    }
}

/// Only the gated sum carries the gate's verdict.
fn shown(window: &WindowChange) -> &Change {
    if window.gated.verdict.stops_gate() {
        &window.gated
    } else {
        &window.joules
    }
}
