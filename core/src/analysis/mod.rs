//! The figures of a run: numbers, and no sentences.

pub mod attribution;
pub mod clusters;
pub mod compare;
pub mod coupling;
pub mod energy;
mod error;
pub mod layout;
mod members;
pub mod metrics;
pub mod recording;
pub mod regions;
pub mod scale;
pub mod series;
pub(crate) mod statistics;
pub mod summary;
pub mod trend;

pub(crate) use self::error::{Difference, Error, LayoutError};
