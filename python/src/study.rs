//! The result of `compare`, `scale`, `trend` or `layout`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sampler_cli::library::{self, Source};

use crate::plot::Chart;
use crate::run::Run;
use crate::table::columns;
use crate::work::interruptibly;

#[derive(FromPyObject)]
enum Given<'py> {
    Run(PyRef<'py, Run>),
    Path(PathBuf),
}

fn sources(given: Vec<Given<'_>>) -> Vec<Source> {
    let source = |given| match given {
        Given::Run(run) => Source::Loaded(Arc::clone(&run.0)),
        Given::Path(path) => Source::Path(path),
    };
    given.into_iter().map(source).collect()
}

#[pyclass(frozen, module = "sampler._native")]
pub struct Study(Arc<library::Study>);

impl Study {
    fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&library::Study) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let study = Arc::clone(&self.0);
        interruptibly(py, move |_| work(&study))
    }
}

#[pymethods]
impl Study {
    #[staticmethod]
    fn compare(
        py: Python<'_>,
        runs: Vec<Given<'_>>,
        first_new: usize,
        flags: Vec<String>,
    ) -> PyResult<Self> {
        let runs = sources(runs);
        let study = interruptibly(py, move |stop| {
            library::Study::compare(&runs, first_new, &flags, stop)
        })?;
        Ok(Self(Arc::new(study)))
    }

    #[staticmethod]
    fn scale(py: Python<'_>, runs: Vec<Given<'_>>, flags: Vec<String>) -> PyResult<Self> {
        let runs = sources(runs);
        let study = interruptibly(py, move |stop| library::Study::scale(&runs, &flags, stop))?;
        Ok(Self(Arc::new(study)))
    }

    #[staticmethod]
    fn trend(py: Python<'_>, runs: Vec<Given<'_>>, flags: Vec<String>) -> PyResult<Self> {
        let runs = sources(runs);
        let study = interruptibly(py, move |stop| library::Study::trend(&runs, &flags, stop))?;
        Ok(Self(Arc::new(study)))
    }

    #[staticmethod]
    fn layout(py: Python<'_>, runs: Vec<Given<'_>>, flags: Vec<String>) -> PyResult<Self> {
        let runs = sources(runs);
        let study = interruptibly(py, move |stop| library::Study::layout(&runs, &flags, stop))?;
        Ok(Self(Arc::new(study)))
    }

    fn concerns(&self) -> Vec<String> {
        self.0.concerns()
    }

    fn json(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, |study| Ok(serde_json::to_string(&study.answer)?))
    }

    fn render(&self, py: Python<'_>, all: bool) -> PyResult<(String, String)> {
        self.work(py, move |study| {
            Ok(library::render(study.document(all), study.warnings()))
        })
    }

    fn table<'py>(&self, py: Python<'py>, name: String) -> PyResult<Bound<'py, PyDict>> {
        columns(py, &[self.work(py, move |study| study.table(&name))?])
    }

    fn charts(&self, py: Python<'_>) -> PyResult<Vec<Chart>> {
        self.work(py, |study| Ok(study.charts())).map(Chart::all)
    }

    fn page(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, library::Study::page)
    }
}
