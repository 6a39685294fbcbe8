//! The table of formats. To add one, write its file and add its line to [`FORMATS`].
//!
//! A parser sees one file, as cleaned text in pieces, and adds what it finds to a [`Document`].

mod bundle;
mod cice;
mod cime;
mod cylc;
mod determined;
mod dfir;
mod esmf;
mod fms;
mod folded;
mod gptl_summary;
mod gptl_tree;
mod hydro_log;
mod journal;
mod payu;
pub mod read;
mod rows;
mod um;

use crate::formats::read::{Fault, Keep, MAX_DEPTH, MAX_REGIONS};
use crate::prelude::*;
use crate::{Document, Profile, Region};

/// Every format. Of those that take a whole file, the first to recognise it wins.
pub(crate) const FORMATS: &[Spec] = &[
    esmf::SPEC,
    fms::SPEC,
    cice::SPEC,
    um::SPEC,
    gptl_summary::SPEC,
    gptl_tree::SPEC,
    cime::SPEC,
    bundle::SPEC,
    journal::SPEC,
    payu::SPEC,
    cylc::SPEC,
    determined::SPEC,
    dfir::SPEC,
    hydro_log::SPEC,
    folded::SPEC,
];

/// A line of the table of formats.
pub(crate) struct Spec {
    /// What messages call files of this kind.
    pub title: &'static str,
    pub reading: Reading,
}

/// How a format is found. `recognises` is shown the file's first 64 KiB, which may end within a line.
pub(crate) enum Reading {
    /// It may stand anywhere in a job's output. Its parser is shown each line that holds one of the cues, and the
    /// lines after it for as long as it asks; the rest of the file is passed over at the speed of a search.
    Cued {
        cues: &'static [&'static str],
        start: fn(Keep) -> Box<dyn LineParser>,
    },
    /// It is the whole file, and its parser is shown every line.
    Lines {
        recognises: fn(head: &str) -> bool,
        start: fn(Keep) -> Box<dyn LineParser>,
    },
    /// It is the whole file, and line ends mean nothing in it.
    Stream {
        recognises: fn(head: &str) -> bool,
        start: fn(Keep) -> Box<dyn StreamParser>,
    },
}

/// One line, free of its ending, colour codes and NUL bytes.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    pub text: &'a str,
    /// False for a last line that has no ending, and so may have been cut.
    pub ended: bool,
}

/// What a cued parser wants to see next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    Line,
    Cue,
}

/// A parser of lines. It warns of a row that it cannot read; a [`Fault`] refuses the whole file.
pub(crate) trait LineParser {
    fn line(&mut self, line: Line<'_>, out: &mut Document) -> Result<Next, Fault>;

    /// The file has ended; `last_line` is the number of its last line.
    fn finish(&mut self, last_line: u64, out: &mut Document) -> Result<(), Fault>;
}

/// A parser of bytes. The first piece is what `recognises` saw; the rest may be split anywhere.
pub(crate) trait StreamParser {
    fn feed(&mut self, bytes: &[u8]) -> Result<(), Fault>;

    /// The file has ended. `file` is empty but for its name.
    fn finish(self: Box<Self>, file: Document) -> Result<Vec<Document>, Fault>;
}

/// Adds a row to a table, within the limits on size and depth.
pub(crate) fn push_region(profile: &mut Profile, region: Region) -> Result<(), Fault> {
    if region.depth as usize >= MAX_DEPTH {
        return Err(Fault::TooDeep);
    }
    if profile.regions.len() >= MAX_REGIONS {
        return Err(Fault::TooManyRegions);
    }
    profile.regions.push(region);
    Ok(())
}

/// A time with no zone as seconds since 1970, which is enough to order and subtract those of one site.
fn unix_seconds(time: jiff::civil::DateTime) -> f64 {
    time.duration_since(jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0))
        .as_secs_f64()
}
