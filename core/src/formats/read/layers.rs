//! The readers that bytes pass through on their way from a file to a parser, and the limits on how far they expand.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

use super::Fault;
use crate::prelude::*;

/// Logs shrink by 10 to 100 times, and deflate cannot do much better than 1,000.
const MAX_TEXT_EXPANSION: u64 = 500;
/// Model output that is only passed over may be all zeros, so only gzip within gzip can exceed this.
const MAX_EXPANSION: u64 = 1100;
/// Below this size the limits on expansion do not apply.
const HARMLESS_BYTES: u64 = 256 << 20;
pub(super) const TAR_BLOCK: u64 = 512;

#[derive(Default)]
pub(super) struct Sizes {
    pub(super) stored: Cell<u64>,
    expanded: Cell<u64>,
    pub(super) parsed: Cell<u64>,
}

impl Sizes {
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

pub(super) struct Counted<'a, R> {
    pub(super) inner: R,
    pub(super) total: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.total.set(self.total.get() + length as u64);
        Ok(length)
    }
}

/// Counts the zeros that a stream ends in: a whole tar file has at least a block of them.
pub(super) struct Ending<R> {
    pub(super) inner: R,
    pub(super) zeros: u64,
}

impl<R: Read> Read for Ending<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let zeros = buffer[..length]
            .iter()
            .rev()
            .take(TAR_BLOCK as usize)
            .take_while(|&&byte| byte == 0)
            .count();
        self.zeros = zeros as u64 + if zeros == length { self.zeros } else { 0 };
        Ok(length)
    }
}

/// Decompresses member after member. Unlike flate2's `MultiGzDecoder` it allows padding after the last, as gzip does.
pub(super) struct Gunzip<'a, R> {
    pub(super) decoder: Option<GzDecoder<R>>,
    pub(super) sizes: &'a Sizes,
    /// Repeated to every later call, since the decoder itself would go on to report a clean end.
    pub(super) failure: Option<(io::ErrorKind, String)>,
}

impl<R: BufRead> Gunzip<'_, R> {
    fn next_piece(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.sizes
                    .expanded
                    .set(self.sizes.expanded.get() + length as u64);
                return self
                    .sizes
                    .check()
                    .map(|()| length)
                    .map_err(io::Error::other);
            }
            let another = decoder.get_mut().fill_buf()?.first() == Some(&0x1f);
            self.decoder = self
                .decoder
                .take()
                .filter(|_| another)
                .map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

impl<R: BufRead> Read for Gunzip<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((kind, message)) = &self.failure {
            return Err(io::Error::new(*kind, message.clone()));
        }
        self.next_piece(buffer).inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                self.failure = Some((error.kind(), error.to_string()));
            }
        })
    }
}
