//! A meter, its windows, and the marks of a recorded job. A sensor may be slow, so none is read with the GIL.

use pyo3::prelude::*;
use sampler::{Edge, Method};
use sampler_cli::library::{self, Loaded};
use sampler_core::Options;
use sampler_core::present::energy_reasons;

use crate::error::raise;
use crate::run::Run;

type Start = dyn Fn() -> Result<sampler::Meter, sampler::Error> + Send + Sync;

/// A meter's name and settings, which have been checked.
#[pyclass(frozen, module = "sampler._native")]
pub struct Setup(Box<Start>);

#[pymethods]
impl Setup {
    #[new]
    fn new(label: String, flags: Vec<String>) -> PyResult<Self> {
        let start = library::recording_meter(label, &flags).map_err(raise)?;
        Ok(Self(Box::new(start)))
    }

    fn start(&self, py: Python<'_>) -> PyResult<Meter> {
        py.detach(&self.0).map(Meter).map_err(raise)
    }
}

#[pyclass(frozen, module = "sampler._native")]
pub struct Meter(sampler::Meter);

#[pymethods]
impl Meter {
    /// None in a forked child.
    fn window(&self, py: Python<'_>, label: &str) -> Option<Window> {
        let window = py.detach(|| self.0.window(label)).ok()?;
        Some(Window(Some(window)))
    }

    fn run(&self, py: Python<'_>, status: Option<i32>) -> PyResult<Run> {
        let read = || Loaded::new(self.0.run_with_status(status)?, Options::default());
        py.detach(read).map(Run::from).map_err(raise)
    }

    fn take_warnings(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.take_warnings())
    }
}

#[pyclass(module = "sampler._native")]
pub struct Window(Option<sampler::Window>);

#[pymethods]
impl Window {
    /// None if it has ended already, or in a forked child.
    fn end(&mut self, py: Python<'_>) -> Option<Measurement> {
        let window = self.0.take()?;
        py.detach(|| window.end()).ok().map(Measurement)
    }
}

#[pyclass(frozen, module = "sampler._native")]
pub struct Measurement(sampler::Measurement);

#[pymethods]
impl Measurement {
    #[getter]
    fn seconds(&self) -> f64 {
        self.0.seconds
    }

    #[getter]
    fn joules(&self) -> Option<f64> {
        self.0.joules
    }

    #[getter]
    fn grams(&self) -> Option<f64> {
        self.0.grams
    }

    #[getter]
    fn resolved(&self) -> Option<bool> {
        self.0.resolved
    }

    /// Each component's name, joules and method.
    fn components(&self) -> Vec<(String, Option<f64>, &'static str)> {
        let each = self.0.components.labelled().into_iter();
        each.map(|(name, own)| (name.to_lowercase(), own.joules, own.method.name()))
            .collect()
    }

    /// Why the CPU's energy is not measured, if it is not.
    fn cpu_problem(&self) -> Option<&str> {
        let cpu = &self.0.components.cpu;
        cpu.reason
            .as_deref()
            .filter(|_| cpu.method == Method::Model)
    }

    fn text(&self) -> String {
        let own = &self.0;
        energy_reasons::in_brief(own.seconds, &own.components, own.resolved)
    }
}

/// Marks the recorded job, if this process is part of one.
#[pyfunction]
pub fn mark(py: Python<'_>, begins: bool, name: &str) -> PyResult<()> {
    let edge = if begins { Edge::Begin } else { Edge::End };
    py.detach(|| sampler::mark(edge, name)).map_err(raise)
}
