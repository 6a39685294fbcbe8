//! Sorts files into clusters and members by their names: `worker1.stdout` and `worker1.data.folded` are member 1 of
//! `worker`, and `rank1.folded` belongs to rank 1 of a recorded job.

use super::frames::Samples;
use crate::analysis::recording;
use crate::model::warning::ClusterWarning;
use crate::model::{Document, MemberLog, Profile, Run};
use crate::prelude::*;

/// What is known of one member.
#[derive(Default)]
pub(super) struct Files<'a> {
    pub cpu: Option<f64>,
    pub host: Option<String>,
    output: Option<&'a Document>,
    pub stacks: Option<&'a Document>,
    pub samples: Option<Samples<'a>>,
}

pub(super) struct Group<'a> {
    pub name: String,
    pub members: BTreeMap<u32, Files<'a>>,
    /// Its members are the ranks of a recorded job.
    pub is_recorded: bool,
}

impl<'a> Files<'a> {
    pub(super) fn log(&self) -> Option<&'a MemberLog> {
        self.output?.content.member.as_ref()
    }

    /// Takes a file, unless it already has one of that kind; then returns that one.
    fn add(&mut self, document: &'a Document) -> Option<&'a Document> {
        let kind = if document.content.member.is_some() {
            &mut self.output
        } else {
            &mut self.stacks
        };
        if kind.is_some() {
            return *kind;
        }
        *kind = Some(document);
        match &document.content.member {
            Some(log) => self.cpu = log.cpu.filter(|&cpu| cpu >= 0.0),
            None => self.samples = stacks(document).map(Samples::of),
        }
        None
    }
}

fn stacks(document: &Document) -> Option<&Profile> {
    document
        .content
        .profiles
        .iter()
        .find(|profile| profile.format.counts_samples())
}

pub(super) fn folder(document: &Document) -> &str {
    document
        .origin
        .source
        .rsplit_once('/')
        .map_or("", |(folder, _)| folder)
}

/// The cluster and the member that a file's name gives. A name with no number is a lone process.
pub(super) fn identify(document: &Document) -> (&str, u32) {
    let mut stem = document.origin.file_name();
    while let Some((rest, ending)) = stem.rsplit_once('.')
        && !rest.is_empty()
        && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        stem = rest;
    }
    let name = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    match (
        stem[name.len()..].parse(),
        name.trim_end_matches(['-', '_', '.', ' ']),
    ) {
        (Ok(index), "") => ("members", index),
        (Ok(index), name) => (name, index),
        (Err(_), _) => (stem, 0),
    }
}

/// The ranks of a recorded job, then Hydro's clusters by name.
pub(super) fn groups<'a>(run: &'a Run, warnings: &mut Vec<ClusterWarning>) -> Vec<Group<'a>> {
    let ranks = recording::ranks(run);
    // Over its own life, a rank that ended at once would look as busy as one that did all the work.
    let longest = ranks.iter().map(|rank| rank.seconds).fold(0.0, f64::max);
    let mut ranks: BTreeMap<_, _> = (ranks.into_iter())
        .map(|rank| {
            let cpu = Some(rank.cpu_seconds / longest).filter(|cpu| cpu.is_finite());
            (
                rank.rank,
                Files {
                    cpu,
                    host: Some(rank.host),
                    ..Files::default()
                },
            )
        })
        .collect();
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for document in run
        .documents()
        .filter(|document| document.content.member.is_some() || stacks(document).is_some())
    {
        let (name, index) = identify(document);
        match ranks
            .get_mut(&index)
            .filter(|_| name == "rank" && document.content.member.is_none())
        {
            // Of a restarted job's stacks, the first segment's stand for the rank.
            Some(rank) => {
                rank.add(document);
            }
            None => by_name.entry(name).or_default().push((index, document)),
        }
    }
    let mut groups = Vec::new();
    if ranks.len() > 1 || ranks.values().any(|rank| rank.stacks.is_some()) {
        groups.push(Group {
            name: "ranks".into(),
            members: ranks,
            is_recorded: true,
        });
    }
    for (name, files) in by_name {
        let deployments = by_deployment(&files);
        for (folder, files) in &deployments {
            let name = if folder.is_empty() {
                name.to_owned()
            } else {
                format!("{folder}/{name}")
            };
            groups.extend(deployed(name, files, warnings));
        }
    }
    groups
}

/// Outputs and profiles may lie in different folders, so folders part a cluster only when a member's file recurs.
fn by_deployment<'a>(files: &[(u32, &'a Document)]) -> BTreeMap<&'a str, Vec<(u32, &'a Document)>> {
    let kinds: BTreeSet<_> = files
        .iter()
        .map(|&(index, file)| (index, file.content.member.is_some(), folder(file)))
        .collect();
    let roles: BTreeSet<_> = kinds
        .iter()
        .map(|&(index, is_output, _)| (index, is_output))
        .collect();
    let recurs = kinds.len() > roles.len();
    let mut deployments: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(index, file) in files {
        deployments
            .entry(if recurs { folder(file) } else { "" })
            .or_default()
            .push((index, file));
    }
    deployments
}

/// The cluster that these files make; none if they are only profiles of some other program.
fn deployed<'a>(
    name: String,
    files: &[(u32, &'a Document)],
    warnings: &mut Vec<ClusterWarning>,
) -> Option<Group<'a>> {
    let mut members: BTreeMap<_, Files<'_>> = BTreeMap::new();
    let mut doubts = Vec::new();
    for &(index, file) in files {
        let earlier = members.entry(index).or_default().add(file);
        if let Some(used) = earlier {
            doubts.push(ClusterWarning::SecondFile {
                cluster: name.clone(),
                member: index,
                used: used.origin.source.clone(),
                ignored: file.origin.source.clone(),
            });
        }
    }
    let is_hydro = |files: &Files<'_>| {
        files.output.is_some() || files.samples.as_ref().is_some_and(Samples::has_operators)
    };
    if !members.values().any(is_hydro) {
        return None;
    }
    warnings.append(&mut doubts);
    for (index, files) in members.iter().filter(|(_, files)| files.cpu.is_none()) {
        let file = files
            .output
            .or(files.stacks)
            .map_or("", |file| &file.origin.source);
        warnings.push(ClusterWarning::NoCpuLine {
            cluster: name.clone(),
            member: *index,
            file: file.to_owned(),
        });
    }
    // A member that printed neither kind of line is known only by the gap that it leaves.
    let mut neighbours = members.keys().zip(members.keys().skip(1));
    if let Some((before, _)) = neighbours.find(|&(before, after)| after - before > 1) {
        warnings.push(ClusterWarning::MemberMissing {
            cluster: name.clone(),
            member: before + 1,
        });
    }
    Some(Group {
        name,
        members,
        is_recorded: false,
    })
}
