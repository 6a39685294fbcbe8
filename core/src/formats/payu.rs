//! The JSON file that payu writes for each job, under `archive/payu_jobs/`.
//!
//! Its durations overlap: the model run lies inside the run, and everything inside the total.
//!
//! Written by `payu/telemetry.py` in <https://github.com/payu-org/payu>.

use serde_json::{Map, Value};

use super::times::day;
use super::{JobFolder, JobFolders, Reading, Sink, Spec, StreamParser, job_folder, unix_seconds};
use crate::formats::read::{Fault, MAX_LINE_BYTES, archive_stem};
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{Document, Profile, Region};
use crate::prelude::*;

pub(super) const SPEC: Spec = Spec {
    title: "payu job files",
    reading: Reading::Stream {
        recognises,
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: Some(JobFolders {
        job: job_folder,
        attempt: |_| None,
        among_logs: |_| None,
    }),
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "payu",
    noun: "payu job",
    log_names: &[],
    subject: Subject::Workflow,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row("payu_total_duration_seconds"),
    run_time: RunTime::Timer(Timer {
        priority: 80,
        from: TimeFrom::Stated,
        description: "payu's model run",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Job,
    }),
    cores: Cores::Allocated,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Attempt,
    tracing: None,
});

/// The file of a job that is queued may have no key of payu's own yet.
fn recognises(head: &str) -> bool {
    let has_key = |start: &str| head.contains(&format!("\"{start}"));
    head.trim_start().starts_with('{')
        && (has_key("payu_") || has_key("scheduler_job_id") && has_key("stage"))
}

/// `outputNNN`, which may have been packed, or `payu_jobs/N`.
fn job_folder(folders: &[&str]) -> Option<JobFolder> {
    let digits = match folders {
        ["payu_jobs", run, ..] => run,
        [name, ..] => {
            let digits = archive_stem(name).unwrap_or(name).strip_prefix("output");
            digits.filter(|digits| digits.len() >= 3)?
        }
        [] => return None,
    };
    let number = job_folder::number(digits)?;
    Some(JobFolder::numbered(number, format!("output{number:03}")))
}

#[derive(Default)]
struct Parser(Vec<u8>);

impl StreamParser for Parser {
    fn feed(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.0.extend_from_slice(bytes);
        if self.0.len() > MAX_LINE_BYTES {
            Err(Fault::Unrecognised)
        } else {
            Ok(())
        }
    }

    fn finish(self: Box<Self>, mut file: Sink) -> Result<Vec<Document>, Fault> {
        let text = String::from_utf8_lossy(&self.0);
        let job = serde_json::Deserializer::from_str(&text)
            .into_iter::<Value>()
            .next()
            .ok_or(Fault::Empty)?;
        let job = job.map_err(|error| {
            Fault::Malformed(format!(
                "this payu job file is not valid JSON ({error}); copy it again"
            ))
            .at(error.line() as u64)
        })?;
        let has_stage = job["stage"].is_string();
        let no_timings = Map::new();
        let timings = match job["timings"].as_object() {
            Some(timings) => timings,
            None if has_stage => &no_timings,
            None => return Err(Fault::Unrecognised),
        };
        let line_of = |key: &str| {
            text.find(&format!("\"{key}\""))
                .map(|at| (at, text[..at].matches('\n').count() as u64 + 1))
        };

        let mut durations: Vec<_> = timings
            .iter()
            .filter(|(key, _)| key.ends_with("_duration_seconds"))
            .take(1000)
            .collect();
        durations.sort_by_cached_key(|(key, _)| line_of(key));
        let mut profile = Profile::new(FORMAT);
        for (key, value) in durations {
            let line = line_of(key).map(|(_, line)| line);
            match value.as_f64() {
                Some(seconds) => profile.regions.push(Region {
                    line,
                    ..Region::of_one_rank(key, Some(seconds))
                }),
                None => file.leave_out(line.unwrap_or(1), key, "it is not a number"),
            }
        }
        let status = |key: &str| job[key].as_f64().map(|status| status as i32);
        let facts = &mut profile.facts;
        facts.exit_status = ["payu_model_run_status", "payu_run_status"]
            .into_iter()
            .filter_map(status)
            .max_by_key(|status| *status != 0);
        if profile.regions.is_empty() && facts.exit_status.is_none() && !has_stage {
            return Err(Fault::Malformed(
                "this payu job has recorded no duration; read it again when it has ended".into(),
            ));
        }
        facts.seconds = timings
            .get("payu_model_run_duration_seconds")
            .and_then(Value::as_f64);
        facts.identity.job = job["scheduler_job_id"].as_str().map(String::from);
        facts.identity.started = timings
            .get("payu_start_time")
            .and_then(|time| time.as_str()?.parse().ok())
            .map(unix_seconds);
        facts.cores = allocated_cores(&job["scheduler_job_info"]);
        if let Some((start, finish)) = job["model_start_time"]
            .as_str()
            .zip(job["model_finish_time"].as_str())
        {
            let calendar = job["model_calendar"]
                .as_str()
                .unwrap_or("proleptic_gregorian");
            facts.simulated_days = day(finish, calendar)
                .zip(day(start, calendar))
                .map(|(finish, start)| finish - start)
                .filter(|&days| days > 0.0);
            if facts.simulated_days.is_none() {
                let line = line_of("model_start_time").map_or(1, |(_, line)| line);
                file.warn(
                    line,
                    ReadingProblem::NoPeriod {
                        start: start.to_owned(),
                        finish: finish.to_owned(),
                        calendar: calendar.to_owned(),
                    },
                );
            }
        }
        file.content.profiles.push(profile);
        Ok(vec![file.finish()?])
    }
}

/// PBS's `Resource_List.ncpus`, wherever in the scheduler's report it stands.
fn allocated_cores(report: &Value) -> Option<u32> {
    let own = report["Resource_List"]["ncpus"].as_f64();
    let own = own.filter(|&cores| cores >= 1.0).map(|cores| cores as u32);
    own.or_else(|| report.as_object()?.values().find_map(allocated_cores))
}
