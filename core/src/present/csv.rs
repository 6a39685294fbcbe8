//! The one writer of CSV: figures in full, unknown ones empty, and no text that a spreadsheet would run.

use alloc::borrow::Cow;

use csv_core::{QuoteStyle, WriterBuilder};

use super::table::{Table, Value};
use super::text::printable;
use crate::prelude::*;

/// Writes fields, and quotes those that need it.
pub struct Writer(csv_core::Writer);

impl Default for Writer {
    fn default() -> Self {
        // Spreadsheets in many locales split rows at `;`, after which a formula could begin. Fields that hold the
        // comment character are quoted.
        Self(
            WriterBuilder::new()
                .quote_style(QuoteStyle::Necessary)
                .comment(Some(b';'))
                .build(),
        )
    }
}

impl Writer {
    /// A user's text as a field. One that begins as a formula does gets a quote mark before it.
    pub fn field<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut field = printable(text);
        if field.trim_start().starts_with(['=', '+', '-', '@']) {
            field.to_mut().insert(0, '\'');
        }
        if !self.0.should_quote(field.as_bytes()) {
            return field;
        }
        // At worst every byte is a quote, and is doubled.
        let mut quoted = vec![0; field.len() * 2];
        let (_, _, written) = csv_core::quote(field.as_bytes(), &mut quoted, b'"', b'\\', true);
        format!("\"{}\"", String::from_utf8_lossy(&quoted[..written])).into()
    }

    fn value<'a>(&self, value: &'a Value) -> Cow<'a, str> {
        match value {
            Value::Unknown | Value::Bar(_) => "".into(),
            Value::Text(text) => self.field(text),
            Value::Unsigned(value) => value.to_string().into(),
            Value::Signed(value) => value.to_string().into(),
            Value::Number(value) => value.to_string().into(),
            Value::Flag(value) => value.to_string().into(),
        }
    }

    /// Appends a table's rows, without a header.
    pub(crate) fn append_rows(&self, csv: &mut String, table: &Table) {
        let columns: Vec<_> = table.saved_columns().collect();
        for row in 0..table.rows - usize::from(table.has_total) {
            let fields: Vec<_> = columns
                .iter()
                .map(|(_, column)| self.value(&column.cells[row].value))
                .collect();
            *csv += &fields.join(",");
            csv.push('\n');
        }
    }
}

impl Table {
    /// The table as CSV, with a header.
    pub fn csv(&self) -> String {
        let names: Vec<_> = self.saved_columns().map(|(name, _)| name).collect();
        let mut csv = names.join(",") + "\n";
        Writer::default().append_rows(&mut csv, self);
        csv
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_field_is_a_formula_or_ends_early() {
        let writer = Writer::default();
        assert_eq!(writer.field("=1+1"), "'=1+1");
        assert_eq!(writer.field("a;=1+1"), "\"a;=1+1\"");
        assert_eq!(writer.field("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
        assert_eq!(writer.field("a\nb"), "a\\nb");
    }
}
