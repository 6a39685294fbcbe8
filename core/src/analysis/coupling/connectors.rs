//! The balance from a table of components' and connectors' phases, which gives no layout.
//!
//! A connector runs on the PETs of both its ends, so its PET count shows whether they share any: the sum of theirs
//! if they do not. The time in connectors between components that share none is one waiting for the other.

use super::pet_sets::{Link, Set, longest_chain, sets, waits};
use super::places::boxes;
use super::{Basis, CLOSE, Component, Coupling, Finding, MINOR, RankSet, Verdict};
use crate::analysis::regions::Row;
use crate::analysis::summary::ProfileSummary;
use crate::model::format::PhaseNames;
use crate::prelude::*;

/// A driver has a dozen components; bracketed names by the hundred are something else.
const MAX_COMPONENTS: usize = 64;

pub(super) fn balance(profile: &ProfileSummary, names: PhaseNames) -> Option<Coupling> {
    let (driver, steps) = if profile.tree {
        run_loop_in_tree(&profile.regions, names)?
    } else {
        run_loop_in_list(&profile.regions, names)?
    };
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
        component.slowest_seconds += row.slowest()?;
        component.mean_seconds = Some(component.seconds);
        component.clues.add_phase(row, &profile.regions);
    }
    for row in &profile.regions {
        if let Some(component) =
            (names.counts_ranks_of)(&row.name).and_then(|name| components.get_mut(name))
            && let Some((counted, own)) = component.ranks.zip(row.ranks).filter(|&(_, own)| own > 0)
        {
            component.seconds *= f64::from(counted) / f64::from(own);
            component.mean_seconds = Some(component.seconds);
            component.ranks = Some(own);
            component.clues.seen_on = None;
        }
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
    coupling.slowest_seconds = driver.slowest()?;
    // One PET's table says nothing of the others, whose components it does not even list.
    if profile.rank.is_some()
        || profile.lacks_ranks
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
    find_bottleneck(&mut coupling, &connectors, names);
    Some(coupling)
}

/// The run loop's row, and every row that is a phase of the run. A timer that never ran has no time.
fn run_loop_in_list(rows: &[Row], names: PhaseNames) -> Option<(&Row, Vec<&Row>)> {
    let driver = rows
        .iter()
        .find(|row| names.run_loop.contains(&row.name.as_str()))?;
    let is_step = |row: &&Row| (names.is_run_phase)(&row.name) && row.typical().is_some();
    Some((driver, rows.iter().filter(is_step).collect()))
}

/// The largest region that runs two components or more, with its children that are phases of the run.
fn run_loop_in_tree(rows: &[Row], names: PhaseNames) -> Option<(&Row, Vec<&Row>)> {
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

/// Leaves the bottleneck unnamed unless the PET counts and connectors account for every component that matters.
fn find_bottleneck(coupling: &mut Coupling, connectors: &[&Row], names: PhaseNames) {
    let ranks: Option<Vec<_>> = coupling
        .components
        .iter()
        .map(|component| component.ranks)
        .collect();
    let Some((all, ranks)) = coupling.ranks.zip(ranks) else {
        return;
    };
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
    if !(is_layout || is_joined) {
        return;
    }
    let is_too_wide = sets.iter().map(|set| u64::from(set.span)).sum::<u64>() > all.into();
    let misfit = misfit(&links, &sets, &ranks, is_too_wide);
    if is_too_wide || misfit.is_some() {
        coupling.verdict = Verdict::Undecided;
        coupling.findings.extend(misfit);
        return;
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
            for &member in &chain.members {
                coupling.components[member].waiting_seconds = Some(waiting);
            }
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
    coupling.stack(&boxes(&sets, &ranks, &coupling.components));
}

/// A connector whose rank count the layout does not explain.
///
/// It must cover its wider end and no more than both. One that is wider than every component of its set shows that two
/// of them overlap only in part, which fits only if the sets leave room for that.
fn misfit(
    links: &[Link<'_>],
    sets: &[Set<'_>],
    ranks: &[u32],
    is_too_wide: bool,
) -> Option<Finding> {
    links.iter().find_map(|link| {
        let count = link.row.ranks?;
        let [a, b] = link.ends.map(|end| ranks[end]);
        let is_widest_of_set = |set: &Set<'_>| {
            link.ends.iter().all(|end| set.members.contains(end))
                && set.members.iter().all(|&member| ranks[member] < count)
        };
        let is_possible = (a.max(b)..=a.saturating_add(b)).contains(&count);
        let fits = is_possible && !(is_too_wide && sets.iter().any(is_widest_of_set));
        (!fits).then(|| Finding::Misfit {
            connector: link.row.name.clone(),
            ranks: count,
        })
    })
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
