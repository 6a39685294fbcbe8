//! Reads timing logs and recordings, and works out where a run's time and energy went.
//!
//! A [`read::Reader`] turns a file's bytes into documents, [`Run::assemble`] makes a run of them, and [`Summary::of`]
//! gives its figures. None of these touches a file, a clock or a thread, so they run in a browser too.
//!
//! ```
//! use sampler_core::read::{Keep, Reader};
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
//! That is all that is kept from release to release. A summary's fields are those of the JSON of `sampler show`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// The layers, which docs/code.md describes. They are public only for Sampler's own crates.
#[doc(hidden)]
pub mod analysis;
mod assemble;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod formats;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod load;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod present;

#[doc(inline)]
pub use analysis::summary::Options;
#[doc(hidden)]
pub use assemble::Division;
#[doc(inline)]
pub use model::Run;
#[doc(inline)]
pub use present::Summary;

/// Reads one file, fed in pieces. Its format is recognised by its content.
pub mod read {
    #[doc(inline)]
    pub use crate::formats::read::{Error, Keep, Reader};
}

/// What the standard prelude would have brought from `alloc`.
mod prelude {
    pub(crate) use alloc::borrow::ToOwned;
    pub(crate) use alloc::boxed::Box;
    pub(crate) use alloc::collections::{BTreeMap, BTreeSet};
    pub(crate) use alloc::string::{String, ToString};
    pub(crate) use alloc::vec::Vec;
    pub(crate) use alloc::{format, vec};
}
