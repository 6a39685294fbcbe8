//! Measures the energy that a job or a piece of Rust code uses.
