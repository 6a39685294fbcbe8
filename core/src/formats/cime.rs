//! The timing summary of CESM, E3SM and NorESM.
//!
//! The regions are its `Run Time` rows, each a component's slowest rank. Components that share ranks run in turn
//! and the others side by side, so the rows do not add up to `TOT`.
//!
//! Written by `CIME/get_timing.py` in <https://github.com/ESMCI/cime>.

use jiff::civil::DateTime;

use super::rows::{Prefix, Table, decimal};
use super::{Line, LineParser, Next, Reading, Sink, Spec, unix_seconds};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{ComponentLayout, Region};
use crate::prelude::*;

const TOTAL: &str = "TOT";
const TITLE: &str = "TIMING PROFILE";
/// Lengths that differ by less than this part are the same but for rounding.
const ROUNDING: f64 = 1e-4;

pub(super) const SPEC: Spec = Spec {
    title: "CIME timing summaries",
    reading: Reading::Cued {
        cues: &[TITLE],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "cime",
    noun: "CIME timing summary",
    log_names: &["timing/cesm_timing.*", "timing/e3sm_timing.*"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Disjoint,
    total: Total::Row(TOTAL),
    run_time: RunTime::Timer(Timer {
        priority: 70,
        from: TimeFrom::Total,
        description: "CIME's TOT, without start-up",
        includes_start_up: false,
        once_in_a_run: false,
    }),
    cores: Cores::Counted {
        priority: 20,
        count: |profile| profile.facts.cores,
        description: "CIME's costed count",
    },
    cause_priority: 20,
    is_waiting: |name| name == "CPL COMM",
    components: Components::Layout,
    per_rank: PerRank::Separate,
    segments: Segments::OnePerFile,
});

#[derive(Default)]
struct Parser {
    table: Option<Table>,
    length: Length,
    /// Whether it has said anything that only CIME would.
    is_cime: bool,
}

/// What the header says of the model time.
#[derive(Default)]
struct Length {
    /// The printed run length in days, with its line.
    printed: Option<(u64, f64)>,
    ocean: Option<f64>,
    /// What `stop_option` and `stop_n` ask for, where their unit has a fixed length.
    asked: Option<f64>,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((before, _)) = line
            .text
            .split_once("----")
            .filter(|(_, title)| title.contains(TITLE))
        {
            self.close(out);
            self.table = Some(Table::new(FORMAT, line, Prefix::new(before)));
            return Ok(Next::Line);
        }
        let Some(table) = &mut self.table else {
            return Ok(Next::Cue);
        };
        let text = table.prefix.strip(line.text);
        let facts = &mut table.profile.facts;
        let (key, value) = text
            .split_once(':')
            .map_or(("", ""), |(key, value)| (key.trim(), value.trim()));
        let key = key
            .split([' ', '\t', '_'])
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        match key.as_str() {
            "LID" if !value.is_empty() => {
                let stamp =
                    DateTime::strptime("%y%m%d-%H%M%S", value.rsplit('.').next().unwrap_or(value));
                facts.job = Some(value.to_owned());
                facts.started = stamp.ok().map(unix_seconds);
            }
            "pe count for cost estimate" => facts.cores = value.parse().ok(),
            "stop option" => self.length.asked = asked_days(value),
            "run length" => self.length.read(line.number, value),
            _ => facts.layout.extend(component(text)),
        }
        self.is_cime |= self.length.printed.is_some() || key == "Caseroot";

        let name = key.strip_suffix(" Run Time").or(key
            .strip_suffix(" Time")
            .filter(|name| name.ends_with("COMM")));
        let seconds = value
            .split_once("seconds")
            .and_then(|(seconds, _)| decimal(seconds));
        if let Some((name, seconds)) = name
            .filter(|name| *name != "Estimated Ocn Init")
            .zip(seconds)
        {
            let region = region(name, seconds, &facts.layout);
            table.row(line, 0, region, out)?;
            return Ok(Next::Line);
        }
        let next = table.stray(line, text, name.is_some() && seconds.is_none());
        if next == Next::Cue || key == "NOTE" {
            self.close(out);
            return Ok(Next::Cue);
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        let stops_early = self.table.as_ref().is_some_and(|Table { profile, .. }| {
            let lacks_a_row = profile
                .facts
                .layout
                .iter()
                .any(|component| profile.region(&component.name).is_none());
            lacks_a_row
                && profile
                    .regions
                    .last()
                    .is_some_and(|last| last.line >= Some(last_line - 1))
        });
        match self.take_table(out) {
            Some(table) if stops_early => table.close_cut(out),
            Some(table) => table.close(out),
            None => {}
        }
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, out: &mut Sink) {
        if let Some(table) = self.take_table(out) {
            table.close(out);
        }
    }

    /// The table with its facts completed, unless its title was some other program's.
    fn take_table(&mut self, out: &mut Sink) -> Option<Table> {
        let Self {
            table,
            length,
            is_cime,
        } = core::mem::take(self);
        let mut table = table.filter(|table| is_cime || !table.profile.regions.is_empty())?;
        table.profile.facts.simulated_days = length.days(out);
        table.profile.facts.ranks = all_ranks(&table.profile.facts.layout);
        Some(table)
    }
}

impl Length {
    /// Reads `2 days (1.998 for ocean)`.
    fn read(&mut self, line: u64, value: &str) {
        let first_number = |text: &str| text.split_whitespace().next().and_then(decimal);
        self.printed = first_number(value).map(|days| (line, days));
        self.ocean = value
            .split_once('(')
            .and_then(|(_, ocean)| first_number(ocean));
    }

    /// CIME derives the length from a rounded count of steps and then drops the fraction, so it can be up to a day
    /// short. The ocean's figure keeps the fraction; that it is lower is normal, since the ocean starts late.
    fn days(&self, out: &mut Sink) -> Option<f64> {
        let (line, printed) = self.printed?;
        let whole = |days: f64, slack: f64| {
            Some(libm::round(days)).filter(|whole| (whole - days).abs() <= slack && *whole > 0.0)
        };
        let printed = whole(printed, printed * ROUNDING).unwrap_or(printed);
        let was_dropped =
            |days: &f64| *days > printed * (1.0 + ROUNDING) && *days <= printed + 1.0 + ROUNDING;
        let asked = self.asked.filter(was_dropped);
        let days = match self.ocean.filter(|&ocean| ocean > 0.0) {
            Some(ocean) if was_dropped(&ocean) => asked.or(whole(ocean, 0.05)).unwrap_or(ocean),
            None => asked.unwrap_or(printed),
            Some(_) => printed,
        };
        if days != printed {
            out.warn(
                line,
                ReadingProblem::LengthCorrected {
                    printed,
                    actual: days,
                },
            );
        } else if let Some(asked) = asked {
            out.warn(line, ReadingProblem::LengthInDoubt { printed, asked });
        }
        Some(days).filter(|&days| days > 0.0)
    }
}

/// Reads `ndays, stop_n = 2`.
fn asked_days(value: &str) -> Option<f64> {
    let (unit, count) = value.split_once(',')?;
    let days_in_unit = match unit.trim().trim_end_matches('s') {
        "nsecond" => 1.0 / 86_400.0,
        "nminute" => 1.0 / 1440.0,
        "nhour" => 1.0 / 24.0,
        "nday" => 1.0,
        "nyear" => 365.0,
        _ => return None,
    };
    Some(decimal(count.split_once('=')?.1)? * days_in_unit)
}

/// Reads `atm = cam  PEs  first-rank  tasks x threads  instances (stride)`. The oldest files have no instances.
fn component(text: &str) -> Option<ComponentLayout> {
    let words: Vec<_> = text
        .split([' ', '\t', '(', ')'])
        .filter(|word| !word.is_empty())
        .take(12)
        .collect();
    let [
        name,
        "=",
        model,
        _,
        first_rank,
        tasks,
        "x",
        threads,
        ..,
        stride,
    ] = words[..]
    else {
        return None;
    };
    Some(ComponentLayout {
        name: name.to_uppercase(),
        model: model.to_owned(),
        first_rank: first_rank.parse().ok()?,
        tasks: tasks.parse().ok()?,
        threads: threads.parse().ok()?,
        stride: stride.parse().ok()?,
    })
}

fn all_ranks(layout: &[ComponentLayout]) -> Option<u32> {
    let end = |each: &ComponentLayout| {
        each.tasks
            .checked_sub(1)?
            .checked_mul(each.stride)?
            .checked_add(each.first_rank)?
            .checked_add(1)
    };
    layout.iter().filter_map(end).max()
}

fn region(name: &str, seconds: f64, layout: &[ComponentLayout]) -> Region {
    let class = name.split(' ').next().unwrap_or(name);
    let own = layout
        .iter()
        .find(|component| component.name == class)
        .map(|component| component.tasks);
    let ranks = if name == TOTAL {
        all_ranks(layout)
    } else {
        own
    };
    Region {
        name: name.to_owned(),
        ranks,
        max: Some(seconds),
        ..Region::default()
    }
}
