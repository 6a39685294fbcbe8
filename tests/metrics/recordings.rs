//! Sampler's own recordings as series, as rows for Determined, and as a cluster of ranks.
