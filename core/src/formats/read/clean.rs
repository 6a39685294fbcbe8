//! Removes what terminals and editors add to a log: escape sequences, NUL bytes and foreign line ends.

use anstyle_parse::state::{State, state_change};
use memchr::memchr3;

use crate::prelude::*;

const ESCAPE: u8 = 0x1b;
/// Longer than any window title or link.
const MAX_SEQUENCE_BYTES: usize = 4096;

pub(super) struct Cleaner {
    /// Where a terminal would be within an escape sequence.
    terminal: State,
    /// The open sequence so far, without its ESC.
    sequence: Vec<u8>,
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
            sequence: Vec::new(),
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
                self.abandon_sequence();
                let is_same_ending = self.after_return && (byte == b'\n' || self.has_line_feeds);
                if !is_same_ending {
                    self.cleaned.push(b'\n');
                }
                self.after_return = byte == b'\r';
            }
            _ => {
                self.after_return = false;
                let cannot_be_in_sequence = !byte.is_ascii() && !self.is_in_string();
                if cannot_be_in_sequence || self.sequence.len() >= MAX_SEQUENCE_BYTES {
                    self.abandon_sequence();
                }
                if byte == ESCAPE || self.terminal != State::Ground {
                    self.advance_sequence(byte);
                } else {
                    self.cleaned.push(byte);
                }
            }
        }
    }

    fn advance_sequence(&mut self, byte: u8) {
        // `Anywhere` means that the state stays.
        let (next, _) = state_change(self.terminal, byte);
        if next != State::Anywhere {
            self.terminal = next;
        }
        if byte == ESCAPE || self.terminal == State::Ground {
            self.sequence.clear();
        } else {
            self.sequence.push(byte);
        }
    }

    /// Whether the open sequence takes any text until it is closed, as a window title does.
    fn is_in_string(&self) -> bool {
        use State::*;
        matches!(
            self.terminal,
            OscString | SosPmApcString | DcsPassthrough | DcsIgnore
        )
    }

    /// A string that is never closed began with a stray ESC, and is the log's own text.
    fn abandon_sequence(&mut self) {
        if self.is_in_string() {
            self.cleaned.extend_from_slice(&self.sequence);
        }
        self.sequence.clear();
        self.terminal = State::Ground;
    }
}
