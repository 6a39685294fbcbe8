//! Reads a file from any [`Read`], opening gzip and tar on the way. Nothing is unpacked or held whole.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use super::{Error, Fault, Keep, Reader};
use crate::Document;
use crate::prelude::*;

/// A `.tar.gz` is two levels, so this allows three of them within one another, and a `.gz` inside.
const MAX_NESTING: usize = 7;
/// Logs shrink by 10 to 100 times, and deflate cannot do much better than 1,000.
const MAX_TEXT_EXPANSION: u64 = 500;
/// Model output that is only passed over may be all zeros, so only gzip within gzip can exceed this.
const MAX_EXPANSION: u64 = 1100;
/// Below this size the limits on expansion do not apply.
const HARMLESS_BYTES: u64 = 256 << 20;
/// Small enough to stay in the processor's cache between being read and being searched.
const PIECE_BYTES: usize = 128 << 10;
const TAR_BLOCK: u64 = 512;

/// Reads everything in `input`. Messages call it `source`; `path` is its full path.
///
/// An archive's members are named by their paths within it. Those of no known format are passed over, and one that
/// is damaged becomes a warning.
pub fn read(source: &str, path: &str, input: impl Read, keep: Keep) -> Result<Vec<Document>, Error> {
    let sizes = Sizes::default();
    let mut input = Counted { inner: input, total: &sizes.stored };
    Opener { keep, sizes: &sizes }.open(source, path, &mut input, 0)
}

/// Whether a search of a folder or an archive passes over a file by its name alone: macOS's `._*` companions, and
/// recordings that a later one replaced.
pub fn is_ignored(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with("._") || crate::recording::is_set_aside(name))
}

/// Joins what the files of a folder or an archive gave. One bad file among good ones is only a warning.
pub fn gather(
    source: &str,
    results: impl IntoIterator<Item = Result<Vec<Document>, Error>>,
) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    let mut first_error = None;
    for result in results {
        match result {
            Ok(found) => documents.extend(found),
            Err(error) if error.is_foreign() => {}
            Err(error) => {
                documents.push(stand_in(&error));
                first_error.get_or_insert(error);
            }
        }
    }
    if documents.iter().all(Document::is_empty) {
        return Err(first_error.unwrap_or_else(|| Error::new(source, Fault::NothingInside)));
    }
    Ok(documents)
}

fn stand_in(error: &Error) -> Document {
    Document {
        cut_short: matches!(error.fault, Fault::CutShort(_)),
        ..Document::unreadable(&error.file, error.brief())
    }
}

#[derive(Default)]
struct Sizes {
    stored: Cell<u64>,
    expanded: Cell<u64>,
    parsed: Cell<u64>,
}

impl Sizes {
    fn check(&self) -> Result<(), Fault> {
        for (size, limit) in [(self.parsed.get(), MAX_TEXT_EXPANSION), (self.expanded.get(), MAX_EXPANSION)] {
            if size > HARMLESS_BYTES && size / limit > self.stored.get() {
                return Err(Fault::Bomb(limit));
            }
        }
        Ok(())
    }
}

struct Opener<'a> {
    keep: Keep,
    sizes: &'a Sizes,
}

impl Opener<'_> {
    fn open(&self, source: &str, path: &str, input: &mut dyn Read, level: usize) -> Result<Vec<Document>, Error> {
        let mut head = Vec::new();
        let head_read = input.take(TAR_BLOCK).read_to_end(&mut head);
        if let Err(error) = head_read
            && head.is_empty()
        {
            return Err(self.broken(source, &error));
        }
        let (is_gzip, is_tar) = (head.starts_with(&[0x1f, 0x8b]), is_tar_header(&head));
        if (is_gzip || is_tar) && level >= MAX_NESTING {
            return Err(Error::new(source, Fault::NestedTooDeep(MAX_NESTING)));
        }
        let mut input = Cursor::new(head).chain(input);
        if is_gzip {
            let decoder = Some(GzDecoder::new(BufReader::with_capacity(PIECE_BYTES / 4, input)));
            self.open(source, path, &mut Gunzip { decoder, sizes: self.sizes, failure: None }, level + 1)
        } else if is_tar {
            self.open_tar(source, path, &mut input, level)
        } else {
            self.parse(source, path, &mut input)
        }
    }

    fn open_tar(&self, source: &str, path: &str, input: &mut dyn Read, level: usize) -> Result<Vec<Document>, Error> {
        let mut archive = tar::Archive::new(input);
        // Archives that were joined with `cat` have end markers in the middle.
        archive.set_ignore_zeros(true);
        let mut results = Vec::new();
        for entry in archive.entries().map_err(|error| self.broken(source, &error))? {
            let mut entry = match entry {
                Ok(entry) => entry,
                // A checksum comes at the end, and speaks of every member before it.
                Err(error) if is_corrupt(&error) => return Err(self.broken(source, &error)),
                Err(error) => {
                    results.push((None, Err(self.broken(source, &error))));
                    break;
                }
            };
            let name = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
            let kind = entry.header().entry_type();
            if (kind.is_file() || kind.is_contiguous()) && !is_ignored(&name) {
                let shown = if level > 1 { format!("{source}/{name}") } else { name.clone() };
                let found = self.open(&shown, &format!("{path}/{name}"), &mut entry, level + 1);
                results.push((Some(name), found));
            }
            self.sizes.check().map_err(|fault| Error::new(source, fault))?;
        }
        // The order of a folder's files, whatever order they were packed in.
        results.sort_by_cached_key(|(name, _)| name.as_ref().map(|name| name.replace('/', "\0")));
        self.sizes.check().map_err(|fault| Error::new(source, fault))?;
        gather(source, results.into_iter().map(|(_, found)| found))
    }

    fn parse(&self, source: &str, path: &str, input: &mut dyn Read) -> Result<Vec<Document>, Error> {
        let mut reader = Reader::new(source, self.keep).at(path);
        let mut piece = vec![0; PIECE_BYTES];
        loop {
            match input.read(&mut piece) {
                Ok(0) => return reader.finish(),
                Ok(length) => {
                    reader.feed(&piece[..length])?;
                    self.sizes.parsed.set(self.sizes.parsed.get() + length as u64);
                    self.sizes.check().map_err(|fault| Error::new(source, fault))?;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // What came before a cut is sound, unlike what fails a checksum.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    let broken = self.broken(source, &error);
                    let mut documents = reader.finish().map_err(|_| broken.clone())?;
                    documents.push(stand_in(&broken));
                    return Ok(documents);
                }
                Err(error) => return Err(self.broken(source, &error)),
            }
        }
    }

    fn broken(&self, source: &str, error: &io::Error) -> Error {
        let fault = match self.sizes.check() {
            Err(fault) => fault,
            Ok(()) if error.raw_os_error().is_some() => Fault::Unreadable(format!("it cannot be read: {error}")),
            Ok(()) if is_corrupt(error) => Fault::Malformed(format!("it is damaged ({error}); copy it again")),
            Ok(()) => Fault::CutShort(error.to_string()),
        };
        Error::new(source, fault)
    }
}

/// Whether flate2 found wrong data, rather than too little.
fn is_corrupt(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData)
}

/// Old archives have no `ustar` mark, but every header has a checksum.
fn is_tar_header(head: &[u8]) -> bool {
    if head.len() as u64 != TAR_BLOCK {
        return false;
    }
    let mut header = tar::Header::from_byte_slice(head).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated.is_some() && stated == header.cksum().ok()
}

struct Counted<'a, R> {
    inner: R,
    total: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.total.set(self.total.get() + length as u64);
        Ok(length)
    }
}

/// Decompresses member after member. Unlike flate2's `MultiGzDecoder` it allows padding after the last, as gzip does.
struct Gunzip<'a, R> {
    decoder: Option<GzDecoder<R>>,
    sizes: &'a Sizes,
    /// Repeated to every later call, since the decoder itself would go on to report a clean end.
    failure: Option<(io::ErrorKind, String)>,
}

impl<R: BufRead> Gunzip<'_, R> {
    fn next_piece(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let length = decoder.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.sizes.expanded.set(self.sizes.expanded.get() + length as u64);
                return self.sizes.check().map(|()| length).map_err(io::Error::other);
            }
            let another = decoder.get_mut().fill_buf()?.first() == Some(&0x1f);
            self.decoder = self.decoder.take().filter(|_| another).map(|done| GzDecoder::new(done.into_inner()));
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
