//! Gives the energy of a job's nodes to the regions of one of its tables.

use super::intervals::Intervals;
use super::ledger::{Ledger, Shared};
use super::occupancy::Lane;
use super::placement::{Placed, launched_ranks, place};
use super::{RegionEnergy, TableEnergy, gpus};
use crate::analysis::energy::{Measured, measured};
use crate::analysis::recording::Node;
use crate::analysis::regions::parents;
use crate::model::recording::{Recording, Role};
use crate::model::warning::Unplaced;
use crate::model::{Profile, Region, Spans};
use crate::prelude::*;

/// A table's energy, and each row's.
pub(crate) struct Attributed {
    pub whole: TableEnergy,
    pub rows: Vec<Option<RegionEnergy>>,
}

/// None if no energy can be given to the table. `problems` gets why any of its traces could not be used.
pub(crate) fn of_table(
    table: &Profile,
    recordings: &[&Recording],
    problems: &mut BTreeSet<Unplaced>,
) -> Option<Attributed> {
    if recordings.is_empty() || table.spans.iter().all(|spans| spans.threads.is_empty()) {
        return None;
    }
    if !recordings
        .iter()
        .all(|each| each.has_every_energy_reading())
    {
        problems.insert(Unplaced::ReadingsNotKept);
        return None;
    }
    let is_on_gpus = table.spans.iter().any(Spans::is_on_gpus);
    let roles: &[Role] = if is_on_gpus {
        &[Role::Gpu]
    } else {
        &[Role::Cpu, Role::Dram]
    };
    let nodes = Node::all(recordings);
    let mut on_nodes = vec![Vec::new(); nodes.len()];
    // The ranks whose time has no joules.
    let mut left_out = BTreeSet::new();
    for (spans, placed) in table.spans.iter().zip(place(&table.spans, &nodes)) {
        if placed.is_err() || spans.threads.is_empty() {
            left_out.insert(spans.rank);
        }
        match placed {
            Ok(placed) => on_nodes[placed.node].push(placed),
            Err(problem) => {
                problems.insert(problem);
            }
        }
    }

    let parents = parents(table.regions.iter().map(|region| region.depth));
    let mut ledger = Ledger::new(parents.len());
    for (node, placed) in nodes.iter().zip(&on_nodes) {
        let meters = measured(node, roles);
        ledger
            .whole
            .components
            .extend(meters.iter().map(|meter| meter.counter.role()));
        if meters.is_empty() {
            left_out.extend(placed.iter().map(|each| each.spans.rank));
            problems.extend(placed.first().map(|_| Unplaced::NotMeasured { is_on_gpus }));
        } else if is_on_gpus {
            let unknown = add_gpus(&mut ledger, &parents, node, &meters, placed);
            problems.extend(unknown.first().map(|_| Unplaced::UnknownGpu));
            left_out.extend(unknown);
        } else {
            add_ranks(
                &mut ledger,
                &parents,
                node,
                &meters,
                placed,
                capacity(node, placed, &nodes),
            );
        }
    }

    let whole = ledger.whole.clone();
    let of_row = |(energy, region): (Option<RegionEnergy>, &Region)| {
        Some(
            energy?
                .covering(part_covered(region, &left_out))
                .out_of(whole.joules),
        )
    };
    let rows: Vec<_> = ledger.rows().zip(&table.regions).map(of_row).collect();
    rows.iter()
        .any(Option::is_some)
        .then_some(Attributed { whole, rows })
}

/// How many ranks share a node's CPUs, traced or not.
fn capacity(node: &Node<'_>, placed: &[Placed<'_>], nodes: &[Node<'_>]) -> usize {
    let with_files = BTreeSet::from_iter(placed.iter().map(|each| each.spans.rank));
    let (_, first) = node.recordings[0];
    let launch = &first.start.launch;
    let launched = launched_ranks(node)
        .len()
        .max(launch.local_ranks.unwrap_or(0) as usize);
    // Where `record` is around the program that starts the ranks, they are taken to be spread evenly.
    let stated = placed.iter().filter_map(|each| each.spans.ranks).max();
    let highest = with_files
        .last()
        .copied()
        .flatten()
        .filter(|_| nodes.len() == 1 && launched == 0);
    let unlaunched = stated.or(highest.map(|rank| rank.saturating_add(1)));
    let unlaunched = unlaunched.filter(|&ranks| Some(ranks) != launch.ranks);
    let evenly = unlaunched.map_or(0, |ranks| ranks as usize / nodes.len());
    with_files.len().max(launched).max(evenly)
}

fn add_ranks(
    ledger: &mut Ledger,
    parents: &[Option<usize>],
    node: &Node<'_>,
    meters: &[Measured<'_>],
    placed: &[Placed<'_>],
    capacity: usize,
) {
    let mut lanes: BTreeMap<_, Lane<'_>> = BTreeMap::new();
    for each in placed.iter().filter(|each| !each.spans.threads.is_empty()) {
        lanes
            .entry(each.spans.rank)
            .or_default()
            .threads
            .extend(each.threads());
    }
    let lanes = Vec::from_iter(lanes.into_values());
    let period = placed.iter().filter_map(|each| each.spans.period_ns).max();
    let period = period.unwrap_or(0) as f64 / 1e9;
    // Counters that were read together need only one pass over the spans.
    let mut groups: Vec<Intervals> = Vec::new();
    for meter in meters {
        let own = Intervals::of(meter, &meter.trace.knots, node.span.start, period);
        let unlike = groups
            .iter_mut()
            .try_fold(own, |own, group| group.absorb(own));
        groups.extend(unlike);
    }
    for intervals in &groups {
        ledger.add(&Shared::new(intervals, &lanes, capacity, parents));
    }
}

/// Returns the ranks that used a GPU which cannot be told among the counters.
fn add_gpus(
    ledger: &mut Ledger,
    parents: &[Option<usize>],
    node: &Node<'_>,
    meters: &[Measured<'_>],
    placed: &[Placed<'_>],
) -> Vec<Option<u32>> {
    let mut lanes = vec![Lane::default(); meters.len()];
    let mut unknown = Vec::new();
    for each in placed {
        for thread in each.threads() {
            let number = thread.thread.gpu;
            match number.and_then(|number| gpus::meter_of(number, each.spans, node, meters)) {
                Some(meter) => lanes[meter].threads.push(thread),
                None => unknown.push(each.spans.rank),
            }
        }
    }
    for (meter, lane) in meters.iter().zip(lanes) {
        let intervals = Intervals::of(meter, &meter.trace.knots, node.span.start, 0.0);
        let traced = Vec::from_iter(Some(lane).filter(|lane| !lane.threads.is_empty()));
        ledger.add(&Shared::new(&intervals, &traced, 1, parents));
    }
    unknown
}

/// The part of a region's time that is of ranks whose energy it was given.
fn part_covered(region: &Region, left_out: &BTreeSet<Option<u32>>) -> f64 {
    if left_out.is_empty() {
        return 1.0;
    }
    let (mut covered, mut all) = (0.0, 0.0);
    for time in region
        .details
        .iter()
        .flat_map(|details| &details.rank_times)
    {
        all += time.seconds;
        if !left_out.contains(&Some(time.rank)) && !left_out.contains(&None) {
            covered += time.seconds;
        }
    }
    if all > 0.0 { covered / all } else { 0.0 }
}
