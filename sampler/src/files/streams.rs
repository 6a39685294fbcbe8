//! The layers between a writer of content and its file: a buffer, gzip, and text.

use std::fmt;
use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

const BUFFER_BYTES: usize = 64 << 10;

/// Has `fill` write to `out` through a buffer, and through gzip if `compress` is set.
pub fn write_bytes<E: From<io::Error>>(
    out: impl Write,
    compress: bool,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    if compress {
        let encoder = GzEncoder::new(out, Compression::default());
        write_buffered(encoder, fill)?.finish()?.flush()?;
    } else {
        write_buffered(out, fill)?.flush()?;
    }
    Ok(())
}

fn write_buffered<W: Write, E: From<io::Error>>(
    out: W,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<W, E> {
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, out);
    fill(&mut buffered)?;
    Ok(buffered.into_inner().map_err(|error| error.into_error())?)
}

/// Lets one of the core's writers, which know only [`fmt::Write`], write to `out`. If `out` fails, its error is returned.
pub fn write_text<E: From<io::Error>>(
    out: &mut dyn Write,
    fill: impl FnOnce(&mut dyn fmt::Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut text = Text { out, failure: None };
    let result = fill(&mut text);
    match text.failure {
        Some(failure) => Err(failure.into()),
        None => result,
    }
}

struct Text<'a> {
    out: &'a mut dyn Write,
    failure: Option<io::Error>,
}

impl fmt::Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if let Err(failure) = self.out.write_all(text.as_bytes()) {
            self.failure = Some(failure);
            return Err(fmt::Error);
        }
        Ok(())
    }
}
