//! folded stacks.

use super::{Reading, Spec};

pub(super) const SPEC: Spec =
    Spec { title: "folded stacks", reading: Reading::Cued { cues: &[], start: |_| unimplemented!() } };
