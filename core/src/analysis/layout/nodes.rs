//! How ranks become cores and nodes.

use super::observed::Observed;
use crate::prelude::*;

/// Where the node's size is not known, counts go in steps of at most this, and at most this part of the job.
const LARGEST_STEP: u32 = 128;
const STEPS_IN_JOB: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Nodes {
    /// The cores of a node.
    pub size: Option<u32>,
    /// The ranks in which counts go up: a node's, if that is known and components do not have to divide one between them.
    pub step: u32,
    cores_per_rank: u32,
}

impl Nodes {
    /// `ranks` are those of the last run.
    pub(super) fn new(runs: &[Observed], last: &Observed, ranks: u32, given: Option<u32>) -> Self {
        let cores = last.cores.unwrap_or(ranks);
        let size = given.or(last.node_size);
        // A last node that is partly empty does not mean that ranks have several cores.
        let threads = last.stated.iter().map(|each| each.threads).max();
        let is_rounding = threads <= Some(1) && cores.saturating_sub(ranks) < size.unwrap_or(0);
        let cores_per_rank = if is_rounding {
            1
        } else {
            (cores / ranks).max(1)
        };
        let sets = BTreeSet::from_iter(runs.iter().flat_map(Observed::sets));
        let divides_all = |step: &u32| sets.iter().all(|set| set.is_multiple_of(*step));
        let largest = (ranks / STEPS_IN_JOB).min(LARGEST_STEP);
        let guessed = (1..=largest).rfind(divides_all).unwrap_or(1);
        let of_node = size.filter(|&size| size < cores || last.sets().len() == 1);
        Self {
            size,
            step: of_node.map_or(guessed, |size| (size / cores_per_rank).max(1)),
            cores_per_rank,
        }
    }

    /// The cores that these ranks need, in whole nodes.
    pub(super) fn cores(self, ranks: u32) -> u32 {
        match self.size {
            Some(size) => ranks
                .div_ceil(self.ranks_on_node(size))
                .saturating_mul(size),
            None => ranks.saturating_mul(self.cores_per_rank),
        }
    }

    /// The most ranks that fit these cores.
    pub(super) fn ranks(self, cores: u32) -> u32 {
        match self.size {
            Some(size) => cores / size * self.ranks_on_node(size),
            None => cores / self.cores_per_rank,
        }
    }

    fn ranks_on_node(self, size: u32) -> u32 {
        (size / self.cores_per_rank).max(1)
    }
}
