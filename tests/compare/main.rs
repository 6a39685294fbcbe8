//! Tests of `compare`, `scale`, `report`, the coupled balance and the exports, through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod causes;
mod coupling;
mod energy;
mod exports;
mod gate;
mod inputs;
mod matching;
mod report;
mod scale;
mod segments;
#[path = "../support/mod.rs"]
mod support;
mod workflow;
