//! Hydro member output.

use super::{Reading, Spec};

pub(super) const SPEC: Spec =
    Spec { title: "Hydro member output", reading: Reading::Cued { cues: &[], start: |_| unimplemented!() } };
