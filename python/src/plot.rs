//! A chart, drawn when it is asked for.

use std::path::PathBuf;

use pyo3::prelude::*;
use sampler_cli::library;
use sampler_core::present::charts;

use crate::error::raise;

#[pyclass(frozen, module = "sampler._native")]
pub struct Chart(charts::Chart);

impl Chart {
    pub fn all(charts: Vec<charts::Chart>) -> Vec<Self> {
        charts.into_iter().map(Self).collect()
    }
}

#[pymethods]
impl Chart {
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    #[getter]
    fn title(&self) -> &str {
        &self.0.title
    }

    fn draw(&self, py: Python<'_>, is_svg: bool) -> PyResult<Vec<u8>> {
        py.detach(|| library::picture(&self.0, is_svg))
            .map_err(raise)
    }
}

#[pyfunction]
pub fn write(py: Python<'_>, path: PathBuf, content: &[u8]) -> PyResult<()> {
    py.detach(|| library::write(&path, content)).map_err(raise)
}
