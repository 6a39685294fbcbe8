//! The scheduler log of Cylc 7 and 8. It gives one figure: the time from its first line to its last.

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::{
    Attempt, JobFolder, JobFolders, Line, LineParser, Next, Reading, Sink, Spec, job_folder,
    unix_seconds,
};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{Beginning, Identity, Profile, Region};
use crate::prelude::*;

/// How the scheduler introduces itself. A task's own output has lines of the same shape, but none of these.
const OPENINGS: [&str; 7] = [
    "Suite server",
    "Suite starting",
    "Suite shutting down",
    "Cylc version",
    "Workflow:",
    "Workflow shutting down",
    "Scheduler:",
];
/// The name of its one region.
const ROW: &str = "workflow";
const LEVELS: [&str; 5] = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"];

pub(super) const SPEC: Spec = Spec {
    title: "Cylc scheduler logs",
    reading: Reading::Lines {
        recognises: |head| {
            head.lines()
                .filter_map(entry)
                .any(|(_, message)| OPENINGS.iter().any(|opening| message.starts_with(opening)))
        },
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: Some(JobFolders {
        job: cycle_folder,
        attempt: submission,
        among_logs,
    }),
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "cylc-log",
    noun: "Cylc scheduler log",
    log_names: &[],
    subject: Subject::Workflow,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row(ROW),
    run_time: RunTime::Timer(Timer {
        priority: 10,
        from: TimeFrom::Stated,
        description: "the Cylc log",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Workflow,
    }),
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::SpansAll,
    tracing: None,
});

/// `job/CYCLE/TASK/SUBMISSION`. `NN` is Cylc's link to the last submission.
fn cycle_folder(folders: &[&str]) -> Option<JobFolder> {
    let ["job", cycle, _task, submission, ..] = *folders else {
        return None;
    };
    let is_number = submission.len() == 2 && job_folder::number(submission).is_some();
    (is_number || submission == "NN").then(|| JobFolder::named(cycle))
}

/// A task works in `work/CYCLE/TASK`, beside `log`, and its last submission leaves its files there.
fn among_logs(path: &str) -> Option<String> {
    let names: Vec<_> = path.split('/').collect();
    let work = names.iter().rposition(|&name| name == "work")?;
    let [cycle, task, _, ..] = names[work + 1..] else {
        return None;
    };
    Some(
        [&names[..work], &["log", "job", cycle, task, "NN", ""]]
            .concat()
            .join("/"),
    )
}

/// The submission that a file in `job/CYCLE/TASK/SUBMISSION` is of. A copy of `NN` that is no link is the last.
fn submission(path: &str) -> Option<Attempt<'_>> {
    let names: Vec<_> = path.rsplit('/').take(5).collect();
    let [_file, submission, task, _cycle, "job"] = names[..] else {
        return None;
    };
    let number = if submission == "NN" {
        u32::MAX
    } else {
        submission.parse().ok()?
    };
    Some(Attempt { task, number })
}

#[derive(Default)]
struct Parser {
    /// The line and time of the first entry.
    first: Option<(u64, f64)>,
    last: f64,
    identity: Identity,
    /// Old versions say only that they are shutting down; later ones add `DONE`.
    stopped: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, _out: &mut Sink) -> Result<Next, Fault> {
        if let Some((time, message)) = entry(line.text) {
            self.first.get_or_insert((line.number, time.seconds));
            self.last = time.seconds;
            self.identity.is_utc = time.is_utc;
            if let Some(name) = message.strip_prefix("Workflow: ") {
                self.identity.case.get_or_insert_with(|| name.to_owned());
            }
            self.identity.beginning = self.identity.beginning.or_else(|| beginning(message));
            let restarted = message.starts_with("Cylc version");
            self.stopped = self.stopped && !restarted
                || message == "DONE"
                || message.contains("shutting down");
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        let Some((line, started)) = self.first else {
            return Ok(());
        };
        let seconds = self.last - started;
        if seconds < 0.0 {
            out.warn_or_fail(
                last_line,
                "the log ends earlier than it begins; if it is several logs joined, read them apart",
            );
            return Ok(());
        }
        if !self.stopped {
            let reason = "the workflow is still running, was killed, or goes on in another log";
            out.warn(last_line, ReadingProblem::FileCutShort { reason });
        }
        let mut profile = Profile::new(FORMAT);
        profile.facts.seconds = Some(seconds);
        profile.facts.identity = Identity {
            started: Some(started),
            ..self.identity.clone()
        };
        profile.facts.cut_short = !self.stopped;
        profile.regions.push(Region {
            line: Some(line),
            ..Region::of_one_rank(ROW, Some(seconds))
        });
        out.content.profiles.push(profile);
        Ok(())
    }
}

/// Reads `Run: (re)start number=2, log rollover=1`, or Cylc 7's `Run: (re)start=1 log=1`, which counts starts from 0.
///
/// Written by `cylc/flow/scheduler.py` in <https://github.com/cylc/cylc-flow>.
fn beginning(message: &str) -> Option<Beginning> {
    let counts = message.strip_prefix("Run: (re)start")?;
    let first_start = u32::from(counts.starts_with(" number"));
    let mut numbers = counts
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse::<u32>().ok());
    let (start, log) = (numbers.next()?, numbers.next()?);
    Some(if log > 1 {
        Beginning::Rollover
    } else if start > first_start {
        Beginning::Restart
    } else {
        Beginning::ColdStart
    })
}

struct Time {
    /// Since 1970.
    seconds: f64,
    is_utc: bool,
}

/// The time and message of a line such as `2024-05-06T07:08:09+10:00 INFO - DONE`.
fn entry(line: &str) -> Option<(Time, &str)> {
    let (head, message) = line.split_once(" - ")?;
    let mut words = head.split_whitespace().rev();
    words.next().filter(|level| LEVELS.contains(level))?;
    // `mpirun --tag-output` leaves no blank after its prefix.
    let stamp = words.next()?.rsplit(">:").next()?;
    let zoned = stamp
        .parse::<Timestamp>()
        .ok()
        .map(|time| time.as_duration().as_secs_f64());
    let local = || {
        let old = DateTime::strptime(
            "%Y/%m/%d %H:%M:%S",
            format!("{} {stamp}", words.next().unwrap_or_default()),
        );
        old.or_else(|_| stamp.parse()).ok().map(unix_seconds)
    };
    let time = Time {
        seconds: zoned.or_else(local)?,
        is_utc: zoned.is_some(),
    };
    Some((time, message.trim()))
}
