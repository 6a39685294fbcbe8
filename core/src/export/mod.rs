//! A run in other tools' formats. Each writer hands its text to a sink in pieces, so that none needs it whole.

pub mod bundle;
pub mod determined;
pub mod dot;
#[cfg(feature = "schema")]
pub mod schema;
pub mod series_csv;
pub mod speedscope;
pub mod trace;

use core::fmt;

use crate::prelude::*;

/// Why a run could not be written in some format.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The run lacks what the format holds. The text says what, and what to try.
    #[error("{0}")]
    Unsuitable(String),
    /// The sink refused the text.
    #[error("the output could not be written")]
    Write(#[from] fmt::Error),
}
