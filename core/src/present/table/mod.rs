//! Typed tables. The terminal, Markdown, CSV and the page each render the same [`Table`].

mod builder;
mod cell;
mod kind;

pub use self::builder::Builder;
pub use self::cell::{Bar, Cell, Link, Tone, Value};
pub use self::kind::Kind;
use crate::model::FrontEnd;
use crate::prelude::*;

/// The viewer is given no more of a study's regions than this.
pub(crate) const MOST_REGIONS_IN_PAGE: usize = 10_000;

/// What a table is made for, which decides its rows and their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// The rows that matter most, as many as a person reads at once.
    Brief,
    /// Every row, those that matter most first.
    All,
    /// Like `All`, for the viewer, which shows more rows on demand and follows links.
    Page,
    /// Every row, in the order of the JSON.
    Csv,
}

impl View {
    pub(crate) fn front_end(self) -> FrontEnd {
        match self {
            Self::Brief | Self::All | Self::Csv => FrontEnd::CommandLine,
            Self::Page => FrontEnd::Page,
        }
    }
}

/// A named table, with the sentences that go with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// What programs call it, as in `--table energy`.
    pub name: &'static str,
    /// What people call it.
    pub title: String,
    /// Its columns, shown or saved.
    pub columns: Vec<Column>,
    /// How many rows it has.
    pub rows: usize,
    /// How many rows the viewer shows before more are asked for.
    pub first_rows: usize,
    /// The last row is a total, which is shown but not saved.
    pub has_total: bool,
    /// Paragraphs to go below it.
    pub notes: Vec<String>,
}

impl Table {
    /// The columns that people see, with their titles. One with nothing in it is left out.
    pub fn shown_columns(&self) -> impl Iterator<Item = (&str, &Column)> {
        self.columns
            .iter()
            .filter(|column| !column.cells.iter().all(Cell::is_blank))
            .filter_map(|column| Some((column.title.as_deref()?, column)))
    }

    /// The columns of its CSV, with their names there.
    pub fn saved_columns(&self) -> impl Iterator<Item = (&str, &Column)> {
        self.columns
            .iter()
            .filter_map(|column| Some((column.field.as_deref()?, column)))
    }

    /// The table as one of several runs', with that run's name in its title and in a last column of its CSV.
    pub(crate) fn of_run(mut self, name: &str) -> Self {
        self.title = format!("{name}: {}", self.title);
        self.columns.push(Column {
            title: None,
            field: Some("run".into()),
            kind: Kind::Name,
            is_optional: false,
            cells: vec![Cell::from(name); self.rows],
        });
        self
    }

    /// The table, unless it has no rows.
    pub fn if_any_rows(self) -> Option<Self> {
        (self.rows > 0).then_some(self)
    }
}

/// One column, with a cell for each row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// Its heading; none if it is only saved.
    pub title: Option<String>,
    /// Its name in CSV; none if it is only shown.
    pub field: Option<String>,
    /// What its values are, and so how they are written.
    pub kind: Kind,
    /// It is left out where there is little room, the rightmost first.
    pub is_optional: bool,
    /// Its cells.
    pub cells: Vec<Cell>,
}

impl Column {
    /// Saves it in CSV too.
    pub fn saved_as(&mut self, field: impl Into<String>) -> &mut Self {
        self.field = Some(field.into());
        self
    }

    /// Lets it be left out where there is little room.
    pub fn optional(&mut self) -> &mut Self {
        self.is_optional = true;
        self
    }
}
