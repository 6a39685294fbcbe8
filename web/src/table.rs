//! A table of the core's, as text that the page only has to lay out.

use sampler_core::present::table::{Bar, Cell, Kind, Link, Table, Tone, Value};
use sampler_core::present::text::{count, counted, printable};
use serde::Serialize;

/// The page is sent no more rows than this, so that taking a table in never holds it still.
const MOST_ROWS: usize = 2_000;

/// A table as the page shows it. No text in it has a character that reorders a line.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ShownTable {
    title: String,
    columns: Vec<ShownColumn>,
    rows: Vec<Vec<ShownCell>>,
    /// How many rows to show before more are asked for.
    first_rows: usize,
    /// Paragraphs to go below it.
    notes: Vec<String>,
    /// Every row, with figures in full.
    csv: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ShownColumn {
    title: String,
    style: ColumnStyle,
    /// It is left out where there is little room.
    optional: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum ColumnStyle {
    Name,
    Words,
    Remark,
    Figure,
    Bar,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ShownCell {
    /// None if it is unknown or a bar.
    text: Option<String>,
    tone: Tone,
    indent: u32,
    /// Less important words that follow the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<String>,
    /// What to say when it is pointed at.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bar: Option<Bar>,
}

impl ShownTable {
    /// None for a table without rows.
    pub fn of(table: Table) -> Option<Self> {
        let table = table.if_any_rows()?;
        let columns: Vec<_> = table.shown_columns().collect();
        let row = |index: usize| {
            columns
                .iter()
                .map(|(_, column)| ShownCell::of(&column.cells[index], column.kind))
                .collect()
        };
        let mut notes: Vec<_> = table.notes.iter().map(|note| safe(note)).collect();
        if table.rows > MOST_ROWS {
            let all = counted(table.rows as u64, "row");
            notes.push(format!(
                "Only the first {} of {all} can be shown; the CSV has every one.",
                count(MOST_ROWS as u64)
            ));
        }
        Some(Self {
            title: safe(&table.title),
            columns: columns
                .iter()
                .map(|(title, column)| ShownColumn {
                    title: safe(title),
                    style: style(column.kind),
                    optional: column.is_optional,
                })
                .collect(),
            rows: (0..table.rows.min(MOST_ROWS)).map(row).collect(),
            first_rows: table.first_rows,
            notes,
            csv: table.csv(),
        })
    }
}

impl ShownCell {
    fn of(cell: &Cell, kind: Kind) -> Self {
        Self {
            text: cell.text(kind).as_deref().map(safe),
            tone: cell.tone,
            indent: cell.indent,
            aside: cell.aside().map(safe),
            hint: cell.hint().map(safe),
            link: cell.link(),
            bar: match cell.value {
                Value::Bar(bar) => Some(bar),
                _ => None,
            },
        }
    }
}

fn safe(text: &str) -> String {
    printable(text).into_owned()
}

fn style(kind: Kind) -> ColumnStyle {
    match kind {
        Kind::Name => ColumnStyle::Name,
        Kind::Words => ColumnStyle::Words,
        Kind::Remark => ColumnStyle::Remark,
        Kind::Bar => ColumnStyle::Bar,
        _ => ColumnStyle::Figure,
    }
}
