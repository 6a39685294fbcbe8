//! ESMF's profiles: the summary across PETs, and the table of one PET, alone or in its log.
//!
//! Neither has a footer. Names may end in a number, so the columns come from the header.
//!
//! Written by `src/Infrastructure/Trace/src/ESMCI_Trace.C` in <https://github.com/esmf-org/esmf>.

use jiff::civil::DateTime;

use super::rows::{Prefix, Table, Words, count, indent, number_in_name, resembles_row};
use super::{Line, LineParser, Next, Reading, Sink, Spec, unix_seconds};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Profile, Region};
use crate::prelude::*;

const BADLY_NESTED: &str = "regions not properly nested";

pub(super) const SPEC: Spec = Spec {
    title: "ESMF summaries and per-PET tables",
    reading: Reading::Cued {
        cues: &["PETs", "Self", BADLY_NESTED],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[SUMMARY, ONE_PET],
    job_folders: None,
    across_files: None,
};

const SUMMARY: Format = Format(&TableSpec {
    name: "esmf-summary",
    noun: "ESMF summary",
    log_names: &["ESMF_Profile.summary"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Tree,
    total: Total::TopLevelRows,
    run_time: RunTime::Timer(SUMMARY_TIMER),
    cores: Cores::Counted {
        priority: 10,
        count: |profile| profile.regions.iter().filter_map(|region| region.pes).max(),
        description: "ESMF's summary",
    },
    cause_priority: 50,
    is_waiting: |name| connector_ends(name).is_some(),
    components: Components::Phases(PHASE_NAMES),
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

pub(super) const ONE_PET: Format = Format(&ONE_PET_SPEC);

pub(super) const ONE_PET_SPEC: TableSpec = TableSpec {
    name: "esmf-pet",
    noun: "ESMF table",
    log_names: &["PET*.ESMF_LogFile"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Tree,
    total: Total::TopLevelRows,
    run_time: RunTime::Timer(Timer {
        priority: 50,
        covers: Covers::Component,
        ..SUMMARY_TIMER
    }),
    cores: Cores::RanksOnly,
    cause_priority: 40,
    is_waiting: |name| connector_ends(name).is_some(),
    components: Components::Phases(PHASE_NAMES),
    per_rank: PerRank::Combined {
        rank_noun: "PET",
        summary: Some(SUMMARY),
    },
    segments: Segments::Follows,
    tracing: None,
};

pub(super) const SUMMARY_TIMER: Timer = Timer {
    priority: 60,
    from: TimeFrom::Total,
    description: "ESMF's top-level regions",
    includes_start_up: true,
    start_up: start_up_seconds,
    covers: Covers::Job,
};

/// NUOPC names a region for its component and phase, as in `[ATM] RunPhase1`.
const PHASE_NAMES: PhaseNames = PhaseNames {
    run_loop: &[],
    coupler: "MED",
    is_of_nuopc: true,
    counts_ranks_of: |_| None,
    owner: |name| Some(owner_and_phase(name)?.0),
    is_run_phase: |name| owner_and_phase(name).is_some_and(|(_, phase)| phase.contains("Run")),
    connector_ends,
};

fn owner_and_phase(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix('[')?.split_once(']')
}

/// The driver's phases of initialisation. They are at the top of the tree, or since ESMF 8.4 under one `[ESMF]`.
fn start_up_seconds(profile: &Profile) -> Option<f64> {
    let top = u32::from(profile.regions.first()?.name == "[ESMF]");
    let is_start_up = |region: &&Region| {
        let phase = owner_and_phase(&region.name).map_or("", |(_, phase)| phase);
        region.depth == top && phase.trim_start().starts_with("Init")
    };
    let phases = profile.regions.iter().filter(is_start_up);
    phases.filter_map(Region::slowest).reduce(|a, b| a + b)
}

/// The components that a connector such as `[MED-TO-OCN] RunPhase1` joins.
fn connector_ends(name: &str) -> Option<(&str, &str)> {
    let owner = owner_and_phase(name).map_or(name, |(owner, _)| owner);
    owner.split_once("-TO-")
}

#[derive(Clone, Copy)]
enum Layout {
    /// ESMF 8.3 added the column of PEs.
    Summary {
        has_pes: bool,
    },
    OnePet,
}

#[derive(Default)]
struct Parser {
    open: Option<(Table, Layout)>,
    /// Whether the last row ended in blanks, as ESMF's own do.
    padded: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((table, layout)) = &mut self.open {
            let text = table.prefix.strip(line.text);
            let padded = text.ends_with(' ');
            let is_whole = line.ended
                || matches!(layout, Layout::Summary { .. })
                || text
                    .trim_end()
                    .rsplit('.')
                    .next()
                    .is_some_and(|decimals| decimals.len() >= 4);
            if let Some(mut region) = row(text, *layout).filter(|_| is_whole) {
                // A last row that has lost its padding and its ending may have lost digits of its Max PET too.
                if !line.ended && !padded && self.padded && could_be_longer(&region, table) {
                    let reason = "the file ends within it or right after it";
                    out.leave_out(line.number, "this row's Max PET", reason);
                    region.max_rank = None;
                }
                self.padded = padded;
                table.row(line, indent(text), region, out)?;
                return Ok(Next::Line);
            }
        }
        if let Some(opened) = header(line, out) {
            self.close(out);
            self.open = Some(opened);
            return Ok(Next::Line);
        }
        if let Some(at) = line.text.find(BADLY_NESTED) {
            let advice = "so it gives no timings from here on; exit regions in the reverse order of entering them";
            out.warn_or_fail(
                line.number,
                format_args!("ESMF reports \"{}\", {advice}", line.text[at..].trim()),
            );
        }
        let Some((table, _)) = &mut self.open else {
            return Ok(Next::Cue);
        };
        let text = table.prefix.strip(line.text);
        let next = table.stray(line, text, resembles_row(text, 4));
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
        if let Some((mut table, _)) = self.open.take() {
            table.profile.facts.ranks = table
                .profile
                .regions
                .iter()
                .filter_map(|region| region.ranks)
                .max()
                .filter(|_| table.profile.format == SUMMARY);
            table.close(out);
        }
        self.padded = false;
    }
}

/// Whether a PET of the run has a number that begins as the region's slowest does.
fn could_be_longer(region: &Region, table: &Table) -> bool {
    let pets = table
        .profile
        .regions
        .iter()
        .filter_map(|region| region.ranks)
        .max()
        .unwrap_or(0);
    region
        .max_rank
        .is_some_and(|rank| rank > 0 && rank.saturating_mul(10) < pets)
}

fn header(line: Line<'_>, out: &Sink) -> Option<(Table, Layout)> {
    let (before, columns) = line.text.rsplit_once("Region")?;
    let columns: Vec<_> = columns
        .split_whitespace()
        .filter(|word| *word != "(s)")
        .collect();
    let layout = match columns[..] {
        [
            "PETs",
            ref pes @ ..,
            "Count",
            "Mean",
            "Min",
            "Min",
            "PET",
            "Max",
            "Max",
            "PET",
        ] if matches!(pes, [] | ["PEs"]) => Layout::Summary {
            has_pes: !pes.is_empty(),
        },
        ["Count", "Total", "Self", "Mean", "Min", "Max"] => Layout::OnePet,
        _ => return None,
    };
    let prefix = Prefix::new(before);
    let Layout::OnePet = layout else {
        return Some((Table::new(SUMMARY, line, prefix), layout));
    };
    let mut table = Table::new(ONE_PET, line, prefix);
    let in_log = table
        .prefix
        .text()
        .rsplit_once("PET")
        .and_then(|(_, number)| number.parse().ok());
    table.profile.facts.rank =
        in_log.or_else(|| number_in_name(out.origin.file_name(), "ESMF_Profile."));
    table.profile.facts.identity.ended = time_stamp(table.prefix.text());
    Some((table, layout))
}

/// The time in a PET log's `20260301 101500.123 INFO PET0`, before which a launcher may have put more.
fn time_stamp(prefix: &str) -> Option<f64> {
    const LENGTH: usize = "20260301 101500".len();
    let (before_fraction, _) = prefix.rsplit_once('.')?;
    let stamp = before_fraction.get(before_fraction.len().checked_sub(LENGTH)?..)?;
    DateTime::strptime("%Y%m%d %H%M%S", stamp)
        .ok()
        .map(unix_seconds)
}

fn row(text: &str, layout: Layout) -> Option<Region> {
    let mut words = Words(text);
    match layout {
        Layout::Summary { has_pes } => {
            // The PET is -1 when every total is zero.
            let mut extreme = || {
                Some((
                    u32::try_from(words.word()?.parse::<i64>().ok()?).ok(),
                    words.decimal()?,
                ))
            };
            let ((max_rank, max), (min_rank, min)) = (extreme()?, extreme()?);
            let mean = words.decimal()?;
            let calls = match words.word()? {
                "MULTIPLE" => None,
                calls => Some(count(calls)?),
            };
            let pes = if has_pes {
                Some(words.integer()?)
            } else {
                None
            };
            let (ranks, name) = (Some(words.integer()?), words.name()?.to_owned());
            let (mean, min, max) = (Some(mean), Some(min), Some(max));
            Some(Region {
                name,
                calls,
                ranks,
                pes,
                mean,
                min,
                max,
                min_rank,
                max_rank,
                ..Region::default()
            })
        }
        Layout::OnePet => {
            // Here Mean, Min and Max are of single calls.
            let [call_max, call_min, call_mean, own, total] = [(); 5].map(|()| words.decimal());
            let calls = Some(u64::from(words.integer()?));
            let region = Region {
                calls,
                ..Region::of_one_rank(words.name()?, Some(total?))
            };
            // ESMF works Self out in unsigned numbers, so a hair below zero comes out as centuries.
            let stated_self = Some(own?).filter(|&own| Some(own) <= total);
            let (call_max, call_min, call_mean) =
                (Some(call_max?), Some(call_min?), Some(call_mean?));
            Some(region.with(Details {
                stated_self,
                call_mean,
                call_min,
                call_max,
                ..Details::default()
            }))
        }
    }
}
