//! The tables of advice on a layout.

use super::Layout;
use crate::analysis::layout::{Allotment, Plan, Verdict};
use crate::prelude::*;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};
use crate::present::text::count;

/// Components that take less of the run than this have no column among the layouts, unless all are asked for.
const MINOR: f64 = 0.05;
const OUTSIDE: &str = "* marks a count outside those that were run.";

impl Layout {
    /// One row for each component.
    pub fn components_table(&self) -> Table {
        let rows = self.plan.components.iter().zip(&self.present.components);
        let mut table = Builder::new("components", "Components", rows);
        let unit = self.time_unit();
        let is_changed = self.is_changed();
        table
            .show("Component", Kind::Name, |(new, _)| &new.name)
            .saved_as("name");
        if is_changed {
            table.show("Ranks now", Kind::Count, |(_, now)| now.ranks);
        }
        table
            .show("Ranks", Kind::Count, |(new, _)| ranks_cell(new))
            .saved_as("ranks");
        table
            .show("First rank", Kind::Count, |(new, _)| new.first_rank)
            .saved_as("first_rank");
        if is_changed {
            table
                .show(format!("Now ({unit})"), Kind::Number, |(_, now)| {
                    now.seconds
                })
                .optional();
        }
        table
            .show(format!("Time ({unit})"), Kind::Number, |(new, _)| {
                new.seconds
            })
            .saved_as("seconds");
        table
            .show("Was run on", Kind::Words, |(new, _)| {
                let counts = new.measured_at.iter().map(|&ranks| count(ranks.into()));
                Vec::from_iter(counts).join("; ")
            })
            .optional();
        table.save("measured_at", |(new, _)| {
            Vec::from_iter(new.measured_at.iter().map(u32::to_string)).join(" ")
        });
        table.save("extrapolated", |(new, _)| new.extrapolated);
        table.save("waits", |(new, _)| new.waits);
        table.save("present_ranks", |(_, now)| now.ranks);
        table.save("present_seconds", |(_, now)| now.seconds);
        if self.plan.is_extrapolated() {
            table.note(OUTSIDE);
        }
        table.finish()
    }

    /// The present layout, the one that is given, and the best for other budgets.
    pub fn plans_table(&self, view: View) -> Table {
        let plans = self.labelled_plans();
        let rows = plans
            .iter()
            .map(|&(label, plan)| (label, plan, plan.predicted));
        let mut table = Builder::new("layouts", "Throughput against cost", rows);
        table
            .show("Layout", Kind::Words, |(label, ..)| label)
            .saved_as("layout");
        table
            .show("Cores", Kind::Count, |(.., all)| all.cores)
            .saved_as("cores");
        let heading = format!("Time ({})", self.time_unit());
        table
            .show(heading, Kind::Number, |(.., all)| all.seconds)
            .saved_as("seconds");
        table.show("Range", Kind::Plain, |(.., all)| {
            (all.low < all.high).then(|| Kind::Number.range(all.low, all.high))
        });
        table.save("low", |(.., all)| all.low);
        table.save("high", |(.., all)| all.high);
        table
            .show("SYPD", Kind::Number, |(.., all)| all.sypd)
            .saved_as("sypd");
        table
            .show("CHSY", Kind::Number, |(.., all)| all.chsy)
            .saved_as("chsy");
        if !self.per_simulated_day {
            table.show("Core-hours", Kind::Number, |(.., all)| all.core_hours());
        }
        let mut is_outside = false;
        for (index, now) in self.present.components.iter().enumerate() {
            let is_major = now.seconds >= Some(self.present.predicted.seconds * MINOR);
            if is_major || view != View::Brief {
                is_outside |= plans
                    .iter()
                    .any(|(_, plan)| plan.components[index].extrapolated);
                table
                    .show(&now.name, Kind::Count, |(_, plan, _)| {
                        ranks_cell(&plan.components[index])
                    })
                    .saved_as(format!("ranks_{}", now.name))
                    .optional();
            }
        }
        table.note("The present layout's time is the last run's, and the others' are predicted.");
        if is_outside {
            table.note(OUTSIDE);
        }
        table.finish()
    }

    /// The layouts that have a name, and then those of the other budgets.
    fn labelled_plans(&self) -> Vec<(&'static str, &Plan)> {
        let mut plans = vec![("present", &self.present)];
        match self.verdict {
            Verdict::Change => plans.push(("advised", &self.plan)),
            Verdict::Set => plans.push(("as set", &self.plan)),
            Verdict::Keep => plans.extend(self.best.as_ref().map(|best| ("best", best))),
        }
        plans.extend(self.cheapest.as_ref().map(|plan| ("cheapest", plan)));
        for plan in &self.budgets {
            if plans
                .iter()
                .all(|(_, other)| other.counts() != plan.counts())
            {
                plans.push(("other budget", plan));
            }
        }
        plans
    }
}

fn ranks_cell(given: &Allotment) -> Cell {
    let cell = Cell::from(given.ranks);
    if given.extrapolated {
        let marked = format!("*{}", count(given.ranks.into()));
        cell.shown_as(marked).toned(Tone::Caution)
    } else {
        cell
    }
}
