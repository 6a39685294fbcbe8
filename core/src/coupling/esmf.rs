//! The balance from an ESMF profile, which gives no layout.
//!
//! A connector runs on the PETs of both its ends, so its PET count shows whether they share any: the sum of theirs
//! if they do not. The time in connectors between components that share none is one waiting for the other.

use super::{Basis, CLOSE, Chain, Component, Coupling, groups};
use crate::prelude::*;
use crate::regions::{Row, parents};
use crate::summary::ProfileSummary;
use crate::text::{counted, duration};

/// A driver has a dozen components; bracketed names by the hundred are something else.
const MAX_COMPONENTS: usize = 64;

/// `[ATM] RunPhase1` as `ATM` and `RunPhase1`.
fn owner_and_phase(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix('[')?.split_once(']')
}

/// The components that a connector such as `[MED-TO-OCN] RunPhase1` joins.
pub(crate) fn connector_ends(name: &str) -> Option<(&str, &str)> {
    owner_and_phase(name).map_or(name, |(owner, _)| owner).split_once("-TO-")
}

/// A connector between two of the components.
struct Link<'a> {
    row: &'a Row,
    ends: [usize; 2],
    /// Its ends share no PET.
    apart: bool,
}

pub(super) fn balance(profile: &ProfileSummary) -> Option<Coupling> {
    let (driver, steps) = run_loop(&profile.regions)?;
    let (connectors, phases): (Vec<&Row>, Vec<&Row>) =
        steps.iter().partition(|row| connector_ends(&row.name).is_some());
    let mut components: BTreeMap<&str, Component> = BTreeMap::new();
    for row in phases {
        let (name, _) = owner_and_phase(&row.name)?;
        let component = components.entry(name).or_insert_with(|| Component::new(name, None, 0.0));
        component.ranks = component.ranks.max(row.ranks);
        component.seconds += row.typical()?;
    }
    if components.len() > MAX_COMPONENTS {
        return None;
    }
    let mut coupling = Coupling::new(profile, driver.typical()?, components.into_values().collect())?;
    coupling.ranks = driver.ranks;
    // One PET's table says nothing of the others, whose components it does not even list.
    if profile.rank.is_some() || driver.ranks.is_none_or(|ranks| ranks < 2 && profile.format == crate::Format::EsmfPet)
    {
        return None;
    }
    if !connectors.is_empty() {
        let waiting: Option<f64> = connectors.iter().map(|row| row.rank_seconds()).sum();
        let cores = driver.pes.or(driver.ranks).map(f64::from);
        let share = waiting.zip(driver.rank_seconds()).map(|(part, all)| part / all).filter(|share| share.is_finite());
        coupling.waiting_share = share;
        coupling.waiting_core_hours = share.zip(cores).map(|(share, cores)| share * cores * coupling.seconds / 3600.0);
    }
    find_pace(&mut coupling, &connectors);
    Some(coupling)
}

/// The largest region that runs two components or more, with its children that are phases of the run.
fn run_loop(rows: &[Row]) -> Option<(&Row, Vec<&Row>)> {
    let is_run = |row: &Row| owner_and_phase(&row.name).is_some_and(|(_, phase)| phase.contains("Run"));
    let mut steps: BTreeMap<usize, Vec<&Row>> = BTreeMap::new();
    for (row, parent) in rows.iter().zip(parents(rows.iter().map(|row| row.depth))) {
        if let Some(parent) = parent.filter(|&parent| is_run(row) || is_run(&rows[parent]))
            && owner_and_phase(&row.name).is_some()
        {
            steps.entry(parent).or_default().push(row);
        }
    }
    let is_coupled = |steps: &Vec<&Row>| {
        let phases = steps.iter().filter(|row| connector_ends(&row.name).is_none());
        phases.filter_map(|row| owner_and_phase(&row.name)).map(|(owner, _)| owner).collect::<BTreeSet<_>>().len() > 1
    };
    let size = |row: &Row| row.rank_seconds().unwrap_or(0.0);
    let drivers =
        steps.into_iter().filter(|(_, steps)| is_coupled(steps)).map(|(parent, steps)| (&rows[parent], steps));
    drivers.max_by(|a, b| size(a.0).total_cmp(&size(b.0)))
}

fn find_pace(coupling: &mut Coupling, connectors: &[&Row]) -> Option<()> {
    let all = coupling.ranks?;
    let ranks: Vec<_> = coupling.components.iter().map(|component| component.ranks).collect::<Option<_>>()?;
    let links: Vec<_> = connectors.iter().filter_map(|row| link(coupling, &ranks, row)).collect();
    let sharing = links.iter().filter(|link| !link.apart).map(|link| link.ends.into());
    let everywhere = ranks.iter().position(|&ranks| ranks >= all);
    let groups =
        groups(ranks.len(), sharing.chain(everywhere.iter().flat_map(|&a| (0..ranks.len()).map(move |b| (a, b)))));
    let mut sets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    groups.iter().enumerate().for_each(|(member, &group)| sets.entry(group).or_default().push(member));

    let crossing = |group: usize| {
        links
            .iter()
            .filter(|link| link.ends.iter().filter(|&&end| groups[end] == group).count() == 1)
            .collect::<Vec<_>>()
    };
    // Nothing can be said of a component that no connector reaches, which matters only if it takes some time.
    let is_slight = |members: &[usize]| coupling.components[members[0]].seconds < coupling.seconds * CLOSE;
    sets.retain(|&group, members| !is_slight(members) || !crossing(group).is_empty());
    let span = |members: &[usize]| members.iter().map(|&member| ranks[member]).max().unwrap_or(0);
    let width: u64 = sets.values().map(|members| u64::from(span(members))).sum();
    if width > all.into() || sets.len() > 1 && sets.keys().any(|&group| crossing(group).is_empty()) {
        return None;
    }

    let mut chains = Vec::new();
    for (&group, members) in &sets {
        // Those on all of a set's PETs run in turn. The others may be side by side, so only the longest counts.
        let narrow = members.iter().copied().find(|&member| ranks[member] < span(members));
        let in_turn =
            members.iter().copied().filter(|&member| ranks[member] == span(members) || Some(member) == narrow);
        let members: Vec<_> = in_turn.collect();
        let spare = coupling.seconds - members.iter().map(|&member| coupling.components[member].seconds).sum::<f64>();
        let longest_waits: f64 = crossing(group).iter().filter_map(|link| link.row.slowest()).sum();
        chains.push(Chain { members, waiting: spare.min(longest_waits).max(0.0) });
    }
    // A lone component's spare time is exact. What it waits in a connector, those at the other end did not.
    let is_lone = |members: &&Vec<usize>| members.len() == 1;
    let lone = sets.values().zip(&chains).filter(|(members, _)| is_lone(members));
    let lone: Vec<_> = lone.map(|(members, chain)| (members[0], chain.waiting * f64::from(span(members)))).collect();
    for ((&group, members), chain) in sets.iter().zip(&mut chains).filter(|((_, members), _)| !is_lone(members)) {
        let links = crossing(group);
        let spent: f64 = links.iter().filter_map(|link| link.row.rank_seconds()).sum();
        let by_others = lone.iter().filter(|(lone, _)| links.iter().any(|link| link.ends.contains(lone)));
        let left = spent - by_others.map(|(_, spent)| spent).sum::<f64>();
        chain.waiting = chain.waiting.min(left.max(0.0) / f64::from(span(members).max(1)));
    }
    for chain in chains.iter().filter(|_| sets.len() > 1) {
        chain.members.iter().for_each(|&member| coupling.components[member].waiting_seconds = Some(chain.waiting));
    }

    let sets: Vec<_> = sets.into_values().collect();
    coupling.evidence.push(sharing_in_words(coupling, &sets, span));
    coupling.conclude(if everywhere.is_some() { Basis::Layout } else { Basis::Connectors }, chains);
    coupling.evidence.extend(longest_wait(&links).filter(|_| sets.len() > 1));
    coupling.stack(&boxes(&sets, &ranks));
    Some(())
}

fn link<'a>(coupling: &Coupling, ranks: &[u32], row: &'a Row) -> Option<Link<'a>> {
    let index = |name: &str| coupling.components.iter().position(|component| component.name == name);
    let (from, to) = connector_ends(&row.name)?;
    let ends = [index(from)?, index(to)?];
    Some(Link { row, ends, apart: row.ranks? >= ranks[ends[0]].saturating_add(ranks[ends[1]]) })
}

fn sharing_in_words(coupling: &Coupling, sets: &[Vec<usize>], span: impl Fn(&[usize]) -> u32) -> String {
    let set = |members: &Vec<usize>| {
        let (names, pets) = (coupling.names(members), counted(span(members).into(), "rank"));
        if members.len() > 1 { format!("{names} share {pets}") } else { format!("{names} has {pets} of its own") }
    };
    format!("By the PET counts, {}.", sets.iter().map(set).collect::<Vec<_>>().join("; "))
}

fn longest_wait(links: &[Link<'_>]) -> Option<String> {
    let size = |link: &&Link<'_>| link.row.rank_seconds().unwrap_or(0.0);
    let row = links.iter().filter(|link| link.apart).max_by(|a, b| size(a).total_cmp(&size(b)))?.row;
    let (most, least, rank) = (duration(row.max?), duration(row.min?), row.max_rank?);
    Some(format!("{} holds rank {rank} for {most}, and its quickest rank for {least}.", row.name))
}

/// The sets side by side. Within one, narrow components are put side by side as far as they fit.
fn boxes(sets: &[Vec<usize>], ranks: &[u32]) -> Vec<(u32, u32)> {
    let mut boxes: Vec<_> = ranks.iter().map(|&ranks| (0, ranks)).collect();
    let mut left = 0;
    for members in sets {
        let (span, mut used) = (members.iter().map(|&member| ranks[member]).max().unwrap_or(0), 0_u32);
        for &member in members {
            let offset = if used.saturating_add(ranks[member]) > span { 0 } else { used };
            boxes[member].0 = left + offset;
            if ranks[member] < span {
                used = offset + ranks[member];
            }
        }
        left += span;
    }
    boxes
}
