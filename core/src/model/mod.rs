//! What files hold, and the run that they make together.

mod document;
pub mod energy_settings;
mod front_end;
mod keep;
mod profile;
pub mod recording;
mod run;
mod series;
pub mod warning;

pub use document::Document;
pub use front_end::FrontEnd;
pub use keep::Keep;
pub use profile::{Component, Details, Facts, Format, Profile, RankTime, Region};
pub(crate) use run::Placed;
pub use run::{Run, Segment};
pub use series::{Series, SeriesKey};
pub use warning::Warning;
