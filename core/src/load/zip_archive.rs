//! Reads a zip file as the folder that it was made from would be read.

use std::io::{Cursor, Read, Seek};

use zip::ZipArchive;

use super::archive_contents::{Contents, LONGEST_LINK, member_path};
use super::gather::Outcome;
use super::layers::Expanded;
use super::stream::Stream;
use crate::formats::read::Fault;
use crate::prelude::*;

/// A zip's index is at its end, so one that is not a file of its own must be held whole.
const MAX_HELD_BYTES: u64 = 256 << 20;

pub(super) fn read(stream: Stream<'_>, input: &mut dyn Read) -> Outcome {
    if let Some(file) = (stream.reopen)().filter(|_| stream.level == 0) {
        stream
            .sizes
            .add_stored(file.metadata().map_or(0, |metadata| metadata.len()));
        return members(stream, std::io::BufReader::new(file));
    }
    let mut bytes = Vec::new();
    let held = input.take(MAX_HELD_BYTES).read_to_end(&mut bytes);
    if held.map_err(|error| stream.broken(&error))? as u64 == MAX_HELD_BYTES {
        let limit = MAX_HELD_BYTES >> 20;
        return Err(stream.error(Fault::Malformed(format!(
            "a zip in a pipe or in another archive may have at most {limit} MiB; save it as a file of its own"
        ))));
    }
    members(stream, Cursor::new(bytes))
}

fn members(stream: Stream<'_>, input: impl Read + Seek) -> Outcome {
    let damaged = |error| {
        stream.error(Fault::Malformed(format!(
            "this zip is damaged or cut short, or cannot be read ({error}); copy it again, or unpack it with `unzip`"
        )))
    };
    let mut archive = ZipArchive::new(input).map_err(damaged)?;
    let mut contents = Contents::new(stream);
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let name = member_path(member.name().map_err(damaged)?.as_bytes());
        if member.is_dir() {
            contents.add_folder(name);
        } else if member.is_symlink() {
            let mut target = Vec::new();
            let read = (&mut member)
                .take(LONGEST_LINK as u64)
                .read_to_end(&mut target);
            read.map_err(|error| stream.broken(&error))?;
            contents.add_symbolic_link(name, &target);
        } else {
            contents.add_file(name, &mut Expanded::new(member, stream.sizes));
        }
        stream.check_sizes()?;
    }
    contents.finish(None)
}
