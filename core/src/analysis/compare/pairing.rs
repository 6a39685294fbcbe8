//! Finds each table's counterpart in other runs. File names carry job ids and dates, so they are only a hint.

use crate::analysis::summary::Figures;
use crate::analysis::summary::ProfileSummary;
use crate::model::Format;
use crate::prelude::*;

/// One table as each run has it.
pub(super) type Counterparts<'a> = Vec<Option<&'a ProfileSummary>>;

type Clue = fn(&ProfileSummary) -> (String, Option<u32>);

/// What two tables must agree on, from the most telling to the least.
const CLUES: [Clue; 5] = [
    |profile| (profile.title(), profile.rank),
    |profile| (file_title(profile), profile.rank),
    |profile| {
        (
            file_title(profile).replace(|c: char| c.is_ascii_digit(), ""),
            profile.rank,
        )
    },
    |profile| (profile.label.clone().unwrap_or_default(), profile.rank),
    |_| (String::new(), None),
];
/// The share of region names that two tables must have in common. The second, lax round keeps a much changed table
/// paired; the first keeps an ocean's table from being taken for an atmosphere's that was printed in its place.
const LIKENESS: [f64; 2] = [0.5, 0.0];

fn file_title(profile: &ProfileSummary) -> String {
    let file = profile.source.rsplit('/').next().unwrap_or_default();
    format!("{file} {}", profile.label.as_deref().unwrap_or_default())
}

/// The tables that stand for each run, grouped. Those of the last run come first.
pub(super) fn pair(summaries: &[Figures]) -> Vec<Counterparts<'_>> {
    let mut groups: Vec<(&ProfileSummary, Counterparts<'_>)> = Vec::new();
    for (run, summary) in summaries.iter().enumerate().rev() {
        let mut waiting = summary.overall();
        for (likeness, clue) in LIKENESS
            .into_iter()
            .flat_map(|likeness| CLUES.map(|clue| (likeness, clue)))
        {
            let mut free: BTreeMap<(Format, _), Vec<usize>> = BTreeMap::new();
            for (index, (first, _)) in groups
                .iter()
                .enumerate()
                .filter(|(_, (_, group))| group[run].is_none())
            {
                free.entry((first.format, clue(first)))
                    .or_default()
                    .push(index);
            }
            let mut unpaired = Vec::new();
            for profile in waiting {
                let free = free.entry((profile.format, clue(profile))).or_default();
                let is_alike = |&index: &usize| {
                    let other = groups[index].0;
                    other.has_exclusive_times() == profile.has_exclusive_times()
                        && shared_names(other, profile) > likeness
                };
                match free.iter().position(is_alike) {
                    Some(place) => {
                        let index = free.remove(place);
                        groups[index].1[run] = Some(profile);
                    }
                    None => unpaired.push(profile),
                }
            }
            waiting = unpaired;
        }
        for profile in waiting {
            groups.push((
                profile,
                (0..summaries.len())
                    .map(|each| (each == run).then_some(profile))
                    .collect(),
            ));
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// The share of all their regions' names that both tables have.
fn shared_names(a: &ProfileSummary, b: &ProfileSummary) -> f64 {
    let [a, b] = [a, b].map(|profile| {
        profile
            .regions
            .iter()
            .map(|row| row.name.as_str())
            .collect::<BTreeSet<_>>()
    });
    let shared = a.intersection(&b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}
