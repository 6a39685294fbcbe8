//! The part of `show` about series.

use sampler_core::Summary;

use super::Detail;
use crate::output::Page;

pub fn add(_page: &mut Page, _summary: &Summary, _detail: Detail) {}

/// One row for each series.
pub fn csv(_summary: &Summary) -> crate::output::Csv {
    crate::output::Csv::new(&[])
}
