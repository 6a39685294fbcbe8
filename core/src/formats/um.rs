//! The Unified Model's timers, versions 7 and 13.
//!
//! Of the eight tables that end rank 0's output, this reads the inclusive wallclock times over all PEs.

use super::rows::{Prefix, Table, Words, decimal};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Profile, Region};
use crate::prelude::*;

const TITLE: &str = "Inclusive timer summary";
const ELAPSED: &str = "Maximum Elapsed Wallclock Time";
const OWN_ELAPSED: &str = "Elapsed Wallclock Time";
const PROCESSORS: &str = "processors in";
const IO_SERVERS: &str = "IO servers in";
const THREADS: &str = "Number of OMP threads";

pub(super) const SPEC: Spec = Spec {
    title: "UM timers",
    reading: Reading::Cued {
        cues: &[TITLE, OWN_ELAPSED, PROCESSORS, IO_SERVERS, THREADS],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "um",
    noun: "UM timer table",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Stated,
    run_time: RunTime::Timer(Timer {
        priority: 40,
        from: TimeFrom::Stated,
        description: "UM's elapsed time",
        includes_start_up: true,
        start_up: |profile| profile.slowest_in(&["INITIAL"]),
        covers: Covers::Component,
    }),
    cores: Cores::Counted {
        priority: 5,
        count: |profile| profile.facts.cores,
        description: "the UM's count, without any model coupled to it",
    },
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

#[derive(Default)]
struct Parser {
    table: Option<Table>,
    /// A blank line has followed the last row, so the table may be whole even if nothing else follows.
    after_blank_line: bool,
    ranks: Option<u32>,
    io_servers: Option<u32>,
    threads: Option<u32>,
    /// The slowest rank's elapsed time that no table has taken yet, with its line.
    elapsed: Option<(u64, f64)>,
    /// The same of rank 0, which is all that is printed when the timers are off.
    own_elapsed: Option<(u64, f64)>,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        let after_colon = |text| str::trim_matches(text, [' ', '\t', ':']);
        if let Some((before, after)) = line.text.split_once(OWN_ELAPSED) {
            let elapsed = decimal(after_colon(after)).map(|seconds| (line.number, seconds));
            let mut words = Words(before);
            match (words.word(), words.word()) {
                (Some(word), _) if word.ends_with("Maximum") => self.elapsed = elapsed,
                (Some("0"), Some(word)) if word.ends_with("PE") => self.own_elapsed = elapsed,
                _ => {}
            }
        } else if let Some((before, _)) = line.text.split_once(IO_SERVERS) {
            self.io_servers = last_integer(before);
        } else if let Some((_, after)) = line.text.split_once(THREADS) {
            self.threads = after_colon(after).parse().ok();
        } else if let Some((before, _)) = line
            .text
            .split_once(PROCESSORS)
            .filter(|(_, after)| after.contains("configuration"))
        {
            self.ranks = last_integer(before);
        } else if let Some(before) = title(line.text) {
            self.close(out);
            self.table = Some(Table::new(FORMAT, line, Prefix::new(before)));
            self.after_blank_line = false;
        } else if let Some(table) = &mut self.table {
            let text = table.prefix.strip(line.text);
            if let Some(region) = row(text, self.ranks) {
                table.row(line, 0, region, out)?;
                self.after_blank_line = false;
            } else {
                let next_table = text.contains("CPU TIMES") || text.contains("SPEEDUP SUMMARY");
                self.after_blank_line |= next_table || line.ended && text.trim().is_empty();
                let like_a_row = (text.contains('%') || !line.ended)
                    && text.trim_start().starts_with(|c: char| c.is_ascii_digit());
                let next = if next_table {
                    Next::Cue
                } else {
                    table.stray(line, text, like_a_row)
                };
                if next == Next::Cue {
                    self.close(out);
                }
            }
        }
        Ok(if self.table.is_some() {
            Next::Line
        } else {
            Next::Cue
        })
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(out);
        let (name, (line, seconds)) = match (self.elapsed, self.own_elapsed) {
            (Some(slowest), _) => (ELAPSED, slowest),
            (None, Some(own)) => (OWN_ELAPSED, own),
            (None, None) => return Ok(()),
        };
        match out
            .content
            .profiles
            .iter_mut()
            .rfind(|profile| profile.format == FORMAT)
        {
            Some(last) => last.facts.seconds = last.facts.seconds.or(Some(seconds)),
            // With its timers off, the model still gives its length.
            None => {
                let mut profile = Profile::new(FORMAT);
                profile.facts.seconds = Some(seconds);
                profile.facts.ranks = self.ranks;
                profile.facts.cores = self.cores();
                profile.regions.push(Region {
                    name: name.to_owned(),
                    max: Some(seconds),
                    ranks: self.ranks,
                    line: Some(line),
                    ..Region::default()
                });
                out.content.profiles.push(profile);
            }
        }
        Ok(())
    }
}

impl Parser {
    /// None if the file states nothing beyond the ranks. The I/O servers have as many threads as the others.
    fn cores(&self) -> Option<u32> {
        if self.io_servers.is_none() && self.threads.is_none() {
            return None;
        }
        let ranks = self.ranks?.checked_add(self.io_servers.unwrap_or(0))?;
        ranks.checked_mul(self.threads.unwrap_or(1))
    }

    fn close(&mut self, out: &mut Sink) {
        let Some(mut table) = self.table.take() else {
            return;
        };
        table.profile.facts.ranks = self.ranks;
        table.profile.facts.cores = self.cores();
        table.profile.facts.seconds = self.elapsed.take().map(|(_, seconds)| seconds);
        if self.after_blank_line {
            table.close(out)
        } else {
            table.close_cut(out)
        }
    }
}

/// The number that a text ends in. A launcher's prefix may touch it.
fn last_integer(text: &str) -> Option<u32> {
    let digits = text
        .trim_end()
        .rsplit(|c: char| !c.is_ascii_digit())
        .next()?;
    digits.parse().ok()
}

/// What stands before the title. That of the other group of tables is `MPP : None Inclusive timer summary`.
fn title(line: &str) -> Option<&str> {
    line.split_once(TITLE)?
        .0
        .trim_end()
        .strip_suffix(':')?
        .trim_end()
        .strip_suffix("MPP")
}

/// Index, name, mean, median, SD, SD as a percentage, max with its PE, min with its PE.
fn row(text: &str, ranks: Option<u32>) -> Option<Region> {
    let mut words = Words(text);
    let mut extreme = || Some((words.bracketed()?.parse().ok(), Some(words.decimal()?)));
    let ((min_rank, min), (max_rank, max)) = (extreme()?, extreme()?);
    words.word().filter(|word| word.ends_with('%'))?;
    let (std_dev, median, mean) = (
        Some(words.decimal()?),
        Some(words.decimal()?),
        Some(words.decimal()?),
    );
    let (index, name) = words.name()?.split_once(char::is_whitespace)?;
    index.parse::<u32>().ok()?;
    let region = Region {
        name: name.trim().to_owned(),
        ranks,
        mean,
        min,
        max,
        min_rank,
        max_rank,
        ..Region::default()
    };
    Some(region.with(Details {
        median,
        std_dev,
        ..Details::default()
    }))
}
