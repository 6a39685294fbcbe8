//! FMS's clock table, anywhere in a job's output, and the one-column table of its `logfile`.
//!
//! Fields have fixed widths and no separator, so large values touch, and then turn to stars.
//! `grain` is a filter and `pemin`..`pemax` the clock's list of ranks: neither gives a tree or the slowest rank.
//!
//! Written by `mpp_exit`, in `mpp/include/mpp_comm_mpi.inc` of <https://github.com/NOAA-GFDL/FMS>.

use super::rows::{Prefix, Table, Words, decimal, number_in_name, resembles_row};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Region};
use crate::prelude::*;

const OPENING: &str = "Tabulating mpp_clock statistics across";
const FOOTER: &str = "MPP_STACK high water mark";
const TOTAL: &str = "Total runtime";
const NAME_WIDTH: usize = 32;
const HITS_WIDTH: usize = 10;
/// tmin, tmax, tavg, tstd, tfrac, grain, pemin and pemax.
const WIDTHS: [usize; 8] = [14, 14, 14, 14, 7, 6, 6, 6];
const ONE_COLUMN_STRAYS: u64 = 2;
/// A job has an instance of FMS for each of a few components.
const MAX_OPEN: usize = 16;

pub(super) const SPEC: Spec = Spec {
    title: "FMS clock tables",
    reading: Reading::Cued {
        cues: &[OPENING, "tfrac", "  time"],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

pub(super) const FORMAT: Format = Format(&TableSpec {
    name: "fms",
    noun: "clock table",
    log_names: &["fms.out"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row(TOTAL),
    run_time: RunTime::Timer(Timer {
        priority: 30,
        from: TimeFrom::Total,
        description: "FMS's Total runtime",
        includes_start_up: true,
        start_up: |profile| profile.slowest_in(&["Initialization"]),
        covers: Covers::Component,
    }),
    cores: Cores::RanksOnly,
    cause_priority: 10,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

#[derive(Default)]
struct Parser {
    /// The PE counts of opening lines whose headers have not come, by the rank that printed them.
    announced: BTreeMap<Option<u32>, u32>,
    /// Components print at the same moment, so several tables can be under way.
    open: Vec<Clocks>,
    one_column: Option<Table>,
}

struct Clocks {
    table: Table,
    has_hits: bool,
    /// The job's rank that printed the header, where the launcher says.
    rank: Option<u32>,
    /// The footer has come. Rows from other ranks can still follow it.
    has_footer: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if self.one_column_line(line, out)? {
            return Ok(Next::Line);
        }
        let is_row = self.row(line, out)?;
        if !is_row {
            self.other_line(line, out);
        }
        Ok(if self.open.is_empty() && self.one_column.is_none() {
            Next::Cue
        } else {
            Next::Line
        })
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close_one_column(out);
        self.close_where(out, |_| true);
        Ok(())
    }
}

impl Clocks {
    /// The rank that printed the line, and the line without its prefix.
    fn split<'a>(&self, line: &'a str) -> (Option<u32>, &'a str) {
        self.table
            .prefix
            .split(line)
            .map_or((None, line), |(prefix, rest)| {
                (Prefix::rank_in(prefix), rest)
            })
    }
}

impl Parser {
    /// Gives the line to the table that it is a row of, if it is one.
    fn row(&mut self, line: Line<'_>, out: &mut Sink) -> Result<bool, Fault> {
        let readings = self.open.iter().enumerate().filter_map(|(index, clocks)| {
            let (rank, text) = clocks.split(line.text);
            let region = row(text, clocks.has_hits, line.ended)?;
            // A row is printed by the first rank of its list, and FMS counts ranks from the one that printed the header.
            let first = region
                .details
                .as_ref()
                .and_then(|details| details.first_rank);
            let is_own = clocks
                .rank
                .zip(first)
                .is_some_and(|(base, first)| base.checked_add(first) == rank);
            (!clocks.has_footer || is_own && rank != clocks.rank).then_some((is_own, index, region))
        });
        let Some((_, index, region)) = readings.max_by_key(|&(is_own, index, _)| (is_own, index))
        else {
            return Ok(false);
        };
        self.open[index].table.row(line, 0, region, out)?;
        Ok(true)
    }

    fn other_line(&mut self, line: Line<'_>, out: &mut Sink) {
        if let Some((before, after)) = line.text.split_once(OPENING) {
            let pes = after
                .split_whitespace()
                .next()
                .and_then(|pes| pes.parse().ok());
            if let Some(pes) = pes {
                self.announced.insert(Prefix::rank_in(before), pes);
            }
        } else if let Some((before, has_hits)) = header(line.text) {
            let rank = Prefix::rank_in(before);
            let crowded = self.open.len() >= MAX_OPEN;
            self.close_where(out, |clocks| clocks.rank == rank || crowded);
            let mut table = Table::new(FORMAT, line, Prefix::new(before));
            table.profile.facts.ranks = self.announced.remove(&rank);
            self.open.push(Clocks {
                table,
                has_hits,
                rank,
                has_footer: false,
            });
        } else if let Some((before, _)) = line.text.split_once(FOOTER) {
            let rank = Prefix::rank_in(before);
            let unfinished = self.open.iter_mut().filter(|clocks| !clocks.has_footer);
            if let Some(clocks) = unfinished.max_by_key(|clocks| clocks.rank == rank) {
                clocks.has_footer = true;
            }
            self.close_where(out, |clocks| clocks.has_footer && clocks.rank.is_none());
        } else if let Some(before) = line
            .text
            .trim_end()
            .strip_suffix("  time")
            .filter(|before| before.ends_with("  "))
        {
            self.close_one_column(out);
            let mut table = Table::new(FORMAT, line, Prefix::new(before));
            // Each rank has a logfile, but only the first one's is written unless more are asked for.
            let rank = number_in_name(out.origin.file_name(), "logfile.");
            table.profile.facts.rank = Some(rank.unwrap_or(0));
            self.one_column = Some(table);
        } else {
            self.close_where(out, |clocks| {
                let (_, text) = clocks.split(line.text);
                let like_a_row = !clocks.has_footer && resembles_row(text, 6);
                clocks.table.stray(line, text, like_a_row) == Next::Cue
            });
        }
    }

    fn close_where(&mut self, out: &mut Sink, ends: impl FnMut(&mut Clocks) -> bool) {
        for Clocks {
            mut table,
            has_footer,
            ..
        } in self.open.extract_if(.., ends)
        {
            let stated = table
                .profile
                .regions
                .iter()
                .filter_map(|region| region.details.as_ref()?.last_rank?.checked_add(1))
                .max();
            table.profile.facts.ranks = table.profile.facts.ranks.or(stated);
            if has_footer {
                table.close(out)
            } else {
                table.close_cut(out)
            }
        }
    }

    /// Reads a row of the table headed `time`. So plain a heading proves nothing: its first row must be FMS's own.
    fn one_column_line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<bool, Fault> {
        let Some(table) = &mut self.one_column else {
            return Ok(false);
        };
        let text = table.prefix.strip(line.text).trim_end();
        let (name, time) = text.split_at(
            text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '*')
                .len(),
        );
        let is_time = time
            .split_once('.')
            .is_some_and(|(_, decimals)| decimals.len() == 6)
            || time.starts_with("**");
        let is_first = table.profile.regions.is_empty();
        let is_aligned = name.ends_with("  ") || name.ends_with('\t') || name.len() >= NAME_WIDTH;
        let name = name.trim();
        if is_time
            && is_aligned
            && !name.is_empty()
            && name.chars().count() <= NAME_WIDTH
            && (!is_first || name == TOTAL)
        {
            table.row(line, 0, Region::of_one_rank(name, decimal(time)), out)?;
            return Ok(true);
        }
        // It has no footer and little to know a row by, so it ends after a few lines that are none.
        let last_row = table.profile.regions.last().and_then(|region| region.line);
        table.stray(line, text, false);
        if line.number - last_row.unwrap_or(table.header_line) > ONE_COLUMN_STRAYS {
            self.close_one_column(out);
        }
        Ok(false)
    }

    fn close_one_column(&mut self, out: &mut Sink) {
        if let Some(table) = self
            .one_column
            .take()
            .filter(|table| !table.profile.regions.is_empty())
        {
            table.close(out);
        }
    }
}

/// What stands before a header, and whether it has the column that FMS 2021.01 added.
fn header(line: &str) -> Option<(&str, bool)> {
    let (before, columns) = line.rsplit_once("tmin")?;
    let is_header = columns
        .split_whitespace()
        .eq(["tmax", "tavg", "tstd", "tfrac", "grain", "pemin", "pemax"]);
    let before_hits = before.trim_end().strip_suffix("hits");
    is_header.then(|| (before_hits.unwrap_or(before), before_hits.is_some()))
}

/// Reads a row by its columns, or failing that, as after an editor has changed its blanks, by its words.
fn row(text: &str, has_hits: bool, ended: bool) -> Option<Region> {
    let mut rest = text.trim_end();
    let by_columns = fields(has_hits, |width| {
        let (before, field) = rest.split_at_checked(rest.len().checked_sub(width)?)?;
        rest = before;
        Some(field.trim_start())
    });
    // Counted from the right, the name is found even behind a prefix of an unforeseen shape.
    let name = || {
        rest.char_indices()
            .rev()
            .nth(NAME_WIDTH - 1)
            .map_or(rest, |(start, _)| &rest[start..])
    };
    by_columns
        .and_then(|(hits, figures)| region(name(), hits, figures))
        .or_else(|| {
            // The last word of a file that is cut short may have lost digits.
            let mut words = Words(if ended { text } else { "" });
            let (hits, figures) = fields(has_hits, |_| words.word())?;
            region(words.name()?, hits, figures)
        })
}

/// Takes a row's fields from the right, each by `take` with its width.
fn fields<'a>(
    has_hits: bool,
    mut take: impl FnMut(usize) -> Option<&'a str>,
) -> Option<(Option<&'a str>, [&'a str; 8])> {
    let mut figures = [""; 8];
    for (figure, width) in figures.iter_mut().zip(WIDTHS).rev() {
        *figure = take(width)?;
    }
    Some((
        if has_hits {
            Some(take(HITS_WIDTH)?)
        } else {
            None
        },
        figures,
    ))
}

fn region(name: &str, hits: Option<&str>, figures: [&str; 8]) -> Option<Region> {
    fn or_unknown<T>(field: &str, read: impl Fn(&str) -> Option<T>) -> Option<Option<T>> {
        let unknown = matches!(field, "NaN" | "Infinity" | "Inf")
            || !field.is_empty() && field.bytes().all(|byte| byte == b'*');
        if unknown {
            Some(None)
        } else {
            read(field).map(Some)
        }
    }
    let fixed = |field, decimals| {
        or_unknown(field, |field| {
            decimal(field).filter(|_| {
                field
                    .split_once('.')
                    .is_some_and(|(_, digits)| digits.len() == decimals)
            })
        })
    };
    let integer = |field| or_unknown(field, |field| field.parse::<u32>().ok());
    let [
        min,
        max,
        mean,
        std_dev,
        fraction,
        grain,
        first_rank,
        last_rank,
    ] = figures;
    fixed(fraction, 3)?;
    let (first_rank, last_rank) = (integer(first_rank)?, integer(last_rank)?);
    let region = Region {
        name: Some(name.trim())
            .filter(|name| !name.is_empty())?
            .to_owned(),
        calls: hits.map_or(Some(None), |hits| {
            or_unknown(hits, |hits| hits.parse().ok())
        })?,
        ranks: first_rank
            .zip(last_rank)
            .and_then(|(first, last)| last.checked_sub(first)?.checked_add(1)),
        mean: fixed(mean, 6)?,
        min: fixed(min, 6)?,
        max: fixed(max, 6)?,
        ..Region::default()
    };
    Some(region.with(Details {
        std_dev: fixed(std_dev, 6)?,
        grain: integer(grain)?,
        first_rank,
        last_rank,
        ..Details::default()
    }))
}
