//! Determined's `trial_profiler_metrics` and `trials` tables.

use super::{Reading, Spec};

pub(super) const SPEC: Spec =
    Spec { title: "Determined profiler metrics", reading: Reading::Cued { cues: &[], start: |_| unimplemented!() } };
