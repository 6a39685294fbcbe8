//! The tables of a scaling study.

use super::Scaling;
use crate::analysis::scale::{Point, RegionScaling, meets};
use crate::prelude::*;
use crate::present::sources;
use crate::present::table::{Builder, Cell, Kind, MOST_REGIONS_IN_PAGE, Table, Tone, View};
use crate::present::text::{amount, count, counted};

const BRIEF_REGIONS: usize = 12;

impl Scaling {
    /// One row for each core count. In CSV, those of the other configurations follow.
    pub fn runs_table(&self, view: View) -> Table {
        let title = if self.per_simulated_day {
            "By core count, per simulated day"
        } else {
            "By core count"
        };
        let studies = self
            .configurations()
            .take(if view == View::Csv { usize::MAX } else { 1 });
        let mut table = Builder::new("runs", title, studies.flat_map(|each| &each.runs));
        table.save("name", |run| &run.name);
        table
            .show("Cores", Kind::Count, |run| run.cores)
            .saved_as("cores");
        table.show("Nodes", Kind::Count, |run| run.nodes).optional();
        table.save("repeats", |run| run.names.len());
        table.save("seconds", |run| run.seconds);
        table
            .show(
                format!("Wall time ({})", self.time_unit()),
                Kind::Number,
                |run| run.time,
            )
            .saved_as("time");
        table
            .show("Range", Kind::Plain, |run| {
                run.time_range
                    .map(|[least, most]| Kind::Number.range(least, most))
            })
            .optional();
        table.save("min_time", |run| Some(run.time_range?[0]));
        table.save("max_time", |run| Some(run.time_range?[1]));
        table.save("speedup", |run| run.speedup);
        if !self.weak {
            table.show("Speed-up", Kind::Number, |run| run.speedup);
        }
        table
            .show("Efficiency", Kind::Percent, |run| {
                self.efficiency_cell(Some(run.efficiency))
            })
            .saved_as("efficiency");
        table
            .show("SYPD", Kind::Number, |run| run.sypd)
            .saved_as("sypd")
            .optional();
        // Kilometre-scale models are quoted in days, since they manage only a fraction of a year.
        if self
            .runs
            .iter()
            .filter_map(|run| run.sypd)
            .any(|sypd| sypd < 1.0)
        {
            table
                .show("SDPD", Kind::Number, |run| {
                    run.sdpd.map(|days| format!("{days:.1}"))
                })
                .optional();
        }
        table
            .show("CHSY", Kind::Number, |run| run.chsy)
            .saved_as("chsy")
            .optional();
        if self.runs.iter().any(|run| run.chsy.is_none()) {
            table
                .show("Core-hours", Kind::Number, |run| run.core_hours)
                .optional();
        }
        table
            .show("Energy", Kind::JOULES, |run| {
                Cell::of_energy(run.energy, run.modelled)
            })
            .optional();
        table.save("joules", |run| run.joules);
        table
            .show("JPSY", Kind::JOULES, |run| {
                Cell::of_energy(run.jpsy, run.modelled)
            })
            .saved_as("jpsy")
            .optional();
        table.save("modelled", |run| run.joules.map(|_| run.modelled));
        table.save("core_hours", |run| run.core_hours);
        table.save("energy", |run| run.energy);
        table.save("nodes", |run| run.nodes);
        if self.years.is_some() {
            table.save("planned_days", |run| Some(run.planned?.days));
            table.save("planned_core_hours", |run| Some(run.planned?.core_hours));
            table.save("planned_node_hours", |run| run.planned?.node_hours);
            table.save("planned_joules", |run| run.planned?.joules);
        }
        if !self.others.is_empty() {
            table.save("configuration", |run| {
                let mut all = self.configurations();
                all.find(|each| each.runs.element_offset(run).is_some())?
                    .configuration
                    .as_ref()
            });
        }
        table.show("Run", Kind::Name, run_label).optional();
        for sentence in sources::of_study(
            Some(self.seconds_from),
            self.region.as_deref(),
            self.cores_from,
            view.front_end(),
        ) {
            table.note(&sentence);
        }
        if let Some(caveat) = self.provenance().caveat() {
            table.note(&format!("~ marks energy that is {caveat}."));
        }
        table.finish()
    }

    /// What the planned years would take on each core count. It has no rows unless some are planned.
    pub fn planned_table(&self) -> Table {
        let years = self.years.unwrap_or(0.0);
        let title = format!(
            "For {} simulated year{}",
            amount(years),
            if years == 1.0 { "" } else { "s" }
        );
        let rows = self.runs.iter().filter_map(|run| Some((run, run.planned?)));
        let mut table = Builder::new("planned", title, rows);
        table
            .show("Cores", Kind::Count, |(run, _)| run.cores)
            .saved_as("cores");
        table
            .show("Nodes", Kind::Count, |(run, _)| run.nodes)
            .saved_as("nodes");
        table
            .show("Days of running", Kind::Number, |(_, all)| all.days)
            .saved_as("days");
        table
            .show("Core-hours", Kind::Number, |(_, all)| all.core_hours)
            .saved_as("core_hours");
        table
            .show("Node-hours", Kind::Number, |(_, all)| all.node_hours)
            .saved_as("node_hours");
        table
            .show("Energy", Kind::JOULES, |(run, all)| {
                Cell::of_energy(all.joules, run.modelled)
            })
            .saved_as("joules");
        table.note("These are at the speeds above, with no margin for restarts or failed jobs.");
        table.finish()
    }

    /// Each region's efficiency at each core count. A brief table has only regions that limit scaling.
    pub fn regions_table(&self, view: View) -> Table {
        let all = self.regions.iter();
        let (title, rows): (_, Vec<_>) = match view {
            View::Brief => (
                "Regions that stop scaling",
                all.filter(|region| region.limits)
                    .take(BRIEF_REGIONS)
                    .collect(),
            ),
            View::Page => (
                "Each region's efficiency",
                all.take(MOST_REGIONS_IN_PAGE).collect(),
            ),
            View::All | View::Csv => ("Each region's efficiency", all.collect()),
        };
        let mut table = Builder::new("regions", title, rows);
        if table.rows().len() < self.regions.len() {
            let advice = if view == View::Page {
                "`sampler scale` has"
            } else {
                "--all shows"
            };
            let shown = count(table.rows().len() as u64);
            table.note(&format!(
                "{shown} of {}; {advice} every one.",
                counted(self.regions.len() as u64, "region")
            ));
        }
        let label = |region: &RegionScaling| {
            let remark = (region.limits && view != View::Brief).then_some("(limits scaling)");
            Cell::from(&region.label)
                .with_aside(remark)
                .with_path(&region.path, view)
        };
        let unit = self.time_unit();
        let last = self.runs.len() - 1;
        table.show("Region", Kind::Name, label).saved_as("label");
        table.save("profile", |region| &region.profile);
        table.save("limits", |region| region.limits);
        table
            .show(format!("Time ({unit})"), Kind::Number, |region| {
                region.seconds[last]
            })
            .saved_as("seconds")
            .optional();
        table
            .show(format!("Lost ({unit})"), Kind::Number, |region| {
                region.lost_seconds
            })
            .saved_as("lost_seconds");
        for (index, run) in self.runs.iter().enumerate().skip(1) {
            let heading = format!("On {}", count(run.cores.into()));
            let column = table.show(heading, Kind::Percent, |region| {
                self.efficiency_cell(region.efficiency[index])
            });
            column.saved_as(format!("efficiency_on_{}", run.cores));
            column.is_optional = index != last;
        }
        table.note(&format!(
            "Time is the slowest rank's on {}, and Lost is the part that ideal scaling would remove.",
            counted(self.runs[last].cores.into(), "core")
        ));
        if !self.weak && table.rows().iter().any(|region| region.cores.is_some()) {
            table.note("A region on only some ranks has the efficiency of those, and can lose time because it was given too few.");
        }
        Table {
            first_rows: BRIEF_REGIONS,
            ..table.finish()
        }
    }

    /// One row for each region at each core count, in every configuration.
    pub fn saved_regions(&self) -> Table {
        let mut rows = Vec::new();
        for study in self.configurations() {
            for region in &study.regions {
                rows.extend((0..study.runs.len()).map(|index| (region, index, study)));
            }
        }
        let mut table = Builder::new("regions", "Regions", rows);
        table.save("profile", |(region, ..)| &region.profile);
        table.save("path", |(region, ..)| region.path.names().join(" > "));
        table.save("occurrence", |(region, ..)| region.occurrence);
        table.save("cores", |(_, index, study)| study.runs[index].cores);
        table.save("time", |(region, index, _)| region.seconds[index]);
        table.save("speedup", |(region, index, _)| region.speedup[index]);
        table.save("efficiency", |(region, index, _)| region.efficiency[index]);
        table.save("own_cores", |(region, index, _)| {
            region.cores.as_ref()?[index]
        });
        if !self.others.is_empty() {
            table.save("configuration", |(.., study)| study.configuration.as_ref());
        }
        table.finish()
    }

    fn time_unit(&self) -> &'static str {
        if self.per_simulated_day { "s/day" } else { "s" }
    }

    fn efficiency_cell(&self, efficiency: Option<f64>) -> Cell {
        let is_low =
            efficiency.is_some_and(|efficiency| !meets(efficiency, self.target_efficiency));
        Cell::from(efficiency).toned(if is_low { Tone::Caution } else { Tone::Plain })
    }
}

fn run_label(run: &Point) -> String {
    match run.names.len() {
        0 | 1 => run.short_name.clone(),
        repeats => format!("median of {repeats}"),
    }
}
