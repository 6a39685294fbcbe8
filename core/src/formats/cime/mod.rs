//! The timing summary of CESM, E3SM and NorESM.
//!
//! The regions are its `Run Time` rows, each a component's slowest rank. Components that share ranks run in turn
//! and the others side by side, so the rows do not add up to `TOT`.
//!
//! Written by `CIME/get_timing.py` in <https://github.com/ESMCI/cime>.

mod length;

use jiff::civil::DateTime;

use self::length::Length;
use super::rows::{Prefix, Table, decimal};
use super::{Line, LineParser, Next, Reading, Sink, Spec, unix_seconds};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{Beginning, ComponentLayout, Region};
use crate::prelude::*;

const TOTAL: &str = "TOT";
/// The last row, in all but the oldest files.
const WAITING: &str = "CPL COMM";
const TITLE: &str = "TIMING PROFILE";
/// People paste parts of the file, so these lines open a table too. Each has a cue, and begins with the word beside it.
const OTHER_OPENINGS: [(&str, &str); 5] = [
    ("Case        :", "Case"),
    (", stop_n =", "stop"),
    (" for ocean)", "run"),
    ("comp_pes", "component"),
    ("TOT Run Time", "TOT"),
];

pub(super) const SPEC: Spec = Spec {
    title: "CIME timing summaries",
    reading: Reading::Cued {
        cues: &[
            TITLE,
            OTHER_OPENINGS[0].0,
            OTHER_OPENINGS[1].0,
            OTHER_OPENINGS[2].0,
            OTHER_OPENINGS[3].0,
            OTHER_OPENINGS[4].0,
        ],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

pub(super) const FORMAT: Format = Format(&TableSpec {
    name: "cime",
    noun: "CIME timing summary",
    log_names: &[
        "timing/cesm_timing.*",
        "timing/e3sm_timing.*",
        // The members of an ensemble are numbered from 0001.
        "timing/cesm_timing_0*",
        "timing/e3sm_timing_0*",
    ],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Disjoint,
    total: Total::Row(TOTAL),
    run_time: RunTime::Timer(Timer {
        priority: 70,
        from: TimeFrom::Total,
        description: "CIME's TOT, without start-up",
        includes_start_up: false,
        start_up: |profile| profile.facts.init_seconds,
        covers: Covers::Job,
    }),
    cores: Cores::Counted {
        priority: 20,
        count: |profile| profile.facts.cores,
        description: "CIME's count",
    },
    cause_priority: 20,
    is_waiting: |name| name == WAITING,
    components: Components::Layout { coupler: "CPL" },
    per_rank: PerRank::Separate,
    segments: Segments::OnePerFile,
    tracing: None,
});

#[derive(Default)]
struct Parser {
    table: Option<Table>,
    length: Length,
    /// Whether it has said anything that only CIME would.
    is_cime: bool,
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
        let is_between_tables = self
            .table
            .as_ref()
            .is_none_or(|table| table.profile.region(TOTAL).is_some());
        if is_between_tables && let Some(before) = before_other_opening(line.text) {
            self.close(out);
            self.table = Some(Table::new(FORMAT, line, Prefix::new(before)));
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
        let stated = (!value.is_empty()).then(|| value.to_owned());
        let seconds = value
            .split_once("seconds")
            .and_then(|(seconds, _)| decimal(seconds));
        match key.as_str() {
            "Case" => facts.identity.case = stated,
            "Machine" => facts.identity.machine = stated,
            "LID" => {
                let stamp = value.rsplit('.').next().unwrap_or(value);
                let stamp = DateTime::strptime("%y%m%d-%H%M%S", stamp);
                facts.identity.job = stated;
                facts.identity.started = stamp.ok().map(unix_seconds);
            }
            "run type" => facts.identity.beginning = beginning(value),
            "Init Time" => facts.init_seconds = seconds,
            "pe count for cost estimate" => facts.cores = value.parse().ok(),
            "mpi tasks per node" | "pes per node" => facts.node_size = value.parse().ok(),
            "grid" => facts.grid = stated,
            "compset" => facts.models = stated,
            "stop option" => self.length.read_stop_option(value),
            "run length" => self.length.read_printed(line.number, value),
            "TOT Run Time" => self.length.read_total(value),
            _ => facts.layout.extend(component(text)),
        }
        self.is_cime |= key == "Caseroot" || key == "run length" && value.contains("for ocean");

        let name = key.strip_suffix(" Run Time").or(key
            .strip_suffix(" Time")
            .filter(|name| name.ends_with("COMM")));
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
                && profile.region(WAITING).is_none()
                && profile
                    .regions
                    .last()
                    .is_some_and(|last| last.line >= Some(last_line - 1))
        });
        match self.take_table(out) {
            // Its job is a segment of some run, which is incomplete without its figures.
            Some(Table { mut profile, .. })
                if profile.regions.is_empty() && profile.facts.identity.job.is_some() =>
            {
                out.warn(
                    last_line,
                    ReadingProblem::FileCutShort {
                        reason: "it ends before its Run Time rows",
                    },
                );
                profile.facts.cut_short = true;
                out.content.profiles.push(profile);
            }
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

/// What stands before one of the [`OTHER_OPENINGS`].
fn before_other_opening(line: &str) -> Option<&str> {
    let (_, first_word) = OTHER_OPENINGS.iter().find(|(cue, _)| line.contains(cue))?;
    Some(line.split_once(first_word)?.0)
}

/// Reads `startup, continue_run = FALSE (inittype = TRUE)`. A branch or a hybrid run begins a run of its own too.
fn beginning(run_type: &str) -> Option<Beginning> {
    let (_, value) = run_type.split_once("continue_run")?;
    match value.trim_start_matches([' ', '\t', '=']).chars().next()? {
        'T' | 't' => Some(Beginning::Restart),
        'F' | 'f' => Some(Beginning::ColdStart),
        _ => None,
    }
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
