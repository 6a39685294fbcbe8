//! Removes what terminals and editors add to a log: escape sequences, NUL bytes and foreign line ends.

use anstyle_parse::state::{State, state_change};
use memchr::memchr3;

use crate::prelude::*;

const ESCAPE: u8 = 0x1b;

pub(super) struct Cleaner {
    /// Where a terminal would be within an escape sequence.
    terminal: State,
    /// A carriage return has ended a line, so a line feed after it must not end another.
    after_return: bool,
    /// In a file of line feeds, two returns in a row are one ending converted twice, not an empty line.
    has_line_feeds: bool,
    cleaned: Vec<u8>,
}

impl Cleaner {
    pub(super) fn for_head(head: &[u8]) -> Self {
        Self {
            terminal: State::Ground,
            after_return: false,
            has_line_feeds: head.contains(&b'\n'),
            cleaned: Vec::new(),
        }
    }

    pub(super) fn clean<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        if self.plain_length(piece) == piece.len() {
            return piece;
        }
        self.cleaned.clear();
        let mut rest = piece;
        loop {
            let (plain, after) = rest.split_at(self.plain_length(rest));
            self.cleaned.extend_from_slice(plain);
            let Some((&byte, after)) = after.split_first() else {
                return &self.cleaned;
            };
            self.step(byte);
            rest = after;
        }
    }

    /// How many of the first bytes stay as they are.
    fn plain_length(&self, bytes: &[u8]) -> usize {
        if self.terminal != State::Ground || self.after_return {
            return 0;
        }
        memchr3(0, b'\r', ESCAPE, bytes).unwrap_or(bytes.len())
    }

    fn step(&mut self, byte: u8) {
        match byte {
            0 => {}
            b'\r' | b'\n' => {
                let is_same_ending = self.after_return && (byte == b'\n' || self.has_line_feeds);
                if !is_same_ending {
                    self.cleaned.push(b'\n');
                }
                self.after_return = byte == b'\r';
                // A sequence that is never closed must not swallow the lines after it.
                self.terminal = State::Ground;
            }
            _ if byte == ESCAPE || self.terminal != State::Ground => {
                self.after_return = false;
                // `Anywhere` means that the state stays.
                let (next, _) = state_change(self.terminal, byte);
                if next != State::Anywhere {
                    self.terminal = next;
                }
            }
            _ => {
                self.after_return = false;
                self.cleaned.push(byte);
            }
        }
    }
}
