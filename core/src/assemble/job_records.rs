//! Records that were kept beside a job, by a scheduler or by another tool, and the segments that they are of.
//!
//! A record gives a segment its cores or its energy, so it is joined only if it has the segment's job id, or if it fits
//! that segment and no other, and no other record does.

use super::evidence::{are_far_apart, covers, is_evidence};
use super::partition::{Draft, Position};
use super::places::File;
use crate::model::format::Covers;
use crate::model::recording::Watch;
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Profile, Warning};
use crate::prelude::*;

/// Schedulers give whole seconds.
const ROUNDING_SECONDS: f64 = 1.0;
/// Two clocks of unknown zones are no further apart than this.
const ZONE_SECONDS: f64 = 86_400.0;
/// Past this many pairs of a record and a segment, only ids join them.
const MOST_PAIRS: usize = 4_000_000;

/// The files that are only a record, by kind.
#[derive(Default)]
pub(super) struct Records {
    allocations: Vec<usize>,
    readings: Vec<usize>,
}

/// What a record or a segment says of its job.
#[derive(Default)]
struct Claim<'a> {
    id: Option<&'a str>,
    directory: &'a str,
    /// The least that the job took, and the best guess of all of it.
    seconds: Option<(f64, f64)>,
    started: Option<f64>,
    /// A record's cores, or a segment's ranks.
    size: Option<u32>,
    has_allocation: bool,
    has_recording: bool,
}

impl Records {
    /// Takes the file if it is only a record. A scheduler's stays with the job's folder or the recording that it is in.
    pub(super) fn take(&mut self, index: usize, file: &File) -> bool {
        let recording = file.document.content.recording.as_ref();
        let is_placed = file.folder.is_some() || file.recorded.is_some();
        if recording.is_some_and(|own| own.start.watch == Watch::Imported) {
            self.readings.push(index);
        } else if !is_placed
            && !file.tables().is_empty()
            && file.tables().iter().all(Profile::is_allocation)
        {
            self.allocations.push(index);
        } else {
            return false;
        }
        true
    }

    /// Where the files hold nothing else, each job is a run.
    pub(super) fn make_runs_if_alone(&mut self, files: &[File], drafts: &mut Vec<Draft>) {
        let with_content = files
            .iter()
            .filter(|file| !file.document.is_empty())
            .count();
        if with_content > self.allocations.len() + self.readings.len() {
            return;
        }
        let jobs = if self.allocations.is_empty() {
            &mut self.readings
        } else {
            &mut self.allocations
        };
        for index in core::mem::take(jobs) {
            drafts
                .push_mut(Draft::default())
                .add_segment(None, 0, &[index]);
        }
    }

    /// Adds each to its segment. Returns those that are of no one segment.
    pub(super) fn join(self, files: &[File], drafts: &mut [Draft]) -> Vec<usize> {
        let mut left_out = join(files, drafts, &self.allocations, |segment| {
            !segment.has_allocation
        });
        left_out.extend(join(files, drafts, &self.readings, |segment| {
            !segment.has_recording
        }));
        left_out
    }
}

/// Puts a warning in the place of these records, so that a bundle keeps it and not the other jobs.
pub(super) fn warn_of(left_out: &[usize], files: &mut [File], draft: &mut Draft) {
    let Some(&first) = left_out.first() else {
        return;
    };
    let source = |&index: &usize| files[index].document.origin.source.clone();
    let sources: BTreeSet<_> = left_out.iter().map(source).collect();
    let warning = Warning::Assembling(AssemblingWarning::RecordsLeftOut {
        count: left_out.len(),
        files: sources.into_iter().collect(),
    });
    let document = &mut files[first].document;
    *document = Document {
        origin: document.origin.clone(),
        warnings: vec![warning],
        ..Document::default()
    };
    draft.files.insert(first, Position::default());
}

/// Returns the records that are of no one segment.
fn join(
    files: &[File],
    drafts: &mut [Draft],
    records: &[usize],
    lacks_one: fn(&Claim<'_>) -> bool,
) -> Vec<usize> {
    if records.is_empty() {
        return Vec::new();
    }
    let mut members: BTreeMap<(usize, usize), Vec<&File>> = BTreeMap::new();
    for (run, draft) in drafts.iter().enumerate() {
        for (&index, at) in &draft.files {
            if let Some(segment) = at.segment {
                members
                    .entry((run, segment))
                    .or_default()
                    .push(&files[index]);
            }
        }
    }
    let segments = members
        .into_iter()
        .map(|(place, own)| (place, Claim::of(&own)));
    let segments: Vec<_> = segments.filter(|(_, claim)| lacks_one(claim)).collect();
    let mut by_id: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, (_, claim)) in segments.iter().enumerate() {
        by_id.entry(claim.id).or_default().push(at);
    }
    let is_only_pair = segments.len() == 1 && records.len() == 1;
    let tried = if segments.len() * records.len() > MOST_PAIRS {
        0
    } else {
        segments.len()
    };

    let mut matches = Vec::new();
    let mut suitors = vec![0; segments.len()];
    for &index in records {
        let record = Claim::of(&[&files[index]]);
        let fits = |&at: &usize| {
            segments[at].1.fits(&record) && (is_only_pair || segments[at].1.is_near(&record))
        };
        let found: Vec<usize> = match by_id.get(&record.id).filter(|_| record.id.is_some()) {
            Some(named) => named
                .iter()
                .copied()
                .filter(|&at| segments[at].1.fits_in_time(&record))
                .collect(),
            None => (0..tried).filter(fits).collect(),
        };
        for &at in &found {
            suitors[at] += 1;
        }
        matches.push((index, found));
    }
    let mut left_out = Vec::new();
    for (index, found) in matches {
        match found[..] {
            [at] if suitors[at] == 1 => {
                let (run, segment) = segments[at].0;
                let number = Some(drafts[run].segments[segment].1);
                drafts[run].files.insert(
                    index,
                    Position {
                        segment: Some(segment),
                        number,
                    },
                );
            }
            _ => left_out.push(index),
        }
    }
    left_out
}

impl<'a> Claim<'a> {
    fn of(files: &[&'a File]) -> Self {
        let tables = || files.iter().flat_map(|file| file.tables());
        let recordings = || {
            files
                .iter()
                .flat_map(|file| &file.document.content.recording)
        };
        let timers = tables().filter(|table| {
            (is_evidence(table) || table.is_allocation()) && covers(table) != Some(Covers::Part)
        });
        let best = timers.max_by_key(|table| table.format.timer().map(|timer| timer.priority));
        let timed = best.and_then(|table| Some((table.run_seconds()?, table.whole_seconds()?)));
        let recorded = files.iter().find_map(|file| file.recorded_seconds());
        // The length of a job that is running says nothing of a program that ran to its end.
        let is_open = |table: &Profile| table.facts.has_not_ended;
        let stated_id = tables().find_map(|table| table.facts.identity.job.as_deref());
        let launched_id = recordings().find_map(|own| own.start.launch.job.as_deref());
        let named_id = || {
            files
                .iter()
                .find_map(|file| id_in_name(file.document.origin.file_name()))
        };
        let sizes = tables().filter_map(|table| {
            if table.is_allocation() {
                table.facts.cores
            } else {
                table.facts.ranks
            }
        });
        Self {
            id: launched_id
                .or(stated_id)
                .and_then(scheduler_id)
                .or_else(named_id),
            directory: files
                .iter()
                .map(|file| file.directory())
                .min_by_key(|path| path.len())
                .unwrap_or_default(),
            seconds: recorded
                .map(|seconds| (seconds, seconds))
                .or(timed)
                .filter(|_| !tables().any(is_open)),
            started: (recordings()
                .next()
                .map(|own| own.start.unix_us as f64 / 1e6))
            .or_else(|| best?.started())
            .or_else(|| tables().find_map(Profile::started)),
            size: sizes.max(),
            has_allocation: tables().any(Profile::is_allocation),
            has_recording: recordings().next().is_some(),
        }
    }

    /// Whether this segment can have been the work of a record's job, and most of it.
    fn fits(&self, record: &Self) -> bool {
        let differ = |a: Option<f64>, b: Option<f64>, by: f64| {
            a.zip(b).is_some_and(|(a, b)| (a - b).abs() > by)
        };
        let length = record.seconds.map_or(0.0, |(seconds, _)| seconds);
        self.fits_in_time(record)
            && (self.id.is_none() || record.id.is_none())
            && self
                .size
                .zip(record.size)
                .is_none_or(|(ranks, cores)| ranks <= cores)
            && !differ(self.started, record.started, ZONE_SECONDS + length)
    }

    fn fits_in_time(&self, record: &Self) -> bool {
        record.seconds.is_some_and(|(job, _)| {
            self.seconds.is_none_or(|(least, whole)| {
                least <= job + ROUNDING_SECONDS && !are_far_apart(whole, job)
            })
        })
    }

    fn is_near(&self, record: &Self) -> bool {
        self.directory.starts_with(record.directory) || record.directory.starts_with(self.directory)
    }
}

/// The job's number in `4100.gadi-pbs`, in `7_2`, or in CIME's `4100.server.260301-090000`.
fn scheduler_id(stated: &str) -> Option<&str> {
    let id = stated.split('.').next()?;
    (id.starts_with(char::is_numeric) && id.chars().all(|c| c.is_ascii_digit() || c == '_'))
        .then_some(id)
}

/// The id in the name that a scheduler gives a job's output: `slurm-7.out`, `model.o7` or `LOG.exp.7.o`.
fn id_in_name(name: &str) -> Option<&str> {
    let of_slurm = name.strip_prefix("slurm-");
    let of_script = name
        .strip_suffix(".o")
        .and_then(|stem| stem.rsplit('.').next());
    let of_pbs = name.rsplit_once(".o").map(|(_, id)| id);
    scheduler_id(of_slurm.or(of_script).or(of_pbs)?)
}
