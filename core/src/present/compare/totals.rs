//! The whole run before and after, and what the gate made of it.

use super::Comparison;
use super::columns::{add_change, add_range, add_sides, verdict_cell};
use crate::analysis::compare::{Change, EnergyChange, Verdict};
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::sources;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};
use crate::present::text::{counted, given_percent};

/// One figure of the whole run.
struct Line<'a> {
    label: &'static str,
    figures: &'a Change,
    kind: Kind,
    is_component: bool,
    remark: Cell,
}

impl<'a> Line<'a> {
    /// A line whose only remark is a failure of the gate.
    fn new(label: &'static str, figures: &'a Change, kind: Kind) -> Self {
        let remark = if figures.verdict == Verdict::Regression {
            verdict_cell(figures.verdict)
        } else {
            Cell::default()
        };
        Self {
            label,
            figures,
            kind,
            is_component: false,
            remark,
        }
    }

    fn with_caveat(mut self, caveat: Option<impl Into<Cell>>) -> Self {
        if let Some(caveat) = caveat {
            self.remark = caveat.into().toned(Tone::Faint);
        }
        self
    }
}

impl Comparison {
    /// Whether the gate was passed and what failed it; none if no gate was set.
    pub fn gate(&self) -> Option<(String, Tone)> {
        let threshold = given_percent(self.fail_over?);
        let fails = |figures: &Change| figures.verdict == Verdict::Regression;
        let mut failures = Vec::new();
        if fails(&self.seconds) {
            failures.push("wall time".to_owned());
        }
        if self
            .energy
            .as_ref()
            .is_some_and(|energy| fails(&energy.gated))
        {
            failures.push("measured energy".to_owned());
        }
        let regions = self
            .regions
            .iter()
            .filter(|region| fails(&region.figures))
            .count();
        if regions > 0 {
            failures.push(counted(regions as u64, "region"));
        }
        Some(if failures.is_empty() {
            (format!("Passed the gate of {threshold}."), Tone::Good)
        } else {
            (
                format!("Failed the gate of {threshold}: {}.", failures.join(", ")),
                Tone::Bad,
            )
        })
    }

    /// One row for each figure of the whole run.
    pub fn run_table(&self, view: View) -> Table {
        let mut lines = vec![Line::new("Wall time (s)", &self.seconds, Kind::Number)];
        if let Some(energy) = &self.energy {
            lines.extend(energy_lines(energy, self.fail_over.is_some()));
        }
        if let Some(throughput) = &self.throughput {
            let caveat = self.energy.as_ref().and_then(energy_caveat);
            lines.extend([
                Line::new(
                    "Simulated years a day (SYPD)",
                    &throughput.sypd,
                    Kind::Number,
                ),
                Line::new("Core-hours a year (CHSY)", &throughput.chsy, Kind::Number),
                Line::new("Energy a year (JPSY)", &throughput.jpsy, Kind::JOULES)
                    .with_caveat(caveat),
            ]);
        }
        lines.retain(|line| line.figures.base.is_some() || line.figures.new.is_some());

        let title = if self.per_simulated_day {
            "The run, per simulated day"
        } else {
            "The run"
        };
        let mut table = Builder::new("run", title, &lines);
        table
            .show("Figure", Kind::Words, |line| {
                Cell::from(line.label).indented(line.is_component.into())
            })
            .saved_as("figure");
        add_sides(&mut table, "", |line| (line.figures, line.kind));
        add_change(&mut table, |line| line.figures);
        add_range(&mut table, |line| (line.figures, line.kind));
        table.show("Remark", Kind::Remark, |line| line.remark.clone());
        let cores = self
            .throughput
            .as_ref()
            .and_then(|throughput| throughput.cores_from);
        for sentence in sources::of_study(
            self.seconds_from,
            self.region.as_deref(),
            cores,
            view.front_end(),
        ) {
            table.note(&sentence);
        }
        if self.runs.len() > 2 {
            table.note("Base is the baselines' median.");
        }
        table.finish()
    }
}

fn energy_caveat(energy: &EnergyChange) -> Option<&'static str> {
    if energy.comparable {
        Provenance::new(energy.measured, energy.modelled).caveat()
    } else {
        Some("not like for like")
    }
}

fn energy_lines(energy: &EnergyChange, has_gate: bool) -> Vec<Line<'_>> {
    // Only the gated sum carries the gate's verdict, so it stands for the total where the two are the same.
    let all_gated = energy.components.iter().all(|component| component.gated);
    let total = if all_gated {
        &energy.gated
    } else {
        &energy.joules
    };
    let mut lines =
        vec![Line::new("Energy", total, Kind::JOULES).with_caveat(energy_caveat(energy))];
    let prefix = if has_gate { "not gated: " } else { "" };
    for component in &energy.components {
        let reason = component.reason.map(|reason| format!("{prefix}{reason}"));
        let line = Line::new(component.name, &component.figures, Kind::JOULES).with_caveat(reason);
        lines.push(Line {
            is_component: true,
            ..line
        });
    }
    if has_gate && !all_gated {
        lines.push(Line::new("Gated energy", &energy.gated, Kind::JOULES));
    }
    lines
}
