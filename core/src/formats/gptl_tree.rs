//! GPTL's report for one process: a call tree for each thread.
//!
//! Its columns depend on run-time options, and its `max` and `min` are of single calls.
//!
//! Written by `src/gptl.c` in <https://github.com/jmrosinski/GPTL>.

use super::rows::{Prefix, Table, count, decimal, indent, number_in_name};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Region};
use crate::prelude::*;

const TITLE: &str = "Stats for thread";
const BANNER: &str = "* PROCESS ";
/// What may follow a tree. The later sections have rows of the same shape, which repeat its timers.
const FOOTERS: [&str; 4] = [
    "Overhead sum",
    "Total calls",
    "Same stats sorted",
    "Multiple parent info",
];

pub(super) const SPEC: Spec = Spec {
    title: "GPTL per-process trees",
    reading: Reading::Cued {
        cues: &[TITLE, BANNER],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "gptl-tree",
    noun: "GPTL tree",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Tree,
    total: Total::TopLevelRows,
    run_time: RunTime::NeedsRegion,
    cores: Cores::RanksOnly,
    cause_priority: 30,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

#[derive(Default)]
struct Parser {
    /// The table, with its columns once its header has come.
    open: Option<(Table, Option<Columns>)>,
    rank: Option<u32>,
    /// A footer or a blank line has followed the last row. A blank line may be a stray one, with a row after it.
    has_ended: bool,
    /// The title and the header have the same number before them, so that another marks another rank's line.
    prefix_is_rank: bool,
}

/// Positions among the words that follow a name.
#[derive(Clone, Copy)]
struct Columns {
    called: usize,
    wall: usize,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((before, thread)) = title(line.text) {
            self.close(out);
            let mut table = Table::new(FORMAT, line, Prefix::new(before));
            let rank = self
                .rank
                .or_else(|| number_in_name(out.origin.file_name(), "timing."));
            table.profile.facts.rank = rank;
            table.profile.label = Some(format!("thread {thread}"));
            self.open = Some((table, None));
        } else if let Some((_, after)) = line.text.split_once(BANNER) {
            self.rank = after
                .split_whitespace()
                .next()
                .and_then(|rank| rank.parse().ok());
        } else if let Some((table, columns)) = &mut self.open {
            let (prefix, text) = table.prefix.split(line.text).unwrap_or(("", line.text));
            let is_same = Prefix::rank_in(prefix) == Prefix::rank_in(table.prefix.text());
            let is_own = is_same || !self.prefix_is_rank;
            let is_footer = |footer: &&str| text.trim_start().starts_with(footer);
            let row = columns
                .filter(|_| is_own)
                .and_then(|columns| row(text, columns, line.ended));
            if let Some((indent, region)) = row {
                table.row(line, indent, region, out)?;
                self.has_ended = false;
            } else if is_own && FOOTERS.iter().any(is_footer) {
                self.has_ended = true;
                self.close(out);
            } else if columns.is_none() && text.contains("Called") {
                *columns = header(text);
                self.prefix_is_rank = is_same;
                if columns.is_none() {
                    out.warn_or_fail(
                        line.number,
                        "this GPTL tree has no wallclock column; turn GPTLwall on",
                    );
                    self.open = None;
                }
            } else if is_own
                && line.ended
                && text.trim().is_empty()
                && !table.profile.regions.is_empty()
            {
                self.has_ended = true;
            } else if is_own && self.has_ended {
                self.close(out);
            } else {
                let like_a_row = is_own && text.contains("  - ") && text.contains('.');
                let next = table.stray(line, text, like_a_row);
                if next == Next::Cue {
                    self.close(out);
                }
            }
        }
        Ok(if self.open.is_some() {
            Next::Line
        } else {
            Next::Cue
        })
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(out);
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, out: &mut Sink) {
        let has_ended = core::mem::take(&mut self.has_ended);
        if let Some((table, Some(_))) = self.open.take() {
            if has_ended {
                table.close(out)
            } else {
                table.close_cut(out)
            }
        }
    }
}

fn title(line: &str) -> Option<(&str, u32)> {
    let (before, after) = line.split_once(TITLE)?;
    Some((before, after.trim().strip_suffix(':')?.parse().ok()?))
}

fn header(text: &str) -> Option<Columns> {
    let position = |names: &[&str]| {
        text.split_whitespace()
            .position(|word| names.contains(&word))
    };
    let (called, wall) = (position(&["Called"])?, position(&["Wallclock", "Wall"])?);
    (called < wall).then_some(Columns { called, wall })
}

/// The row's indentation and region. The first mark of a row is `*` for several parents or `!` for still running.
fn row(text: &str, columns: Columns, ended: bool) -> Option<(usize, Region)> {
    let start = text.trim_start();
    let (indent, rest, several_parents) = match start
        .strip_prefix(['*', '!'])
        .filter(|rest| rest.starts_with([' ', '\t']))
    {
        Some(rest) => (
            indent(&text.replacen(['*', '!'], " ", 1)),
            rest.trim_start(),
            start.starts_with('*'),
        ),
        None => (indent(text), start, false),
    };
    // An unquoted name can hold blanks and look like a number, so it ends where the figures first make sense.
    let quoted = rest
        .strip_prefix('"')
        .and_then(|rest| rest.rsplit_once('"'));
    let mut splits = quoted.into_iter().chain(
        rest.match_indices([' ', '\t'])
            .map(|(at, _)| rest.split_at(at))
            .take(256),
    );
    splits.find_map(|(name, figures)| {
        let words: Vec<_> = figures.split_whitespace().take(columns.wall + 4).collect();
        let time = |offset: usize| {
            words
                .get(columns.wall + offset)
                .filter(|word| word.contains(['.', 'e']))
                .and_then(|word| decimal(word))
        };
        let (calls, recursions) = (
            count(words.get(columns.called)?)?,
            words.get(columns.called + 1)?,
        );
        let fits = (*recursions == "-"
            || recursions.parse::<u64>().is_ok()
            || columns.wall == columns.called + 1)
            && words[..columns.called]
                .iter()
                .all(|on| matches!(*on, "y" | "-"))
            && words
                .get(columns.called + 2..columns.wall)
                .is_none_or(|cpu| cpu.iter().all(|time| time.contains('.')))
            && (ended || words.len() > columns.wall + 3);
        let region = Region {
            calls: Some(calls),
            ..Region::of_one_rank(name.trim_end(), Some(time(0)?))
        };
        let details = Details {
            call_max: Some(time(1)?),
            call_min: Some(time(2)?),
            several_parents,
            ..Details::default()
        };
        fits.then(|| (indent, region.with(details)))
    })
}
