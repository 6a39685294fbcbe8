//! The part of `show` about energy.

use sampler_core::Summary;

use super::Detail;
use crate::output::Page;

pub fn add(_page: &mut Page, _summary: &Summary, _detail: Detail) {}

/// One row for each occurrence of each window.
pub fn windows_csv(_summary: &Summary) -> crate::output::Csv {
    crate::output::Csv::new(&[])
}

/// One row for each component.
pub fn csv(_summary: &Summary) -> crate::output::Csv {
    crate::output::Csv::new(&[])
}
