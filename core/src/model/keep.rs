//! The choice between small memory and every reading.

/// How much of a file's readings to hold in memory. The summary is the same whichever is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Only what a summary needs, so that memory stays small however long the run.
    Totals,
    /// What the export to Determined needs: one imported reading in ten, and all recorded ones.
    Migration,
    /// Every reading, for plots, exports and bundles.
    Readings,
}
