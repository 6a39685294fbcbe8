//! Reads a tar file as the folder that it was made from would be read.

use std::io::Read;

use super::archive_contents::{Contents, member_path};
use super::gather::Outcome;
use super::layers::TrailingZeros;
use super::sparse;
use super::stream::{Stream, is_corrupt};
use crate::formats::read::Fault;

pub(super) const BLOCK: u64 = 512;

/// Old archives have no `ustar` mark, but every header has a checksum.
pub(super) fn is_header(head: &[u8]) -> bool {
    if head.len() as u64 != BLOCK {
        return false;
    }
    let mut header = tar::Header::from_byte_slice(head).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated.is_some() && stated == header.cksum().ok()
}

pub(super) fn read(stream: Stream<'_>, input: &mut dyn Read) -> Outcome {
    let mut archive = tar::Archive::new(TrailingZeros::new(input));
    // Archives that were joined with `cat` have end markers in the middle.
    archive.set_ignore_zeros(true);
    let mut contents = Contents::new(stream);
    let mut cut = None;
    for entry in archive.entries().map_err(|error| stream.broken(&error))? {
        match entry {
            Ok(entry) => add(&mut contents, entry),
            // A checksum comes at the end, and speaks of every member before it.
            Err(error) if is_corrupt(&error) => return Err(stream.broken(&error)),
            Err(error) => {
                cut = Some(stream.broken(&error));
                break;
            }
        }
        stream.check_sizes()?;
    }
    stream.check_sizes()?;
    if cut.is_none() && archive.into_inner().count() < BLOCK {
        cut = Some(stream.error(Fault::CutShort("the archive has no end marker".into())));
    }
    contents.finish(cut)
}

fn add(contents: &mut Contents<'_>, mut entry: tar::Entry<'_, impl Read>) {
    let sparse_name = sparse::true_name(&mut entry);
    let name = member_path(sparse_name.as_deref().unwrap_or(&entry.path_bytes()));
    let kind = entry.header().entry_type();
    let target = entry.link_name_bytes().unwrap_or_default().into_owned();
    if kind.is_dir() {
        contents.add_folder(name);
    } else if kind.is_symlink() {
        contents.add_symbolic_link(name, &target);
    } else if kind.is_hard_link() {
        contents.add_hard_link(name, &target);
    } else if sparse_name.is_some() {
        contents.add_file(name, &mut sparse::without_map(entry));
    } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
        contents.add_file(name, &mut entry);
    }
}
