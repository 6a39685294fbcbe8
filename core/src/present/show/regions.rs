//! The timed regions of each profile.

use super::{Selection, TableName};
use crate::analysis::regions::{Paths, Row};
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::prelude::*;
use crate::present::region_tree::{self, RegionFigure};
use crate::present::table::{Builder, Cell, Kind, Table, Tone};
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
        .filter_map(|(_, profile)| {
            let table = for_reading(profile, selection, brief).if_any_rows()?;
            Some(match profile.run {
                Some(run) if !profile.source.contains(&figures.runs[run].run.name) => {
                    table.of_run(&figures.runs[run].run.name)
                }
                _ => table,
            })
        })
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
            _ => figure_cell(figure, row, profile.unit),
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
    if let Some(note) = profiles::energy_note(&rows) {
        table.paragraph(note);
    }
    table.finish()
}

fn figure_cell(figure: RegionFigure, row: &Row, unit: &str) -> Cell {
    let purity = RegionFigure::Purity.of(row);
    match figure.of(row) {
        Some(value) if figure.is_shared(purity) => {
            let text = figure.text(value, unit, purity);
            Cell::from(value).shown_as(text).toned(Tone::Faint)
        }
        value => value.into(),
    }
}

pub(super) fn balance_cell(row: &Row) -> Cell {
    Cell::from(row.balance).toned(profiles::balance_tone(row.balance))
}

/// Every region of every profile, in file order.
pub(super) fn csv(figures: &Figures) -> String {
    let mut text = without_rows().csv();
    let writer = csv::Writer::default();
    for profile in &figures.profiles {
        for table in saved(figures, profile) {
            writer.append_rows(&mut text, &table);
        }
    }
    text
}

/// One profile's regions with the columns of the CSV, in pieces.
pub fn saved(figures: &Figures, profile: &ProfileSummary) -> impl Iterator<Item = Table> {
    let run = profile
        .run
        .map(|index| figures.runs[index].run.name.as_str());
    let paths = Paths::of(&profile.regions);
    let pieces = profile.regions.chunks(CSV_ROWS_AT_ONCE).enumerate();
    pieces.map(move |(nth, rows)| {
        let path = |index| serde_json::to_string(&paths.path(nth * CSV_ROWS_AT_ONCE + index)).ok();
        let paths: Vec<_> = (0..rows.len()).map(path).collect();
        for_csv(run, Some(profile), rows, &paths)
    })
}

pub(super) fn without_rows() -> Table {
    for_csv(None, None, &[], &[])
}

/// `paths` are JSON arrays, one for each row.
fn for_csv(
    run: Option<&str>,
    profile: Option<&ProfileSummary>,
    rows: &[Row],
    paths: &[Option<String>],
) -> Table {
    let mut table = Builder::new(
        TableName::Regions.as_str(),
        "Regions",
        rows.iter().zip(paths),
    );
    table.save("source", |_| Some(&profile?.source));
    table.save("segment", |_| profile?.segment);
    table.save("format", |_| Some(profile?.format.name()));
    table.save("label", |_| profile?.label.as_ref());
    table.save("unit", |_| Some(profile?.unit));
    table.save("name", |(row, _)| &row.name);
    table.save("depth", |(row, _)| row.depth);
    table.save("calls", |(row, _)| row.calls);
    table.save("ranks", |(row, _)| row.ranks);
    table.save("mean", |(row, _)| row.mean);
    table.save("min", |(row, _)| row.min);
    table.save("max", |(row, _)| row.max);
    table.save("min_rank", |(row, _)| row.min_rank);
    table.save("max_rank", |(row, _)| row.max_rank);
    table.save("share", |(row, _)| row.share);
    table.save("balance", |(row, _)| row.balance);
    table.save("self", |(row, _)| row.self_time);
    table.save("total", |(row, _)| row.flat?.total);
    table.save("merged", |(row, _)| Some(row.flat?.merged));
    table.save("path", |(_, path)| path.as_ref());
    table.save("run", |_| run);
    region_tree::save_energy(&mut table, |(row, _)| row);
    table.finish()
}
