//! Readings as tidy CSV.

use core::fmt::Write;

use super::Error;
use crate::{Options, Run};

/// Writes the run.
pub fn write(_run: &Run, _options: &Options, _out: &mut dyn Write) -> Result<(), Error> {
    Ok(())
}
