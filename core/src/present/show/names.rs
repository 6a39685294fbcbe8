//! The names by which a run's tables are asked for.

use core::slice;

use super::{
    attribution, clusters, components, energy, highlights, overview, regions, runs, series, usage,
    windows,
};
use crate::prelude::*;
use crate::present::table::{Table, View};
use crate::present::{Summary, csv, profiles};

/// A kind of table that a run may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`about` describes each")]
pub enum TableName {
    Regions,
    Windows,
    Energy,
    Series,
    Operators,
    Members,
    Segments,
    WindowTotals,
    Nodes,
    Devices,
    Usage,
    Components,
    Clusters,
    Functions,
    Top,
    Imbalance,
    Runs,
    Attribution,
}

impl TableName {
    /// Every one. CSV takes the first that a run has, unless another is named.
    pub const ALL: [Self; 18] = [
        Self::Regions,
        Self::Windows,
        Self::Energy,
        Self::Series,
        Self::Operators,
        Self::Members,
        Self::Segments,
        Self::WindowTotals,
        Self::Nodes,
        Self::Devices,
        Self::Usage,
        Self::Components,
        Self::Clusters,
        Self::Functions,
        Self::Top,
        Self::Imbalance,
        Self::Runs,
        Self::Attribution,
    ];

    /// The name, as `--table` takes it.
    pub fn as_str(self) -> &'static str {
        self.described().0
    }

    /// What its rows are.
    pub fn about(self) -> &'static str {
        self.described().1
    }

    fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::Regions => ("regions", "Each region of each profile"),
            Self::Windows => ("windows", "Each occurrence of each marked window"),
            Self::Energy => ("energy", "Each component's energy"),
            Self::Series => ("series", "Each series in four figures"),
            Self::Operators => (
                "operators",
                "Each operator of each cluster's busiest member",
            ),
            Self::Members => ("members", "Each member of each cluster"),
            Self::Segments => ("segments", "Each segment"),
            Self::WindowTotals => (
                "window-totals",
                "Each marked window, its occurrences together",
            ),
            Self::Nodes => ("nodes", "Each node's energy"),
            Self::Devices => ("devices", "Each socket's and GPU's energy"),
            Self::Usage => ("usage", "The CPU time, memory and disk that the job used"),
            Self::Components => ("components", "Each component of a coupled model"),
            Self::Clusters => ("clusters", "Each cluster, with its busiest member"),
            Self::Functions => ("functions", "Each function's share of the stack samples"),
            Self::Top => ("top", "The regions that take most time themselves"),
            Self::Imbalance => ("imbalance", "The regions with the worst load imbalance"),
            Self::Runs => ("runs", "Each run that the paths hold"),
            Self::Attribution => (
                "attribution",
                "Each region whose energy the sensors tell apart, and the rest",
            ),
        }
    }

    /// The run's tables of this kind, which all have the same columns in CSV. For CSV there is always at least one.
    pub fn tables(self, summary: &Summary, view: View) -> Vec<Table> {
        let is_of_profiles = matches!(
            self,
            Self::Regions | Self::Top | Self::Imbalance | Self::Functions | Self::Attribution
        );
        if !summary.of_each.is_empty() && !is_of_profiles && self != Self::Runs {
            let mut tables = Vec::new();
            for own in &summary.of_each {
                let of_run = |table: Table| table.of_run(&own.run.name);
                tables.extend(self.tables(own, view).into_iter().map(of_run));
            }
            return tables;
        }
        let measured = summary.energy.as_ref();
        // People get a table for each cluster or profile, and CSV has them all in one.
        let clusters = groups(&summary.clusters, view);
        let profiles = profiles::worth_showing(summary);
        let profiles = groups(&profiles, view);
        match self {
            Self::Regions => vec![regions::without_rows()],
            Self::Attribution => attribution::tables(summary, view),
            Self::Runs => vec![runs::table(summary, view)],
            Self::Windows => vec![windows::occurrences(measured, view)],
            Self::Energy => vec![energy::components(summary, view)],
            Self::Series => vec![series::each(summary, &summary.series, view)],
            Self::Operators => clusters
                .map(|each| clusters::operators(each, view))
                .collect(),
            Self::Members => clusters
                .map(|each| clusters::members(summary, each, view))
                .collect(),
            Self::Segments => vec![overview::segments(&summary.run, view)],
            Self::WindowTotals => vec![windows::totals(measured, view)],
            Self::Nodes => vec![energy::nodes(
                measured.map_or(&[], |energy| &energy.hosts),
                view,
            )],
            Self::Devices => vec![energy::devices(
                measured.map_or(&[], |energy| &energy.devices),
                view,
            )],
            Self::Usage => vec![usage::table(summary)],
            Self::Components => vec![components::table(summary)],
            Self::Clusters => vec![clusters::overview(&summary.clusters, view)],
            Self::Functions => {
                let hottest = highlights::hottest(summary);
                groups(&hottest, view)
                    .map(|each| highlights::functions(each, view))
                    .collect()
            }
            Self::Top => profiles.map(|each| highlights::top(each, view)).collect(),
            Self::Imbalance => profiles
                .map(|each| highlights::imbalance(each, view))
                .collect(),
        }
    }

    /// Every row of the run's tables of this kind, as CSV.
    pub fn csv(self, summary: &Summary) -> String {
        if self == Self::Regions {
            return regions::csv(summary);
        }
        let writer = csv::Writer::default();
        let mut text = String::new();
        for table in self.tables(summary, View::Csv) {
            if text.is_empty() {
                text = table.csv();
            } else {
                writer.append_rows(&mut text, &table);
            }
        }
        text
    }

    /// The first kind that the run has.
    pub fn first_of(summary: &Summary) -> Self {
        if !summary.runs.is_empty() {
            return Self::Runs;
        }
        if !summary.profiles.is_empty() {
            return Self::Regions;
        }
        let has_rows = |name: &Self| {
            name.tables(summary, View::Csv)
                .iter()
                .any(|table| table.rows > 0)
        };
        Self::ALL
            .into_iter()
            .find(has_rows)
            .unwrap_or(Self::Regions)
    }
}

/// For CSV all the items together, and otherwise each by itself.
fn groups<T>(items: &[T], view: View) -> impl Iterator<Item = &[T]> {
    let groups = match view {
        View::Csv => vec![items],
        _ => items.iter().map(slice::from_ref).collect(),
    };
    groups.into_iter()
}
