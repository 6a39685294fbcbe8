//! The tables of a trend.

use super::{Trend, sentences};
use crate::analysis::trend::Step;
use crate::prelude::*;
use crate::present::provenance::Provenance;
use crate::present::sources;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};
use crate::present::text::{count, counted, minute_of, signed_percent};

/// A history of up to this many runs is shown whole. Of a longer one, the terminal shows the runs that matter.
const BRIEF_RUNS: usize = 30;
const BRIEF_STEPS: usize = 20;
/// The latest runs always matter.
const LATEST_RUNS: usize = 5;

impl Trend {
    /// One row for each step of time, then for each of energy.
    pub fn steps_table(&self, view: View) -> Table {
        let of_time = self.time.steps.iter().map(|step| (step, Kind::Duration));
        let of_energy = self.energy.iter().flat_map(|energy| &energy.course.steps);
        let rows = of_time.chain(of_energy.map(|step| (step, Kind::JOULES)));
        let title = if self.per_simulated_day {
            "Steps, per simulated day"
        } else {
            "Steps"
        };
        let mut table = Builder::new("steps", title, rows);
        table.limit(view, BRIEF_STEPS, "step");
        let figure = |(_, kind): (&Step, Kind)| {
            if kind == Kind::JOULES {
                "energy"
            } else {
                "time"
            }
        };
        table.save("figure", figure);
        if table.rows().iter().any(|&(_, kind)| kind == Kind::JOULES) {
            table.show("Of", Kind::Words, figure);
        }
        table.save("at", |(step, _)| step.at);
        table.show("No.", Kind::Count, |(step, _)| step.at + 1);
        table
            .show(
                format!("First {}", sentences::noun(self)),
                Kind::Name,
                |(step, _)| &self.runs[step.at].name,
            )
            .saved_as("name");
        table
            .show("Before", Kind::Number, |(step, kind)| {
                Cell::from(step.before).of_kind(kind)
            })
            .saved_as("before")
            .optional();
        table
            .show("After", Kind::Number, |(step, kind)| {
                Cell::from(step.after).of_kind(kind)
            })
            .saved_as("after")
            .optional();
        table
            .show("Change", Kind::Change, |(step, _)| {
                Cell::from(step.change).toned(tone(step))
            })
            .saved_as("change");
        table.save("cause", |(step, _)| Some(step.cause.as_ref()?.join(" > ")));
        table.show("Through", Kind::Name, |(step, _)| {
            (!step.regions.is_empty()).then(|| sentences::regions(step))
        });
        table.show("Cores", Kind::Remark, |(step, _)| {
            sentences::changed_cores(self, step)
        });
        table.finish()
    }

    /// One row for each run. The terminal's table of a long history has only the runs that matter.
    pub fn runs_table(&self, view: View) -> Table {
        let steps: BTreeMap<_, _> = self.time.steps.iter().map(|step| (step.at, step)).collect();
        let is_outlier = |index: usize| self.time.outliers.binary_search(&index).is_ok();
        let all = self.runs.len();
        let mut indices: Vec<_> = (0..all).collect();
        if view == View::Brief && all > BRIEF_RUNS {
            indices.retain(|&index| {
                let is_at_step = steps.contains_key(&index) || steps.contains_key(&(index + 1));
                index == 0 || index + LATEST_RUNS >= all || is_at_step || is_outlier(index)
            });
            indices.drain(..indices.len().saturating_sub(BRIEF_RUNS));
        }
        let noun = sentences::noun(self);
        let (title, heading) = match self.segments_of {
            Some(_) => ("Segments", "Segment"),
            None => ("Runs", "Run"),
        };
        let per_day = if self.per_simulated_day {
            ", per simulated day"
        } else {
            ""
        };
        let rows = indices.iter().map(|&index| (index, &self.runs[index]));
        let mut table = Builder::new("runs", format!("{title}{per_day}"), rows);
        table.save("index", |(index, _)| index);
        table.show("No.", Kind::Count, |(index, _)| index + 1);
        table
            .show(heading, Kind::Name, |(_, run)| &run.name)
            .saved_as("name");
        table.save("started", |(_, run)| run.started.as_ref());
        table
            .show("Started", Kind::Words, |(_, run)| {
                run.started.as_deref().map(minute_of)
            })
            .optional();
        table
            .show("Time (s)", Kind::Number, |(_, run)| run.seconds)
            .saved_as("seconds");
        table.save("level", |(index, _)| self.time.levels[index]);
        table.save("cores", |(_, run)| run.cores);
        table.save("simulated_days", |(_, run)| run.simulated_days);
        table
            .show("SYPD", Kind::Number, |(_, run)| run.sypd)
            .saved_as("sypd")
            .optional();
        table.save("chsy", |(_, run)| run.chsy);
        table
            .show("Energy", Kind::JOULES, |(_, run)| run.joules)
            .saved_as("joules")
            .optional();
        table.save("modelled", |(_, run)| {
            run.joules
                .and(self.energy.as_ref())
                .map(|energy| energy.modelled)
        });
        table.save("step", |(index, _)| {
            steps.get(&index).map(|step| step.change)
        });
        table.save("cause", |(index, _)| {
            Some(steps.get(&index)?.cause.as_ref()?.join(" > "))
        });
        table.save("outlier", |(index, _)| is_outlier(index));
        table.save("left_out", |(_, run)| run.left_out.map(sentences::reason));
        table.show("Remark", Kind::Remark, |(index, run)| {
            match (steps.get(&index), run.left_out) {
                (Some(step), _) => {
                    Cell::from(format!("step of {}", signed_percent(step.change))).toned(tone(step))
                }
                (_, Some(reason)) => Cell::from(sentences::reason(reason)).toned(Tone::Faint),
                _ => Cell::from(is_outlier(index).then_some("outlier")).toned(Tone::Caution),
            }
        });

        if indices.len() < all {
            let shown = count(indices.len() as u64);
            table.note(&format!(
                "{shown} of {}; --all shows every one.",
                counted(all as u64, noun)
            ));
        }
        for sentence in sources::of_study(
            self.seconds_from,
            self.region.as_deref(),
            None,
            view.front_end(),
        ) {
            table.note(&sentence);
        }
        let energy = self.energy.as_ref();
        if let Some(caveat) =
            energy.and_then(|energy| Provenance::new(energy.measured, energy.modelled).caveat())
        {
            table.note(&format!("Energy is {caveat}."));
        }
        Table {
            first_rows: BRIEF_RUNS,
            ..table.finish()
        }
    }
}

fn tone(step: &Step) -> Tone {
    if step.change > 0.0 {
        Tone::Caution
    } else {
        Tone::Good
    }
}
