//! A table as text, for the terminal and Markdown.

use sampler_core::present::table::{Cell, Column, Kind, Table, Tone, Value};
use sampler_core::present::text::printable;

/// The characters in a full bar.
const BAR_WIDTH: usize = 10;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// One column as text. Its first cell is its heading.
pub(super) struct TextColumn {
    pub kind: Kind,
    pub is_optional: bool,
    pub cells: Vec<TextCell>,
}

pub(super) struct TextCell {
    /// Has no character that steers a terminal.
    pub text: String,
    pub tone: Tone,
    /// Levels of a tree.
    pub indent: usize,
}

/// The columns that people see.
pub(super) fn columns(table: &Table) -> Vec<TextColumn> {
    table
        .shown_columns()
        .map(|(title, column)| text_column(title, column))
        .collect()
}

fn text_column(title: &str, column: &Column) -> TextColumn {
    let heading = if column.kind.needs_heading() {
        title
    } else {
        ""
    };
    let mut cells = vec![TextCell {
        text: printable(heading).into_owned(),
        tone: Tone::Faint,
        indent: 0,
    }];
    cells.extend(column.cells.iter().map(|cell| text_cell(cell, column.kind)));
    TextColumn {
        kind: column.kind,
        is_optional: column.is_optional,
        cells,
    }
}

fn text_cell(cell: &Cell, kind: Kind) -> TextCell {
    if let Value::Bar(bar) = cell.value {
        let eighths = (bar.fill * (BAR_WIDTH * 8) as f64).round() as usize;
        let blocks = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        return TextCell {
            text: blocks,
            tone: Tone::Faint,
            indent: 0,
        };
    }
    let mut text = cell.text(kind).unwrap_or_default();
    if let Some(aside) = cell.aside() {
        text = format!("{text} {aside}");
    }
    TextCell {
        text: printable(&text).into_owned(),
        tone: cell.tone,
        indent: cell.indent as usize,
    }
}
