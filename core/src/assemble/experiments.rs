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
    /// Whether it came in a bundle of its own.
    is_bundled: bool,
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
    let experiments = join_pieces(join_copies(of_each_parent(files))).into_iter();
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

/// An experiment for each parent, but one for a bundle of one run, whose folders may have come from several.
fn of_each_parent(files: &[File]) -> Vec<Experiment<'_>> {
    let mut experiments: BTreeMap<_, Experiment<'_>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let Some(folder) = &file.folder else { continue };
        let key = (&file.document.origin.bundle, &folder.experiment);
        let experiment = experiments.entry(key).or_default();
        experiment.parent = &folder.experiment;
        let origin = &file.document.origin;
        experiment.is_bundled = origin.bundle.is_some() && origin.is_in_bundle_of_one_run;
        experiment.files.push(index);
        if !file.document.is_empty() {
            experiment.folders.insert(&folder.job);
        }
        for table in file.tables() {
            let of_kind = experiment.tables.entry((&folder.job, table.format));
            of_kind.or_default().insert(TableKey::of(table));
        }
    }
    let mut by_bundle: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for experiment in experiments.into_values() {
        let origin = &files[experiment.files[0]].document.origin;
        let bundle = origin
            .bundle
            .as_ref()
            .filter(|_| origin.is_in_bundle_of_one_run);
        by_bundle.entry(bundle).or_default().push(experiment);
    }
    let mut all = Vec::new();
    for (bundle, experiments) in by_bundle {
        let mut joined: Option<Experiment<'_>> = None;
        for experiment in experiments {
            match &mut joined {
                None if bundle.is_some() => joined = Some(experiment),
                Some(joined) if !joined.contradicts(&experiment) => joined.absorb(experiment),
                _ => all.push(experiment),
            }
        }
        all.extend(joined);
    }
    all
}

fn share_no_folder(experiments: &[Experiment<'_>]) -> bool {
    let mut seen = BTreeSet::new();
    let mut folders = experiments.iter().flat_map(|each| &each.folders);
    folders.all(|folder| seen.insert(folder))
}

fn join_all(experiments: Vec<Experiment<'_>>) -> Experiment<'_> {
    let mut experiments = experiments.into_iter();
    let mut joined = experiments.next().unwrap_or_default();
    for experiment in experiments {
        joined.absorb(experiment);
    }
    joined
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

/// Joins the bundles that each hold one folder of one parent. If they then complete the numbers of just one other
/// experiment, they are of that.
fn join_pieces(experiments: Vec<Experiment<'_>>) -> Vec<Experiment<'_>> {
    let mut wholes = Vec::new();
    let mut by_parent: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for experiment in experiments {
        if experiment.is_bundled && experiment.folders.len() == 1 {
            by_parent
                .entry(experiment.parent)
                .or_default()
                .push(experiment);
        } else {
            wholes.push(experiment);
        }
    }
    let mut others = Vec::new();
    for pieces in by_parent.into_values() {
        if !share_no_folder(&pieces) {
            others.extend(pieces);
            continue;
        }
        let joined = join_all(pieces);
        let mut completed = wholes
            .iter_mut()
            .filter(|whole| make_one_sequence(whole, &joined));
        match (completed.next(), completed.next()) {
            (Some(whole), None) => whole.absorb(joined),
            _ => others.push(joined),
        }
    }
    wholes.extend(others);
    wholes
}

/// Whether their folders are numbered, with no number left out and none in both.
fn make_one_sequence(a: &Experiment<'_>, b: &Experiment<'_>) -> bool {
    let folders = a.folders.iter().chain(&b.folders);
    let Some(mut numbers) = folders
        .map(|folder| folder.number())
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    numbers.sort_unstable();
    !a.folders.is_empty() && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1)
}
