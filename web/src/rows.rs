//! A table's rows for the page: whole columns as typed arrays, which cross between threads without being copied.

use js_sys::{Float64Array, Uint32Array};
use sampler_core::analysis::regions::{self, Row};
use sampler_core::present::text::printable;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::open::{self, Files};
use crate::run::OpenRun;
use crate::{Result, object, to_js};

/// A tree of up to this many regions starts with all of them open.
const MAX_ROWS_ALL_OPEN: usize = 40;
/// A larger tree starts with this many of its heaviest in view, since each of them brings all its siblings into view.
const ROWS_IN_VIEW_AT_FIRST: usize = 12;

pub type Figure = fn(&Row) -> Option<f64>;

/// `Figure` and `Columns` in typescript.rs list the same names.
pub const COLUMNS: [(&str, Figure); 10] = [
    ("depth", |row| Some(row.depth.into())),
    ("spent", Row::spent),
    ("share", |row| row.share),
    ("selfShare", |row| row.self_share),
    ("min", |row| Some(row.range()?.0)),
    ("max", |row| Some(row.range()?.1)),
    ("balance", |row| row.balance),
    ("ranks", |row| row.ranks.map(f64::from)),
    ("calls", |row| row.calls.map(|calls| calls as f64)),
    ("merged", |row| row.flat.map(|flat| flat.merged.into())),
];

/// NaN stands for an unknown figure.
fn figures(values: impl Iterator<Item = Option<f64>>) -> Float64Array {
    let values: Vec<_> = values.map(|value| value.unwrap_or(f64::NAN)).collect();
    Float64Array::from(&values[..])
}

pub fn indices(indices: Vec<usize>) -> Uint32Array {
    let indices: Vec<_> = indices.into_iter().map(|index| index as u32).collect();
    Uint32Array::from(&indices[..])
}

#[wasm_bindgen]
impl OpenRun {
    /// Every row's figures, and their names with a line end between them.
    #[wasm_bindgen(unchecked_return_type = "Columns")]
    pub fn columns(&self, table: usize, flat: bool) -> Result<JsValue> {
        let rows = &self.table(table, flat)?.regions;
        let names: Vec<_> = rows.iter().map(|row| printable(&row.name)).collect();
        let parents = regions::parents(rows.iter().map(|row| row.depth));
        let parents = parents.into_iter().map(|parent| Some(parent? as f64));
        let in_view = if rows.len() <= MAX_ROWS_ALL_OPEN {
            rows.len()
        } else {
            ROWS_IN_VIEW_AT_FIRST
        };
        let heaviest = regions::heaviest(rows, in_view, u32::MAX);

        let mut fields = vec![
            ("names", names.join("\n").into()),
            ("parent", figures(parents).into()),
            ("heaviest", indices(heaviest).into()),
        ];
        for (name, figure) in COLUMNS {
            fields.push((name, figures(rows.iter().map(figure)).into()));
        }
        object(fields)
    }

    /// One row with every field, as in the summary.
    #[wasm_bindgen(unchecked_return_type = "Row | null")]
    pub fn row(&self, table: usize, flat: bool, index: usize) -> Result<JsValue> {
        to_js(&self.table(table, flat)?.regions.get(index))
    }

    /// The line that a row was read from, if `file` holds it as plain text.
    pub fn line(
        &self,
        table: usize,
        flat: bool,
        index: usize,
        files: &Files,
        file: usize,
    ) -> Result<Option<String>> {
        let Some(row) = self.table(table, flat)?.regions.get(index) else {
            return Ok(None);
        };
        let text = row.line.and_then(|number| open::line(files, file, number));
        Ok(text.filter(|text| text.contains(&*printable(&row.name))))
    }
}
