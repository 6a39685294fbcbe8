//! Tables for spreadsheets: figures in full, unknown ones empty, and no text that could be run as a formula.

use sampler_core::present::text::csv_field;

pub struct Csv(String);

/// A value that can stand in a row.
pub trait Field {
    fn write(&self, row: &mut String);
}

impl Csv {
    pub fn new(header: &[&str]) -> Self {
        Self(header.join(",") + "\n")
    }

    pub fn row(&mut self, fields: &[&dyn Field]) {
        for (index, field) in fields.iter().enumerate() {
            if index > 0 {
                self.0.push(',');
            }
            field.write(&mut self.0);
        }
        self.0.push('\n');
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

impl Field for &str {
    fn write(&self, row: &mut String) {
        row.push_str(&csv_field(self));
    }
}

impl Field for String {
    fn write(&self, row: &mut String) {
        self.as_str().write(row);
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, row: &mut String) {
        if let Some(value) = self {
            value.write(row);
        }
    }
}

macro_rules! plain_fields {
    ($($kind:ty),*) => {$(
        impl Field for $kind {
            fn write(&self, row: &mut String) {
                row.push_str(&self.to_string());
            }
        }
    )*};
}
plain_fields!(f64, u64, u32, usize, i64, i32, bool);
