//! Measures the energy that a job, or a piece of a Rust program, uses: RAPL, NVML and Cray's counters.
//!
//! A [`Meter`] measures windows of the program that holds it:
//!
//! ```
//! use sampler::{Disk, Meter, Settings};
//!
//! let mut meter = Meter::new(Settings::default().with_disk(Disk::Nvme))?;
//! meter.begin("sort");
//! let mut numbers: Vec<u64> = (0..100_000u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
//! numbers.sort();
//! let sort = meter.end("sort")?;
//!
//! for (name, component) in sort.components.labelled() {
//!     match component.joules {
//!         Some(joules) => println!("{}: {name} {joules:.3} J ({})", sort.label, component.method.name()),
//!         None => println!("{}: {name} unknown: {}", sort.label, component.reason.as_deref().unwrap_or_default()),
//!     }
//! }
//! assert!(sort.seconds > 0.0);
//! # Ok::<(), sampler::Error>(())
//! ```
//!
//! [`record`] runs another program and writes its bundle, and [`mark`] sets a window from inside such a program. This
//! crate only reads the hardware; `sampler-core` turns the readings into joules. Recording needs Linux.

// Elsewhere there is nothing to record, and what only recording uses is left over.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod clock;
mod error;
#[doc(hidden)]
pub mod files;
mod header;
mod job;
mod marks;
mod meter;
#[cfg(target_os = "linux")]
mod record;
mod schedule;
mod sensors;
mod start;

pub use sampler_core::analysis::energy::{Component, Components, Disk, Method, Scope, Settings};

pub use self::error::Error;
pub use self::header::is_being_recorded;
pub use self::job::{Job, Outcome, record, record_repeats};
pub use self::marks::{Edge, mark, try_mark};
#[doc(hidden)]
pub use self::meter::save_bundle;
pub use self::meter::{Measurement, Meter, Window};
pub use self::sensors::{Finding, Roots, Status, examine};
