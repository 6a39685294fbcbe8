//! ICON's timer report.
//!
//! A timer whose parent differs between ranks is moved to the top level, so only `total` is a whole. Beside the full
//! table a log may hold one that was given up, and one of an output rank.
//!
//! Written by `mo_real_timer.f90` in <https://gitlab.dkrz.de/icon/icon-model>.

use super::rows::{Prefix, Table, count, decimal, number_after};
use super::times::{DAY, day, site_time};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Region};
use crate::prelude::*;

const TOTAL: &str = "total";
const SLOWEST: &str = "total max (s)";
const ALL_RANKS: &str = "Globally run on";
const MODEL_TIME: &str = ", model time:";
const EXECUTABLE: &str = "Executable: ";
const TITLE: &str = "Timer report, ranks";

pub(super) const SPEC: Spec = Spec {
    title: "ICON timer reports",
    reading: Reading::Cued {
        cues: &[SLOWEST, ALL_RANKS, TITLE],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "icon",
    noun: "ICON timer report",
    log_names: &["LOG.*.o"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Tree,
    total: Total::Row(TOTAL),
    run_time: RunTime::Timer(Timer {
        priority: 40,
        from: TimeFrom::Total,
        description: "ICON's total, without start-up",
        includes_start_up: false,
        start_up: |profile| profile.slowest_in(&["model_init"]),
        covers: Covers::Job,
    }),
    cores: Cores::RanksOnly,
    cause_priority: 30,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

/// What the log has said of its job so far.
#[derive(Default)]
struct Job {
    ranks: Option<u32>,
    /// The ranks that the report's title names, which leave out those for output.
    working_ranks: Option<u32>,
    started: Option<f64>,
    /// The number and the model's day of the first step that was printed.
    first_step: Option<(u64, f64)>,
    last_step: u64,
    step_seconds: Option<f64>,
}

#[derive(Default)]
struct Parser {
    /// The table, and its headings after `name`.
    open: Option<(Table, Vec<String>)>,
    job: Job,
}

impl LineParser for Parser {
    fn later_cues(&self) -> &'static [&'static str] {
        &[MODEL_TIME, EXECUTABLE]
    }

    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((before, headings)) = header(line.text) {
            self.close(false, out);
            self.open = Some((Table::new(FORMAT, line, Prefix::new(before)), headings));
            return Ok(Next::Line);
        }
        if line.text.contains(ALL_RANKS) {
            self.close(false, out);
            self.job = Job::default();
        }
        self.job.read(line.text);
        let Some((table, headings)) = &mut self.open else {
            return Ok(Next::Cue);
        };
        let text = table.prefix.strip(line.text);
        if let Some((level, region)) =
            row(text, headings, self.job.working_ranks).filter(|_| line.ended)
        {
            table.row(line, level, region, out)?;
            return Ok(Next::Line);
        }
        let rule = text.trim();
        if rule.starts_with("-----") && !table.profile.regions.is_empty() {
            self.close(true, out);
            return Ok(Next::Cue);
        }
        let is_like_a_row = text.contains("s   [") || rule.starts_with("L ");
        let next = table.stray(line, text, is_like_a_row);
        if next == Next::Cue {
            self.close(false, out);
        }
        Ok(next)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(false, out);
        if self.job.ranks.is_some() {
            out.explain_absence("this ICON log has no timer report; that is printed when a run ends, if ltimer is set in run_nml");
        }
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, has_footer: bool, out: &mut Sink) {
        let Some((mut table, headings)) = self.open.take() else {
            return;
        };
        let profile = &mut table.profile;
        let mut top_level = profile.regions.iter().filter(|row| row.depth == 0);
        if !top_level.any(|row| row.name == TOTAL) {
            let has_ranks = headings.iter().any(|heading| heading.ends_with("rank"));
            profile.label = Some(
                if has_ranks {
                    "without a total"
                } else {
                    "another rank"
                }
                .into(),
            );
            profile.facts.is_aside = true;
            return table.close(out);
        }
        profile.facts.ranks = self.job.ranks.or(self.job.working_ranks);
        profile.facts.identity.started = self.job.started;
        profile.facts.simulated_days = self.job.days();
        if has_footer {
            table.close(out);
        } else {
            table.close_cut(out);
        }
    }
}

impl Job {
    fn read(&mut self, text: &str) {
        self.ranks = number_after(text, ALL_RANKS).or(self.ranks);
        if let Some((_, range)) = text.split_once(TITLE) {
            let last: Option<u32> = number_after(range, "-");
            let first = range
                .split('-')
                .next()
                .and_then(|first| first.trim().parse().ok());
            self.working_ranks = last
                .zip(first)
                .and_then(|(last, first)| last.checked_sub(first)?.checked_add(1));
        }
        if let Some((_, stamp)) = text
            .rsplit_once(" at ")
            .filter(|_| text.contains(EXECUTABLE))
        {
            self.started = stamp
                .get(..15)
                .and_then(|stamp| site_time("%Y%m%d %H%M%S", stamp));
        }
        self.read_step(text);
    }

    /// Reads `Time step: 2, model time: 2020-12-10 06:00:20.000 forecast time 00D 00H00M20S`.
    fn read_step(&mut self, text: &str) -> Option<()> {
        let step: u64 = number_after(text, "Time step:")?;
        let mut words = text.split_once(MODEL_TIME)?.1.split_whitespace();
        let (date, clock) = (words.next()?, words.next()?);
        let fraction = clock.find('.').and_then(|dot| decimal(&clock[dot..]));
        let now = day(&format!("{date}T{clock}"), "gregorian")? + fraction.unwrap_or(0.0) / DAY;
        let (first, first_day) = *self.first_step.get_or_insert((step, now));
        if step > first && self.step_seconds.is_none() {
            let milliseconds = (now - first_day) * DAY * 1e3 / (step - first) as f64;
            self.step_seconds = Some(libm::round(milliseconds) / 1e3);
        }
        self.last_step = step;
        Some(())
    }

    /// The first and the last step are always printed, and the first is already one step in.
    fn days(&self) -> Option<f64> {
        let steps = self.last_step.checked_sub(self.first_step?.0)? as f64 + 1.0;
        Some(steps * self.step_seconds? / DAY).filter(|&days| days > 0.0)
    }
}

/// What stands before the header, and its headings after `name`.
fn header(text: &str) -> Option<(&str, Vec<String>)> {
    let (start, _) = text
        .split_once("# calls")
        .filter(|(_, rest)| rest.contains(SLOWEST))?;
    let headings = text[start.len()..].replace('\t', "  ");
    let headings = headings
        .split("  ")
        .map(str::trim)
        .filter(|heading| !heading.is_empty());
    Some((
        start.trim_end().strip_suffix("name")?,
        headings.map(String::from).collect(),
    ))
}

/// A row and its level. `ranks` stand in where the table has no column for them.
fn row(text: &str, headings: &[String], ranks: Option<u32>) -> Option<(usize, Region)> {
    // A child has ` L ` before its name, and three more spaces before that for each further level.
    let level = if text.trim_start().starts_with("L ") {
        super::rows::indent(text) + 1
    } else {
        0
    };
    let text = text.trim_start();
    let text = if level > 0 { &text[2..] } else { text };
    if let Some((name, _)) = text
        .split_once("<err>")
        .filter(|_| text.contains("<still active>"))
    {
        let name = name.split("  ").next()?.trim().to_owned();
        return Some((
            level,
            Region {
                name,
                ..Region::default()
            },
        ));
    }
    let words: Vec<_> = text.split_whitespace().collect();
    let (name, figures) = words.split_at(
        words
            .len()
            .checked_sub(headings.len())
            .filter(|&name| name > 0)?,
    );
    let column = |heading: &str| Some(figures[headings.iter().position(|own| own == heading)?]);
    let seconds = |heading| decimal(column(heading)?);
    let rank = |heading| column(heading)?.trim_matches(['[', ']']).parse().ok();
    let single_call = |heading| decimal(column(heading)?.strip_suffix('s')?);
    // Only a time has a unit, which tells a row from other lines of numbers.
    column("t_max").filter(|time| time.ends_with(char::is_alphabetic))?;
    let has_ranks = column("total max rank").is_some();
    let ranks = rank("# PEs").or(ranks.filter(|_| has_ranks));
    let (min, max) = (seconds("total min (s)")?, seconds(SLOWEST)?);
    let region = Region {
        name: name.join(" "),
        calls: count(column("# calls")?)?.checked_div(ranks.unwrap_or(1).into()),
        ranks,
        // Older versions divide by ranks that never ran the timer.
        mean: seconds("total avg (s)").filter(|&mean| mean >= min),
        min: Some(min),
        max: Some(max),
        min_rank: rank("total min rank"),
        max_rank: rank("total max rank"),
        ..Region::default()
    };
    let details = Details {
        call_min: single_call("t_min"),
        call_mean: single_call("t_avg"),
        call_max: single_call("t_max"),
        ..Details::default()
    };
    Some((level, region.with(details)))
}
