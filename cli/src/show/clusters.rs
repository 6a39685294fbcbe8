//! The part of `show` about clusters.

use sampler_core::Summary;

use super::Detail;
use crate::output::Page;

pub fn add(_page: &mut Page, _summary: &Summary, _detail: Detail) {}

/// One row for each operator of each cluster.
pub fn operators_csv(_summary: &Summary) -> crate::output::Csv {
    crate::output::Csv::new(&[])
}

/// One row for each member of each cluster.
pub fn members_csv(_summary: &Summary) -> crate::output::Csv {
    crate::output::Csv::new(&[])
}
