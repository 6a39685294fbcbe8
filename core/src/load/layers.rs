//! The readers that bytes pass through on their way from a file to a parser, and the limits on how far they expand.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

use super::tar_archive::BLOCK;
use crate::formats::read::Fault;
use crate::prelude::*;

/// Logs shrink by 10 to 100 times, and deflate cannot do much better than 1,000.
const MAX_TEXT_EXPANSION: u64 = 500;
/// Model output that is only passed over may be all zeros, which gzip shrinks by less than this.
const MAX_EXPANSION: u64 = 1100;
/// Below this size the limits on expansion do not apply.
const HARMLESS_BYTES: u64 = 256 << 20;

/// How many bytes of one file have been read, come out of a decoder, and gone to a parser.
#[derive(Default)]
pub(super) struct Sizes {
    stored: Cell<u64>,
    expanded: Cell<u64>,
    parsed: Cell<u64>,
}

impl Sizes {
    pub(super) fn parsed(&self) -> u64 {
        self.parsed.get()
    }

    pub(super) fn add_stored(&self, bytes: u64) {
        self.stored.update(|total| total + bytes);
    }

    pub(super) fn add_parsed(&self, bytes: u64) {
        self.parsed.update(|total| total + bytes);
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        for (size, limit) in [
            (self.parsed.get(), MAX_TEXT_EXPANSION),
            (self.expanded.get(), MAX_EXPANSION),
        ] {
            if size > HARMLESS_BYTES && size / limit > self.stored.get() {
                return Err(Fault::Bomb(limit));
            }
        }
        Ok(())
    }
}

/// Reports progress through a file. Whatever is left of it when this is dropped counts as done.
pub(super) struct Watched<'a, R> {
    inner: R,
    bytes_left: u64,
    progress: &'a dyn Fn(u64),
}

impl<'a, R> Watched<'a, R> {
    pub(super) fn new(inner: R, bytes: u64, progress: &'a dyn Fn(u64)) -> Self {
        Self {
            inner,
            bytes_left: bytes,
            progress,
        }
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let counted = self.bytes_left.min(length as u64);
        self.bytes_left -= counted;
        (self.progress)(counted);
        Ok(length)
    }
}

impl<R> Drop for Watched<'_, R> {
    fn drop(&mut self) {
        (self.progress)(self.bytes_left);
    }
}

/// Counts a file's bytes as they are stored.
pub(super) struct Counted<'a, R> {
    inner: R,
    sizes: &'a Sizes,
}

impl<'a, R> Counted<'a, R> {
    pub(super) fn new(inner: R, sizes: &'a Sizes) -> Self {
        Self { inner, sizes }
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.sizes.add_stored(length as u64);
        Ok(length)
    }
}

/// Counts the zeros that a stream ends in: a whole tar file has at least a block of them.
pub(super) struct TrailingZeros<R> {
    inner: R,
    count: u64,
}

impl<R> TrailingZeros<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, count: 0 }
    }

    pub(super) fn count(&self) -> u64 {
        self.count
    }
}

impl<R: Read> Read for TrailingZeros<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let last_block = buffer[..length].iter().rev().take(BLOCK as usize);
        let zeros = last_block.take_while(|&&byte| byte == 0).count();
        if zeros < length {
            self.count = 0;
        }
        self.count += zeros as u64;
        Ok(length)
    }
}

/// Counts what a decoder gives, and stops it at the limit.
pub(super) struct Expanded<'a, R> {
    decoder: R,
    sizes: &'a Sizes,
    /// Repeated to every later call, since the decoder itself may go on to report a clean end.
    failure: Option<(io::ErrorKind, String)>,
}

impl<'a, R: Read> Expanded<'a, R> {
    pub(super) fn new(decoder: R, sizes: &'a Sizes) -> Self {
        Self {
            decoder,
            sizes,
            failure: None,
        }
    }

    fn next_piece(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.sizes.expanded.update(|total| total + length as u64);
        self.sizes.check().map_err(io::Error::other)?;
        Ok(length)
    }
}

impl<R: Read> Read for Expanded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((kind, message)) = &self.failure {
            return Err(io::Error::new(*kind, message.clone()));
        }
        let result = self.next_piece(buffer);
        if let Err(error) = &result
            && error.kind() != io::ErrorKind::Interrupted
        {
            self.failure = Some((error.kind(), error.to_string()));
        }
        result
    }
}

/// Decompresses member after member. Unlike flate2's `MultiGzDecoder` it allows padding after the last, as gzip does.
pub(super) struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gunzip<R> {
    pub(super) fn new(input: R) -> Self {
        Self(Some(GzDecoder::new(input)))
    }
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.0 {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_another = decoder.get_mut().fill_buf()?.first() == Some(&0x1f);
            self.0 = match self.0.take() {
                Some(done) if has_another => Some(GzDecoder::new(done.into_inner())),
                _ => None,
            };
        }
        Ok(0)
    }
}
