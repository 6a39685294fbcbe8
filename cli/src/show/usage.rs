//! The part of `show` about usage.

use sampler_core::Summary;

use super::Detail;
use crate::output::Page;

pub fn add(_page: &mut Page, _summary: &Summary, _detail: Detail) {}
