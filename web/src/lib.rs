//! The core, as the viewer calls it.
