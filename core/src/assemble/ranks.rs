//! Combines the tables of single ranks into one across ranks, by the rules of ESMF's own summary.

use super::evidence::were_printed_together;
use super::places::directory;
use super::{align, merge_trees};
use crate::model::format::PerRank;
use crate::model::thousands::with_commas;
use crate::model::warning::AssemblingWarning;
use crate::model::{Details, Document, Format, Placed, Profile, RankTime, Region};
use crate::prelude::*;

type Table<'a> = (&'a Document, &'a Profile);
type ByRank<'a> = BTreeMap<u32, Vec<Table<'a>>>;

/// One profile for each run that left tables of several ranks in one folder.
pub(super) fn combine(placed: &[Placed], warnings: &mut Vec<AssemblingWarning>) -> Vec<Placed> {
    let mut folders: BTreeMap<_, Vec<(u32, Table<'_>)>> = BTreeMap::new();
    for Placed {
        document, segment, ..
    } in placed
    {
        let folder = directory(&document.origin.source);
        for profile in &document.content.profiles {
            if let PerRank::Combined { rank_noun, .. } = profile.format.spec().per_rank
                && let Some(rank) = profile.facts.rank
                && profile.spans.is_empty()
            {
                let key = (*segment, folder, profile.format, rank_noun);
                folders
                    .entry(key)
                    .or_default()
                    .push((rank, (document, profile)));
            }
        }
    }
    let mut combined = Vec::new();
    for ((segment, folder, format, rank_noun), tables) in folders {
        for (name, by_rank) in sets_of_files(tables, rank_noun)
            .into_iter()
            .filter(|(_, by_rank)| by_rank.len() > 1)
        {
            let mut document = Document::new(&format!("{folder}{name}"));
            let runs = runs(&by_rank, rank_noun, warnings)
                .into_iter()
                .filter(|tables| tables.len() > 1);
            document.content.profiles = runs
                .map(|tables| across_ranks(format, rank_noun, &tables))
                .collect();
            combined.push(Placed::derived(document, segment));
        }
    }
    combined
}

/// A folder's files as one set, or if a rank has two files, as a set for each shape of name: ESMF pads a PET's number to
/// the width of the run's highest, so runs of different sizes leave their files side by side.
fn sets_of_files<'a>(
    tables: Vec<(u32, Table<'a>)>,
    rank_noun: &str,
) -> BTreeMap<String, ByRank<'a>> {
    let files: BTreeSet<_> = tables
        .iter()
        .map(|(rank, (document, _))| (rank, &document.origin.path))
        .collect();
    let ranks: BTreeSet<_> = files.iter().map(|(rank, _)| rank).collect();
    let is_mixed = files.len() > ranks.len();
    let mut sets: BTreeMap<_, ByRank<'_>> = BTreeMap::new();
    for (rank, table) in tables {
        let name = if is_mixed {
            shape_of_name(table.0.origin.file_name())
        } else {
            format!("{rank_noun}*")
        };
        sets.entry(name)
            .or_default()
            .entry(rank)
            .or_default()
            .push(table);
    }
    sets
}

pub(super) fn shape_of_name(file_name: &str) -> String {
    file_name.replace(|c: char| c.is_ascii_digit(), "?")
}

/// Sorts the tables into runs. A PET log is appended to, so it holds a table for each run that used that PET.
fn runs<'a>(
    by_rank: &ByRank<'a>,
    rank_noun: &'static str,
    warnings: &mut Vec<AssemblingWarning>,
) -> Vec<Vec<&'a Profile>> {
    let Some(fullest) = by_rank.values().rev().max_by_key(|tables| tables.len()) else {
        return Vec::new();
    };
    let mut runs = vec![Vec::<&Profile>::new(); fullest.len()];
    for tables in by_rank.values() {
        for (nth, &(document, table)) in tables.iter().enumerate() {
            let apart = |run: usize| {
                fullest[run]
                    .1
                    .facts
                    .identity
                    .ended
                    .zip(table.facts.identity.ended)
                    .map_or(0.0, |(a, b)| (a - b).abs())
            };
            let nearest = || (0..runs.len()).min_by(|&a, &b| apart(a).total_cmp(&apart(b)));
            let run = if tables.len() == runs.len() {
                nth
            } else {
                nearest().unwrap_or(nth)
            };
            if !were_printed_together(fullest[run].1, table)
                || runs[run]
                    .last()
                    .is_some_and(|last| last.facts.rank == table.facts.rank)
            {
                warnings.push(AssemblingWarning::RankOfAnotherRun {
                    file: document.origin.source.clone(),
                    rank_noun,
                });
            } else {
                runs[run].push(table);
            }
        }
    }
    runs
}

fn across_ranks(format: Format, rank_noun: &str, tables: &[&Profile]) -> Profile {
    let mut profile = Profile::new(format);
    profile.label = Some(format!(
        "{} {rank_noun}s combined",
        with_commas(tables.len() as u64)
    ));
    profile.facts.ranks = Some(tables.len() as u32);
    profile.facts.cut_short = tables.iter().any(|table| table.facts.cut_short);
    let lists: Vec<_> = tables
        .iter()
        .map(|table| {
            table
                .regions
                .iter()
                .map(|region| (region.depth, region.name.as_str()))
        })
        .collect();
    profile.regions = merge_trees(align(lists), true, |rows| {
        one_region(
            rows.iter()
                .map(|&(table, row)| {
                    (
                        tables[table].facts.rank.unwrap_or(0),
                        &tables[table].regions[row],
                    )
                })
                .collect(),
        )
    });
    profile
}

/// `rows` are in rank order, and ties go to the lowest rank.
pub(super) fn one_region(rows: Vec<(u32, &Region)>) -> Region {
    let rank_times: Vec<_> = rows
        .iter()
        .filter_map(|&(rank, row)| {
            Some(RankTime {
                rank,
                seconds: row.mean?,
            })
        })
        .collect();
    let by_time = |a: &&RankTime, b: &&RankTime| a.seconds.total_cmp(&b.seconds);
    let (quickest, slowest) = (
        rank_times.iter().min_by(by_time),
        rank_times.iter().rev().max_by(by_time),
    );
    let total: f64 = rank_times.iter().map(|each| each.seconds).sum();
    let first = rows.first().map(|(_, row)| *row);
    let region = Region {
        name: first.map(|row| row.name.clone()).unwrap_or_default(),
        depth: first.map_or(0, |row| row.depth),
        calls: first
            .and_then(|row| row.calls)
            .filter(|&calls| rows.iter().all(|(_, row)| row.calls == Some(calls))),
        ranks: Some(rows.len() as u32),
        mean: quickest.map(|_| total / rank_times.len() as f64),
        min: quickest.map(|each| each.seconds),
        max: slowest.map(|each| each.seconds),
        min_rank: quickest.map(|each| each.rank),
        max_rank: slowest.map(|each| each.rank),
        ..Region::default()
    };
    region.with(Details {
        rank_times,
        ..Details::default()
    })
}
