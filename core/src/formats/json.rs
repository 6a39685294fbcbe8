//! What the formats that are JSON share.

use crate::prelude::*;

/// What serde_json found wrong, without the place that it gives, which is within a line or a section.
pub(super) fn problem(error: &serde_json::Error) -> String {
    const LONGEST: usize = 120;
    let text = error.to_string();
    let cause = text.split(" at line ").next().unwrap_or_default();
    cause.chars().take(LONGEST).collect()
}
