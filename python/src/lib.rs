//! `sampler._native`: Sampler's results as plain Python values. `sampler/_native.pyi` has the signatures.

mod error;
mod meter;
mod plot;
mod run;
mod study;
mod table;
mod work;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<error::Error>())?;
    module.add_class::<meter::Measurement>()?;
    module.add_class::<meter::Meter>()?;
    module.add_class::<meter::Setup>()?;
    module.add_class::<meter::Window>()?;
    module.add_class::<plot::Chart>()?;
    module.add_class::<run::Run>()?;
    module.add_class::<study::Study>()?;
    module.add_function(wrap_pyfunction!(meter::mark, module)?)?;
    module.add_function(wrap_pyfunction!(plot::write, module)?)
}
