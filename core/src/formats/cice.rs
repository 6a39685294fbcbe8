//! The timers of CICE 4 to 6.
//!
//! A timer's line has the slowest task's time. Statistics may follow by "node", which means task, and by block.
//!
//! Written by `ice_timers.F90` in <https://github.com/CICE-Consortium/CICE>.

use super::rows::{Prefix, Table, decimal};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::Region;
use crate::model::format::*;
use crate::prelude::*;

const TIME_WIDTH: usize = 11;

pub(super) const SPEC: Spec = Spec {
    title: "CICE timers",
    reading: Reading::Cued {
        cues: &["Timer ", "Timer\t"],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "cice",
    noun: "table of CICE timers",
    log_names: &["ice_diag.d", "ice.log"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row("Total"),
    run_time: RunTime::Timer(Timer {
        priority: 20,
        from: TimeFrom::Total,
        description: "CICE's Total",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Part,
    }),
    cores: Cores::RanksOnly,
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
    last_id: u32,
    /// The last timer's statistics by task are being read.
    in_statistics: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        let entry = entry(line.text);
        if let Some((id, region)) = entry.and_then(|(id, rest)| Some((id, timer(rest)?))) {
            // Ids rise through a table, so a lower one begins the next.
            if id <= self.last_id {
                self.close(out);
            }
            self.last_id = id;
            self.in_statistics = false;
            let table = self
                .table
                .get_or_insert_with(|| Table::new(FORMAT, line, Prefix::default()));
            table.row(line, 0, region, out)?;
            return Ok(Next::Line);
        }
        let Some(table) = &mut self.table else {
            return Ok(Next::Cue);
        };
        if let Some((label, seconds)) = statistic(line.text) {
            self.in_statistics =
                label.contains("(node)") || self.in_statistics && !label.contains("(block)");
            if let Some(region) = table
                .profile
                .regions
                .last_mut()
                .filter(|_| self.in_statistics)
            {
                match label.trim_end() {
                    label if label.ends_with("min") => region.min = seconds,
                    label if label.ends_with("mean") => {
                        region.mean = seconds;
                        self.in_statistics = false;
                    }
                    _ => {}
                }
            }
            return Ok(Next::Line);
        }
        let next = table.stray(
            line,
            line.text,
            entry.is_some() || line.text.contains("Timer stats"),
        );
        if next == Next::Cue {
            self.close(out);
        }
        Ok(next)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(out);
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, out: &mut Sink) {
        match self.table.take() {
            Some(table) if self.in_statistics => table.close_cut(out),
            Some(table) => table.close(out),
            None => {}
        }
    }
}

/// A timer's id, and the rest of its line.
fn entry(line: &str) -> Option<(u32, &str)> {
    let (id, rest) = line.split_once("Timer")?.1.split_once(':')?;
    Some((id.trim().parse().ok()?, rest))
}

fn timer(rest: &str) -> Option<Region> {
    let text = rest.trim_end().strip_suffix("seconds")?.trim_end();
    // The time touches the name once it fills its field.
    let start = text
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '*')
        .len();
    let (name, time) = text.split_at(start.max(text.len().saturating_sub(TIME_WIDTH)));
    let name = Some(name.trim())
        .filter(|name| !name.is_empty())?
        .to_owned();
    Some(Region {
        name,
        max: seconds(time)?,
        ..Region::default()
    })
}

/// What stands before the `=` of a line of statistics, and its time.
fn statistic(line: &str) -> Option<(&str, Option<f64>)> {
    let (label, time) = line.trim_end().strip_suffix("seconds")?.rsplit_once('=')?;
    ["min", "max", "mean"]
        .iter()
        .any(|word| label.trim_end().ends_with(word))
        .then_some((label, seconds(time.trim())?))
}

/// A time, which is unknown if it overflowed into stars.
fn seconds(field: &str) -> Option<Option<f64>> {
    if field.starts_with('*') {
        Some(None)
    } else {
        decimal(field).filter(|_| field.contains('.')).map(Some)
    }
}
