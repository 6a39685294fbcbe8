//! What files hold, and the run that they make together.

mod document;
mod profile;
mod run;
pub mod warning;

pub use document::Document;
pub use profile::{Component, Details, Facts, Format, Profile, RankTime, Region};
pub(crate) use run::Placed;
pub use run::{Run, Segment};
pub use warning::Warning;
