//! DFIR graphs.

use super::{Reading, Spec};

pub(super) const SPEC: Spec =
    Spec { title: "DFIR graphs", reading: Reading::Cued { cues: &[], start: |_| unimplemented!() } };
