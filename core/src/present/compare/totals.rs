//! The whole run before and after.

use super::Comparison;
use super::columns::{add_change, add_interval, add_range, add_sides, verdict_cell};
use crate::analysis::compare::{Change, EnergyChange};
use crate::analysis::summary::Source;
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::sources;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};

/// One figure of the whole run.
struct Line<'a> {
    label: &'a str,
    figures: &'a Change,
    kind: Kind,
    is_component: bool,
    remark: Cell,
}

impl<'a> Line<'a> {
    /// A line whose only remark is that it stops the gate.
    fn new(label: &'a str, figures: &'a Change, kind: Kind) -> Self {
        let remark = if figures.verdict.stops_gate() {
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
    /// One row for each figure of the whole run.
    pub fn run_table(&self, view: View) -> Table {
        let time = match &self.region {
            Some(region) => format!("Time in {region} (s)"),
            None => "Wall time (s)".into(),
        };
        let mut lines = vec![Line::new(&time, &self.seconds, Kind::Number)];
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
        add_interval(&mut table, |line| line.figures);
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
        let (baselines, candidates) = self.sides();
        match (baselines.len(), candidates.len()) {
            (1, 1) => {}
            (_, 1) => table.note("Base is the baselines' median."),
            (1, _) => table.note(
                "New is the median of the new runs. An interval needs repeats of the baseline too.",
            ),
            _ => table.note("Base and New are medians."),
        }
        if view != View::Page
            && self.seconds_from == Some(Source::Recording)
            && self.runs.iter().any(|run| run.segments > 1)
        {
            table.note("Recordings in one path are added up; to take them as repeats, name each, or use `record --repeat`.");
        }
        table.finish()
    }
}

pub(super) fn energy_caveat(energy: &EnergyChange) -> Option<&'static str> {
    if energy.comparable {
        Provenance::new(energy.measured, energy.modelled).caveat()
    } else {
        Some("not like for like")
    }
}

fn energy_lines(energy: &EnergyChange, has_gate: bool) -> Vec<Line<'_>> {
    // Only the gated sum carries the gate's verdict, so it stands for the total where the two are the same.
    let all_gated =
        !energy.components.is_empty() && energy.components.iter().all(|component| component.gated);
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
