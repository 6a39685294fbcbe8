//! A whole comparison as one table, for spreadsheets.

use super::Comparison;
use super::columns::{add_change, add_interval, add_sides};
use crate::analysis::compare::{Change, RegionChange};
use crate::prelude::*;
use crate::present::csv::Writer;
use crate::present::table::{Builder, Kind, Table};

/// The paths of all of a deep tree's regions would not fit in memory together.
const REGIONS_IN_PIECE: usize = 256;

struct Line<'a> {
    kind: &'static str,
    path: String,
    unit: String,
    figures: &'a Change,
    region: Option<&'a RegionChange>,
}

impl<'a> Line<'a> {
    fn new(kind: &'static str, path: &str, unit: &str, figures: &'a Change) -> Self {
        Self {
            kind,
            path: path.into(),
            unit: unit.into(),
            figures,
            region: None,
        }
    }
}

impl Comparison {
    /// One row for each figure of the run, then one for each region, in pieces.
    pub fn csv(&self) -> impl Iterator<Item = String> {
        let regions = self.regions.chunks(REGIONS_IN_PIECE).map(|regions| {
            let lines: Vec<_> = regions
                .iter()
                .map(|region| self.region_line(region))
                .collect();
            let mut piece = String::new();
            Writer::default().append_rows(&mut piece, &table(&lines));
            piece
        });
        [table(&self.run_lines()).csv()].into_iter().chain(regions)
    }

    /// The same rows as one table.
    pub fn saved_table(&self) -> Table {
        let mut lines = self.run_lines();
        lines.extend(self.regions.iter().map(|region| self.region_line(region)));
        table(&lines)
    }

    fn region_line<'a>(&self, region: &'a RegionChange) -> Line<'a> {
        let (path, unit) = (region.path.names().join(" > "), self.unit(region.unit));
        Line {
            region: Some(region),
            ..Line::new("region", &path, &unit, &region.figures)
        }
    }

    fn run_lines(&self) -> Vec<Line<'_>> {
        let mut lines = vec![Line::new("run", "time", &self.unit("s"), &self.seconds)];
        if let Some(energy) = &self.energy {
            let unit = self.unit("J");
            lines.push(Line::new("energy", "total", &unit, &energy.joules));
            lines.push(Line::new("energy", "gated", &unit, &energy.gated));
            for component in &energy.components {
                lines.push(Line::new(
                    "energy",
                    component.name,
                    &unit,
                    &component.figures,
                ));
            }
            for window in &energy.windows {
                lines.push(Line::new(
                    "window_energy",
                    &window.name,
                    &unit,
                    &window.joules,
                ));
                lines.push(Line::new(
                    "window_gated",
                    &window.name,
                    &unit,
                    &window.gated,
                ));
            }
        }
        if let Some(throughput) = &self.throughput {
            lines.push(Line::new(
                "throughput",
                "sypd",
                "years/day",
                &throughput.sypd,
            ));
            lines.push(Line::new(
                "throughput",
                "chsy",
                "core-hours/year",
                &throughput.chsy,
            ));
            lines.push(Line::new("throughput", "jpsy", "J/year", &throughput.jpsy));
        }
        lines
    }
}

fn table(lines: &[Line<'_>]) -> Table {
    let mut table = Builder::new("changes", "Changes", lines);
    table.save("kind", |line| line.kind);
    table.save("profile", |line| Some(&line.region?.profile));
    table.save("path", |line| &line.path);
    table.save("occurrence", |line| Some(line.region?.occurrence));
    table.save("unit", |line| &line.unit);
    add_sides(&mut table, "", |line| (line.figures, Kind::Number));
    add_change(&mut table, |line| line.figures);
    add_interval(&mut table, |line| line.figures);
    table.save("new_min", |line| line.figures.new_min);
    table.save("new_max", |line| line.figures.new_max);
    table.finish()
}
