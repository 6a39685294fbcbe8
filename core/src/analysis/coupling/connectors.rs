//! The balance from a tree of components' and connectors' phases, which gives no layout.
//!
//! A connector runs on the PETs of both its ends, so its PET count shows whether they share any: the sum of theirs
//! if they do not. The time in connectors between components that share none is one waiting for the other.

use super::{Basis, CLOSE, Chain, Component, Coupling, Finding, MINOR, RankSet, groups};
use crate::analysis::regions::Row;
use crate::analysis::summary::ProfileSummary;
use crate::model::format::PhaseNames;
use crate::prelude::*;

/// A driver has a dozen components; bracketed names by the hundred are something else.
const MAX_COMPONENTS: usize = 64;

/// A connector between two of the components.
struct Link<'a> {
    row: &'a Row,
    ends: [usize; 2],
    /// Its ends share no PET.
    apart: bool,
}

pub(super) fn balance(profile: &ProfileSummary, names: PhaseNames) -> Option<Coupling> {
    let (driver, steps) = run_loop(&profile.regions, names)?;
    let (connectors, phases): (Vec<&Row>, Vec<&Row>) = steps
        .iter()
        .partition(|row| (names.connector_ends)(&row.name).is_some());
    let mut components: BTreeMap<&str, Component> = BTreeMap::new();
    for row in phases {
        let name = (names.owner)(&row.name)?;
        let component = components
            .entry(name)
            .or_insert_with(|| Component::new(name, None, 0.0));
        component.ranks = component.ranks.max(row.ranks);
        component.seconds += row.typical()?;
    }
    if components.len() > MAX_COMPONENTS {
        return None;
    }
    let mut coupling = Coupling::new(
        profile,
        driver.typical()?,
        components.into_values().collect(),
    )?;
    coupling.ranks = driver.ranks;
    // One PET's table says nothing of the others, whose components it does not even list.
    if profile.rank.is_some()
        || driver
            .ranks
            .is_none_or(|ranks| ranks < 2 && profile.format.combines_ranks())
    {
        return None;
    }
    if !connectors.is_empty() {
        let waiting: Option<f64> = connectors.iter().map(|row| row.rank_seconds()).sum();
        let cores = driver.pes.or(driver.ranks).map(f64::from);
        let share = waiting
            .zip(driver.rank_seconds())
            .map(|(part, all)| part / all)
            .filter(|share| share.is_finite());
        coupling.waiting_share = share;
        coupling.waiting_core_hours = share
            .zip(cores)
            .map(|(share, cores)| share * cores * coupling.seconds / 3600.0);
    }
    find_pace(&mut coupling, &connectors, names);
    Some(coupling)
}

/// The largest region that runs two components or more, with its children that are phases of the run.
fn run_loop(rows: &[Row], names: PhaseNames) -> Option<(&Row, Vec<&Row>)> {
    let is_run = |row: &Row| (names.is_run_phase)(&row.name);
    let mut steps: BTreeMap<usize, Vec<&Row>> = BTreeMap::new();
    let mut ancestors = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        ancestors.truncate(row.depth as usize);
        if let Some(&parent) = ancestors.last()
            && (names.owner)(&row.name).is_some()
            && (is_run(row) || is_run(&rows[parent]))
        {
            steps.entry(parent).or_default().push(row);
        }
        ancestors.push(index);
    }
    let is_coupled = |steps: &Vec<&Row>| {
        let phases = steps
            .iter()
            .filter(|row| (names.connector_ends)(&row.name).is_none());
        phases
            .filter_map(|row| (names.owner)(&row.name))
            .collect::<BTreeSet<_>>()
            .len()
            > 1
    };
    let size = |row: &Row| row.rank_seconds().unwrap_or(0.0);
    let drivers = steps
        .into_iter()
        .filter(|(_, steps)| is_coupled(steps))
        .map(|(parent, steps)| (&rows[parent], steps));
    drivers.max_by(|a, b| size(a.0).total_cmp(&size(b.0)))
}

/// Components that share PETs, directly or through another.
struct Set<'a> {
    /// Longest first.
    members: Vec<usize>,
    /// The PETs of its widest member.
    span: u32,
    /// The connectors to other sets.
    crossings: Vec<&'a Link<'a>>,
}

fn find_pace(coupling: &mut Coupling, connectors: &[&Row], names: PhaseNames) -> Option<()> {
    let all = coupling.ranks?;
    let ranks: Vec<_> = coupling
        .components
        .iter()
        .map(|component| component.ranks)
        .collect::<Option<_>>()?;
    let links: Vec<_> = connectors
        .iter()
        .filter_map(|row| link(coupling, &ranks, row, names))
        .collect();
    let mut sets = sets(&ranks, all, &links);
    // Nothing can be said of a component that no connector reaches, which matters only if it takes some time.
    sets.retain(|set| {
        !set.crossings.is_empty()
            || coupling.components[set.members[0]].seconds >= coupling.seconds * CLOSE
    });
    let is_layout = ranks.iter().all(|&ranks| ranks >= all);
    let is_joined =
        !links.is_empty() && (sets.len() == 1 || sets.iter().all(|set| !set.crossings.is_empty()));
    if sets.iter().map(|set| u64::from(set.span)).sum::<u64>() > all.into()
        || !(is_layout || is_joined)
    {
        return None;
    }
    let mut chains: Vec<_> = sets
        .iter()
        .map(|set| longest_chain(coupling, set, &ranks))
        .collect();
    if sets.len() > 1 {
        for (waiting, chain) in waits(&sets, &chains).into_iter().zip(&mut chains) {
            // Time that is neither work nor in a connector may be either.
            chain.in_doubt |= chain.waiting - waiting > coupling.seconds * MINOR;
            chain.waiting = waiting;
            chain
                .members
                .iter()
                .for_each(|&member| coupling.components[member].waiting_seconds = Some(waiting));
        }
    }
    let rank_sets = sets.iter().map(|set| RankSet {
        components: coupling.names(&set.members),
        ranks: set.span,
    });
    let rank_sets = rank_sets.collect();
    coupling.findings.push(Finding::RankSets(rank_sets));
    coupling.conclude(
        if is_layout {
            Basis::Layout
        } else {
            Basis::Connectors
        },
        chains,
    );
    if sets.len() > 1 {
        coupling.findings.extend(longest_wait(&links));
    }
    coupling.stack(&boxes(&sets, &ranks));
    Some(())
}

fn sets<'a>(ranks: &[u32], all: u32, links: &'a [Link<'a>]) -> Vec<Set<'a>> {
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
        let span = members.iter().map(|&member| ranks[member]).max()?;
        Some(Set {
            span,
            crossings: links.iter().filter(crosses).collect(),
            members,
        })
    };
    (0..ranks.len()).filter_map(set).collect()
}

/// How much of each chain's spare time is spent in connectors to other sets.
fn waits(sets: &[Set<'_>], chains: &[Chain]) -> Vec<f64> {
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
fn longest_chain(coupling: &Coupling, set: &Set<'_>, ranks: &[u32]) -> Chain {
    let (set, span) = (&set.members, set.span);
    let time = |members: &[usize]| {
        members
            .iter()
            .map(|&member| coupling.components[member].seconds)
            .sum::<f64>()
    };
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
        in_doubt: could_outlast && waiting > coupling.seconds * CLOSE,
    }
}

fn link<'a>(
    coupling: &Coupling,
    ranks: &[u32],
    row: &'a Row,
    names: PhaseNames,
) -> Option<Link<'a>> {
    let index = |name: &str| {
        coupling
            .components
            .iter()
            .position(|component| component.name == name)
    };
    let (from, to) = (names.connector_ends)(&row.name)?;
    let ends = [index(from)?, index(to)?];
    Some(Link {
        row,
        ends,
        apart: row.ranks? >= ranks[ends[0]].saturating_add(ranks[ends[1]]),
    })
}

fn longest_wait(links: &[Link<'_>]) -> Option<Finding> {
    let size = |link: &&Link<'_>| link.row.rank_seconds().unwrap_or(0.0);
    let row = links
        .iter()
        .filter(|link| link.apart)
        .max_by(|a, b| size(a).total_cmp(&size(b)))?
        .row;
    Some(Finding::LongestWait {
        connector: row.name.clone(),
        rank: row.max_rank?,
        most: row.max?,
        least: row.min?,
    })
}

/// The sets side by side. Within one, narrow components are put side by side as far as they fit.
fn boxes(sets: &[Set<'_>], ranks: &[u32]) -> Vec<(u32, u32)> {
    let mut boxes: Vec<_> = ranks.iter().map(|&ranks| (0, ranks)).collect();
    let mut left = 0;
    for &Set {
        ref members, span, ..
    } in sets
    {
        let mut used = 0_u32;
        for &member in members {
            let offset = if used.saturating_add(ranks[member]) > span {
                0
            } else {
                used
            };
            boxes[member].0 = left + offset;
            if ranks[member] < span {
                used = offset + ranks[member];
            }
        }
        left += span;
    }
    boxes
}
