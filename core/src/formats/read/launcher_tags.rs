//! The tags of `mpirun --tag-output` and `--timestamp-output`, where they stand within a line.
//!
//! Open MPI 4 tags each piece of 4,096 bytes that it reads, wherever in a line the piece begins: see
//! `orte/mca/iof/base/iof_base_output.c` in <https://github.com/open-mpi/ompi/tree/v4.1.x>.

use crate::prelude::*;

const ENDINGS: [&str; 2] = ["<stdout>:", "<stderr>:"];

/// The line without the repeats of its first tag; none if it has no repeat.
pub(super) fn without_inner_tags(line: &str) -> Option<String> {
    if !line.contains('<') {
        return None;
    }
    let ending = ENDINGS.into_iter().find(|ending| line.contains(ending))?;
    let mut pieces = line.split_inclusive(ending);
    let tag = pieces.next()?;
    let mut joined = tag.to_owned();
    for piece in pieces {
        let tag_start = piece.len().saturating_sub(tag.len());
        match piece.split_at_checked(tag_start) {
            Some((text, last)) if is_same_tag(last, tag) => joined += text,
            _ => joined += piece,
        }
    }
    (joined.len() < line.len()).then_some(joined)
}

/// The time in a tag may have moved on, but another rank's tag begins another rank's text.
fn is_same_tag(text: &str, tag: &str) -> bool {
    let signs_match = text.bytes().zip(tag.bytes()).all(|(found, wanted)| {
        found == wanted || !found.is_ascii_punctuation() && !wanted.is_ascii_punctuation()
    });
    let rank = tag.rfind('[').map_or("", |bracket| &tag[bracket..]);
    text.len() == tag.len() && signs_match && text.ends_with(rank)
}
