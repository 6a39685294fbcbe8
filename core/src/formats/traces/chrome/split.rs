//! Cuts a trace's JSON into its events and its other members, so that it is never held whole.

use crate::formats::json::Strings;
use crate::formats::read::{Fault, MAX_LINE_BYTES};
use crate::prelude::*;

/// What [`Splitter::text`] holds.
pub(super) enum Piece {
    /// One event's object.
    Event,
    /// A member of the outer object, as an object by itself.
    Member,
}

#[derive(Default)]
pub(super) struct Splitter {
    strings: Strings,
    depth: usize,
    /// The depth of the places between events, while their list is open.
    list: Option<usize>,
    /// The file is a bare list, which may be left unclosed.
    is_bare_list: bool,
    /// It has a list of events at all.
    pub has_list: bool,
    pub text: Vec<u8>,
    /// `text` was given out, and is done with.
    is_spent: bool,
    pub lines_ended: u64,
}

impl Splitter {
    /// Consumes bytes up to the end of the next piece, if they have one.
    pub(super) fn advance(&mut self, bytes: &mut &[u8]) -> Result<Option<Piece>, Fault> {
        if core::mem::take(&mut self.is_spent) {
            self.begin_member();
        }
        while let Some((&byte, rest)) = bytes.split_first() {
            *bytes = rest;
            self.lines_ended += u64::from(byte == b'\n');
            if self.text.len() < MAX_LINE_BYTES {
                self.text.push(byte);
            } else if self.list.is_some() {
                return Err(Fault::LineTooLong);
            }
            if self.strings.is_within(byte) {
                continue;
            }
            if let Some(piece) = self.follow(byte) {
                self.is_spent = true;
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    fn follow(&mut self, byte: u8) -> Option<Piece> {
        match byte {
            b'{' | b'[' => {
                self.open(byte);
                None
            }
            b',' if self.depth == 1 && self.list.is_none() => self.end_member(),
            b'}' | b']' => {
                self.depth = self.depth.checked_sub(1)?;
                match self.list {
                    Some(list) if self.depth == list => Some(Piece::Event),
                    Some(list) if self.depth < list => {
                        self.list = None;
                        self.begin_member();
                        None
                    }
                    None if self.depth == 0 => self.end_member(),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn open(&mut self, bracket: u8) {
        if self.depth == 0 && bracket == b'{' {
            self.begin_member();
        } else if self.depth == 0 || self.depth == 1 && self.is_at_events() {
            self.is_bare_list = self.depth == 0;
            self.has_list = true;
            self.list = Some(self.depth + 1);
        } else if self.list == Some(self.depth) {
            self.text.clear();
            self.text.push(bracket);
        }
        self.depth += 1;
    }

    fn is_at_events(&self) -> bool {
        let member = self.text.get(1..).unwrap_or_default();
        self.list.is_none() && member.trim_ascii_start().starts_with(b"\"traceEvents\"")
    }

    fn begin_member(&mut self) {
        self.text.clear();
        self.text.push(b'{');
    }

    /// A member that is too long to keep is of no use: it is source code, or another tool's trace.
    fn end_member(&mut self) -> Option<Piece> {
        if self.text.len() >= MAX_LINE_BYTES {
            self.begin_member();
            return None;
        }
        self.text.pop();
        self.text.push(b'}');
        Some(Piece::Member)
    }

    /// Whether the text so far could be a whole file.
    pub(super) fn is_whole(&self) -> bool {
        self.depth == 0 || self.is_bare_list && self.depth == 1
    }
}
