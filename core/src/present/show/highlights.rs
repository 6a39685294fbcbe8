//! The few regions and functions that stand out: by their own time, and by load imbalance.

use core::slice;

use super::TableName;
use super::regions::balance_cell;
use crate::analysis::clusters::{self, Hottest};
use crate::analysis::regions::{self, Row};
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::prelude::*;
use crate::present::profiles::{shares_note, time_heading};
use crate::present::table::{Builder, Cell, Kind, Link, Table, View};

/// How many regions of a profile are listed.
const HIGHLIGHTS: usize = 8;
const BRIEF_FUNCTIONS: usize = 10;
/// How many profiles get a list of functions without its being asked for.
const BRIEF_PROFILES: usize = 4;

/// One region of one of the run's tables.
#[derive(Clone, Copy)]
struct Line<'a> {
    profile: &'a ProfileSummary,
    row: &'a Row,
    parent: Option<&'a str>,
    link: Link,
}

/// A table of the regions that `pick` chooses from each profile, with the columns that name them.
fn picked<'a>(
    name: TableName,
    title: &str,
    profiles: &[(usize, &'a ProfileSummary)],
    pick: fn(&[Row], usize) -> Vec<usize>,
    view: View,
) -> Builder<Line<'a>> {
    let mut lines = Vec::new();
    for &(table, profile) in profiles {
        for index in pick(&profile.regions, HIGHLIGHTS) {
            let row = &profile.regions[index];
            let parent = profile.regions[..index]
                .iter()
                .rfind(|above| above.depth < row.depth);
            lines.push(Line {
                profile,
                row,
                parent: parent.map(|parent| parent.name.as_str()),
                link: Link::Region { table, row: index },
            });
        }
    }
    // The page has a control that names the profile.
    let title = match profiles {
        [(_, only)] if view != View::Page => format!("{title}: {}", only.title()),
        _ => title.to_owned(),
    };
    let region = |line: Line<'_>| {
        let place = line.parent.map(|parent| format!("in {parent}"));
        Cell::from(&line.row.name)
            .with_aside(place)
            .linked_to(line.link)
    };
    let mut table = Builder::new(name.as_str(), title, lines);
    table.save("profile", |line| line.profile.title());
    table.show("Region", Kind::Name, region).saved_as("name");
    table.save("parent", |line| line.parent);
    table
}

/// The regions that take most time outside their children. Profiles come with their indices in [`Figures::tables`].
pub fn top(profiles: &[(usize, &ProfileSummary)], view: View) -> Table {
    let mut table = picked(
        TableName::Top,
        "Where the time went",
        profiles,
        regions::top,
        view,
    );
    let time = |line: Line<'_>| {
        if line.profile.tree {
            line.row.self_time
        } else {
            line.row.spent()
        }
    };
    let share = |line: Line<'_>| {
        if line.profile.tree {
            line.row.self_share
        } else {
            line.row.share
        }
    };
    let weight = |line: Line<'_>| share(line).or(time(line));
    let full = table
        .rows()
        .iter()
        .filter_map(|&line| weight(line))
        .fold(0.0, f64::max);
    let rows: Vec<_> = table.rows().iter().map(|line| line.row).collect();
    let (heading, kind) = match profiles {
        [(_, only)] if only.tree && !only.format.counts_samples() => ("Self (s)", Kind::Number),
        [(_, only)] => (
            time_heading(only, &rows, false),
            Kind::of_regions(only.unit),
        ),
        _ => ("Self", Kind::Number),
    };
    table.save("unit", |line| line.profile.unit);
    table.show(heading, kind, time).saved_as("self");
    table.show("Share", Kind::Percent, share).saved_as("share");
    table
        .show("Size", Kind::Bar, |line| Cell::bar(weight(line), full))
        .optional();
    if let [(_, only)] = profiles {
        if only.tree {
            table.note("Time in each region outside its children, as a share of all ranks' time.");
        } else if let Some(note) = shares_note(only, &rows) {
            table.note(note);
        }
    }
    table.finish()
}

/// The regions whose slowest rank is furthest behind the average one.
pub fn imbalance(profiles: &[(usize, &ProfileSummary)], view: View) -> Table {
    let mut table = picked(
        TableName::Imbalance,
        "Worst load imbalance",
        profiles,
        regions::most_unbalanced,
        view,
    );
    let full = table
        .rows()
        .iter()
        .filter_map(|line| line.row.max)
        .fold(0.0, f64::max);
    table.save("min", |line| line.row.min);
    let counts_samples = profiles
        .iter()
        .any(|(_, each)| each.format.counts_samples());
    let unit = if counts_samples { "samples" } else { "s" };
    table
        .show(format!("Mean ({unit})"), Kind::Number, |line| line.row.mean)
        .saved_as("mean")
        .optional();
    table
        .show(format!("Max ({unit})"), Kind::Number, |line| line.row.max)
        .saved_as("max");
    table.save("max_rank", |line| line.row.max_rank);
    table
        .show("Balance", Kind::WholePercent, |line| balance_cell(line.row))
        .saved_as("balance");
    table
        .show("Range", Kind::Bar, |line| {
            Cell::bar_with_whisker(line.row.mean, line.row.range(), full)
        })
        .optional();
    table.note(&format!("Where the slowest rank is most seconds behind the average one, of the regions whose balance (mean / max) is under {}.", crate::present::text::whole_percent(regions::EVEN_BALANCE)));
    table.finish()
}

pub(super) fn hottest(figures: &Figures) -> Vec<Hottest<'_>> {
    clusters::hottest(figures).collect()
}

/// The hottest functions of the first few profiles of stack samples that are too large to print whole.
pub(super) fn functions_of_large_profiles(figures: &Figures) -> Vec<Table> {
    clusters::hottest(figures)
        .filter(|each| each.profile.regions.len() > super::regions::BRIEF_ROWS_OF_ONE)
        .take(BRIEF_PROFILES)
        .map(|each| functions(slice::from_ref(&each), View::Brief))
        .collect()
}

/// One row for each function of these profiles, the hottest first.
pub(super) fn functions(profiles: &[Hottest<'_>], view: View) -> Table {
    let title = match profiles {
        [only] => format!("Hottest functions in {}", only.profile.title()),
        _ => "Hottest functions".into(),
    };
    let limit = if view == View::Brief {
        BRIEF_FUNCTIONS
    } else {
        usize::MAX
    };
    let mut rows = Vec::new();
    for each in profiles {
        rows.extend(
            each.functions
                .iter()
                .take(limit)
                .map(|&(name, share)| (each.profile, name, share)),
        );
    }
    let mut table = Builder::new(TableName::Functions.as_str(), title, rows);
    table.save("profile", |(profile, _, _)| profile.title());
    table
        .show("Function", Kind::Name, |(_, name, _)| name)
        .saved_as("name");
    table
        .show("Self", Kind::Percent, |(_, _, share)| share)
        .saved_as("self_share");
    table
        .show("Size", Kind::Bar, |(_, _, share)| {
            Cell::bar(Some(share), 1.0)
        })
        .optional();
    table.note(
        "Self is the share of all samples that fell in a function and not in those that it calls.",
    );
    if view == View::Brief {
        table.note("--table functions lists every one.");
    }
    table.finish()
}
