//! The journal that `record` appends to.

use super::{Reading, Spec};

pub(super) const SPEC: Spec =
    Spec { title: "Sampler journals", reading: Reading::Cued { cues: &[], start: |_| unimplemented!() } };
