//! How a run speeds up with more cores.
