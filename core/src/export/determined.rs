//! Rows of Determined's `system_metrics` table.

use core::fmt::Write;

use super::Error;
use crate::Run;
use crate::prelude::*;

/// Writes the rows as JSON lines, and returns warnings. `trial_id` is the trial that recordings are filed under.
pub fn write(_run: &Run, _trial_id: Option<i64>, _out: &mut dyn Write) -> Result<Vec<String>, Error> {
    Ok(Vec::new())
}
