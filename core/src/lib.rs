//! Reads timing logs and recordings, and works out where a run's time and energy went.
//!
//! Bytes become [`Document`]s in [`formats::read`], documents become a [`Run`] in [`Run::assemble`], and a run becomes a
//! [`Summary`]. Outside `load` the crate touches no file, clock or thread, so the command line and the browser run the same code.
//!
//! ```
//! use sampler_core::formats::read::{Keep, Reader};
//! use sampler_core::{Options, Run, Summary};
//!
//! let mut reader = Reader::new("ice.log", Keep::Totals);
//! reader.feed(b"Timing information:\nTimer   1:     Total      20.00 seconds\n")?;
//! let run = Run::assemble("ice", reader.finish()?);
//! let summary = Summary::of(&run, &Options::default())?;
//! assert_eq!(summary.run.seconds, Some(20.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `std` feature adds `load`, which reads paths, folders and archives.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod analysis;
mod assemble;
pub mod export;
pub mod formats;
#[cfg(feature = "std")]
pub mod load;
pub mod model;
pub mod present;

pub use analysis::summary::Options;
pub use model::{Details, Document, Facts, Format, Profile, RankTime, Region, Run, Segment};
pub use present::Summary;

/// What the standard prelude would have brought from `alloc`.
mod prelude {
    pub(crate) use alloc::borrow::ToOwned;
    pub(crate) use alloc::boxed::Box;
    pub(crate) use alloc::collections::{BTreeMap, BTreeSet};
    pub(crate) use alloc::string::{String, ToString};
    pub(crate) use alloc::vec::Vec;
    pub(crate) use alloc::{format, vec};
}
