//! A whole comparison as one table, for spreadsheets.

use super::Comparison;
use super::columns::{add_change, add_sides};
use crate::analysis::compare::{Change, RegionChange};
use crate::prelude::*;
use crate::present::table::{Builder, Kind};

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
    /// One row for each figure of the run, then one for each region.
    pub fn csv(&self) -> String {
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
        for region in &self.regions {
            let line = Line::new(
                "region",
                &region.path.join(" > "),
                &self.unit(region.unit),
                &region.figures,
            );
            lines.push(Line {
                region: Some(region),
                ..line
            });
        }
        let mut table = Builder::new("changes", self.title(), &lines);
        table.save("kind", |line| line.kind);
        table.save("profile", |line| Some(&line.region?.profile));
        table.save("path", |line| &line.path);
        table.save("occurrence", |line| Some(line.region?.occurrence));
        table.save("unit", |line| &line.unit);
        add_sides(&mut table, "", |line| (line.figures, Kind::Number));
        add_change(&mut table, |line| line.figures);
        table.finish().csv()
    }
}
