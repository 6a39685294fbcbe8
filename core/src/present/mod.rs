//! What is shown of the figures: tables, chart data and sentences, for every front end.

mod summary;
pub mod text;
pub mod warnings;

pub use self::summary::Summary;
pub use crate::model::FrontEnd;
