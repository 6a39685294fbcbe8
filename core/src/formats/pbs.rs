//! The report that NCI's Gadi appends to a PBS job's output. Its labels have moved and changed their case over the years.

use super::rows::number_after;
use super::times::{clock_seconds, site_time};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::{Profile, Region};
use crate::prelude::*;

const TITLE: &str = "Resource Usage on";
const WALL_TIME: &str = "walltime";
/// Several times what a report has.
const MAX_LINES: u64 = 100;

pub(super) const SPEC: Spec = Spec {
    title: "Gadi's PBS reports",
    reading: Reading::Cued {
        cues: &[TITLE],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "pbs",
    noun: "PBS report",
    log_names: &[],
    subject: Subject::Workflow,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row(WALL_TIME),
    run_time: RunTime::Timer(Timer {
        priority: 5,
        from: TimeFrom::Total,
        description: "PBS's wall time",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Allocation,
    }),
    cores: Cores::Allocated,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

/// The report so far, and the line that it began on.
#[derive(Default)]
struct Parser(Option<(Profile, u64)>);

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((_, date)) = line.text.split_once(TITLE) {
            let mut profile = Profile::new(FORMAT);
            profile.facts.identity.ended = site_time("%Y-%m-%d %H:%M:%S:", date);
            self.0 = Some((profile, line.number));
        }
        let Some((profile, _)) = self
            .0
            .as_mut()
            .filter(|(_, first)| line.number - first < MAX_LINES)
        else {
            return Ok(Next::Cue);
        };
        let text = line.text.to_ascii_lowercase();
        let value = |label: &str| text.split_once(label)?.1.split_whitespace().next();
        let facts = &mut profile.facts;
        if let Some(job) = value("job id:") {
            facts.identity.job = Some(job.to_owned());
        }
        facts.exit_status = value("exit status:")
            .and_then(|status| status.parse().ok())
            .or(facts.exit_status);
        facts.cores = number_after(&text, "ncpus used:")
            .or(facts.cores)
            .or(number_after(&text, "ncpus requested:"));
        let Some(time) = value("walltime used:") else {
            return Ok(Next::Line);
        };
        // A file that ends within the time would give a shorter one.
        let is_whole = |_: &f64| time.split(':').skip(1).map(str::len).eq([2, 2]);
        match clock_seconds(time).filter(is_whole) {
            Some(seconds) => {
                let (name, line) = (WALL_TIME.to_owned(), Some(line.number));
                profile.regions.push(Region {
                    name,
                    line,
                    max: Some(seconds),
                    ..Region::default()
                });
                out.content
                    .profiles
                    .extend(self.0.take().map(|(profile, _)| profile));
            }
            None => out.warn_or_fail(
                line.number,
                "the PBS report's wall time is not h:mm:ss; copy the file again",
            ),
        }
        Ok(Next::Cue)
    }

    fn finish(&mut self, _last_line: u64, _out: &mut Sink) -> Result<(), Fault> {
        Ok(())
    }
}
