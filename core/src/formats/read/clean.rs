//! Removes what terminals and editors add to a log: colour codes, NUL bytes and foreign line ends.

use crate::prelude::*;

const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Text,
    /// A carriage return has ended a line, so a line feed after it must not end another.
    Returned,
    Escaped,
    /// Within `ESC [ parameters letter`.
    Sequence,
}

pub(super) struct Cleaner {
    state: State,
    /// In a file of line feeds, two returns in a row are one ending converted twice, not an empty line.
    has_line_feeds: bool,
    cleaned: Vec<u8>,
}

impl Cleaner {
    pub(super) fn for_head(head: &[u8]) -> Self {
        Self {
            state: State::Text,
            has_line_feeds: head.contains(&b'\n'),
            cleaned: Vec::new(),
        }
    }

    pub(super) fn clean<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        let special = |bytes| memchr::memchr3(0, b'\r', ESCAPE, bytes);
        if self.state == State::Text && special(piece).is_none() {
            return piece;
        }
        self.cleaned.clear();
        let mut rest = piece;
        loop {
            if self.state == State::Text {
                let (plain, after) = rest.split_at(special(rest).unwrap_or(rest.len()));
                self.cleaned.extend_from_slice(plain);
                rest = after;
            }
            let Some((&byte, after)) = rest.split_first() else {
                return &self.cleaned;
            };
            rest = after;
            self.state = self.step(byte);
        }
    }

    fn step(&mut self, byte: u8) -> State {
        match (self.state, byte) {
            (state, 0) => state,
            (State::Returned, b'\r') if self.has_line_feeds => State::Returned,
            (State::Returned, b'\n') | (State::Sequence, 0x40..=0x7e) => State::Text,
            (State::Escaped, b'[' | b'(') | (State::Sequence, 0x20..=0x3f) => State::Sequence,
            (_, ESCAPE) => State::Escaped,
            (_, b'\r') => {
                self.cleaned.push(b'\n');
                State::Returned
            }
            _ => {
                self.cleaned.push(byte);
                State::Text
            }
        }
    }
}
