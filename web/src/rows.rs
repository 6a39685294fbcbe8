//! A table's rows for the page: whole columns as typed arrays, which cross between threads without being copied.

use js_sys::{Float64Array, Uint32Array};
use sampler_core::analysis::regions;
use sampler_core::present::region_tree::{self, RegionFigure};
use sampler_core::present::text::printable;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::open::{self, Files};
use crate::run::OpenRun;
use crate::{Result, object, to_js};

/// A tree of up to this many regions starts with all of them open.
const MAX_ROWS_ALL_OPEN: usize = 40;
/// A larger tree starts with this many of its heaviest in view, since each of them brings all its siblings into view.
const ROWS_IN_VIEW_AT_FIRST: usize = 12;

/// One region, as the panel beside the table shows it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RegionDetails {
    /// Labels and their texts.
    fields: Vec<(&'static str, String)>,
    /// The file and the line that it was read from.
    origin: String,
}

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
        let table = self.table(table, flat)?;
        let rows = &table.regions;
        let shown = region_tree::columns(table, &Vec::from_iter(rows));
        let depths = rows.iter().map(|row| Some(row.depth.into()));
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
            ("shown", to_js(&shown)?),
            ("depth", figures(depths).into()),
            ("parent", figures(parents).into()),
            ("heaviest", indices(heaviest).into()),
        ];
        for figure in RegionFigure::ALL {
            let values = figures(rows.iter().map(|row| figure.of(row)));
            fields.push((figure.name(), values.into()));
        }
        object(fields)
    }

    /// These rows as CSV, whether or not their parents are open.
    #[wasm_bindgen(js_name = rowsCsv)]
    pub fn rows_csv(&self, table: usize, flat: bool, order: &[u32]) -> Result<String> {
        let table = self.table(table, flat)?;
        let rows = order
            .iter()
            .filter_map(|&index| table.regions.get(index as usize));
        Ok(region_tree::csv(table, &Vec::from_iter(rows)))
    }

    /// Everything that is known of one row.
    #[wasm_bindgen(unchecked_return_type = "RegionDetails | null")]
    pub fn details(&self, table: usize, flat: bool, index: usize) -> Result<JsValue> {
        let table = self.table(table, flat)?;
        to_js(&table.regions.get(index).map(|row| {
            RegionDetails {
                fields: [
                    region_tree::energy_details(table, index),
                    region_tree::details(row, table.unit),
                ]
                .concat(),
                origin: region_tree::origin(table, row),
            }
        }))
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
