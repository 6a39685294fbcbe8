//! What the parsers of timing tables share: finding a table's rows among other output, and reading their words.

mod prefix;
mod words;

pub(super) use self::prefix::Prefix;
pub(super) use self::words::{Words, count, decimal, number_after, number_in_name, resembles_row};
use super::{Line, Next, Sink};
use crate::formats::read::{Fault, MAX_DEPTH, MAX_REGIONS};
use crate::model::warning::ReadingProblem;
use crate::model::{Format, Profile, Region};
use crate::prelude::*;

/// Other ranks write into the middle of a table, but not this many lines between two of its rows.
const MAX_STRAY_LINES: u32 = 10_000;

/// A table that is being read.
pub(super) struct Table {
    pub profile: Profile,
    pub prefix: Prefix,

    pub header_line: u64,
    /// The indentation of the last row and of each of its ancestors.
    indents: Vec<usize>,
    /// How many lines have passed since the last row.
    strays: u32,
    /// The lines since the last row that look like rows but cannot be read.
    damaged: Vec<Damaged>,
}

struct Damaged {
    line: u64,
    indent: usize,
    name: String,
    /// Nothing came between it and the row before.
    adjoining: bool,
    /// The file ends within it.
    cut: bool,
}

impl Table {
    pub fn new(format: Format, header: Line<'_>, prefix: Prefix) -> Self {
        let (profile, header_line) = (Profile::new(format), header.number);
        Self {
            profile,
            prefix,
            header_line,
            indents: Vec::new(),
            strays: 0,
            damaged: Vec::new(),
        }
    }

    /// Adds a row. In a tree, `indent` gives its depth.
    pub fn row(
        &mut self,
        line: Line<'_>,
        indent: usize,
        region: Region,
        out: &mut Sink,
    ) -> Result<(), Fault> {
        if !self.damaged.is_empty() {
            let damaged = core::mem::take(&mut self.damaged);
            self.warn_of(&damaged, out);
            // Left out altogether, a parent would pass its children to the row above it.
            if let Some(parent) = damaged
                .into_iter()
                .rfind(|each| self.profile.format.is_tree() && each.indent < indent)
            {
                self.push(
                    parent.line,
                    parent.indent,
                    Region {
                        name: parent.name,
                        ..Region::default()
                    },
                )?;
            }
        }
        self.strays = 0;
        self.push(line.number, indent, region)
    }

    fn push(&mut self, line: u64, indent: usize, region: Region) -> Result<(), Fault> {
        let ancestors = self.indents.partition_point(|&outer| outer < indent);
        self.indents.truncate(ancestors);
        self.indents.push(indent);
        push_region(
            &mut self.profile,
            Region {
                depth: ancestors as u32,
                line: Some(line),
                ..region
            },
        )
    }

    /// Passes over a line that is no row, and says whether more rows may still come. `text` is the line without
    /// its prefix, and `like_a_row` whether it seems to have been one.
    pub fn stray(&mut self, line: Line<'_>, text: &str, like_a_row: bool) -> Next {
        let adjoining = self.strays as usize == self.damaged.len();
        let in_place = !self.profile.format.is_tree()
            || self.indents.first().is_none_or(|&outermost| {
                indent(text) >= outermost || text.trim_start().starts_with('*')
            });
        if like_a_row && in_place || adjoining && !line.ended && self.is_cut_name(text) {
            let name = text
                .trim_start()
                .split("  ")
                .next()
                .unwrap_or_default()
                .to_owned();
            self.damaged.push(Damaged {
                line: line.number,
                indent: indent(text),
                name,
                adjoining,
                cut: !line.ended,
            });
        }
        self.strays += 1;
        if self.strays < MAX_STRAY_LINES {
            Next::Line
        } else {
            Next::Cue
        }
    }

    /// Whether a file's unended last line is the start of a row, rather than the end of some other text.
    fn is_cut_name(&self, text: &str) -> bool {
        let is_indented = self
            .indents
            .first()
            .is_some_and(|&outermost| outermost > 0 && indent(text) >= outermost);
        let after_a_gap = text
            .trim_start()
            .split_once("  ")
            .map(|(_, rest)| rest.trim_start());
        let has_a_column = after_a_gap.is_some_and(|rest| {
            rest.chars()
                .next()
                .is_none_or(|first| first.is_ascii_digit())
        });
        has_a_column || is_indented && !text.trim().is_empty()
    }

    fn warn_of(&self, damaged: &[Damaged], out: &mut Sink) {
        for row in damaged {
            out.warn(row.line, ReadingProblem::UnreadableRow(self.profile.format));
        }
    }

    /// Ends a table that has no footer, or whose footer has come.
    pub fn close(mut self, out: &mut Sink) {
        self.damaged.retain(|each| each.adjoining);
        if self.damaged.last().is_some_and(|last| last.cut) {
            self.close_cut(out)
        } else {
            self.add_to_sink(out)
        }
    }

    /// Ends a table that stops before its end.
    pub fn close_cut(mut self, out: &mut Sink) {
        let line = self.last_line();
        self.damaged
            .retain(|each| each.adjoining && each.line != line);
        self.profile.facts.cut_short = true;
        if !self.profile.regions.is_empty() {
            out.warn(line, ReadingProblem::TableCutShort(self.profile.format));
        }
        self.add_to_sink(out);
    }

    fn add_to_sink(self, out: &mut Sink) {
        self.warn_of(&self.damaged, out);
        if self.profile.regions.is_empty() {
            let advice = "its rows may have gone to another rank's output, or the job was stopped while printing them";
            out.warn_or_fail(
                self.header_line,
                format_args!("the {} is empty; {advice}", self.profile.format.spec().noun),
            );
        } else {
            out.content.profiles.push(self.profile);
        }
    }

    /// The line of the last row, or of what is left of one.
    fn last_line(&self) -> u64 {
        let damaged = self
            .damaged
            .iter()
            .rfind(|each| each.adjoining)
            .map(|each| each.line);
        damaged
            .or(self.profile.regions.last().and_then(|region| region.line))
            .unwrap_or(self.header_line)
    }
}

/// The column at which the text starts.
pub(super) fn indent(text: &str) -> usize {
    let mut column = 0;
    for byte in text.bytes() {
        match byte {
            b'\t' => column += 8 - column % 8,
            b' ' => column += 1,
            _ => break,
        }
    }
    column
}

/// Adds a row to a table, within the limits on size and depth.
pub(super) fn push_region(profile: &mut Profile, region: Region) -> Result<(), Fault> {
    if region.depth as usize >= MAX_DEPTH {
        return Err(Fault::TooDeep);
    }
    if profile.regions.len() >= MAX_REGIONS {
        return Err(Fault::TooManyRegions);
    }
    profile.regions.push(region);
    Ok(())
}
