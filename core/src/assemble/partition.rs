//! Decides which run each file is of, and where in it.

use core::ops::RangeInclusive;

use super::job_records::{self, Records};
use super::jobs::{self, Job};
use super::places::{File, directory, upward};
use super::run_names::distinct_starts;
use super::{chains, segments};
use crate::model::format::Segments;
use crate::model::warning::AssemblingWarning;
use crate::prelude::*;

/// A run whose files are still known by their indices.
#[derive(Default)]
pub(super) struct Draft {
    /// The name and number of each. One without a name is called as its run is.
    pub segments: Vec<(Option<String>, u32)>,
    pub files: BTreeMap<usize, Position>,
    pub gaps: Vec<RangeInclusive<u32>>,
    pub warnings: Vec<AssemblingWarning>,
}

/// Where in its run a file is. See [`Placed`](crate::model::Placed).
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub segment: Option<usize>,
    pub number: Option<u32>,
}

impl Draft {
    pub fn add_segment(&mut self, name: Option<String>, number: u32, files: &[usize]) {
        let position = Position {
            segment: Some(self.segments.len()),
            number: Some(number),
        };
        self.segments.push((name, number));
        self.files
            .extend(files.iter().map(|&file| (file, position)));
    }

    /// Adds a file that is of the run, but not known to be of any one segment unless there is only one.
    fn add_stray(&mut self, index: usize, file: &File) {
        let is_of_segment = self.segments.len() == 1 && !file.document.is_empty();
        let position = Position {
            segment: is_of_segment.then_some(0),
            number: None,
        };
        self.files.insert(index, position);
    }
}

/// Returns at least one run, and the warnings that are of no one of several.
pub(super) fn into_runs(files: &mut [File]) -> (Vec<Draft>, Vec<usize>) {
    let mut experiments: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut loose = Vec::new();
    let mut records = Records::default();
    for (index, file) in files.iter().enumerate() {
        if records.take(index, file) {
            continue;
        }
        match file.folder {
            Some(_) => experiments.entry(file.experiment).or_default().push(index),
            None => loose.push(index),
        }
    }
    let mut drafts = Vec::new();
    let mut strays = Vec::new();
    for indices in experiments.into_values() {
        if segments::are_only_rivals(files, &indices) {
            loose.extend(indices);
            continue;
        }
        if indices
            .iter()
            .any(|&index| !files[index].document.is_empty())
        {
            drafts.push(segments::of_experiment(files, &indices));
            continue;
        }
        // Folders that only look like an experiment's show nothing to be missing from another run.
        for &index in &indices {
            let document = &mut files[index].document;
            document.cut_short &= !segments::stands_for_folder(document);
        }
        strays.extend(indices);
    }

    strays.extend(add_jobs(files, &mut drafts, loose));
    records.make_runs_if_alone(files, &mut drafts);
    let untied = add_strays(files, &mut drafts, &strays);
    let left_out = records.join(files, &mut drafts);
    job_records::warn_of(&left_out, files, &mut drafts[0]);
    (drafts, untied)
}

/// Makes runs of the files that are in no experiment's folders. Returns those that make no job of their own.
fn add_jobs(files: &[File], drafts: &mut Vec<Draft>, loose: Vec<usize>) -> Vec<usize> {
    let loose = add_workflow_logs(files, drafts, loose);
    let (mut jobs, mut strays) = jobs::sort(files, &loose);
    if let [draft] = &drafts[..]
        && is_of_only_segment(files, draft, &jobs)
    {
        strays.extend(jobs.drain(..).flat_map(|job| job.files));
    }
    drafts.extend(
        chains::link(jobs)
            .iter()
            .map(|chain| of_chain(files, chain)),
    );
    strays
}

/// Gives each workflow's own log to the experiment whose cycles lie in a folder above it. Returns the other files.
fn add_workflow_logs(files: &[File], experiments: &mut [Draft], loose: Vec<usize>) -> Vec<usize> {
    let mut by_parent = BTreeMap::new();
    for (run, experiment) in experiments.iter().enumerate() {
        for file in experiment.files.keys().map(|&index| &files[index]) {
            if let Some(folder) = file
                .folder
                .as_ref()
                .filter(|folder| folder.job.number().is_none())
            {
                by_parent.insert(
                    (&file.document.origin.bundle, folder.experiment.as_str()),
                    run,
                );
            }
        }
    }
    let mut others = Vec::new();
    for index in loose {
        let file = &files[index];
        let origin = &file.document.origin;
        let mut above = upward(directory(&origin.path));
        let run =
            above.find_map(|folder| by_parent.get(&(&origin.bundle, folder.trim_end_matches('/'))));
        match run.filter(|_| file.table(Segments::SpansAll).is_some()) {
            Some(&run) => experiments[run].add_stray(index, file),
            None => others.push(index),
        }
    }
    others
}

/// Whether the files beside an experiment that has one segment can be of that segment's job.
fn is_of_only_segment(files: &[File], draft: &Draft, jobs: &[Job<'_>]) -> bool {
    let [beside] = jobs else { return false };
    let counted = draft.files.iter().filter(|(_, at)| at.segment.is_some());
    let mut counted = counted.map(|(&index, _)| Job::of(files, index));
    draft.segments.len() == 1 && counted.all(|job| job.can_take(beside))
}

fn of_chain(files: &[File], chain: &[Job<'_>]) -> Draft {
    let mut draft = Draft::default();
    let mut leading = Vec::new();
    for job in chain {
        let own = job.files.iter().map(|&index| &files[index]);
        leading.extend(own.min_by_key(|file| {
            let is_job_file = file.table(Segments::OnePerFile).is_some();
            let document = &file.document;
            (
                document.content.recording.is_none(),
                !is_job_file,
                document.origin.file_name(),
            )
        }));
    }
    let mut names: Vec<_> = leading
        .iter()
        .map(|file| file.document.origin.file_name().to_owned())
        .collect();
    if BTreeSet::from_iter(&names).len() < names.len() {
        names = distinct_starts(&Vec::from_iter(
            leading.iter().map(|file| file.place.clone()),
        ));
    }
    for ((number, job), name) in (0..).zip(chain).zip(names) {
        draft.add_segment(Some(name).filter(|_| chain.len() > 1), number, &job.files);
    }
    if chain.iter().skip(1).any(chains::is_assumed_to_continue) {
        draft.warnings.push(AssemblingWarning::RestartsAssumed);
    }
    draft
}

/// Gives each file that says nothing of its job to the run beside it. Where there are several, the files of each folder
/// make a run of their own. Returns the warnings that are left over.
fn add_strays(files: &[File], drafts: &mut Vec<Draft>, strays: &[usize]) -> Vec<usize> {
    if drafts.is_empty() {
        drafts.push(Draft::default());
        drafts[0].add_segment(None, 0, &[]);
    }
    let nearest = Nearest::of(files, drafts);
    let mut by_folder: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut untied = Vec::new();
    for &index in strays {
        let file = &files[index];
        let only = (drafts.len() == 1).then_some(0);
        match only.or(nearest.run(file)) {
            Some(run) => drafts[run].add_stray(index, file),
            None if file.document.is_empty() => untied.push(index),
            None => by_folder.entry(file.directory()).or_default().push(index),
        }
    }
    for indices in by_folder.into_values() {
        let mut draft = Draft::default();
        draft.add_segment(None, 0, &indices);
        drafts.push(draft);
    }
    untied
}

/// For each folder that holds files of any run, at any depth, that run if there is only one.
struct Nearest<'a>(BTreeMap<&'a str, Option<usize>>);

impl<'a> Nearest<'a> {
    fn of(files: &'a [File], drafts: &[Draft]) -> Self {
        let mut runs = BTreeMap::new();
        for (run, draft) in drafts.iter().enumerate() {
            let own = draft.files.keys().map(|&index| files[index].directory());
            for folder in own.flat_map(upward) {
                let holder = runs.entry(folder).or_insert(Some(run));
                *holder = holder.filter(|&other| other == run);
            }
        }
        Self(runs)
    }

    /// The one run in the nearest folder above a file that holds any.
    fn run(&self, file: &File) -> Option<usize> {
        *upward(file.directory()).find_map(|folder| self.0.get(folder))?
    }
}
