//! Decoders for the compressions other than gzip.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::formats::read::Compression;
use crate::prelude::*;

/// Four times what `xz -9` needs.
const MAX_XZ_KIB: u32 = 256 << 10;

/// What a stream decompresses to; none for zip, which is an archive.
pub(super) fn decoder<'a>(
    kind: Compression,
    input: impl BufRead + 'a,
) -> Option<Box<dyn Read + 'a>> {
    match kind {
        Compression::Bzip2 => Some(Box::new(bzip2::bufread::MultiBzDecoder::new(input))),
        Compression::Xz => Some(Box::new(lzma_rust2::XzReader::new_mem_limit(
            input, true, MAX_XZ_KIB,
        ))),
        Compression::Zstd => Some(Box::new(Unzstd {
            input,
            frame: FrameDecoder::new(),
            is_in_frame: false,
        })),
        Compression::Zip => None,
    }
}

/// Decodes frame after frame, and checks each one's sum. ruzstd's own reader does neither.
struct Unzstd<R> {
    input: R,
    frame: FrameDecoder,
    is_in_frame: bool,
}

impl<R: BufRead> Unzstd<R> {
    fn begin_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.input) {
            Ok(()) => self.is_in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                io::copy(&mut (&mut self.input).take(length.into()), &mut io::sink())?;
            }
            Err(error) => return Err(self.failure(&error)),
        }
        Ok(())
    }

    fn failure(&mut self, error: &FrameDecoderError) -> io::Error {
        match self.input.fill_buf() {
            Ok([]) => io::ErrorKind::UnexpectedEof.into(),
            _ => io::Error::new(io::ErrorKind::InvalidData, error.to_string()),
        }
    }
}

impl<R: BufRead> Read for Unzstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_in_frame {
                if self.input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.begin_frame()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(buffer);
            } else if self.frame.is_finished() {
                self.is_in_frame = false;
                let stated = self.frame.get_checksum_from_data();
                if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                    return Err(io::Error::new(
                        io::ErrorKind::InvalidData,
                        "its checksum is wrong",
                    ));
                }
            } else if let Err(error) = self
                .frame
                .decode_blocks(&mut self.input, BlockDecodingStrategy::UptoBlocks(1))
            {
                return Err(self.failure(&error));
            }
        }
    }
}
