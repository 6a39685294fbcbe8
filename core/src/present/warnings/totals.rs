//! The wording of warnings about tables that are added up over segments.

use crate::model::warning::TotalsWarning;
use crate::prelude::*;

pub(super) fn word(warning: &TotalsWarning) -> String {
    match warning {
        TotalsWarning::MissingFromSegments {
            source,
            format,
            found,
            segments,
        } => {
            format!("{source}: only {found} of the {segments} segments have this {format} table")
        }
    }
}
