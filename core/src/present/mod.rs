//! What is shown of the figures: tables, chart data and sentences, for every front end.

pub mod caveats;
pub mod charts;
pub mod compare;
mod controls;
pub mod coupling;
pub mod csv;
mod document;
pub mod energy_reasons;
mod error;
mod hardware;
pub mod layout;
pub mod methods;
pub mod profiles;
pub mod provenance;
pub mod region_tree;
pub mod scale;
pub mod show;
pub mod sources;
mod summary;
pub mod table;
pub mod text;
pub mod trend;
pub mod warnings;

pub use self::compare::Comparison;
pub use self::document::{Block, Document, Fact};
pub use self::error::Error;
pub use self::layout::Layout;
pub use self::scale::Scaling;
pub use self::summary::Summary;
pub use self::trend::Trend;
pub use crate::model::FrontEnd;
