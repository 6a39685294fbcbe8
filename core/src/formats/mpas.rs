//! The timers at the end of an MPAS log.
//!
//! `total` is the slowest rank's time and `par_eff` the mean's part of that, to two decimals. The other times are of single calls.
//!
//! Written by `src/framework/mpas_timer.F` in <https://github.com/MPAS-Dev/MPAS-Model>.

use super::rows::{Prefix, Table, Words, count, decimal, number_after, resembles_row};
use super::times::{Steps, site_time};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Region};
use crate::prelude::*;

const OPENING: &str = "Output Log File for task";
const OPENED: &str = "Opened at 2";
const STEP: &str = "Begin timestep";
const HEADER: &str = "timer_name";

pub(super) const SPEC: Spec = Spec {
    title: "MPAS timers",
    reading: Reading::Cued {
        cues: &[OPENING, HEADER],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "mpas",
    noun: "table of MPAS timers",
    log_names: &["log.*.0000.out"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Tree,
    total: Total::Row("total time"),
    run_time: RunTime::Timer(Timer {
        priority: 35,
        from: TimeFrom::Total,
        description: "MPAS's total time",
        includes_start_up: true,
        start_up: |profile| profile.slowest_in(&["initialize"]),
        covers: Covers::Component,
    }),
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
    table: Option<Table>,
    ranks: Option<u32>,
    started: Option<f64>,
    steps: Steps,
}

impl LineParser for Parser {
    fn later_cues(&self) -> &'static [&'static str] {
        &[OPENED, STEP]
    }

    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((_, after)) = line.text.split_once(OPENING) {
            self.close(out);
            *self = Self {
                ranks: number_after(after, "of"),
                ..Self::default()
            };
        } else if let Some(at) = line.text.find(OPENED) {
            self.started = site_time("Opened at %Y/%m/%d %H:%M:%S", &line.text[at..]);
        } else if let Some((_, date)) = line.text.split_once(STEP) {
            self.steps.add(date.trim());
        } else if let Some((before, _)) = line
            .text
            .split_once(HEADER)
            .filter(|(_, rest)| rest.contains("par_eff"))
        {
            self.close(out);
            self.table = Some(Table::new(FORMAT, line, Prefix::new(before)));
            return Ok(Next::Line);
        }
        let Some(table) = &mut self.table else {
            return Ok(Next::Cue);
        };
        let text = table.prefix.strip(line.text);
        if let Some((level, region)) =
            row(text, self.ranks).filter(|_| line.ended || has_last_digit(text))
        {
            table.row(line, level, region, out)?;
            return Ok(Next::Line);
        }
        let is_footer = text.trim().starts_with("-----");
        if is_footer || table.stray(line, text, resembles_row(text, 5)) == Next::Cue {
            self.close(out);
            return Ok(Next::Cue);
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(out);
        if self.ranks.is_some() {
            out.explain_absence("this MPAS log has no timers; they are printed when a run ends, in the log of task 0");
        }
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, out: &mut Sink) {
        let Some(mut table) = self.table.take() else {
            return;
        };
        let facts = &mut table.profile.facts;
        facts.ranks = self.ranks;
        facts.identity.started = self.started;
        facts.simulated_days = core::mem::take(&mut self.steps).days_if_beginnings();
        table.close(out);
    }
}

fn has_last_digit(row: &str) -> bool {
    row.trim_end()
        .rsplit('.')
        .next()
        .is_some_and(|decimals| decimals.len() == 2)
}

/// A row, and its level from 0.
fn row(text: &str, ranks: Option<u32>) -> Option<(usize, Region)> {
    let mut words = Words(text);
    let efficiency = words.decimal()?;
    // The two percentages overflow under a parent that took no time.
    words.word()?;
    words.word()?;
    let details = Details {
        call_mean: Some(words.decimal()?),
        call_max: Some(words.decimal()?),
        call_min: Some(words.decimal()?),
        ..Details::default()
    };
    let calls = count(words.word()?);
    let slowest = decimal(words.word()?)?;
    let (level, name) = words.name()?.split_once([' ', '\t'])?;
    let region = Region {
        name: name.trim().to_owned(),
        calls,
        ranks,
        mean: Some(slowest * efficiency),
        max: Some(slowest),
        ..Region::default()
    };
    Some((
        level.parse::<usize>().ok()?.checked_sub(1)?,
        region.with(details),
    ))
}
