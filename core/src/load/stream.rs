//! Reads a file from any [`Read`], opening compressions and archives on the way. Nothing is unpacked or held whole.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};

use super::feed::{PIECE_BYTES, feed};
use super::gather::{Outcome, stand_in};
use super::layers::{Counted, Expanded, Gunzip, Sizes};
use super::tar_archive;
use crate::formats::read::{Compression, Error, Fault, Reader};
use crate::model::{Document, Keep};
use crate::prelude::*;

/// A `.tar.gz` is two levels, so this allows three of them within one another, and a `.gz` inside.
const MAX_NESTING: usize = 7;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

/// Reads everything in `input`. Messages call it `source`; `path` is its full path.
///
/// An archive's members are named by their paths within it. Those of no known format are passed over, and one that
/// is damaged becomes a warning.
pub fn read(
    source: &str,
    path: &str,
    input: impl Read,
    keep: Keep,
) -> Result<Vec<Document>, Error> {
    read_file(source, path, input, keep, &|| None)
}

/// The same, where `reopen` may give the input again as a file that can be read in any order.
pub(super) fn read_file(
    source: &str,
    path: &str,
    input: impl Read,
    keep: Keep,
    reopen: &dyn Fn() -> Option<File>,
) -> Outcome {
    let sizes = Sizes::default();
    let stream = Stream {
        source,
        path,
        level: 0,
        keep,
        sizes: &sizes,
        reopen,
    };
    stream.open(&mut Counted::new(input, &sizes))
}

/// A file, or what one layer of packing holds.
#[derive(Clone, Copy)]
pub(super) struct Stream<'a> {
    pub source: &'a str,
    pub path: &'a str,
    /// How many layers of packing are around it.
    pub level: usize,
    pub keep: Keep,
    pub sizes: &'a Sizes,
    /// Gives the outermost file again.
    #[cfg_attr(not(feature = "compressions"), expect(dead_code))]
    pub reopen: &'a dyn Fn() -> Option<File>,
}

impl Stream<'_> {
    pub(super) fn open(self, input: &mut dyn Read) -> Outcome {
        let mut head = Vec::new();
        let head_read = input.take(tar_archive::BLOCK).read_to_end(&mut head);
        if let Err(error) = head_read
            && head.is_empty()
        {
            return Err(self.broken(&error));
        }
        let is_gzip = head.starts_with(&GZIP_SIGNATURE);
        let is_tar = tar_archive::is_header(&head);
        let other = Compression::of(&head, self.path);
        if (is_gzip || is_tar || other.is_some()) && self.level >= MAX_NESTING {
            return Err(self.error(Fault::NestedTooDeep(MAX_NESTING)));
        }
        let mut input = Cursor::new(head).chain(input);
        match other {
            _ if is_gzip => self.open_within(&mut Gunzip::new(buffered(input))),
            _ if is_tar => tar_archive::read(self, &mut input),
            #[cfg(feature = "compressions")]
            Some(kind) => {
                if let Some(mut decoder) = super::compressions::decoder(kind, buffered(&mut input))
                {
                    return self.open_within(&mut decoder);
                }
                super::zip_archive::read(self, &mut input)
            }
            _ => self.parse(&mut input),
        }
    }

    fn open_within(self, decoder: &mut dyn Read) -> Outcome {
        let level = self.level + 1;
        Self { level, ..self }.open(&mut Expanded::new(decoder, self.sizes))
    }

    fn parse(self, input: &mut dyn Read) -> Outcome {
        let mut reader = Reader::new(self.source, self.keep).at(self.path);
        let mut cut_short = None;
        feed(&mut reader, &mut |buffer| loop {
            match input.read(buffer) {
                Ok(length) => {
                    self.sizes.add_parsed(length as u64);
                    self.check_sizes()?;
                    return Ok(length);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // What came before a cut is sound, unlike what fails a checksum.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    cut_short = Some(self.broken(&error));
                    return Ok(0);
                }
                Err(error) => return Err(self.broken(&error)),
            }
        })?;
        let Some(cut_short) = cut_short else {
            return reader.finish();
        };
        let mut documents = reader.finish().map_err(|_| cut_short.clone())?;
        documents.push(stand_in(&cut_short));
        Ok(documents)
    }

    pub(super) fn check_sizes(self) -> Result<(), Error> {
        self.sizes.check().map_err(|fault| self.error(fault))
    }

    pub(super) fn error(self, fault: Fault) -> Error {
        Error::new(self.source, fault)
    }

    pub(super) fn broken(self, error: &io::Error) -> Error {
        self.error(match self.sizes.check() {
            Err(fault) => fault,
            Ok(()) if error.raw_os_error().is_some() => super::unreadable(error),
            Ok(()) if is_corrupt(error) => {
                Fault::Malformed(format!("it is damaged ({error}); copy it again"))
            }
            Ok(()) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Fault::CutShort("unexpected end of file".into())
            }
            Ok(()) => Fault::CutShort(error.to_string()),
        })
    }
}

fn buffered<R: Read>(input: R) -> BufReader<R> {
    BufReader::with_capacity(PIECE_BYTES / 4, input)
}

/// Whether a decoder found wrong data, rather than too little.
pub(super) fn is_corrupt(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData
    )
}

/// Gives a path that is `old`, or lies under it, the start `new`. Returns false for any other path.
pub(super) fn rename(path: &mut String, old: &str, new: &str) -> bool {
    let rest = path.strip_prefix(old);
    let is_under = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    if is_under {
        path.replace_range(..old.len(), new);
    }
    is_under
}
