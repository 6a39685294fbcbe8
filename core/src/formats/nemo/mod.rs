//! NEMO's `timing.output`. Its headings tell the two layouts apart, since 4.2 still calls itself 4.0.
//!
//! No version records which section lies within which.
//!
//! Written by `timing.F90` in <https://forge.nemo-ocean.eu/nemo/nemo>.

mod exclusive;
mod inclusive;

use super::rows::{Prefix, Table};
use super::times::site_time;
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::Region;
use crate::model::format::*;
use crate::prelude::*;

const TITLE: &str = "Timing Informations";
const STARTED: &str = "Timing started on";
/// A report within other output has ended after this many lines that are none of its own.
const MAX_FOREIGN_LINES: u32 = 10_000;

pub(super) const SPEC: Spec = Spec {
    title: "NEMO's timing.output",
    reading: Reading::Cued {
        cues: &[TITLE],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "nemo",
    noun: "NEMO timing report",
    log_names: &["timing.output"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Stated,
    run_time: RunTime::Timer(Timer {
        priority: 30,
        from: TimeFrom::Stated,
        description: "NEMO's elapsed time",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Component,
    }),
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

/// What a line was to the reader of one layout.
enum Found {
    /// A row of the table that is kept.
    Row(Region),
    /// A line that stands where such a row should, and cannot be read.
    DamagedRow,
    Own,
    Foreign,
}

struct Report {
    table: Table,
    exclusive: exclusive::Report,
    inclusive: inclusive::Report,
    foreign_lines: u32,
}

#[derive(Default)]
struct Parser(Option<Report>);

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((before, _)) = line.text.split_once(TITLE) {
            self.close(out);
            self.0 = Some(Report {
                table: Table::new(FORMAT, line, Prefix::new(before)),
                exclusive: exclusive::Report::default(),
                inclusive: inclusive::Report::default(),
                foreign_lines: 0,
            });
        }
        let Some(report) = &mut self.0 else {
            return Ok(Next::Cue);
        };
        let table = &mut report.table;
        let text = table.prefix.strip(line.text).trim();
        if let Some((stamp, _)) = text
            .strip_prefix(STARTED)
            .and_then(|rest| rest.split_once("MET"))
        {
            table.profile.facts.identity.started = site_time("%d/%m/%Y at %H:%M:%S", stamp);
        }
        let found = match report.inclusive.read(text) {
            Found::Foreign => report.exclusive.read(text),
            found => found,
        };
        report.foreign_lines = if matches!(found, Found::Foreign) {
            report.foreign_lines + 1
        } else {
            0
        };
        match found {
            Found::Row(region) if line.ended => table.row(line, 0, region, out)?,
            Found::Row(_) | Found::DamagedRow => drop(table.stray(line, text, true)),
            Found::Own | Found::Foreign => {}
        }
        if report.foreign_lines < MAX_FOREIGN_LINES {
            return Ok(Next::Line);
        }
        self.close(out);
        Ok(Next::Cue)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(out);
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, out: &mut Sink) {
        let Some(Report {
            mut table,
            exclusive,
            inclusive,
            ..
        }) = self.0.take()
        else {
            return;
        };
        if table.profile.regions.is_empty() {
            return out
                .explain_absence("this NEMO report has no table; that is written when a run ends");
        }
        let is_whole = if inclusive.has_begun() {
            inclusive.complete(&mut table.profile)
        } else {
            exclusive.complete(&mut table.profile)
        };
        if is_whole {
            table.close(out);
        } else {
            table.close_cut(out);
        }
    }
}
