//! GPTL's summary across ranks, in CIME's dialect and in GPTL's own.
//!
//! The table is flat, and its `wallmax` and `wallmin` are of single threads.
//!
//! Written by `src/pr_summary.c` in <https://github.com/jmrosinski/GPTL>, and by
//! `CIME/non_py/src/timing/gptl.c` in <https://github.com/ESMCI/cime>.

use super::rows::{Prefix, Table, Words, count, decimal, resembles_row};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Region};
use crate::prelude::*;

const BANNERS: [&str; 2] = ["GLOBAL STATISTICS (", "Total ranks in communicator="];

pub(super) const SPEC: Spec = Spec {
    title: "GPTL summaries",
    reading: Reading::Cued {
        cues: &["wallmax", BANNERS[0], BANNERS[1]],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "gptl-summary",
    noun: "GPTL summary",
    log_names: &["timing.summary", "timing/model_timing_stats"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::RunTime,
    run_time: RunTime::Timer(Timer {
        priority: 45,
        from: TimeFrom::Row(RUN_LOOP),
        description: "the coupler's run loop, without start-up",
        includes_start_up: false,
        start_up: |profile| profile.slowest_in(&["CPL:INIT", "DRIVER_INIT"]),
        covers: Covers::Job,
    }),
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::Phases(PhaseNames {
        run_loop: RUN_LOOP,
        coupler: COUPLER,
        is_of_nuopc: false,
        owner,
        // The ocean's ranks enter `CPL:RUN` too.
        counts_ranks_of: |name| (coupler_timer(name)? == "FRACSET").then_some(COUPLER),
        is_run_phase: |name| owner(name).is_some(),
        connector_ends,
    }),
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

/// The timers of CIME's coupler begin with `CPL:`, and before CESM 1.3 with `DRIVER_`. They are set in
/// `driver-mct/main/cime_comp_mod.F90` of <https://github.com/E3SM-Project/E3SM>.
const RUN_LOOP: &[&str] = &["CPL:RUN_LOOP", "DRIVER_RUN_LOOP"];
const COUPLER: &str = "CPL";
/// Each component, and its letter in the names of the timers of its exchanges with the coupler.
const COMPONENTS: [(&str, &str); 8] = [
    ("ATM", "A"),
    ("LND", "L"),
    ("ICE", "I"),
    ("OCN", "O"),
    ("ROF", "R"),
    ("GLC", "G"),
    ("WAV", "W"),
    ("IAC", "Z"),
];

fn coupler_timer(name: &str) -> Option<&str> {
    name.strip_prefix("CPL:")
        .or_else(|| name.strip_prefix("DRIVER_"))
}

/// The component that a timer such as `CPL:ATM_RUN` runs, or the name of an exchange such as `C2A`.
fn owner(name: &str) -> Option<&str> {
    match coupler_timer(name)? {
        "RUN" | "CPL_RUN" => Some(COUPLER),
        // A T marks the ocean's timers where it is coupled tightly.
        "OCNT_RUN" => Some("OCN"),
        exchange if connector_ends(name).is_some() => Some(exchange),
        timer => {
            let class = timer.strip_suffix("_RUN")?;
            let is_known = COMPONENTS.iter().any(|(known, _)| *known == class);
            is_known.then_some(class)
        }
    }
}

/// The two ends of an exchange such as `CPL:C2O` or `CPL:O2CT`.
fn connector_ends(name: &str) -> Option<(&str, &str)> {
    let component = |letter: &str| {
        let found = COMPONENTS.iter().find(|(_, own)| *own == letter);
        found.map(|(class, _)| *class)
    };
    match coupler_timer(name)?.split_once('2')? {
        ("C", letter) => Some((COUPLER, component(letter)?)),
        (letter, "C" | "CT") => Some((component(letter)?, COUPLER)),
        _ => None,
    }
}

#[derive(Default)]
struct Parser {
    /// The table, and the headings between `name` and `wallmax`.
    open: Option<(Table, Vec<String>)>,
    ranks: Option<u32>,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((before, columns)) = header(line.text) {
            self.close(out);
            let mut table = Table::new(FORMAT, line, Prefix::new(before));
            table.profile.facts.ranks = self.ranks.take();
            self.open = Some((table, columns));
        } else if let Some((_, after)) = BANNERS
            .iter()
            .find_map(|banner| line.text.split_once(banner))
        {
            self.ranks = after
                .split_whitespace()
                .next()
                .and_then(|ranks| ranks.parse().ok());
        } else if let Some((table, columns)) = &mut self.open {
            let text = table.prefix.strip(line.text);
            if let Some(region) = text
                .match_indices('(')
                .find_map(|(at, _)| row(&text[..at], &text[at + 1..], columns))
            {
                table.row(line, 0, region, out)?;
            } else if let Some((name, _)) = text.split_once("NOT PRINTED") {
                let figure = format!("the time of {}", name.trim());
                out.leave_out(line.number, figure, "its timer was still running");
                table.row(
                    line,
                    0,
                    Region {
                        name: name.trim().to_owned(),
                        ..Region::default()
                    },
                    out,
                )?;
            } else {
                let like_a_row =
                    resembles_row(text, 3) && text.contains('(') || text.starts_with('"');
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
        if let Some((mut table, _)) = self.open.take() {
            let most = table
                .profile
                .regions
                .iter()
                .filter_map(|region| region.ranks)
                .max();
            table.profile.facts.ranks = table.profile.facts.ranks.or(most);
            table.close(out);
        }
    }
}

fn header(line: &str) -> Option<(&str, Vec<String>)> {
    let (before, columns) = line
        .split_once("wallmax")
        .filter(|(_, after)| after.contains("wallmin"))?
        .0
        .rsplit_once("name")?;
    let columns: Vec<_> = columns.split_whitespace().map(String::from).collect();
    columns
        .iter()
        .any(|column| column == "count" || column == "ncalls")
        .then_some((before, columns))
}

/// Reads a row that is split at the bracket after `wallmax`. Names hold brackets too, and counters may follow.
fn row(left: &str, right: &str, columns: &[String]) -> Option<Region> {
    let rank = |inside: &str| {
        inside
            .split_whitespace()
            .next()?
            .parse::<i64>()
            .ok()
            .map(|rank| u32::try_from(rank).ok())
    };
    let (inside, right) = right.split_once(')')?;
    let (min, right) = right.split_once('(')?;
    let (max_rank, min, min_rank) = (
        rank(inside)?,
        decimal(min)?,
        rank(right.split_once(')')?.0)?,
    );

    let mut words = Words(left);
    let max = words.decimal()?;
    let (mut region, mut details) = (Region::default(), Details::default());
    let (mut calls, mut total) = (None, None);
    for column in columns.iter().rev() {
        match column.as_str() {
            "processes" | "nranks" => region.ranks = Some(words.integer()?),
            "threads" => details.threads = Some(words.integer()?),
            "count" | "ncalls" => calls = Some(count(words.word()?)?),
            "walltotal" => total = Some(words.decimal()?),
            "mean_time" => region.mean = Some(words.decimal()?),
            "std_dev" => details.std_dev = decimal(words.word()?),
            _ => {
                words.word()?;
            }
        }
    }
    let name = words.name()?;
    region.name = name
        .strip_prefix('"')
        .and_then(|name| name.strip_suffix('"'))
        .unwrap_or(name)
        .to_owned();
    // A timer that was running when the table was written has zeros that are not measurements.
    if region.ranks == Some(0) {
        return Some(Region {
            name: region.name,
            ..Region::default()
        });
    }
    let each = |sum: f64, parts: Option<u32>| {
        parts
            .filter(|&parts| parts > 0)
            .map(|parts| sum / f64::from(parts))
    };
    region.calls = calls
        .and_then(|calls| each(calls as f64, region.ranks))
        .map(|calls| libm::round(calls) as u64);
    region.mean = region
        .mean
        .or(total.and_then(|total| each(total, details.threads.or(region.ranks))));
    Some(
        Region {
            min: Some(min),
            max: Some(max),
            min_rank,
            max_rank,
            ..region
        }
        .with(details),
    )
}
