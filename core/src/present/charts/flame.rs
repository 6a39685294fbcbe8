//! Flame graphs as still pictures: a table's, and a candidate's coloured by change.

use super::axis::SHARE;
use super::flame_layout::{Frame, Measure, frames, whole_of};
use super::mark::SERIES_COLOURS;
use super::{Axis, Chart, Colour, Flame, FlameBox, Mark, Panel, Style};
use crate::analysis::compare::Verdict;
use crate::analysis::regions::{Row, parents};
use crate::analysis::summary::{Options, ProfileSummary};
use crate::model::Run;
use crate::prelude::*;
use crate::present::region_tree::RegionFigure;
use crate::present::show::attribution::components_of;
use crate::present::text::quantity;
use crate::present::{Comparison, Summary, profiles};

/// About one pixel of a report's plot. A narrower box would be all border.
const NARROWEST: f64 = 1.0 / 760.0;
const MAX_LEVELS: usize = 60;
/// A level is broad if its boxes cover this much of the width.
const BROAD_LEVEL: f64 = 0.1;
/// Below the last broad level, only this many more are drawn.
const MAX_NARROW_LEVELS: usize = 8;
/// A region with children and more than this share of the whole is a wrapper, and gets no colour of its own.
const WRAPPER_SHARE: f64 = 0.8;

const PLAIN: Mark = Style::Pale.of(Colour::Neutral);
const SHARED: Mark = Style::Hatched.of(Colour::Neutral);
const VERDICTS: [(Verdict, Mark, &str); 6] = [
    (
        Verdict::Regression,
        Style::Solid.of(Colour::Bad),
        "Fails the gate",
    ),
    (
        Verdict::Undecided,
        Style::Pale.of(Colour::Highlight),
        "No verdict",
    ),
    (Verdict::Slower, Style::Pale.of(Colour::Bad), "Slower"),
    (Verdict::Faster, Style::Pale.of(Colour::Good), "Faster"),
    (Verdict::Appeared, Style::Pale.of(Colour::New), "New"),
    (Verdict::Ok, PLAIN, "Within the threshold or the noise"),
];

pub(super) fn of_table(table: &ProfileSummary) -> Option<Chart> {
    if !has_nested_time(table) {
        return None;
    }
    let mut chart = Chart::new("flame", "Flame graph", table.title());
    add_flame(
        &mut chart,
        table,
        Measure::Time,
        &marks_by_branch(&table.regions),
    );
    Some(chart)
}

/// A table's regions by their joules. They have the colours of its flame graph of time, but for those that are shared.
pub(super) fn of_energy(table: &ProfileSummary) -> Option<Chart> {
    let whole = table.attributed.as_ref()?;
    let (components, joules) = (components_of(whole), quantity(whole.joules, "J"));
    let subtitle = format!("{}; {joules} of {components} energy", table.title());
    let mut chart = Chart::new("energy-flame", "Where the energy went", subtitle);
    let mut marks = marks_by_branch(&table.regions);
    for (mark, row) in marks.iter_mut().zip(&table.regions) {
        if row.energy.as_ref().is_some_and(|energy| !energy.resolved) {
            *mark = SHARED;
        }
    }
    if marks.contains(&SHARED) {
        chart.explain(
            SHARED,
            "Not resolved: too short for the sensors, or beside other regions",
        );
    }
    add_flame(&mut chart, table, Measure::Energy, &marks);
    chart.notes.push(format!(
        "Another {} is in no region, or was not traced.",
        quantity(whole.rest(), "J")
    ));
    Some(chart)
}

/// What is written in a region's box after its name, if there is room.
fn detail_of(row: &Row, measure: Measure) -> Option<String> {
    let energy = row.energy.as_ref().filter(|_| measure == Measure::Energy)?;
    Some(RegionFigure::Joules.text(energy.joules, "s", Some(energy.purity)))
}

/// The candidate's tree that holds the causes, else its first that was compared.
pub(super) fn of_changes(comparison: &Comparison, candidate: &Run) -> Option<Chart> {
    let summary = Summary::of(candidate, &Options::default()).ok()?;
    let compared: BTreeSet<_> = comparison
        .regions
        .iter()
        .map(|region| &region.profile)
        .collect();
    let ranked = profiles::ranked(&summary).into_iter();
    let mut tables: Vec<_> = ranked.map(|(_, table)| table).collect();
    tables.retain(|table| has_nested_time(table) && compared.contains(&table.title()));
    let with_causes = comparison
        .causes
        .as_ref()
        .map(|causes| causes.profile.clone());
    let preferred = tables
        .iter()
        .find(|table| Some(table.title()) == with_causes);
    let table = preferred.or(tables.first())?;

    let title = "The candidate's flame graph, coloured by change";
    let mut chart = Chart::new("flame", title, comparison.subtitle());
    let profile = table.title();
    let mut marks = vec![PLAIN; table.regions.len()];
    for (verdict, mark, label) in VERDICTS {
        let rows: Vec<_> = comparison
            .regions
            .iter()
            .filter(|region| region.profile == profile && region.figures.verdict == verdict)
            .filter_map(|region| region.row)
            .filter(|&row| row < marks.len())
            .collect();
        if !rows.is_empty() {
            chart.explain(mark, label);
        }
        for row in rows {
            marks[row] = mark;
        }
    }
    add_flame(&mut chart, table, Measure::Time, &marks);
    Some(chart)
}

fn has_nested_time(table: &ProfileSummary) -> bool {
    let is_nested = |row: &Row| row.depth > 0 && row.share > Some(0.0);
    table.tree && table.regions.iter().any(is_nested)
}

/// Grey for the wrappers at the top, and one colour for each branch under them, the largest first.
fn marks_by_branch(rows: &[Row]) -> Vec<Mark> {
    let parents = parents(rows.iter().map(|row| row.depth));
    let share = |row: usize| rows[row].share.unwrap_or(0.0);
    let is_wrapper =
        |row: usize| share(row) > WRAPPER_SHARE && parents.get(row + 1) == Some(&Some(row));
    let mut branches: Vec<_> = (0..rows.len())
        .filter(|&row| !is_wrapper(row) && parents[row].is_none_or(is_wrapper))
        .collect();
    branches.sort_by(|&a, &b| share(b).total_cmp(&share(a)));

    let mut marks = vec![PLAIN; rows.len()];
    for (place, row) in branches.into_iter().enumerate() {
        marks[row] = Style::Pale.of(Colour::Series(place % SERIES_COLOURS));
    }
    for (row, parent) in parents.iter().enumerate() {
        if let Some(parent) = *parent
            && marks[row] == PLAIN
        {
            marks[row] = marks[parent];
        }
    }
    marks
}

/// `marks` has one for each row.
fn add_flame(chart: &mut Chart, table: &ProfileSummary, measure: Measure, marks: &[Mark]) {
    let frames = frames(&table.regions, measure, None, NARROWEST);
    let levels: Vec<_> = frames.chunk_by(|a, b| a.level == b.level).collect();
    let covered = |level: &[Frame]| level.iter().map(|frame| frame.width).sum::<f64>();
    let broad = levels
        .iter()
        .take_while(|level| covered(level) >= BROAD_LEVEL);
    let drawn = (broad.count() + MAX_NARROW_LEVELS).min(MAX_LEVELS);

    let mut boxes = Vec::new();
    for frame in frames.iter().filter(|frame| frame.level < drawn) {
        let Some(row) = frame.row else { continue };
        boxes.push(FlameBox {
            name: table.regions[row].name.clone(),
            detail: detail_of(&table.regions[row], measure),
            mark: marks[row],
            level: frame.level,
            left: frame.left,
            width: frame.width,
        });
    }
    let axis = Axis::linear(
        &format!("Share of {}", whole_of(table, measure)),
        SHARE,
        0.0,
        1.0,
    );
    chart.panels.push(Panel::Flame(Flame { axis, boxes }));
    let outside = table
        .regions
        .iter()
        .filter(|row| row.is_outside_total && row.depth == 0);
    if let Some(longest) =
        outside.max_by(|a, b| a.share.unwrap_or(0.0).total_cmp(&b.share.unwrap_or(0.0)))
    {
        chart.notes.push(format!(
            "Timers that the table lists outside its total are not drawn, though they may fill a gap here; the longest is {}.",
            longest.name
        ));
    }
    if levels.len() > drawn {
        chart.notes.push(format!(
            "Only the top {drawn} levels are drawn; `sampler view` shows them all."
        ));
    }
}
