//! What is shown of the figures: tables, chart data and sentences, for every front end.

pub mod charts;
pub mod compare;
mod controls;
pub mod coupling;
mod error;
pub mod provenance;
pub mod scale;
mod summary;
pub mod text;
pub mod warnings;

pub use self::compare::Comparison;
pub use self::error::Error;
pub use self::scale::Scaling;
pub use self::summary::Summary;
pub use crate::model::FrontEnd;
