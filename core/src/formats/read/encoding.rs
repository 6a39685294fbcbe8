//! Tells text from binary data, and turns text into UTF-8.

use alloc::borrow::Cow;

use crate::prelude::*;

/// Whether the file starts as NetCDF, HDF5, GRIB or a program does. Their headers can be mostly text.
pub(super) fn has_binary_signature(head: &[u8]) -> bool {
    const SIGNATURES: [&[u8]; 7] = [
        b"CDF\x01",
        b"CDF\x02",
        b"CDF\x05",
        b"\x89HDF",
        b"GRIB\0",
        b"\x7fELF",
        b"SQLite format 3\0",
    ];
    SIGNATURES
        .iter()
        .any(|signature| head.starts_with(signature))
}

/// The program that unpacks the file, if it is compressed in a way that Sampler does not read.
pub(super) fn other_compression(head: &[u8]) -> Option<&'static str> {
    match head {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some("xz"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some("bzip2"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("zstd"),
        _ => None,
    }
}

/// Logs have stray control bytes, and runs of NULs where two writers shared a file, so one is no proof.
pub(super) fn looks_binary(head: &[u8]) -> bool {
    let nuls = memchr::memchr_iter(0, head).count();
    let controls = head
        .iter()
        .filter(|&&byte| matches!(byte, 1..=6 | 14..=25 | 28..=31))
        .count();
    let others = head.len() - nuls;
    let starts_with_a_line = head
        .iter()
        .take_while(|&&byte| byte != 0)
        .any(|&byte| byte == b'\n');
    controls * 50 > others || nuls > others * 200 && !starts_with_a_line
}

/// Reads bytes as UTF-8, and those that are not as Latin-1.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    Cow::Owned(text)
}

type ByteOrder = fn([u8; 2]) -> u16;

/// Passes bytes through, or converts them from UTF-16.
pub(super) struct Decoder {
    utf16: Option<ByteOrder>,
    /// The bytes of a character that the last piece ended within.
    pending: Vec<u8>,
    decoded: String,
}

impl Decoder {
    /// The decoder for a file, and its head without the byte-order mark.
    pub(super) fn for_head(head: &[u8]) -> (Self, &[u8]) {
        let (utf16, rest): (Option<ByteOrder>, _) = match head {
            [0xef, 0xbb, 0xbf, rest @ ..] => (None, rest),
            [0xff, 0xfe, rest @ ..] => (Some(u16::from_le_bytes), rest),
            [0xfe, 0xff, rest @ ..] => (Some(u16::from_be_bytes), rest),
            [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] => (Some(u16::from_le_bytes), head),
            [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => (Some(u16::from_be_bytes), head),
            _ => (None, head),
        };
        (
            Self {
                utf16,
                pending: Vec::new(),
                decoded: String::new(),
            },
            rest,
        )
    }

    pub(super) fn decode<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        let Some(unit) = self.utf16 else { return piece };
        self.pending.extend_from_slice(piece);
        let mut pairs = self.pending.as_chunks::<2>().0;
        if let Some((last, before)) = pairs.split_last()
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            pairs = before;
        }
        let characters = char::decode_utf16(pairs.iter().copied().map(unit));
        self.decoded.clear();
        self.decoded
            .extend(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
        self.pending.drain(..pairs.len() * 2);
        self.decoded.as_bytes()
    }
}
