//! What must hold of every command, whatever it is given.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod commands;
mod layers;
mod limits;
mod manual;
mod names;
mod properties;
mod schemas;
#[path = "../support/mod.rs"]
mod support;
