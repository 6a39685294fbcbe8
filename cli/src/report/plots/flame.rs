//! A tree as a flame graph. Widths are rank-seconds, since only those nest when components run side by side.

use plotters::style::RGBColor;
use sampler_core::analysis::regions::{Row, parents};
use sampler_core::analysis::summary::ProfileSummary;

use super::Plot;
use crate::report::draw::axis::Axis;
use crate::report::draw::palette::{GREY, INK, SERIES, tint};
use crate::report::draw::{Align, Figure, Font, LEFT, Mark, RIGHT};

const ROW: f64 = 18.0;
const MAX_LEVELS: usize = 60;
/// Below the last level that holds a tenth of the whole, only this many more are drawn.
const SPIRE_LEVELS: usize = 8;
/// Anything narrower would be all border.
const NARROWEST: f64 = 1.0;
const ENDS: (f64, f64) = (LEFT + 4.0, RIGHT - 4.0);

pub fn plot(profile: &ProfileSummary) -> Option<Plot> {
    if !is_drawable(profile) {
        return None;
    }
    let mut plot = Plot::new("flame", "Flame graph", &profile.title());
    let colours = by_branch(profile);
    draw(&mut plot.figure, profile, |row| colours[row]);
    Some(plot)
}

pub fn is_drawable(profile: &ProfileSummary) -> bool {
    profile.tree
        && profile
            .regions
            .iter()
            .any(|row| row.depth > 0 && row.share.is_some_and(|share| share > 0.0))
}

/// Grey for the trunk, which holds most of the run, and one colour for each branch that leaves it.
fn by_branch(profile: &ProfileSummary) -> Vec<RGBColor> {
    let (rows, parents) = (
        &profile.regions,
        parents(profile.regions.iter().map(|row| row.depth)),
    );
    let share = |row: usize| rows[row].share.unwrap_or(0.0);
    let is_trunk = |row: usize| {
        share(row) > 0.8
            && rows
                .get(row + 1)
                .is_some_and(|next| next.depth > rows[row].depth)
    };
    let mut branches: Vec<_> = (0..rows.len())
        .filter(|&row| !is_trunk(row) && parents[row].is_none_or(is_trunk))
        .collect();
    branches.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
    let mut colours = vec![None; rows.len()];
    branches
        .into_iter()
        .zip(SERIES.into_iter().cycle())
        .for_each(|(row, colour)| colours[row] = Some(colour));
    for row in 0..rows.len() {
        colours[row] = colours[row].or(parents[row].and_then(|parent| colours[parent]));
    }
    colours
        .into_iter()
        .map(|colour| tint(colour.unwrap_or(GREY), 0.45))
        .collect()
}

/// For each level, the boxes as a row's index, a left edge and a width. The widest sibling comes first.
fn levels(rows: &[Row]) -> Vec<Vec<(usize, f64, f64)>> {
    let mut children = vec![Vec::new(); rows.len() + 1];
    for (row, parent) in parents(rows.iter().map(|row| row.depth))
        .into_iter()
        .enumerate()
    {
        children[parent.unwrap_or(rows.len())].push(row);
    }
    let share = |row: usize| rows[row].share.unwrap_or(0.0).max(0.0);
    let (mut levels, mut above) = (Vec::new(), vec![(rows.len(), ENDS.0, ENDS.1 - ENDS.0)]);
    loop {
        let mut level = Vec::new();
        for (parent, mut left, room) in above {
            let siblings = &mut children[parent];
            siblings.sort_by(|&a, &b| {
                share(b)
                    .total_cmp(&share(a))
                    .then_with(|| rows[a].name.cmp(&rows[b].name))
            });
            // GPTL's timers with several parents can add up to more than their parent.
            let scale =
                (ENDS.1 - ENDS.0).min(room / siblings.iter().map(|&row| share(row)).sum::<f64>());
            for (row, width) in siblings
                .iter()
                .map(|&row| (row, share(row) * scale))
                .filter(|each| each.1 >= NARROWEST)
            {
                level.push((row, left, width));
                left += width;
            }
        }
        if level.is_empty() {
            return levels;
        }
        above = level.clone();
        levels.push(level);
    }
}

/// Draws the tree from the top down. `colour` is given the index of a row.
pub fn draw(figure: &mut Figure, profile: &ProfileSummary, colour: impl Fn(usize) -> RGBColor) {
    let (rows, levels) = (&profile.regions, levels(&profile.regions));
    let broad = levels.iter().take_while(|level| {
        level.iter().map(|each| each.2).sum::<f64>() >= (ENDS.1 - ENDS.0) / 10.0
    });
    let drawn = (broad.count() + SPIRE_LEVELS).min(MAX_LEVELS);
    for level in levels.iter().take(drawn) {
        let top = figure.y;
        for &(row, left, width) in level {
            figure.fill(
                (left, top),
                (left + width - 0.7, top + ROW - 1.0),
                Mark::Solid(colour(row)),
            );
            let name = Font::SMALL.abbreviate(&rows[row].name, width - 6.0);
            figure.text(
                (left + 3.0, top + ROW / 2.0 - 0.5),
                &name,
                Font::SMALL,
                Align::Left,
                INK,
            );
        }
        figure.y += ROW;
    }
    figure.y += 4.0;
    let whole = match profile.unit {
        "s" if rows
            .iter()
            .all(|row| row.ranks.is_none_or(|ranks| ranks == 1)) =>
        {
            "Share of the time"
        }
        "s" => "Share of all ranks' time",
        _ => "Share of the samples",
    };
    figure.ruler(&Axis::exact(whole, "share", 1.0), ENDS);
    if levels.len() > drawn {
        figure.note(&format!(
            "Only the top {drawn} levels are drawn; `sampler view` shows them all."
        ));
    }
}
