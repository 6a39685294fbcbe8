//! The balance from a table whose layout says exactly which ranks run what.

use super::{Basis, Chain, Component, Coupling, Finding, groups};
use crate::analysis::summary::{ProfileSummary, RunSummary};
use crate::model::ComponentLayout;
use crate::prelude::*;

/// More than any machine has; a layout beyond it is damaged.
const MAX_RANKS: u32 = 1 << 22;
/// Each rank's components are kept as the bits of one integer.
const MAX_COMPONENTS: usize = 64;

pub(super) fn balance(profile: &ProfileSummary, run: &RunSummary) -> Option<Coupling> {
    let seconds = profile
        .regions
        .iter()
        .find(|row| profile.format.is_total_row(&row.name))?
        .slowest()?;
    let placed = |name: &str| profile.layout.iter().find(|placed| placed.name == name);
    let rows = profile.regions.iter().filter(|row| {
        !profile.format.is_total_row(&row.name) && !profile.format.is_waiting_row(&row.name)
    });
    let components = rows.filter_map(|row| {
        let placed = placed(&row.name);
        Some(Component {
            model: placed.map(|placed| placed.model.clone()),
            first_rank: placed.map(|placed| placed.first_rank),
            ..Component::new(
                &row.name,
                placed.map(|placed| placed.tasks).or(row.ranks),
                row.slowest()?,
            )
        })
    });
    let mut coupling = Coupling::new(profile, seconds, components.collect())?;
    let layout: Option<Vec<_>> = coupling
        .components
        .iter()
        .map(|component| placed(&component.name))
        .collect();
    if let Some(layout) = layout.filter(|layout| layout.len() <= MAX_COMPONENTS)
        && let Some(boxes) = layout
            .iter()
            .map(|placed| extent(placed))
            .collect::<Option<Vec<_>>>()
    {
        apply(&mut coupling, &layout, &boxes, run.cores);
    }
    Some(coupling)
}

/// A component's first rank, and how many ranks it spans; none if that is impossible.
fn extent(placed: &ComponentLayout) -> Option<(u32, u32)> {
    let span = placed
        .tasks
        .checked_sub(1)?
        .checked_mul(placed.stride.max(1))?
        .checked_add(1)?;
    (placed.first_rank.checked_add(span)? <= MAX_RANKS).then_some((placed.first_rank, span))
}

/// How many ranks run each combination of components, which is given as a bit for each.
fn ranks_by_combination(layout: &[&ComponentLayout], boxes: &[(u32, u32)]) -> BTreeMap<u64, u32> {
    let end = boxes
        .iter()
        .map(|(first, span)| first + span)
        .max()
        .unwrap_or(0);
    let mut on_rank = vec![0_u64; end as usize];
    for (index, (placed, &(first, span))) in layout.iter().zip(boxes).enumerate() {
        for rank in (first..first + span).step_by(placed.stride.max(1) as usize) {
            on_rank[rank as usize] |= 1 << index;
        }
    }
    let mut counts = BTreeMap::new();
    for bits in on_rank.into_iter().filter(|&bits| bits != 0) {
        *counts.entry(bits).or_default() += 1;
    }
    counts
}

/// Works out the waits and the bottleneck. `layout` and `boxes` follow the coupling's components.
fn apply(
    coupling: &mut Coupling,
    layout: &[&ComponentLayout],
    boxes: &[(u32, u32)],
    cores: Option<u32>,
) {
    let combinations = ranks_by_combination(layout, boxes);
    let chain = |(&bits, &ranks): (&u64, &u32)| {
        let members: Vec<_> = (0..layout.len())
            .filter(|index| bits >> index & 1 == 1)
            .collect();
        Chain {
            waiting: (coupling.seconds - coupling.seconds_of(&members)).max(0.0),
            members,
            ranks,
            in_doubt: false,
        }
    };
    let chains: Vec<_> = combinations.iter().map(chain).collect();

    let ranks: u32 = combinations.values().sum();
    let idle: f64 = chains
        .iter()
        .map(|chain| chain.waiting * f64::from(chain.ranks))
        .sum();
    let idle = idle / f64::from(ranks);
    coupling.ranks = Some(ranks);
    coupling.waiting_share = Some(idle / coupling.seconds);
    coupling.waiting_core_hours = Some(idle * f64::from(cores.unwrap_or(ranks)) / 3600.0);
    for (index, component) in coupling.components.iter_mut().enumerate() {
        let own = chains.iter().filter(|chain| chain.members.contains(&index));
        component.waiting_seconds = own.map(|chain| chain.waiting).reduce(f64::min);
    }

    let sharing = chains.iter().flat_map(|chain| {
        chain
            .members
            .iter()
            .map(|&member| (chain.members[0], member))
    });
    let groups = groups(layout.len(), sharing);
    let mut busiest: BTreeMap<usize, Chain> = BTreeMap::new();
    for mut chain in chains {
        let group = groups[chain.members[0]];
        if let Some(other) = busiest.remove(&group) {
            let ranks = chain.ranks + other.ranks;
            if other.waiting <= chain.waiting {
                chain = other;
            }
            chain.ranks = ranks;
        }
        busiest.insert(group, chain);
    }
    coupling.findings.push(Finding::Layout);
    coupling.conclude(Basis::Layout, busiest.into_values().collect());
    coupling.stack(boxes);
}
