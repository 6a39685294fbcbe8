//! A whole table of regions, for a front end that scrolls and sorts it and so draws only some rows at a time.

use serde::Serialize;

use super::profiles;
use super::show::TableName;
use super::table::{Builder, Kind};
use super::text::{percent, printable};
use crate::analysis::regions::Row;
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
}

impl RegionFigure {
    /// Every one.
    pub const ALL: [Self; 9] = [
        Self::Spent,
        Self::Share,
        Self::SelfShare,
        Self::Min,
        Self::Max,
        Self::Balance,
        Self::Ranks,
        Self::Calls,
        Self::Merged,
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
        }
    }

    /// How it is written, in a table of this unit.
    pub fn kind(self, unit: &str) -> Kind {
        match self {
            Self::Spent | Self::Min | Self::Max => Kind::of_regions(unit),
            Self::Share | Self::SelfShare => Kind::Percent,
            Self::Balance => Kind::WholePercent,
            Self::Ranks | Self::Calls | Self::Merged => Kind::Count,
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
        (SelfShare, "Self", true),
        (Balance, "Balance", false),
        (Max, "Max (s)", true),
        (Ranks, "Ranks", true),
        (Calls, "Calls", true),
        (Merged, "Rows", true),
    ] {
        let is_shown = match figure {
            Max => has_means && profiles::has_spread(rows.iter().copied()),
            Ranks | Merged => ever_exceeds(figure, Some(1.0)),
            Spent | Share | SelfShare | Min | Balance | Calls => ever_exceeds(figure, None),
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
    csv.finish().csv()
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
