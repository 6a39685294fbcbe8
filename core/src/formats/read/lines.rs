//! Splits text into lines, and shows each parser those that it wants.

use alloc::borrow::Cow;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use encoding_rs::UTF_8;
use memchr::{memchr, memchr_iter, memrchr};
use once_cell::race::OnceBox;

use super::launcher_tags::without_inner_tags;
use super::{Fault, Keep, MAX_LINE_BYTES, MAX_REGIONS};
use crate::formats::{Line, LineParser, Next, Reading, SPECS, Sink};
use crate::model::Document;
use crate::prelude::*;

struct Subscriber {
    parser: Box<dyn LineParser>,
    /// Empty for a parser that has the file to itself.
    cues: &'static [&'static str],
    later_cues: &'static [&'static str],
    has_seen_a_line: bool,
    next: Next,
}

impl Subscriber {
    fn new(parser: Box<dyn LineParser>, cues: &'static [&'static str]) -> Self {
        Self {
            later_cues: parser.later_cues(),
            parser,
            cues,
            has_seen_a_line: false,
            next: if cues.is_empty() {
                Next::Line
            } else {
                Next::Cue
            },
        }
    }

    fn is_cued_by(&self, text: &str) -> bool {
        let later = self.later_cues.iter().filter(|_| self.has_seen_a_line);
        self.cues.iter().chain(later).any(|cue| text.contains(cue))
    }
}

pub(super) struct Lines {
    subscribers: Vec<Subscriber>,
    /// Finds any subscriber's cue; none if a parser has the file to itself.
    cues: Option<&'static AhoCorasick>,
    /// The start of a line whose end has not come yet.
    partial: Vec<u8>,
    /// How many lines have ended.
    count: u64,
    /// How many of the file's finished tables have been counted.
    counted_tables: usize,
    /// The regions of those tables.
    regions: usize,
}

impl Lines {
    pub(super) fn whole(parser: Box<dyn LineParser>) -> Self {
        Self::new(vec![Subscriber::new(parser, &[])], None)
    }

    pub(super) fn cued(keep: Keep) -> Self {
        static CUES: OnceBox<Option<AhoCorasick>> = OnceBox::new();
        let subscribers: Vec<_> = (SPECS.iter())
            .filter_map(|spec| match spec.reading {
                Reading::Cued { cues, start } => Some(Subscriber::new(start(keep), cues)),
                _ => None,
            })
            .collect();
        let cues = CUES.get_or_init(|| search_for(subscribers.iter().flat_map(|each| each.cues)));
        Self::new(subscribers, cues.as_ref())
    }

    /// From now on, looks for the cues that come later too.
    fn widen_search(&mut self) {
        static CUES: OnceBox<Option<AhoCorasick>> = OnceBox::new();
        let all =
            (self.subscribers.iter()).flat_map(|each| each.cues.iter().chain(each.later_cues));
        self.cues = CUES.get_or_init(|| search_for(all)).as_ref();
    }

    fn new(subscribers: Vec<Subscriber>, cues: Option<&'static AhoCorasick>) -> Self {
        Self {
            subscribers,
            cues,
            partial: Vec::new(),
            count: 0,
            counted_tables: 0,
            regions: 0,
        }
    }

    pub(super) fn feed(&mut self, mut bytes: &[u8], out: &mut Sink) -> Result<(), Fault> {
        if !self.partial.is_empty()
            && let Some(end) = memchr(b'\n', bytes)
        {
            let mut line = core::mem::take(&mut self.partial);
            line.extend_from_slice(&bytes[..end]);
            self.show_alone(&line, true, out)?;
            bytes = &bytes[end + 1..];
        }
        let (whole, partial) = bytes.split_at(memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        self.scan(whole, out)?;
        if self.partial.len() + partial.len() > MAX_LINE_BYTES {
            return Err(Fault::LineTooLong.at(self.count + 1));
        }
        self.partial.extend_from_slice(partial);
        Ok(())
    }

    /// Goes through whole lines, skipping from cue to cue while no table is being read.
    fn scan(&mut self, lines: &[u8], out: &mut Sink) -> Result<(), Fault> {
        let mut start = 0;
        let mut cue = self.next_cue(lines, 0);
        loop {
            if cue < start {
                cue = self.next_cue(lines, start);
            }
            if self.can_skip() {
                let skipped = &lines[start..cue];
                self.count += memchr_iter(b'\n', skipped).count() as u64;
                start += memrchr(b'\n', skipped).map_or(0, |end| end + 1);
            }
            let Some(length) = memchr(b'\n', &lines[start..]) else {
                return Ok(());
            };
            let end = start + length;
            self.show(&lines[start..end], true, cue < end, out)?;
            start = end + 1;
        }
    }

    /// Where the first cue from `start` on begins; the end of the text if there is none.
    fn next_cue(&self, text: &[u8], start: usize) -> usize {
        let found = self.cues.and_then(|cues| cues.find(&text[start..]));
        found.map_or(text.len(), |cue| start + cue.start())
    }

    /// Whether every parser waits for a cue.
    fn can_skip(&self) -> bool {
        self.cues.is_some() && self.subscribers.iter().all(|each| each.next == Next::Cue)
    }

    /// Shows a line that has not been searched.
    fn show_alone(&mut self, bytes: &[u8], ended: bool, out: &mut Sink) -> Result<(), Fault> {
        self.show(bytes, ended, self.next_cue(bytes, 0) < bytes.len(), out)
    }

    fn show(
        &mut self,
        bytes: &[u8],
        ended: bool,
        has_cue: bool,
        out: &mut Sink,
    ) -> Result<(), Fault> {
        self.count += 1;
        let text = decode(bytes, self.count, out);
        let line = Line {
            number: self.count,
            text: &text,
            ended,
        };

        let mut needs_later_cues = false;
        for subscriber in &mut self.subscribers {
            let cued = || has_cue && subscriber.is_cued_by(line.text);
            if subscriber.next == Next::Line || subscriber.cues.is_empty() || cued() {
                needs_later_cues |= !subscriber.later_cues.is_empty();
                subscriber.has_seen_a_line = true;
                subscriber.next = subscriber
                    .parser
                    .line(line, out)
                    .map_err(|fault| fault.at(line.number))?;
            }
        }
        if needs_later_cues {
            self.widen_search();
        }
        for profile in out.content.profiles.iter().skip(self.counted_tables) {
            self.regions += profile.regions.len();
        }
        self.counted_tables = out.content.profiles.len();
        if self.regions > MAX_REGIONS {
            Err(Fault::TooManyRegions.at(line.number))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(mut self, mut out: Sink) -> Result<Document, Fault> {
        let last = core::mem::take(&mut self.partial);
        if !last.is_empty() {
            self.show_alone(&last, false, &mut out)?;
        }
        for subscriber in &mut self.subscribers {
            subscriber.parser.finish(self.count, &mut out)?;
        }
        out.finish()
    }
}

fn search_for<'a>(cues: impl Iterator<Item = &'a &'static str>) -> Box<Option<AhoCorasick>> {
    let search = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::DFA))
        .build(cues);
    Box::new(search.ok())
}

fn decode<'a>(line: &'a [u8], number: u64, out: &mut Sink) -> Cow<'a, str> {
    let (mut text, has_invalid_bytes) = UTF_8.decode_without_bom_handling(line);
    if has_invalid_bytes {
        out.note_invalid_bytes(number);
    }
    // Mail and web pages keep a table's columns with no-break spaces.
    if !text.is_ascii() && text.contains('\u{a0}') {
        text = text.replace('\u{a0}', " ").into();
    }
    without_inner_tags(&text).map_or(text, Cow::from)
}
