//! Tests of `compare`, `trend`, `scale`, `layout`, `report`, the coupled balance and the exports, through the real binary.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod causes;
mod coupling;
mod energy;
mod exports;
mod gate;
mod given;
mod inputs;
mod layout;
mod matching;
mod repeats;
mod report;
mod scale;
mod segments;
mod simulations;
#[path = "../support/mod.rs"]
mod support;
mod trend;
mod windows;
mod workflow;
