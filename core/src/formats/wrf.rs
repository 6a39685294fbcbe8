//! The times that WRF prints for each step and each file, added up by kind and domain.
//!
//! A domain's step includes its nests' steps and its input and output, and nothing says which domain is whose parent.
//!
//! Written by `frame/module_timing.F` in <https://github.com/wrf-model/WRF>.

use super::rows::{decimal, number_after, push_region};
use super::times::Steps;
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{Details, Profile, Region};
use crate::prelude::*;

const ELAPSED: &str = "elapsed seconds";
const TASKS_ACROSS: &str = "Ntasks in X";
const THREADS: &str = "OMP_GET_MAX_THREADS =";
const SUCCESS: &str = "SUCCESS COMPLETE WRF";
const OUTERMOST: &str = "main, domain 1";

pub(super) const SPEC: Spec = Spec {
    title: "WRF's rsl files",
    reading: Reading::Cued {
        cues: &[ELAPSED, TASKS_ACROSS],
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "wrf",
    noun: "WRF log",
    log_names: &["rsl.error.0000"],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row(OUTERMOST),
    run_time: RunTime::Timer(Timer {
        priority: 35,
        from: TimeFrom::Total,
        description: "WRF's steps on domain 1",
        includes_start_up: false,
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

#[derive(Default)]
struct Parser {
    profile: Option<Profile>,
    /// Each region's place in the profile.
    places: BTreeMap<String, usize>,
    ranks: Option<u32>,
    threads: Option<u32>,
    steps: Steps,
    last_line: u64,
}

impl LineParser for Parser {
    fn later_cues(&self) -> &'static [&'static str] {
        &[THREADS, SUCCESS]
    }

    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some(across) = number_after::<u32>(line.text, TASKS_ACROSS) {
            // Some versions print it again for each nest, so only a log that has steps is of an earlier job.
            if self.places.contains_key(OUTERMOST) {
                self.close(false, out);
            }
            self.ranks =
                number_after(line.text, "ntasks in Y").and_then(|along| across.checked_mul(along));
        } else if line.text.contains(THREADS) {
            self.threads = number_after(line.text, THREADS);
        } else if line.text.contains(SUCCESS) {
            self.explain_absence(out);
            self.close(true, out);
        } else if let Some((_, timing)) = line.text.split_once("Timing for ") {
            self.add(line, timing, out)?;
        }
        Ok(Next::Cue)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        self.explain_absence(out);
        self.close(false, out);
        Ok(())
    }
}

impl Parser {
    fn explain_absence(&self, out: &mut Sink) {
        if self.ranks.is_some() {
            out.explain_absence("this WRF log has no timed steps; they are in rsl.error.0000 of a wrf.exe that began its steps");
        }
    }

    /// Takes `WHAT on domain N: X elapsed seconds`.
    fn add(&mut self, line: Line<'_>, timing: &str, out: &mut Sink) -> Result<(), Fault> {
        let Some((what, rest)) = timing.rsplit_once(" domain") else {
            return Ok(());
        };
        let Some((domain, time)) = rest.split_once(':') else {
            return Ok(());
        };
        let what = what.trim_end_matches(" on").trim_end_matches(" for");
        let kind = match what.split([' ', ':']).next() {
            Some(kind @ ("main" | "Writing")) => kind,
            _ => what.split(" (stream").next().unwrap_or(what),
        };
        let name = format!("{}, domain {}", kind.trim(), domain.trim());
        let seconds = time.split(ELAPSED).next().and_then(decimal);
        if seconds.is_none() {
            out.leave_out(
                line.number,
                format_args!("the time of `{name}`"),
                "this part of it cannot be read",
            );
        }
        if name == OUTERMOST {
            self.steps
                .add(what.split_whitespace().next_back().unwrap_or_default());
        }
        self.last_line = line.number;
        let profile = self.profile.get_or_insert_with(|| Profile::new(FORMAT));
        let place = match self.places.get(&name) {
            Some(&place) => place,
            None => {
                let region = Region {
                    line: Some(line.number),
                    ..Region::of_one_rank(&name, Some(0.0))
                };
                push_region(profile, region)?;
                *self.places.entry(name).or_insert(profile.regions.len() - 1)
            }
        };
        let region = &mut profile.regions[place];
        let total = region.max.zip(seconds).map(|(sum, more)| sum + more);
        (region.mean, region.min, region.max) = (total, total, total);
        region.calls = Some(region.calls.unwrap_or(0) + 1);
        let calls: &mut Details = region.details.get_or_insert_default();
        calls.call_min = calls.call_min.into_iter().chain(seconds).reduce(f64::min);
        calls.call_max = calls.call_max.into_iter().chain(seconds).reduce(f64::max);
        Ok(())
    }

    fn close(&mut self, has_succeeded: bool, out: &mut Sink) {
        let Self {
            profile,
            ranks,
            threads,
            steps,
            last_line,
            ..
        } = core::mem::take(self);
        // The programs that prepare WRF's input print such lines too, but take no steps.
        let Some(mut profile) = profile.filter(|profile| profile.region(OUTERMOST).is_some())
        else {
            return;
        };
        profile.facts.ranks = ranks;
        profile.facts.threads = threads.filter(|&threads| threads > 1);
        profile.facts.simulated_days = steps.days_if_ends();
        profile.facts.cut_short = !has_succeeded;
        if !has_succeeded {
            out.warn(
                last_line,
                ReadingProblem::FileCutShort {
                    reason: "WRF has not said SUCCESS COMPLETE",
                },
            );
        }
        out.content.profiles.push(profile);
    }
}
