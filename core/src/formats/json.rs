//! What the formats that are JSON share.

use crate::prelude::*;

/// What serde_json found wrong, without the place that it gives, which is within a line or a section.
pub(super) fn problem(error: &serde_json::Error) -> String {
    const LONGEST: usize = 120;
    let text = error.to_string();
    let cause = text.split(" at line ").next().unwrap_or_default();
    cause.chars().take(LONGEST).collect()
}

/// Follows JSON's strings, so that the brackets in them are not counted.
#[derive(Default)]
pub(super) struct Strings {
    is_open: bool,
    is_escaped: bool,
}

impl Strings {
    /// Takes the next byte, and says whether it is a part of a string.
    pub(super) fn is_within(&mut self, byte: u8) -> bool {
        if !self.is_open {
            self.is_open = byte == b'"';
            return self.is_open;
        }
        self.is_open = self.is_escaped || byte != b'"';
        self.is_escaped = !self.is_escaped && byte == b'\\';
        true
    }
}
