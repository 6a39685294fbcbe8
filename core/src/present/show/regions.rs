//! The timed regions of each profile.

use super::{Selection, TableName};
use crate::analysis::regions::Row;
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::prelude::*;
use crate::present::region_tree::{self, RegionFigure};
use crate::present::table::{Builder, Cell, Kind, Table};
use crate::present::text::{count, counted};
use crate::present::{Document, csv, profiles};

/// How many rows are shown of a run's only profile.
pub(super) const BRIEF_ROWS_OF_ONE: usize = 30;
/// How many rows are shown of each of several.
const BRIEF_ROWS_OF_EACH: usize = 15;
const BRIEF_PROFILES: usize = 8;
/// CSV is written this many rows at a time, so that millions of regions never become cells at once.
const CSV_ROWS_AT_ONCE: usize = 1024;

/// Adds a table for each profile that is worth showing.
pub(super) fn add(document: &mut Document, figures: &Figures, selection: &Selection) {
    let mut profiles = if selection.all {
        profiles::ranked(figures)
    } else {
        profiles::worth_showing(figures)
    };
    let brief = if profiles.len() == 1 {
        BRIEF_ROWS_OF_ONE
    } else {
        BRIEF_ROWS_OF_EACH
    };
    if !selection.is_unlimited() {
        profiles.truncate(BRIEF_PROFILES);
    }
    let tables: Vec<_> = profiles
        .iter()
        .filter_map(|(_, profile)| for_reading(profile, selection, brief).if_any_rows())
        .collect();
    let shown = tables.len();
    document.tables(tables);
    let left_out = figures.overall().len() - shown;
    if let Some(text) = &selection.filter {
        if shown == 0 {
            document.heading(format!("No region's name holds \"{text}\""));
        }
    } else if left_out > 0 && !selection.all {
        document.note(format!(
            "{} not shown; --all shows every one.",
            counted(left_out as u64, "more profile")
        ));
    }
}

fn for_reading(profile: &ProfileSummary, selection: &Selection, brief: usize) -> Table {
    let chosen = selection.choose(&profile.regions, brief);
    let rows: Vec<_> = chosen
        .into_iter()
        .map(|index| &profile.regions[index])
        .collect();

    let mut table = Builder::new(
        TableName::Regions.as_str(),
        profiles::full_title(profile),
        rows.iter().copied(),
    );
    table.show("Region", Kind::Name, |row| {
        Cell::from(&row.name).indented(row.depth)
    });
    for column in region_tree::columns(profile, &rows) {
        let figure = column.figure;
        let kind = figure.kind(profile.unit);
        let shown = table.show(column.title, kind, |row| match figure {
            RegionFigure::Balance => balance_cell(row),
            RegionFigure::Merged => figure.of(row).filter(|&merged| merged > 1.0).into(),
            _ => figure.of(row).into(),
        });
        if column.optional {
            shown.optional();
        }
        if figure == RegionFigure::Share {
            table
                .show("Size", Kind::Bar, |row| Cell::bar(row.share, 1.0))
                .optional();
        }
    }

    if rows.len() < profile.regions.len() {
        let advice = if selection.is_unlimited() {
            ""
        } else {
            "; --all, --depth or --filter shows others"
        };
        let all = counted(profile.regions.len() as u64, "region");
        table.note(&format!("{} of {all}{advice}.", count(rows.len() as u64)));
    }
    if let Some(note) = profiles::shares_note(profile, &rows) {
        table.note(note);
    }
    if rows.iter().any(|row| row.balance.is_some()) {
        table.note("Balance is mean / max.");
    }
    table.finish()
}

pub(super) fn balance_cell(row: &Row) -> Cell {
    Cell::from(row.balance).toned(profiles::balance_tone(row.balance))
}

/// Every region of every profile, in file order.
pub(super) fn csv(figures: &Figures) -> String {
    let mut text = for_csv(None, &[]).csv();
    let writer = csv::Writer::default();
    for profile in &figures.profiles {
        for rows in profile.regions.chunks(CSV_ROWS_AT_ONCE) {
            writer.append_rows(&mut text, &for_csv(Some(profile), rows));
        }
    }
    text
}

pub(super) fn for_csv(profile: Option<&ProfileSummary>, rows: &[Row]) -> Table {
    let mut table = Builder::new(TableName::Regions.as_str(), "Regions", rows);
    table.save("source", |_| Some(&profile?.source));
    table.save("segment", |_| profile?.segment);
    table.save("format", |_| Some(profile?.format.name()));
    table.save("label", |_| profile?.label.as_ref());
    table.save("unit", |_| Some(profile?.unit));
    table.save("name", |row| &row.name);
    table.save("depth", |row| row.depth);
    table.save("calls", |row| row.calls);
    table.save("ranks", |row| row.ranks);
    table.save("mean", |row| row.mean);
    table.save("min", |row| row.min);
    table.save("max", |row| row.max);
    table.save("min_rank", |row| row.min_rank);
    table.save("max_rank", |row| row.max_rank);
    table.save("share", |row| row.share);
    table.save("balance", |row| row.balance);
    table.save("self", |row| row.self_time);
    table.save("total", |row| row.flat?.total);
    table.save("merged", |row| Some(row.flat?.merged));
    table.finish()
}
