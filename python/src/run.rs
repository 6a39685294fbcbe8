//! A run that has been read.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sampler_cli::library::{self, Loaded, Regions};

use crate::error::raise;
use crate::plot::Chart;
use crate::table::columns;
use crate::work::interruptibly;

#[pyclass(frozen, module = "sampler._native")]
pub struct Run(pub Arc<Loaded>);

impl From<Loaded> for Run {
    fn from(loaded: Loaded) -> Self {
        Self(Arc::new(loaded))
    }
}

impl Run {
    fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Loaded) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let loaded = Arc::clone(&self.0);
        interruptibly(py, move |_| work(&loaded))
    }

    fn region_tables<'py>(
        &self,
        py: Python<'py>,
        wanted: Regions,
        flat: bool,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let groups = self.work(py, move |run| run.regions(wanted, flat))?;
        groups.iter().map(|pieces| columns(py, pieces)).collect()
    }
}

#[pymethods]
impl Run {
    #[staticmethod]
    fn read(py: Python<'_>, paths: Vec<PathBuf>, flags: Vec<String>) -> PyResult<Self> {
        interruptibly(py, move |stop| Loaded::read(&paths, &flags, stop)).map(Self::from)
    }

    #[staticmethod]
    fn from_bundle(py: Python<'_>, name: String, text: String) -> PyResult<Self> {
        interruptibly(py, move |_| Loaded::from_bundle(&name, text)).map(Self::from)
    }

    fn to_bundle(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, Loaded::to_bundle)
    }

    #[getter]
    fn name(&self) -> &str {
        &self.0.summary().run.name
    }

    #[getter]
    fn seconds(&self) -> Option<f64> {
        self.0.summary().run.seconds
    }

    #[getter]
    fn cores(&self) -> Option<u32> {
        self.0.summary().run.cores
    }

    #[getter]
    fn joules(&self) -> Option<f64> {
        self.0.summary().energy.as_ref()?.joules
    }

    fn concerns(&self) -> Vec<String> {
        self.0.concerns()
    }

    fn json(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, |run| Ok(serde_json::to_string(run.summary())?))
    }

    fn runs(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        let runs = self.work(py, Loaded::runs)?;
        Ok(runs.into_iter().map(Self::from).collect())
    }

    fn render(&self, py: Python<'_>, flags: Vec<String>) -> PyResult<(String, String)> {
        self.work(py, move |run| {
            Ok(library::render(
                run.document(&flags)?,
                &run.summary().warnings,
            ))
        })
    }

    fn table<'py>(&self, py: Python<'py>, name: String) -> PyResult<Bound<'py, PyDict>> {
        columns(py, &self.work(py, move |run| run.table(&name))?)
    }

    fn regions<'py>(
        &self,
        py: Python<'py>,
        flat: bool,
        overall: bool,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let wanted = if overall {
            Regions::Overall
        } else {
            Regions::Each
        };
        self.region_tables(py, wanted, flat)
    }

    fn regions_by_segment<'py>(
        &self,
        py: Python<'py>,
        flat: bool,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        self.region_tables(py, Regions::BySegment, flat)
    }

    fn series_csv(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.work(py, Loaded::series_csv)
    }

    fn methods(&self) -> PyResult<String> {
        self.0.methods().map_err(raise)
    }

    fn charts(&self, py: Python<'_>) -> PyResult<Vec<Chart>> {
        self.work(py, Loaded::charts).map(Chart::all)
    }

    fn page(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, Loaded::page)
    }

    /// It is not interrupted, so that no half-written file is left.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(raise)
    }
}
