//! Which components of a coupled model set its pace, and which wait.

use serde::Serialize;

use crate::Summary;

/// The balance between a coupled model's components.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coupling {}

/// The summary's `coupling`, from a summary that is otherwise complete and not flattened.
pub(crate) fn summarise(_summary: &Summary) -> Option<Coupling> {
    None
}
