//! Splits text into lines, and shows each parser those that it wants.

use memchr::{memchr, memchr_iter, memrchr};
use once_cell::race::OnceBox;
use regex::bytes::Regex;

use super::{Fault, Keep, MAX_LINE_BYTES, MAX_REGIONS, encoding};
use crate::formats::Sink;
use crate::formats::{Line, LineParser, Next, Reading, SPECS};
use crate::model::Document;
use crate::prelude::*;

struct Listener {
    parser: Box<dyn LineParser>,
    /// Empty for a parser that has the file to itself.
    cues: &'static [&'static str],
    next: Next,
}

pub(super) struct Lines {
    listeners: Vec<Listener>,
    /// Finds any listener's cue; none if a parser has the file to itself.
    cues: Option<&'static Regex>,
    /// The start of a line whose end has not come yet.
    partial: Vec<u8>,
    /// How many lines have ended.
    count: u64,
    /// How many of the document's tables have been counted, and their regions.
    counted: (usize, usize),
}

impl Lines {
    pub(super) fn whole(parser: Box<dyn LineParser>) -> Self {
        Self::new(
            vec![Listener {
                parser,
                cues: &[],
                next: Next::Line,
            }],
            None,
        )
    }

    pub(super) fn cued(keep: Keep) -> Self {
        static CUES: OnceBox<Option<Regex>> = OnceBox::new();
        let listeners: Vec<_> = (SPECS.iter())
            .filter_map(|spec| match spec.reading {
                Reading::Cued { cues, start } => Some(Listener {
                    parser: start(keep),
                    cues,
                    next: Next::Cue,
                }),
                _ => None,
            })
            .collect();
        let cues = CUES.get_or_init(|| {
            let literals: Vec<_> = listeners
                .iter()
                .flat_map(|each| each.cues)
                .map(|cue| regex::escape(cue))
                .collect();
            Box::new(Regex::new(&literals.join("|")).ok())
        });
        Self::new(listeners, cues.as_ref())
    }

    fn new(listeners: Vec<Listener>, cues: Option<&'static Regex>) -> Self {
        Self {
            listeners,
            cues,
            partial: Vec::new(),
            count: 0,
            counted: (0, 0),
        }
    }

    pub(super) fn feed(&mut self, mut bytes: &[u8], out: &mut Sink) -> Result<(), Fault> {
        if !self.partial.is_empty()
            && let Some(end) = memchr(b'\n', bytes)
        {
            let mut line = core::mem::take(&mut self.partial);
            line.extend_from_slice(&bytes[..end]);
            self.show(&line, true, out)?;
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

    /// Goes through whole lines, leaping from cue to cue while no table is being read.
    fn scan(&mut self, mut lines: &[u8], out: &mut Sink) -> Result<(), Fault> {
        loop {
            if let Some(cues) = self.cues
                && self
                    .listeners
                    .iter()
                    .all(|listener| listener.next == Next::Cue)
            {
                let cue = cues.find(lines).map_or(lines.len(), |cue| cue.start());
                let (passed, rest) =
                    lines.split_at(memrchr(b'\n', &lines[..cue]).map_or(0, |end| end + 1));
                self.count += memchr_iter(b'\n', passed).count() as u64;
                lines = rest;
            }
            let Some(end) = memchr(b'\n', lines) else {
                return Ok(());
            };
            self.show(&lines[..end], true, out)?;
            lines = &lines[end + 1..];
        }
    }

    fn show(&mut self, bytes: &[u8], ended: bool, out: &mut Sink) -> Result<(), Fault> {
        self.count += 1;
        let mut text = encoding::text(bytes);
        // Mail and web pages keep a table's columns with these.
        if !text.is_ascii() && text.contains('\u{a0}') {
            text = text.replace('\u{a0}', " ").into();
        }
        let line = Line {
            number: self.count,
            text: &text,
            ended,
        };
        let has_cue = self.cues.is_none_or(|cues| cues.is_match(bytes));
        for listener in &mut self.listeners {
            let cued = || has_cue && listener.cues.iter().any(|cue| line.text.contains(cue));
            if listener.next == Next::Line || listener.cues.is_empty() || cued() {
                listener.next = listener
                    .parser
                    .line(line, out)
                    .map_err(|fault| fault.at(line.number))?;
            }
        }
        let (tables, regions) = &mut self.counted;
        *regions += out
            .content
            .profiles
            .iter()
            .skip(*tables)
            .map(|profile| profile.regions.len())
            .sum::<usize>();
        *tables = out.content.profiles.len();
        if *regions > MAX_REGIONS {
            Err(Fault::TooManyRegions.at(line.number))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(mut self, mut out: Sink) -> Result<Document, Fault> {
        let last = core::mem::take(&mut self.partial);
        if !last.is_empty() {
            self.show(&last, false, &mut out)?;
        }
        for listener in &mut self.listeners {
            listener.parser.finish(self.count, &mut out)?;
        }
        out.finish()
    }
}
