//! From the bytes of a file to its [`Document`]s. The format is recognised by content, never by name.

mod binary;
mod clean;
mod encoding;
mod error;
mod launcher_tags;
mod lines;

pub use error::{Error, Fault};

pub use crate::model::Keep;

pub(crate) use self::binary::Compression;
use self::clean::Cleaner;
use self::encoding::Decoder;
use self::lines::Lines;
use crate::formats::{Reading, SPECS, Sink, StreamParser};
use crate::model::{Document, without_compression};
use crate::prelude::*;

/// The longest line, and the largest section of a bundle.
pub(crate) const MAX_LINE_BYTES: usize = 32 << 20;
/// The deepest tree of regions.
pub(crate) const MAX_DEPTH: usize = 4096;
/// The most regions in one file.
pub(crate) const MAX_REGIONS: usize = 4_000_000;
/// How much of a file decides its encoding and format.
const HEAD_BYTES: usize = 64 << 10;

/// Reads one file, fed in pieces of any size.
pub struct Reader {
    keep: Keep,
    sink: Sink,
    head: Vec<u8>,
    body: Option<Body>,
}

/// The stages that bytes pass through once the head has shown the format.
struct Body {
    /// None for a binary format.
    text: Option<(Decoder, Cleaner)>,
    parser: Parser,
}

enum Parser {
    Lines(Lines),
    Stream(Box<dyn StreamParser>),
}

impl Reader {
    /// A reader for the file that messages will call `source`.
    pub fn new(source: &str, keep: Keep) -> Self {
        Self {
            keep,
            sink: Sink::new(source),
            head: Vec::new(),
            body: None,
        }
    }

    /// Gives the file's full path, where `source` is only the end of it.
    pub fn at(mut self, path: &str) -> Self {
        path.clone_into(&mut self.sink.origin.path);
        self
    }

    /// Takes the next piece. After an error the rest of the file need not be read.
    pub fn feed(&mut self, mut piece: &[u8]) -> Result<(), Error> {
        if self.body.is_none() {
            let (head, rest) = piece.split_at(piece.len().min(HEAD_BYTES - self.head.len()));
            self.head.extend_from_slice(head);
            if binary::has_binary_signature(&self.head) {
                return Err(self.error(Fault::Binary));
            }
            if let Some(packing) = Compression::of(&self.head, &self.sink.origin.path) {
                return Err(self.error(Fault::OtherCompression(packing.command())));
            }
            if self.head.len() < HEAD_BYTES {
                return Ok(());
            }
            self.body = Some(self.recognise_head()?);
            piece = rest;
        }
        let Some(body) = &mut self.body else {
            return Ok(());
        };
        let bytes = match &mut body.text {
            Some((decoder, cleaner)) => cleaner.clean(decoder.decode(piece)),
            None => piece,
        };
        body.parser
            .feed(bytes, &mut self.sink)
            .map_err(|fault| self.error(fault))
    }

    /// Ends the file and returns what it held: one document, or those that a bundle was made from.
    pub fn finish(mut self) -> Result<Vec<Document>, Error> {
        let body = match self.body.take() {
            Some(body) => body,
            None => self.recognise_head()?,
        };
        let source = self.sink.origin.source.clone();
        let documents = match body.parser {
            Parser::Stream(parser) => parser.finish(self.sink),
            Parser::Lines(lines) => lines.finish(self.sink).map(|document| vec![document]),
        };
        documents.map_err(|fault| Error::new(&source, fault))
    }

    fn recognise_head(&mut self) -> Result<Body, Error> {
        let head = core::mem::take(&mut self.head);
        if let Some(mut parser) = Parser::for_binary_head(&head, self.keep) {
            parser
                .feed(&head, &mut self.sink)
                .map_err(|fault| self.error(fault))?;
            return Ok(Body { text: None, parser });
        }
        let mut decoder = Decoder::for_head(&head);
        let decoded = decoder.decode(&head);
        let mut cleaner = Cleaner::for_head(decoded);
        if binary::looks_binary(decoded) {
            return Err(self.error(Fault::Binary));
        }
        let bytes = cleaner.clean(decoded);
        if head.len() < HEAD_BYTES && bytes.trim_ascii().is_empty() {
            return Err(self.error(Fault::Empty));
        }
        let mut parser = Parser::for_head(&String::from_utf8_lossy(bytes), self.keep);
        parser
            .feed(bytes, &mut self.sink)
            .map_err(|fault| self.error(fault))?;
        Ok(Body {
            text: Some((decoder, cleaner)),
            parser,
        })
    }

    fn error(&self, fault: Fault) -> Error {
        Error::new(&self.sink.origin.source, fault)
    }
}

impl Parser {
    fn for_binary_head(head: &[u8], keep: Keep) -> Option<Self> {
        SPECS.iter().find_map(|spec| match spec.reading {
            Reading::Binary { recognises, start } if recognises(head) => {
                Some(Self::Stream(start(keep)))
            }
            _ => None,
        })
    }

    fn for_head(head: &str, keep: Keep) -> Self {
        let whole_file = SPECS.iter().find_map(|spec| match spec.reading {
            Reading::Lines { recognises, start } if recognises(head) => {
                Some(Self::Lines(Lines::whole(start(keep))))
            }
            Reading::Stream { recognises, start } if recognises(head) => {
                Some(Self::Stream(start(keep)))
            }
            _ => None,
        });
        whole_file.unwrap_or_else(|| Self::Lines(Lines::cued(keep)))
    }

    fn feed(&mut self, bytes: &[u8], sink: &mut Sink) -> Result<(), Fault> {
        match self {
            Self::Lines(lines) => lines.feed(bytes, sink),
            Self::Stream(parser) => parser.feed(bytes),
        }
    }
}

/// A name without its `.tar`, `.tar.gz`, `.zip` or the like; none if it is not an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    let packed = [".tgz", ".zip"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    packed.or_else(|| without_compression(name).strip_suffix(".tar"))
}

/// The formats that can be read, as a list for messages.
pub fn known_formats() -> String {
    SPECS
        .iter()
        .map(|spec| spec.title)
        .collect::<Vec<_>>()
        .join(", ")
}
