//! The sparse members of pax archives, which the `tar` crate takes for plain files of a made-up name.
//!
//! The format is 1.0 of <https://www.gnu.org/software/tar/manual/html_node/PAX-1.html>.

use std::io::{self, BufRead, BufReader, Read};

use super::tar_archive::BLOCK;
use crate::prelude::*;

/// A number in the map has at most this many digits, and a line end.
const LONGEST_LINE: u64 = 21;

/// The name of a member, if it is sparse.
pub(super) fn true_name(entry: &mut tar::Entry<'_, impl Read>) -> Option<Vec<u8>> {
    let mut name = None;
    let mut is_version_1 = false;
    for extension in entry.pax_extensions().ok()??.flatten() {
        match extension.key_bytes() {
            b"GNU.sparse.name" => name = Some(extension.value_bytes().to_vec()),
            b"GNU.sparse.major" => is_version_1 = extension.value_bytes() == b"1",
            _ => {}
        }
    }
    name.filter(|_| is_version_1)
}

/// A sparse member's data, past the map of its holes. Holes are NUL bytes, which are dropped from text anyway.
pub(super) fn without_map(member: impl Read) -> impl Read {
    let mut input = BufReader::new(member);
    // After an error here, reading the data meets the same one.
    let _ = skip_map(&mut input);
    input
}

/// The map is a count, and then an offset and a length for each piece, one to a line and padded to a whole block.
fn skip_map(input: &mut impl BufRead) -> io::Result<()> {
    let mut bytes = 0;
    let mut next_number = || {
        let mut line = String::new();
        bytes += input.take(LONGEST_LINE).read_line(&mut line)? as u64;
        line.trim_end().parse::<u64>().map_err(io::Error::other)
    };
    for _ in 0..next_number()?.saturating_mul(2) {
        next_number()?;
    }
    let padding = bytes.next_multiple_of(BLOCK) - bytes;
    io::copy(&mut input.take(padding), &mut io::sink())?;
    Ok(())
}
