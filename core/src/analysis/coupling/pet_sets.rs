//! Sets of components that share PETs, and how long each set works and waits.

use super::{CLOSE, Chain, Coupling, MINOR, groups};
use crate::analysis::regions::Row;
use crate::prelude::*;

/// A connector between two of the components.
pub(super) struct Link<'a> {
    pub row: &'a Row,
    pub ends: [usize; 2],
    /// Its ends share no PET.
    pub apart: bool,
}

/// Components that share PETs, directly or through another.
pub(super) struct Set<'a> {
    /// Longest first.
    pub members: Vec<usize>,
    /// The PETs of its widest member, or of its widest connector where two members overlap only in part.
    pub span: u32,
    /// The connectors to other sets.
    pub crossings: Vec<&'a Link<'a>>,
}

/// Groups components of these PET counts, out of `all` PETs, by whether they share any.
pub(super) fn sets<'a>(ranks: &[u32], all: u32, links: &'a [Link<'a>]) -> Vec<Set<'a>> {
    let sharing = links
        .iter()
        .filter(|link| !link.apart)
        .map(|link| link.ends.into());
    let everywhere = ranks.iter().position(|&ranks| ranks >= all);
    let groups = groups(
        ranks.len(),
        sharing.chain(
            everywhere
                .iter()
                .flat_map(|&a| (0..ranks.len()).map(move |b| (a, b))),
        ),
    );
    let set = |group: usize| {
        let members: Vec<_> = (0..ranks.len())
            .filter(|&member| groups[member] == group)
            .collect();
        let crosses =
            |link: &&Link<'_>| link.ends.iter().filter(|end| members.contains(end)).count() == 1;
        let is_inner = |link: &&Link<'_>| link.ends.iter().all(|end| members.contains(end));
        let inner = links
            .iter()
            .filter(is_inner)
            .filter_map(|link| link.row.ranks);
        let span = members
            .iter()
            .map(|&member| ranks[member])
            .chain(inner)
            .max()?;
        Some(Set {
            span,
            crossings: links.iter().filter(crosses).collect(),
            members,
        })
    };
    (0..ranks.len()).filter_map(set).collect()
}

/// How much of each chain's spare time is spent in connectors to other sets.
pub(super) fn waits(sets: &[Set<'_>], chains: &[Chain]) -> Vec<f64> {
    let at_most = |(set, chain): (&Set<'_>, &Chain)| {
        chain.waiting.min(
            set.crossings
                .iter()
                .filter_map(|link| link.row.slowest())
                .sum(),
        )
    };
    let bounds: Vec<_> = sets.iter().zip(chains).map(at_most).collect();
    // A lone component's spare time is exact. What it waits in a connector, those at the other end did not.
    let wait = |(set, &bound): (&Set<'_>, &f64)| {
        let is_lone_end = |other: &Set<'_>| {
            other.members.len() == 1
                && set
                    .crossings
                    .iter()
                    .any(|link| link.ends.contains(&other.members[0]))
        };
        let by_others = sets
            .iter()
            .zip(&bounds)
            .filter(|(other, _)| is_lone_end(other));
        let by_others: f64 = by_others
            .map(|(other, wait)| wait * f64::from(other.span))
            .sum();
        let spent: f64 = set
            .crossings
            .iter()
            .filter_map(|link| link.row.rank_seconds())
            .sum();
        if set.members.len() == 1 {
            bound
        } else {
            bound.min((spent - by_others).max(0.0) / f64::from(set.span.max(1)))
        }
    };
    sets.iter().zip(&bounds).map(wait).collect()
}

/// The components of one set that must run in turn and take longest so. Its `waiting` is all the time that they leave.
pub(super) fn longest_chain(coupling: &Coupling, set: &Set<'_>, ranks: &[u32]) -> Chain {
    let span = set.span;
    let set = &set.members;
    let time = |members: &[usize]| coupling.seconds_of(members);
    // Two that have more PETs between them than the set has must share some.
    let must_share = |a: usize, b: usize| u64::from(ranks[a]) + u64::from(ranks[b]) > span.into();
    let grown_from = |&first: &usize| {
        let mut members = vec![first];
        for &other in set.iter().filter(|&&other| other != first) {
            if members.iter().all(|&member| must_share(member, other)) {
                members.push(other);
            }
        }
        members.sort_unstable();
        members
    };
    let members = set
        .iter()
        .map(grown_from)
        .max_by(|a, b| time(a).total_cmp(&time(b)))
        .unwrap_or_default();
    let narrow = set.iter().filter(|&&member| ranks[member] < span);
    let (counted, others): (Vec<usize>, Vec<usize>) =
        narrow.partition(|member| members.contains(member));
    let waiting = (coupling.seconds - time(&members)).max(0.0);
    let could_outlast = time(&others) > time(&counted).max(coupling.seconds * MINOR);
    Chain {
        members,
        waiting,
        ranks: span,
        in_doubt: could_outlast && waiting > coupling.seconds * CLOSE,
    }
}
