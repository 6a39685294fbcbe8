//! Makes a table from a list of rows, one column at a time.

use super::{Cell, Column, Kind, Table, View};
use crate::prelude::*;
use crate::present::text::{count, counted};

/// A table in the making. Choose the rows first, then add columns and notes.
pub struct Builder<R> {
    rows: Vec<R>,
    table: Table,
}

impl<R: Copy> Builder<R> {
    /// A table with these rows and no columns.
    pub fn new(
        name: &'static str,
        title: impl Into<String>,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let rows = Vec::from_iter(rows);
        let table = Table {
            name,
            title: title.into(),
            columns: Vec::new(),
            rows: rows.len(),
            first_rows: rows.len(),
            has_total: false,
            notes: Vec::new(),
        };
        Self { rows, table }
    }

    /// The rows that are left.
    pub(crate) fn rows(&self) -> &[R] {
        &self.rows
    }

    /// Puts the rows of greatest `weight` first, and those that have none last. CSV keeps the order that they had.
    pub(crate) fn rank(&mut self, view: View, weight: impl Fn(R) -> Option<f64>) {
        if view != View::Csv {
            let order = descending(self.rows.iter().map(|&row| weight(row)).collect());
            self.rows = order.into_iter().map(|index| self.rows[index]).collect();
        }
    }

    /// Shows only the first `rows` at first. A brief table ends there, and says so.
    pub(crate) fn limit(&mut self, view: View, rows: usize, noun: &str) {
        self.table.first_rows = rows;
        let all = self.rows.len();
        if view == View::Brief && all > rows {
            self.rows.truncate(rows);
            self.note(&format!(
                "{} of {}; --all shows every one.",
                count(rows as u64),
                counted(all as u64, noun)
            ));
        }
    }

    /// Adds a column that people see.
    pub fn show<C: Into<Cell>>(
        &mut self,
        title: impl Into<String>,
        kind: Kind,
        cell: impl Fn(R) -> C,
    ) -> &mut Column {
        self.add(Some(title.into()), kind, &|row| cell(row).into())
    }

    /// Adds a column that only CSV has.
    pub fn save<C: Into<Cell>>(&mut self, field: &str, cell: impl Fn(R) -> C) {
        self.add(None, Kind::Plain, &|row| cell(row).into())
            .saved_as(field);
    }

    /// Takes a trait object so that it is compiled once for each type of row, and not for each column.
    fn add(&mut self, title: Option<String>, kind: Kind, cell: &dyn Fn(R) -> Cell) -> &mut Column {
        let cells = self.rows.iter().map(|&row| cell(row)).collect();
        self.table.columns.push_mut(Column {
            title,
            field: None,
            kind,
            is_optional: false,
            cells,
        })
    }

    /// Adds a sentence to the last paragraph below the table.
    pub(crate) fn note(&mut self, sentence: &str) {
        match self.table.notes.last_mut() {
            Some(paragraph) => *paragraph += &format!(" {sentence}"),
            None => self.paragraph(sentence),
        }
    }

    /// Begins another paragraph below the table.
    pub(crate) fn paragraph(&mut self, text: &str) {
        self.table.notes.push(text.to_owned());
    }

    /// The table.
    pub fn finish(self) -> Table {
        Table {
            rows: self.rows.len(),
            ..self.table
        }
    }
}

/// The indices of the weights, greatest first. Equal ones keep their order.
fn descending(weights: Vec<Option<f64>>) -> Vec<usize> {
    let weight = |index: usize| weights[index].unwrap_or(f64::NEG_INFINITY);
    let mut order: Vec<_> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    order
}
