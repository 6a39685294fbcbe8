//! Reads a file from any [`Read`], opening gzip and tar on the way. Nothing is unpacked or held whole.

use std::io::{self, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use super::layers::{Counted, Ending, Gunzip, Sizes, TAR_BLOCK};
use super::{Error, Fault, Keep, Reader};
use crate::Document;
use crate::prelude::*;

/// A `.tar.gz` is two levels, so this allows three of them within one another, and a `.gz` inside.
const MAX_NESTING: usize = 7;
/// Small enough to stay in the processor's cache between being read and being searched.
const PIECE_BYTES: usize = 128 << 10;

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
    let sizes = Sizes::default();
    let mut input = Counted {
        inner: input,
        total: &sizes.stored,
    };
    Opener {
        keep,
        sizes: &sizes,
    }
    .open(source, path, &mut input, 0)
}

/// Whether a search of a folder or an archive passes over a file by its name alone: macOS's `._*` companions, and
/// recordings that a later one replaced.
pub fn is_ignored(path: &str) -> bool {
    path.split('/')
        .any(|name| name.starts_with("._") || crate::model::recording::is_set_aside(name))
}

/// Joins what the files of a folder or an archive gave. One bad file among good ones is only a warning.
pub fn gather(
    source: &str,
    results: impl IntoIterator<Item = Result<Vec<Document>, Error>>,
) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    let mut first_error = None;
    let mut foreign = Vec::new();
    for result in results {
        match result {
            Ok(found) => documents.extend(found),
            Err(error) if error.is_foreign() => foreign.push(error.file),
            Err(error) => {
                documents.push(stand_in(&error));
                first_error.get_or_insert(error);
            }
        }
    }
    if documents.iter().all(Document::is_empty) {
        return Err(first_error.unwrap_or_else(|| Error::new(source, Fault::NothingInside)));
    }
    documents.extend(crate::assemble::unread_parts(&documents, &foreign));
    Ok(documents)
}

fn stand_in(error: &Error) -> Document {
    Document {
        cut_short: matches!(error.fault, Fault::CutShort(_)),
        ..Document::of_warning(&error.file, error.into())
    }
}

struct Opener<'a> {
    keep: Keep,
    sizes: &'a Sizes,
}

impl Opener<'_> {
    fn open(
        &self,
        source: &str,
        path: &str,
        input: &mut dyn Read,
        level: usize,
    ) -> Result<Vec<Document>, Error> {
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
            let decoder = Some(GzDecoder::new(BufReader::with_capacity(
                PIECE_BYTES / 4,
                input,
            )));
            self.open(
                source,
                path,
                &mut Gunzip {
                    decoder,
                    sizes: self.sizes,
                    failure: None,
                },
                level + 1,
            )
        } else if is_tar {
            self.open_tar(source, path, &mut input, level)
        } else {
            self.parse(source, path, &mut input)
        }
    }

    fn open_tar(
        &self,
        source: &str,
        path: &str,
        input: &mut dyn Read,
        level: usize,
    ) -> Result<Vec<Document>, Error> {
        let mut archive = tar::Archive::new(Ending {
            inner: input,
            zeros: 0,
        });
        // Archives that were joined with `cat` have end markers in the middle.
        archive.set_ignore_zeros(true);
        let is_one_of_several =
            level > 1 || source != path || super::is_in_segment(&format!("{path}/"));
        let shown = |name: &str| {
            if is_one_of_several {
                format!("{source}/{name}")
            } else {
                name.to_owned()
            }
        };
        let text = |name: &[u8]| {
            String::from_utf8_lossy(name)
                .trim_start_matches("./")
                .to_owned()
        };
        // Sorted as a folder's files are, whatever order they were packed in. A later member replaces its namesake.
        let key = |name: &str| name.replace('/', "\0");
        let mut members: BTreeMap<String, Result<Vec<Document>, Error>> = BTreeMap::new();
        let mut cut = None;
        for entry in archive
            .entries()
            .map_err(|error| self.broken(source, &error))?
        {
            let mut entry = match entry {
                Ok(entry) if is_ignored(&text(&entry.path_bytes())) => continue,
                Ok(entry) => entry,
                // A checksum comes at the end, and speaks of every member before it.
                Err(error) if is_corrupt(&error) => return Err(self.broken(source, &error)),
                Err(error) => {
                    cut = Some(self.broken(source, &error));
                    break;
                }
            };
            let (name, kind) = (text(&entry.path_bytes()), entry.header().entry_type());
            let (shown, path) = (shown(&name), format!("{path}/{name}"));
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                members.insert(key(&name), self.open(&shown, &path, &mut entry, level + 1));
            } else if kind.is_hard_link()
                && let Some(Ok([original])) = entry
                    .link_name_bytes()
                    .and_then(|target| members.get(&key(&text(&target))))
                    .map(Result::as_deref)
            {
                // A copy costs memory as if it had been in the archive.
                let rows: usize = original
                    .content
                    .profiles
                    .iter()
                    .map(|profile| profile.regions.len())
                    .sum();
                self.sizes
                    .parsed
                    .set(self.sizes.parsed.get() + (rows * size_of::<crate::Region>()) as u64);
                let mut copy = Document::new(&shown);
                copy.origin.path = path;
                copy.content.profiles.clone_from(&original.content.profiles);
                members.insert(key(&name), Ok(vec![copy]));
            }
            self.sizes
                .check()
                .map_err(|fault| Error::new(source, fault))?;
        }
        self.sizes
            .check()
            .map_err(|fault| Error::new(source, fault))?;
        if archive.into_inner().zeros < TAR_BLOCK {
            cut.get_or_insert_with(|| {
                Error::new(
                    source,
                    Fault::CutShort("the archive has no end marker".into()),
                )
            });
        }
        gather(
            source,
            cut.map(Err).into_iter().chain(members.into_values()),
        )
    }

    fn parse(
        &self,
        source: &str,
        path: &str,
        input: &mut dyn Read,
    ) -> Result<Vec<Document>, Error> {
        let mut reader = Reader::new(source, self.keep).at(path);
        let mut piece = vec![0; PIECE_BYTES];
        loop {
            match input.read(&mut piece) {
                Ok(0) => return reader.finish(),
                Ok(length) => {
                    reader.feed(&piece[..length])?;
                    self.sizes
                        .parsed
                        .set(self.sizes.parsed.get() + length as u64);
                    self.sizes
                        .check()
                        .map_err(|fault| Error::new(source, fault))?;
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
            Ok(()) if error.raw_os_error().is_some() => {
                Fault::Unreadable(format!("it cannot be read: {error}"))
            }
            Ok(()) if is_corrupt(error) => {
                Fault::Malformed(format!("it is damaged ({error}); copy it again"))
            }
            Ok(()) => Fault::CutShort(error.to_string()),
        };
        Error::new(source, fault)
    }
}

/// Whether flate2 found wrong data, rather than too little.
fn is_corrupt(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData
    )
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
