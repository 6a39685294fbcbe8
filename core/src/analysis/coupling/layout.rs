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
    if let Some(layout) = layout.filter(|layout| layout.len() <= MAX_COMPONENTS) {
        apply(&mut coupling, &layout, run.cores);
    }
    Some(coupling)
}

fn apply(coupling: &mut Coupling, layout: &[&ComponentLayout], cores: Option<u32>) -> Option<()> {
    let extent = |placed: &&ComponentLayout| {
        let span = placed
            .tasks
            .checked_sub(1)?
            .checked_mul(placed.stride.max(1))?
            .checked_add(1)?;
        (placed.first_rank.checked_add(span)? <= MAX_RANKS).then_some((placed.first_rank, span))
    };
    let boxes: Vec<_> = layout.iter().map(extent).collect::<Option<_>>()?;
    let mut on_rank = vec![0_u64; boxes.iter().map(|(first, span)| first + span).max()? as usize];
    for (index, (placed, &(first, span))) in layout.iter().zip(&boxes).enumerate() {
        let ranks = on_rank[first as usize..][..span as usize]
            .iter_mut()
            .step_by(placed.stride.max(1) as usize);
        ranks.for_each(|bits| *bits |= 1 << index);
    }
    let mut kinds: BTreeMap<u64, u32> = BTreeMap::new();
    on_rank
        .iter()
        .filter(|&&bits| bits != 0)
        .for_each(|&bits| *kinds.entry(bits).or_default() += 1);
    let chain = |&bits: &u64| {
        let members: Vec<_> = (0..layout.len())
            .filter(|index| bits >> index & 1 == 1)
            .collect();
        let busy: f64 = members
            .iter()
            .map(|&member| coupling.components[member].seconds)
            .sum();
        Chain {
            members,
            waiting: (coupling.seconds - busy).max(0.0),
            in_doubt: false,
        }
    };
    let chains: Vec<_> = kinds.keys().map(chain).collect();

    let ranks: u32 = kinds.values().sum();
    let idle: f64 = chains
        .iter()
        .zip(kinds.values())
        .map(|(chain, &ranks)| chain.waiting * f64::from(ranks))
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
    for chain in chains {
        let group = groups[chain.members[0]];
        if busiest
            .get(&group)
            .is_none_or(|other| chain.waiting < other.waiting)
        {
            busiest.insert(group, chain);
        }
    }
    coupling.findings.push(Finding::Layout);
    coupling.conclude(Basis::Layout, busiest.into_values().collect());
    coupling.stack(&boxes);
    Some(())
}
