//! Makes one table of the traces of a job's ranks. Ranks share their node's meter, so only such a table can have joules.

use super::ran_together;
use crate::assemble::align::{align, order_of_merged};
use crate::assemble::places::directory;
use crate::assemble::ranks::one_region;
use crate::model::thousands::with_commas;
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Placed, Profile, Region, Spans};
use crate::prelude::*;

/// A file's table and its spans.
#[derive(Clone, Copy)]
struct Traced<'a> {
    source: &'a str,
    table: &'a Profile,
    spans: &'a Spans,
}

/// A table for each set of traces that are of one job and one kind.
pub(in crate::assemble) fn combine(
    placed: &[Placed],
    warnings: &mut Vec<AssemblingWarning>,
) -> Vec<Placed> {
    // For each recorded segment, the ranks that its launcher started.
    let mut launched = BTreeMap::new();
    for each in placed.iter().filter(|each| each.segment.is_some()) {
        if let Some(recording) = &each.document.content.recording {
            let ranks = launched.entry(each.segment).or_insert(None);
            *ranks = recording.start.launch.ranks.max(*ranks);
        }
    }
    let mut sets: BTreeMap<_, Vec<Traced<'_>>> = BTreeMap::new();
    for Placed {
        document, segment, ..
    } in placed
    {
        let source = &document.origin.source;
        let folder = (!launched.contains_key(segment)).then(|| directory(source));
        for table in &document.content.profiles {
            if let Some(spans) = table.spans.first().filter(|own| !own.is_of_another_job) {
                let key = (*segment, folder, table.format, spans.is_on_gpus());
                sets.entry(key).or_default().push(Traced {
                    source,
                    table,
                    spans,
                });
            }
        }
    }
    let mut combined = Vec::new();
    for ((segment, ..), mut set) in sets {
        set.sort_by_key(|each| each.spans.rank);
        let launched = launched.get(&segment);
        if launched.is_none() && !are_ranks_of_one_job(&set) {
            continue;
        }
        let source = pattern_of(&set);
        let ranks = ranks_of_job(&set, launched.copied().flatten());
        warnings.extend(lack_of_spans(&set, &source, ranks, launched.is_some()));
        if set.len() > 1 {
            let mut document = Document::new(&source);
            document.content.profiles.push(across_ranks(&set, ranks));
            combined.push(Placed::derived(document, segment));
        }
    }
    combined
}

/// Without a recording, only their ranks and their times can show that.
fn are_ranks_of_one_job(set: &[Traced<'_>]) -> bool {
    let first = set[0].spans;
    let is_same_rank = |pair: &[Traced<'_>]| pair[0].spans.rank == pair[1].spans.rank;
    let fits =
        |each: &Traced<'_>| each.spans.ranks == first.ranks && ran_together(first, each.spans);
    first.rank.is_some() && !set.windows(2).any(is_same_rank) && set.iter().all(fits)
}

/// The fewest ranks that the job can have had.
fn ranks_of_job(set: &[Traced<'_>], launched: Option<u32>) -> u32 {
    let stated = set.iter().filter_map(|each| each.spans.ranks).max();
    let highest = set.iter().filter_map(|each| each.spans.rank).max();
    let by_number = highest.map_or(1, |rank| rank.saturating_add(1));
    stated.or(launched).unwrap_or(0).max(by_number)
}

fn count_ranks<'a>(set: impl Iterator<Item = &'a Traced<'a>>) -> u32 {
    BTreeSet::from_iter(set.map(|each| each.spans.rank)).len() as u32
}

/// It is usual to profile one rank of a training job, which matters only where there is energy to share out.
fn lack_of_spans(
    set: &[Traced<'_>],
    source: &str,
    ranks: u32,
    is_recorded: bool,
) -> Option<AssemblingWarning> {
    let format = set[0].table.format;
    let traced = count_ranks(set.iter().filter(|each| !each.spans.threads.is_empty()));
    let matters = format.tracing().is_some() && (is_recorded || format.combines_ranks());
    (traced < ranks && matters).then(|| AssemblingWarning::RanksWithoutSpans {
        file: source.to_owned(),
        format,
        traced,
        ranks,
        was_killed: set.iter().any(|each| each.spans.cut_short),
    })
}

/// The one name, or what all the names begin and end with around a `*`.
fn pattern_of(set: &[Traced<'_>]) -> String {
    let first = set[0].source;
    if set.iter().all(|each| each.source == first) {
        return first.to_owned();
    }
    let edges = || first.char_indices().map(|(at, _)| at).chain([first.len()]);
    let all_begin = |&at: &usize| set.iter().all(|each| each.source.starts_with(&first[..at]));
    let start = &first[..edges().take_while(all_begin).last().unwrap_or(0)];
    let all_end = |&at: &usize| {
        let mut rests = set.iter().map(|each| &each.source[start.len()..]);
        rests.all(|rest| rest.ends_with(&first[at..]))
    };
    let end = &first[edges().find(all_end).unwrap_or(first.len())..];
    let is_digit = |c: char| c.is_ascii_digit();
    format!(
        "{}*{}",
        start.trim_end_matches(is_digit),
        end.trim_start_matches(is_digit)
    )
}

fn across_ranks(set: &[Traced<'_>], ranks_of_job: u32) -> Profile {
    let first = set[0].table;
    let ranks = count_ranks(set.iter());
    let what = match ranks {
        1 => format!("{} files combined", with_commas(set.len() as u64)),
        _ => format!(
            "{} {}s combined",
            with_commas(ranks.into()),
            first.format.rank_noun()
        ),
    };
    let mut profile = Profile::new(first.format);
    profile.label = Some(match &first.label {
        Some(label) => format!("{label}, {what}"),
        None => what,
    });
    let facts = &mut profile.facts;
    facts.lacks_ranks = ranks < ranks_of_job;
    facts.ranks = Some(ranks).filter(|_| !facts.lacks_ranks && first.format.combines_ranks());
    facts.cut_short = set.iter().any(|each| each.table.facts.cut_short);

    let nodes = align(set.iter().map(|each| {
        let rows = each.table.regions.iter();
        rows.map(|region| (region.depth, region.name.as_str()))
    }));
    let mut regions: Vec<_> = nodes.iter().map(|node| of_path(set, &node.rows)).collect();
    let mut rows: Vec<_> = set
        .iter()
        .map(|each| vec![0; each.table.regions.len()])
        .collect();
    for (combined_row, node) in (0..).zip(order_of_merged(&nodes, &regions, true)) {
        for &(table, row) in &nodes[node].rows {
            rows[table][row] = combined_row;
        }
        profile.regions.push(core::mem::take(&mut regions[node]));
    }
    for (each, rows) in set.iter().zip(rows) {
        profile.spans.push(Spans {
            combined_rows: Some(rows),
            ..each.spans.clone()
        });
    }
    profile
}

/// One path across the ranks. A rank's several files are of different times, so they add.
fn of_path(set: &[Traced<'_>], rows: &[(usize, usize)]) -> Region {
    let region = |&(table, row): &(usize, usize)| &set[table].table.regions[row];
    let mut by_rank = Vec::new();
    for own in rows.chunk_by(|a, b| set[a.0].spans.rank == set[b.0].spans.rank) {
        let add = |sum: Option<u64>, row| sum?.checked_add(region(row).calls?);
        let sum = Region {
            mean: own.iter().map(|row| region(row).mean).sum(),
            calls: own.iter().fold(Some(0), add),
            ..Region::default()
        };
        by_rank.push((set[own[0].0].spans.rank.unwrap_or(0), sum));
    }
    let first = region(&rows[0]);
    Region {
        name: first.name.clone(),
        depth: first.depth,
        ..one_region(by_rank.iter().map(|(rank, sum)| (*rank, sum)).collect())
    }
}
