//! Counts once what was given twice: a copy under any name, or a bundle beside its journal or its logs.

use core::cmp::{Ordering, Reverse};

use super::places::File;
use super::recorded::Recorded;
use crate::formats::JobFolder;
use crate::model::{Content, Document, Profile, Region};
use crate::prelude::*;

/// Of the copies of a recording, keeps the one that holds most.
pub(super) fn drop_repeated_recordings(documents: Vec<Document>) -> Vec<Document> {
    let mut best = BTreeMap::new();
    for (index, document) in documents.iter().enumerate() {
        if let Some(recording) = &document.content.recording {
            let held = best
                .entry(recording.id())
                .or_insert((recording.progress(), index));
            if recording.progress() > held.0 {
                *held = (recording.progress(), index);
            }
        }
    }
    let best: BTreeSet<_> = best.into_values().map(|(_, index)| index).collect();
    let wanted = |(index, document): &(usize, Document)| {
        document.content.recording.is_none() || best.contains(index)
    };
    documents
        .into_iter()
        .enumerate()
        .filter(wanted)
        .map(|(_, document)| document)
        .collect()
}

/// Orders tables by what they say. Two are equal if one is a copy of the other, wherever in its file it stands.
///
/// Whose they are is not compared, since a copy may have lost that.
#[derive(Clone, Copy)]
pub(super) struct TableKey<'a>(&'a Profile);

impl<'a> TableKey<'a> {
    pub fn of(table: &'a Profile) -> Self {
        Self(table)
    }

    fn heading(self) -> impl Ord + 'a {
        let process = self.0.spans.first().and_then(|spans| spans.process);
        (
            self.0.format,
            &self.0.label,
            bits(self.0.facts.seconds),
            process,
        )
    }

    fn rows(self) -> impl Iterator<Item = impl Ord + 'a> {
        self.0.regions.iter().map(|row: &'a Region| {
            let times = [row.mean, row.min, row.max].map(bits);
            (times, row.depth, row.calls, row.ranks, &row.name)
        })
    }
}

fn bits(figure: Option<f64>) -> Option<u64> {
    figure.map(f64::to_bits)
}

impl Ord for TableKey<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_heading = self.heading().cmp(&other.heading());
        by_heading.then_with(|| self.rows().cmp(other.rows()))
    }
}

impl PartialOrd for TableKey<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for TableKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for TableKey<'_> {}

/// Where an earlier copy must lie for a file to be a repeat. Two jobs may print the very same table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope<'a> {
    Recorded(Recorded),
    Folder(usize, &'a JobFolder),
    Id(&'a str),
    Anywhere,
}

/// The scopes that a file is in, its own first.
fn scopes(file: &File) -> Vec<Scope<'_>> {
    let mut scopes = Vec::from_iter(file.recorded.map(Scope::Recorded));
    let folder = file.folder.as_ref();
    scopes.extend(folder.map(|folder| Scope::Folder(file.experiment, &folder.job)));
    scopes.extend(file.job_id.as_deref().map(Scope::Id));
    scopes.push(Scope::Anywhere);
    scopes
}

/// Whose a table is. Equal tables may be of different ranks, cases or jobs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Owner<'a> {
    rank: Option<u32>,
    case: Option<&'a str>,
    job: Option<&'a str>,
    time: Option<u64>,
}

impl<'a> Owner<'a> {
    fn of(table: &'a Profile) -> Self {
        let identity = &table.facts.identity;
        Self {
            rank: table.facts.rank,
            case: identity.case.as_deref(),
            job: identity.job.as_deref(),
            time: bits(identity.started.or(identity.ended)),
        }
    }

    /// What a copy may say of it: all of this, or less if it was renamed, pasted in part, or stored by release 0.1.0.
    fn of_copies(self) -> [Self; 4] {
        [
            self,
            Self { rank: None, ..self },
            Self { case: None, ..self },
            Self {
                case: None,
                job: None,
                time: None,
                ..self
            },
        ]
    }
}

/// How much a file says of whose it is.
fn stated_facts(file: &File) -> usize {
    let Some(table) = file.tables().first() else {
        return 0;
    };
    let Owner {
        rank, case, time, ..
    } = Owner::of(table);
    let beginning = table.facts.identity.beginning;
    let stated = [
        rank.is_some(),
        case.is_some(),
        time.is_some(),
        beginning.is_some(),
    ];
    stated.into_iter().filter(|&is_stated| is_stated).count()
}

/// The members of a cluster are told apart by their files' names, up to the first dot.
fn member_name(file: &File) -> &str {
    let name = file.document.origin.file_name();
    name.split('.').next().unwrap_or(name)
}

/// Drops each table that an earlier file has, and each file that has nothing else.
pub(super) fn drop_copies(files: Vec<File>) -> Vec<File> {
    let order = originals_first(&files);
    let repeated_tables = repeated_tables(&files, &order);
    let repeated_rests = repeated_rests(&files, &order);
    let mut kept = Vec::new();
    for (index, mut file) in files.into_iter().enumerate() {
        let had_content = !file.document.is_empty();
        let content = &mut file.document.content;
        let mut repeated = repeated_tables[index].iter();
        content.profiles.retain(|_| repeated.next() != Some(&true));
        if repeated_rests[index] {
            content.metrics = None;
            content.member = None;
            content.graph = None;
        }
        if !had_content || !file.document.is_empty() {
            kept.push(file);
        }
    }
    kept
}

/// The copy to keep is the one that says most of its job, then the one with most files beside it, then the one with
/// the shortest name.
fn originals_first(files: &[File]) -> Vec<usize> {
    let mut neighbours: BTreeMap<_, usize> = BTreeMap::new();
    for file in files {
        *neighbours.entry(file.directory()).or_default() += 1;
    }
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by_key(|&index| {
        let file = &files[index];
        (
            file.recorded.is_none(),
            file.folder.is_none(),
            file.job_id.is_none(),
            Reverse(file.tables().len()),
            Reverse(stated_facts(file)),
            Reverse(neighbours[file.directory()]),
            file.document.origin.file_name().len(),
        )
    });
    order
}

/// For each table of each file, whether it is a repeat.
fn repeated_tables(files: &[File], order: &[usize]) -> Vec<Vec<bool>> {
    let mut repeated = vec![Vec::new(); files.len()];
    let mut owners: BTreeMap<_, BTreeSet<Owner<'_>>> = BTreeMap::new();
    for &index in order {
        let file = &files[index];
        let scopes = scopes(file);
        let key = |scope, table| {
            let key = TableKey::of(table);
            let member = key.0.format.counts_samples().then(|| member_name(file));
            (scope, member, key)
        };
        for table in file.tables() {
            let earlier = owners.get(&key(scopes[0], table));
            repeated[index].push(earlier.is_some_and(|all| all.contains(&Owner::of(table))));
        }
        for table in file.tables() {
            for &scope in &scopes {
                owners
                    .entry(key(scope, table))
                    .or_default()
                    .extend(Owner::of(table).of_copies());
            }
        }
    }
    repeated
}

/// For each file, whether what it holds beside tables is a repeat.
fn repeated_rests(files: &[File], order: &[usize]) -> Vec<bool> {
    let mut repeated = vec![false; files.len()];
    let mut seen = BTreeSet::new();
    for &index in order {
        let file = &files[index];
        let Content {
            metrics,
            member,
            graph,
            ..
        } = &file.document.content;
        let is_of_cluster = member.is_some() || graph.is_some();
        if metrics.is_none() && !is_of_cluster {
            continue;
        }
        let metrics = metrics.as_ref().map(|metrics| {
            let tracks = metrics.tracks.iter();
            let digests: Vec<_> = tracks
                .map(|(labels, track)| (labels, track.digest))
                .collect();
            (digests, &metrics.restarts)
        });
        let of_cluster = is_of_cluster.then(|| {
            let text = serde_json::to_string(&(member, graph)).ok();
            (member_name(file), text)
        });
        repeated[index] = !seen.insert((metrics, of_cluster));
    }
    repeated
}
