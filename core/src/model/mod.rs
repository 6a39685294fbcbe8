//! What files hold, and the run that they make together.

pub(crate) mod bundle;
mod document;
pub mod energy_settings;
pub(crate) mod format;
mod front_end;
mod given;
pub(crate) mod hydro;
mod identity;
mod keep;
pub(crate) mod metrics;
mod profile;
pub mod recording;
mod run;
mod run_time;
mod series;
pub(crate) mod spans;
pub(crate) mod thousands;
pub mod warning;

pub(crate) use document::without_compression;
pub use document::{Content, Document, Origin};
pub use format::Format;
pub use front_end::FrontEnd;
pub use given::Given;
pub use hydro::{Graph, MemberLog};
pub use identity::{Beginning, Identity, OlderLog};
pub use keep::Keep;
pub use metrics::Metrics;
pub use profile::{ComponentLayout, Details, Facts, Profile, RankTime, Region};
pub(crate) use run::{Placed, given_in, identity_of};
pub use run::{Run, Segment};
pub use series::{Series, SeriesKey};
pub use spans::{Clock, Spans};
pub use warning::Warning;
