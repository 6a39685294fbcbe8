//! A result as one JSON document: on one line for a program, and indented for a person.

use std::io::{self, BufWriter, IsTerminal, Write};

use sampler_core::present::text::steers;
use serde::Serialize;

pub(super) fn write(out: &mut dyn Write, result: &impl Serialize) -> io::Result<()> {
    // A buffer of a known type lets the serialiser's many small writes be inlined.
    let mut out = BufWriter::with_capacity(1 << 16, EscapeControls(out));
    if is_indented() {
        serde_json::to_writer_pretty(&mut out, result)?;
    } else {
        serde_json::to_writer(&mut out, result)?;
    }
    out.write_all(b"\n")?;
    out.flush()
}

pub(super) fn is_indented() -> bool {
    io::stdout().is_terminal()
}

/// JSON itself escapes only the first 32 characters, and some later ones steer terminals too.
///
/// Those can only stand within strings, and serde_json never splits a character between two writes.
pub(super) struct EscapeControls<'a>(pub &'a mut dyn Write);

impl Write for EscapeControls<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        if json.is_ascii() {
            self.0.write_all(json)?;
            return Ok(json.len());
        }
        let mut escaped = String::with_capacity(json.len());
        for character in String::from_utf8_lossy(json).chars() {
            if !character.is_ascii() && steers(character) {
                escaped += &format!("\\u{:04x}", u32::from(character));
            } else {
                escaped.push(character);
            }
        }
        self.0.write_all(escaped.as_bytes())?;
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
