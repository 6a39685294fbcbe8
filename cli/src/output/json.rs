//! A result as one JSON document: on one line for a program, and indented for a person.

use std::io::{self, BufWriter, IsTerminal, Write};

use sampler_core::present::text::steers;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

pub(super) fn write(out: &mut dyn Write, result: &impl Serialize) -> io::Result<()> {
    // A buffer of a known type lets the serialiser's many small writes be inlined.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    if io::stdout().is_terminal() {
        for line in serde_json::to_string_pretty(result)?.lines() {
            EscapeControls.write_string_fragment(&mut out, line)?;
            out.write_all(b"\n")?;
        }
    } else {
        result.serialize(&mut Serializer::with_formatter(&mut out, EscapeControls))?;
        out.write_all(b"\n")?;
    }
    out.flush()
}

/// JSON itself escapes only the first 32 characters, and some later ones steer terminals too.
struct EscapeControls;

impl Formatter for EscapeControls {
    #[inline]
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.is_ascii() {
            return out.write_all(fragment.as_bytes());
        }
        for character in fragment.chars() {
            if steers(character) {
                write!(out, "\\u{:04x}", u32::from(character))?;
            } else {
                write!(out, "{character}")?;
            }
        }
        Ok(())
    }
}
