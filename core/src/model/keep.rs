//! The choice between small memory and every reading.

/// How much of a file's readings to hold in memory.
///
/// The summary is the same whichever is chosen, but for one case: with `Totals`, a recording that was made without
/// `--trace` gives no joules to a trace in another file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Only what a summary needs, so that memory stays small however long the run.
    Totals,
    /// That, and every reading of an energy counter, which joules for each region need.
    Energy,
    /// What the export to Determined needs: one imported reading in ten, and all recorded ones.
    Migration,
    /// Every reading, for plots, exports and bundles.
    Readings,
}

impl Keep {
    /// Whether the readings of series are kept, and what would make a recording again.
    pub(crate) fn has_series(self) -> bool {
        matches!(self, Self::Migration | Self::Readings)
    }
}
