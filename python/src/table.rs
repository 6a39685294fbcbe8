//! A table as a dict of lists, with the columns of its CSV and its values as they are.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use sampler_core::present::table::{Table, Value};

/// The pieces all have the same columns.
pub fn columns<'py>(py: Python<'py>, pieces: &[Table]) -> PyResult<Bound<'py, PyDict>> {
    let names = pieces.iter().take(1).flat_map(Table::saved_columns);
    let lists: Vec<_> = names.map(|(name, _)| (name, PyList::empty(py))).collect();
    for table in pieces {
        let rows = table.rows - usize::from(table.has_total);
        for ((_, list), (_, column)) in lists.iter().zip(table.saved_columns()) {
            for cell in &column.cells[..rows] {
                append(list, &cell.value)?;
            }
        }
    }
    let columns = PyDict::new(py);
    for (name, list) in lists {
        columns.set_item(name, list)?;
    }
    Ok(columns)
}

fn append(list: &Bound<'_, PyList>, value: &Value) -> PyResult<()> {
    match value {
        Value::Text(text) => list.append(text),
        Value::Unsigned(number) => list.append(number),
        Value::Signed(number) => list.append(number),
        Value::Number(number) => list.append(number),
        Value::Flag(flag) => list.append(flag),
        _ => list.append(list.py().None()),
    }
}
