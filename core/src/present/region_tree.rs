//! A whole table of regions, for a front end that scrolls and sorts it and so draws only some rows at a time.

use serde::Serialize;

use super::profiles;
use super::show::TableName;
use super::table::{Builder, Kind};
use super::text::{percent, printable};
use crate::analysis::attribution::RESOLVED_PURITY;
use crate::analysis::regions::{Row, parents};
use crate::analysis::summary::ProfileSummary;
use crate::prelude::*;

/// What is written in place of a figure that a file does not give.
const UNKNOWN: &str = "–";

/// A column that a table has something to put in.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RegionColumn {
    /// The figure that it shows.
    pub figure: RegionFigure,
    /// Its heading.
    pub title: &'static str,
    /// Whether it may be left out where there is no room.
    pub optional: bool,
}

/// A figure that every row may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the field of `Row` of that name")]
pub enum RegionFigure {
    Spent,
    Share,
    SelfShare,
    Min,
    Max,
    Balance,
    Ranks,
    Calls,
    Merged,
    Joules,
    Watts,
    EnergyShare,
    Purity,
}

impl RegionFigure {
    /// Every one.
    pub const ALL: [Self; 13] = [
        Self::Spent,
        Self::Share,
        Self::SelfShare,
        Self::Min,
        Self::Max,
        Self::Balance,
        Self::Ranks,
        Self::Calls,
        Self::Merged,
        Self::Joules,
        Self::Watts,
        Self::EnergyShare,
        Self::Purity,
    ];

    /// Its name, as it is serialised.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spent => "spent",
            Self::Share => "share",
            Self::SelfShare => "selfShare",
            Self::Min => "min",
            Self::Max => "max",
            Self::Balance => "balance",
            Self::Ranks => "ranks",
            Self::Calls => "calls",
            Self::Merged => "merged",
            Self::Joules => "joules",
            Self::Watts => "watts",
            Self::EnergyShare => "energyShare",
            Self::Purity => "purity",
        }
    }

    /// The one that has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|figure| figure.name() == name)
    }

    /// Its value in a row.
    pub fn of(self, row: &Row) -> Option<f64> {
        match self {
            Self::Spent => row.spent(),
            Self::Share => row.share,
            Self::SelfShare => row.self_share,
            Self::Min => Some(row.range()?.0),
            Self::Max => Some(row.range()?.1),
            Self::Balance => row.balance,
            Self::Ranks => row.ranks.map(f64::from),
            Self::Calls => row.calls.map(|calls| calls as f64),
            Self::Merged => Some(row.flat?.merged.into()),
            Self::Joules => Some(row.energy.as_ref()?.joules),
            Self::Watts => row.energy.as_ref()?.watts,
            Self::EnergyShare => row.energy.as_ref()?.energy_share,
            Self::Purity => Some(row.energy.as_ref()?.purity),
        }
    }

    /// How it is written, in a table of this unit.
    pub fn kind(self, unit: &str) -> Kind {
        match self {
            Self::Spent | Self::Min | Self::Max => Kind::of_regions(unit),
            Self::Share | Self::SelfShare | Self::EnergyShare | Self::Purity => Kind::Percent,
            Self::Joules => Kind::JOULES,
            Self::Watts => Kind::WATTS,
            Self::Balance => Kind::WholePercent,
            Self::Ranks | Self::Calls | Self::Merged => Kind::Count,
        }
    }

    /// Whether it is set in brackets in a row of this purity.
    pub fn is_shared(self, purity: Option<f64>) -> bool {
        matches!(self, Self::Joules | Self::EnergyShare)
            && purity.is_some_and(|purity| purity < RESOLVED_PURITY)
    }

    /// A value of it as people read it, in a table of this unit and a row of this purity.
    pub fn text(self, value: f64, unit: &str, purity: Option<f64>) -> String {
        let text = self.kind(unit).format(value);
        if self.is_shared(purity) {
            format!("({text})")
        } else {
            text
        }
    }
}

/// The columns of figures that are worth showing of these rows of a table, in order.
pub fn columns(table: &ProfileSummary, rows: &[&Row]) -> Vec<RegionColumn> {
    use RegionFigure::*;
    let is_flat = rows.iter().any(|row| row.flat.is_some());
    let has_means = rows.iter().any(|row| row.mean.is_some());
    let ever_exceeds = |figure: RegionFigure, least| rows.iter().any(|row| figure.of(row) > least);
    let mut columns = Vec::new();
    for (figure, title, optional) in [
        (Spent, profiles::time_heading(table, rows, is_flat), false),
        (Share, "Share", false),
        (Joules, "Energy", false),
        (EnergyShare, "Of energy", true),
        (Watts, "Power", false),
        (SelfShare, "Self", true),
        (Balance, "Balance", false),
        (
            Max,
            if table.format.counts_samples() {
                "Max"
            } else {
                "Max (s)"
            },
            true,
        ),
        (Ranks, "Ranks", true),
        (Calls, "Calls", true),
        (Merged, "Rows", true),
    ] {
        let is_shown = match figure {
            Max => has_means && profiles::has_spread(rows.iter().copied()),
            Ranks | Merged => ever_exceeds(figure, Some(1.0)),
            _ => ever_exceeds(figure, None),
        };
        if is_shown {
            columns.push(RegionColumn {
                figure,
                title,
                optional,
            });
        }
    }
    columns
}

/// These rows of a table as CSV, with the figures that are on show.
pub fn csv(table: &ProfileSummary, rows: &[&Row]) -> String {
    use RegionFigure::*;
    let spent = if table.regions.iter().all(|row| row.mean.is_none()) {
        "slowest"
    } else if table.regions.iter().any(|row| row.flat.is_some()) {
        "total"
    } else {
        "mean"
    };
    let mut csv = Builder::new(TableName::Regions.as_str(), "Regions", rows.iter().copied());
    csv.save("name", |row| &row.name);
    csv.save("unit", |_| table.unit);
    csv.save("depth", |row| row.depth);
    for (field, figure) in [
        (spent, Spent),
        ("min", Min),
        ("max", Max),
        ("share", Share),
        ("self_share", SelfShare),
        ("balance", Balance),
    ] {
        csv.save(field, |row| figure.of(row));
    }
    csv.save("ranks", |row| row.ranks);
    csv.save("calls", |row| row.calls);
    csv.save("merged", |row| Some(row.flat?.merged));
    if table.attributed.is_some() {
        save_energy(&mut csv, |row| row);
    }
    csv.finish().csv()
}

/// Adds the columns of a region's energy to CSV.
pub(super) fn save_energy<'a, R: Copy>(table: &mut Builder<R>, row: fn(R) -> &'a Row) {
    let energy = |line: R| row(line).energy.as_deref();
    table.save("joules", |line| Some(energy(line)?.joules));
    table.save("self_joules", |line| Some(energy(line)?.self_joules));
    table.save("watts", |line| energy(line)?.watts);
    table.save("purity", |line| Some(energy(line)?.purity));
    table.save("resolved", |line| Some(energy(line)?.resolved));
}

/// What is known of the energy of the row at `index`, as labels and their texts.
pub fn energy_details(table: &ProfileSummary, index: usize) -> Vec<(&'static str, String)> {
    let Some(energy) = table
        .regions
        .get(index)
        .and_then(|row| row.energy.as_deref())
    else {
        return Vec::new();
    };
    let text = |figure: RegionFigure, value| figure.text(value, table.unit, Some(energy.purity));
    let mut fields = vec![
        ("Energy", text(RegionFigure::Joules, energy.joules)),
        (
            "Self energy",
            text(RegionFigure::Joules, energy.self_joules),
        ),
    ];
    fields.extend(
        energy
            .watts
            .map(|watts| ("Mean power", text(RegionFigure::Watts, watts))),
    );
    let verdict = if energy.resolved {
        "resolved"
    } else {
        "shared"
    };
    fields.push(("Purity", format!("{}, {verdict}", percent(energy.purity))));
    let parents = parents(table.regions.iter().map(|row| row.depth));
    let ancestors = core::iter::successors(parents[index], |&row| parents[row]);
    let is_resolved = |row: &&Row| row.energy.as_ref().is_some_and(|own| own.resolved);
    let within = ancestors.map(|row| &table.regions[row]).find(is_resolved);
    if let Some(within) = within.filter(|_| !energy.resolved) {
        fields.push(("Measured as part of", printable(&within.name).into_owned()));
    }
    fields
}

/// Everything that is known of one region, as labels and their texts. What most formats give is listed even if unknown.
pub fn details(row: &Row, unit: &str) -> Vec<(&'static str, String)> {
    // All the digits that a file prints, and none of those that arithmetic leaves behind.
    let time = |value: Option<f64>| {
        let rounded: f64 = format!("{:.9e}", value?).parse().ok()?;
        Some(format!("{rounded} {unit}"))
    };
    let whole = |value: Option<u32>| value.map(|value| value.to_string());
    let or_unknown = |text: Option<String>| text.or_else(|| Some(UNKNOWN.to_owned()));
    let rare = row.details.as_deref().cloned().unwrap_or_default();
    let fields = [
        (
            "Total",
            row.flat.and_then(|flat| or_unknown(time(flat.total))),
        ),
        ("Mean", or_unknown(time(row.mean))),
        ("Min", or_unknown(time(row.min))),
        ("Max", or_unknown(time(row.max))),
        ("Median", time(rare.median)),
        ("Standard deviation", time(rare.std_dev)),
        ("Balance", or_unknown(row.balance.map(percent))),
        ("Quickest rank", or_unknown(whole(row.min_rank))),
        ("Slowest rank", or_unknown(whole(row.max_rank))),
        ("Share", or_unknown(row.share.map(percent))),
        ("Self", or_unknown(time(row.self_time))),
        ("Self share", or_unknown(row.self_share.map(percent))),
        ("Self, as printed", time(rare.stated_self)),
        (
            "Calls on each rank",
            or_unknown(row.calls.map(|calls| calls.to_string())),
        ),
        ("Mean call", time(rare.call_mean)),
        ("Shortest call", time(rare.call_min)),
        ("Longest call", time(rare.call_max)),
        ("Ranks", or_unknown(whole(row.ranks))),
        ("PEs", whole(row.pes)),
        ("Threads", whole(rare.threads)),
        ("First rank", whole(rare.first_rank)),
        ("Last rank", whole(rare.last_rank)),
        ("All ranks together", time(rare.rank_seconds)),
        ("Grain", whole(rare.grain)),
        (
            "Several parents",
            rare.several_parents.then(|| "yes".to_owned()),
        ),
        ("Rows merged", whole(row.flat.map(|flat| flat.merged))),
        ("Depth", whole(Some(row.depth))),
    ];
    let known = fields
        .into_iter()
        .filter_map(|(label, text)| Some((label, text?)));
    known.collect()
}

/// Where a row was read from.
pub fn origin(table: &ProfileSummary, row: &Row) -> String {
    let is_merged = row.flat.is_some_and(|flat| flat.merged > 1);
    let lead = if is_merged { "First in " } else { "" };
    let line = row.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{lead}{}{line}", printable(&table.source))
}
