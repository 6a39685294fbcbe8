//! The programs that show Sampler's results.

use serde::Deserialize;

/// Where a sentence is shown, which decides whether its advice names a flag or a control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FrontEnd {
    /// The `sampler` command.
    #[default]
    CommandLine,
    /// The viewer.
    Page,
}
