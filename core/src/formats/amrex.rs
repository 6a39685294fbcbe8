//! The report of AMReX's TinyProfiler: a table of exclusive times, and then one of inclusive times with the same names.
//!
//! The blocks for single regions and the tables of memory that follow are passed over.
//!
//! Written by `Src/Base/AMReX_TinyProfiler.cpp` in <https://github.com/AMReX-Codes/amrex>.

use super::rows::{Prefix, Table, Words, count, decimal, number_after};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Details, Region};
use crate::prelude::*;

const TITLE: &str = "TinyProfiler total time";
const RANKS: &str = "MPI initialized with";
/// It stands for the smallest timers, which are not the same in the two tables.
const REST: &str = "Other";

pub(super) const SPEC: Spec = Spec {
    title: "AMReX TinyProfiler reports",
    reading: Reading::Cued {
        cues: &[TITLE, RANKS],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "amrex",
    noun: "TinyProfiler report",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Stated,
    run_time: RunTime::Timer(Timer {
        priority: 35,
        from: TimeFrom::Stated,
        description: "TinyProfiler's total time",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Job,
    }),
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

struct Report {
    table: Table,
    /// Each name's mean exclusive time.
    exclusive: BTreeMap<String, f64>,
    is_inclusive: bool,
}

#[derive(Default)]
struct Parser {
    report: Option<Report>,
    ranks: Option<u32>,
    /// Where the last report of this job is among the file's tables.
    earlier: Option<usize>,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some(ranks) = number_after(line.text, RANKS) {
            self.close(false, out);
            (self.ranks, self.earlier) = (Some(ranks), None);
        } else if let Some((before, times)) = line.text.split_once(TITLE) {
            self.close(false, out);
            let mut table = Table::new(FORMAT, line, Prefix::new(before));
            table.profile.facts.seconds = times.rsplit("...").next().and_then(decimal);
            table.profile.facts.ranks = self.ranks;
            self.report = Some(Report {
                table,
                exclusive: BTreeMap::new(),
                is_inclusive: false,
            });
            return Ok(Next::Line);
        }
        let Some(Report {
            table,
            exclusive,
            is_inclusive,
        }) = &mut self.report
        else {
            return Ok(Next::Cue);
        };
        let text = table.prefix.strip(line.text);
        match row(text, self.ranks) {
            Some(region) if *is_inclusive => {
                let stated_self = exclusive
                    .get(&region.name)
                    .copied()
                    .filter(|_| region.name != REST);
                let details = Details {
                    stated_self,
                    ..Details::default()
                };
                table.row(line, 0, region.with(details), out)?;
            }
            Some(region) => exclusive.extend(region.mean.map(|mean| (region.name, mean))),
            None if text.contains("Incl. Min") => *is_inclusive = true,
            None => {
                let is_footer =
                    text.trim().starts_with("-----") && !table.profile.regions.is_empty();
                if is_footer
                    || table.stray(line, text, *is_inclusive && text.trim_end().ends_with('%'))
                        == Next::Cue
                {
                    self.close(is_footer, out);
                    return Ok(Next::Cue);
                }
            }
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.close(false, out);
        Ok(())
    }
}

impl Parser {
    fn close(&mut self, has_footer: bool, out: &mut Sink) {
        let Some(Report { table, .. }) = self.report.take() else {
            return;
        };
        if !has_footer {
            return table.close_cut(out);
        }
        // A report that was flushed on the way is of the same job, and the last one includes it.
        let earlier = self
            .earlier
            .and_then(|place| out.content.profiles.get_mut(place));
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.facts.seconds < table.profile.facts.seconds)
        {
            earlier.facts.is_aside = true;
            earlier.label = earlier
                .facts
                .seconds
                .map(|seconds| format!("after {seconds} s"));
        }
        self.earlier = self.ranks.map(|_| out.content.profiles.len());
        table.close(out);
    }
}

fn row(text: &str, ranks: Option<u32>) -> Option<Region> {
    let mut words = Words(text);
    words.word()?.strip_suffix('%')?;
    Some(Region {
        max: Some(decimal(words.word()?)?),
        mean: Some(decimal(words.word()?)?),
        min: Some(decimal(words.word()?)?),
        calls: Some(count(words.word()?)?),
        name: words.name()?.to_owned(),
        ranks,
        ..Region::default()
    })
}
