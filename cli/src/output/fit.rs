//! Decides what a table gives up to fit a narrow terminal: first the length of names, then columns.
//!
//! Table libraries make room by wrapping cells or cutting their ends. Wrapping breaks the indentation that shows a
//! tree. Of 212 long region names in real logs, cutting the end to 40 columns made 77 the same as another, and
//! cutting the middle 6.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::grid::{TextCell, TextColumn};
use sampler_core::present::table::Kind;

/// The spaces between columns.
pub(super) const GAP: usize = 2;
/// The spaces for each level of a tree, where there is room.
const INDENT: usize = 2;
/// Optional columns are dropped before names are cut shorter than this.
const READABLE_NAME: usize = 40;
/// Any column but the first two is dropped before names are cut shorter than this.
const SHORT_NAME: usize = 16;
const SHORTEST_NAME: usize = 4;

/// Makes the columns fit within `room`, and turns each cell's indent into spaces before its text.
pub(super) fn fit(columns: &mut Vec<TextColumn>, room: usize) {
    let mut natural: Vec<_> = columns
        .iter()
        .map(|column| natural_width(column).min(room))
        .collect();
    let widths = loop {
        let narrowed = |shortest| narrowed(columns, &natural, shortest, room);
        let fits = |widths: &[usize]| total_width(widths) <= room;
        let dropped = match columns.iter().rposition(|column| column.is_optional) {
            Some(_) if fits(&narrowed(READABLE_NAME)) => break narrowed(READABLE_NAME),
            Some(optional) => optional,
            None if fits(&narrowed(SHORT_NAME)) => break narrowed(SHORT_NAME),
            None if columns.len() > 2 => columns.len() - 1,
            None => break narrowed(SHORTEST_NAME),
        };
        columns.remove(dropped);
        natural.remove(dropped);
    };
    for (column, width) in columns.iter_mut().zip(widths) {
        cut(column, width);
    }
}

fn natural_width(column: &TextColumn) -> usize {
    let width = |cell: &TextCell| cell.indent * INDENT + cell.text.width();
    column.cells.iter().map(width).max().unwrap_or(0)
}

fn total_width(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GAP * widths.len().saturating_sub(1)
}

/// The widths after narrowing the widest text until the table fits, or none is wider than `shortest`.
fn narrowed(columns: &[TextColumn], natural: &[usize], shortest: usize, room: usize) -> Vec<usize> {
    let mut widths = natural.to_vec();
    let is_text =
        |index: usize| matches!(columns[index].kind, Kind::Name | Kind::Words | Kind::Remark);
    while total_width(&widths) > room {
        let narrowable =
            (0..widths.len()).filter(|&index| is_text(index) && widths[index] > shortest);
        match narrowable.max_by_key(|&index| widths[index]) {
            Some(widest) => widths[widest] -= 1,
            None => break,
        }
    }
    widths
}

fn cut(column: &mut TextColumn, width: usize) {
    // A deep tree is set in by less, so that its names keep some room.
    let deepest = column
        .cells
        .iter()
        .map(|cell| cell.indent)
        .max()
        .unwrap_or(0);
    let is_cramped = deepest > 4 && deepest * INDENT + READABLE_NAME / 2 > width;
    let step = if is_cramped { 1 } else { INDENT };
    for cell in &mut column.cells {
        let indent = (cell.indent * step).min(width * 2 / 3);
        cell.text = " ".repeat(indent) + &shorten(&cell.text, width - indent);
    }
}

/// Cuts the middle out of a text that is too wide.
fn shorten(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let room = width.saturating_sub(1);
    let start = take_width(text.chars(), room - room / 3);
    let end = take_width(text.chars().rev(), room / 3);
    let end: String = end.chars().rev().collect();
    format!("{start}…{end}")
}

/// As many of the characters as fit within `room`.
fn take_width(characters: impl Iterator<Item = char>, room: usize) -> String {
    let mut taken = String::new();
    let mut used = 0;
    for character in characters {
        used += character.width().unwrap_or(0);
        if used > room {
            break;
        }
        taken.push(character);
    }
    taken
}
