//! Which of a workflow's folders are of one experiment.
//!
//! Those with one parent are. One experiment may also be reached by several paths: when it was copied, when a bundle
//! lies beside it, or when each segment was packed by itself.

use super::duplicates::TableKey;
use super::places::File;
use crate::formats::JobFolder;
use crate::model::Format;
use crate::model::format::Segments;
use crate::prelude::*;

/// The folders of one parent, or of several that were found to be one experiment.
#[derive(Default)]
struct Experiment<'a> {
    files: Vec<usize>,
    /// The path of the parent, without the bundle that holds it.
    parent: &'a str,
    /// The folders that hold anything.
    folders: BTreeSet<&'a JobFolder>,
    tables: BTreeMap<(&'a JobFolder, Format), BTreeSet<TableKey<'a>>>,
}

impl Experiment<'_> {
    /// Whether some folder has tables of one kind in both, and none that is the same.
    fn contradicts(&self, other: &Self) -> bool {
        other.tables.iter().any(|(kind, tables)| {
            let own = self.tables.get(kind);
            own.is_some_and(|own| own.is_disjoint(tables))
        })
    }

    fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        for (kind, tables) in other.tables {
            self.tables.entry(kind).or_default().extend(tables);
        }
    }
}

/// Numbers each file's experiment. A job's own file is taken out of an experiment that holds several cases.
pub(super) fn identify(files: &mut [File]) {
    let mut by_parent: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for experiment in join_copies(of_each_parent(files)) {
        by_parent
            .entry(experiment.parent)
            .or_default()
            .push(experiment);
    }
    let mut experiments = Vec::new();
    for namesakes in by_parent.into_values() {
        if share_no_folder(&namesakes) {
            experiments.push(join_all(namesakes));
        } else {
            experiments.extend(namesakes);
        }
    }
    let (mut experiments, empty): (Vec<_>, Vec<_>) = experiments
        .into_iter()
        .partition(|experiment| !experiment.folders.is_empty());
    if share_no_folder(&experiments) && are_one_sequence(&experiments) {
        experiments = vec![join_all(experiments)];
    }

    let experiments = experiments.into_iter().chain(empty);
    let members: Vec<_> = experiments.map(|experiment| experiment.files).collect();
    for (number, indices) in members.into_iter().enumerate() {
        let cases: BTreeSet<_> = indices.iter().filter_map(|&at| case(&files[at])).collect();
        let has_several_cases = cases.len() > 1;
        for index in indices {
            files[index].experiment = number;
            if has_several_cases && case(&files[index]).is_some() {
                files[index].folder = None;
            }
        }
    }
}

fn case(file: &File) -> Option<&str> {
    let table = file.table(Segments::OnePerFile)?;
    table.facts.identity.case.as_deref()
}

fn of_each_parent(files: &[File]) -> Vec<Experiment<'_>> {
    let mut experiments: BTreeMap<_, Experiment<'_>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let Some(folder) = &file.folder else { continue };
        let key = (&file.document.origin.bundle, &folder.experiment);
        let experiment = experiments.entry(key).or_default();
        experiment.parent = &folder.experiment;
        experiment.files.push(index);
        if !file.document.is_empty() {
            experiment.folders.insert(&folder.job);
        }
        for table in file.tables() {
            let of_kind = experiment.tables.entry((&folder.job, table.format));
            of_kind.or_default().insert(TableKey::of(table));
        }
    }
    experiments.into_values().collect()
}

/// Joins those that have the same table in the same folder, and contradict each other in none.
fn join_copies(experiments: Vec<Experiment<'_>>) -> Vec<Experiment<'_>> {
    let mut joined: Vec<Experiment<'_>> = Vec::new();
    let mut first_holders = BTreeMap::new();
    for experiment in experiments {
        let mut held = Vec::new();
        for (&(folder, _), tables) in &experiment.tables {
            held.extend(tables.iter().map(|&table| (folder, table)));
        }
        let holders = held.iter().filter_map(|table| first_holders.get(table));
        let holders: BTreeSet<usize> = holders.copied().collect();
        let original = holders
            .into_iter()
            .find(|&holder| !joined[holder].contradicts(&experiment));
        for table in held {
            first_holders
                .entry(table)
                .or_insert(original.unwrap_or(joined.len()));
        }
        match original {
            Some(original) => joined[original].absorb(experiment),
            None => joined.push(experiment),
        }
    }
    joined
}

fn share_no_folder(experiments: &[Experiment<'_>]) -> bool {
    let mut seen = BTreeSet::new();
    let mut folders = experiments.iter().flat_map(|each| &each.folders);
    folders.all(|folder| seen.insert(folder))
}

/// Whether the folders are numbered, with no number left out.
fn are_one_sequence(experiments: &[Experiment<'_>]) -> bool {
    let folders = experiments.iter().flat_map(|each| &each.folders);
    let numbers: Option<BTreeSet<_>> = folders.map(|folder| folder.number()).collect();
    numbers.is_some_and(|numbers| match numbers.first().zip(numbers.last()) {
        Some((first, last)) => (last - first) as usize == numbers.len() - 1,
        None => false,
    })
}

fn join_all(experiments: Vec<Experiment<'_>>) -> Experiment<'_> {
    let mut joined = Experiment::default();
    for experiment in experiments {
        joined.absorb(experiment);
    }
    joined
}
