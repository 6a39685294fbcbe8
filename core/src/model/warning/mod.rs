//! What could not be read, and what to beware of. `present::warnings` words them.

mod study;
mod totals;

pub(crate) use self::study::{EnergyBasis, StudyWarning};
pub use self::totals::TotalsWarning;
use crate::prelude::*;

/// A doubt about a result, with its kind and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// One that a bundle or a journal holds, as it was worded when the file was written.
    Stored(String),
    /// About a table that is added up over segments.
    Totals(TotalsWarning),
    /// About a comparison or a scaling study.
    #[expect(private_interfaces, reason = "only the core makes and words these")]
    Study(StudyWarning),
}
