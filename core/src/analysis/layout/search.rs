//! The fastest layout for each number of ranks.

use super::arrangement::{Arrangement, Joint};
use super::model::Model;
use crate::prelude::*;

/// No count is advised that is more than this many times beyond those that were run.
pub(super) const REACH: u32 = 2;
/// A component with more possible counts than this has only every second or third tried, and so on.
const MOST_COUNTS: u32 = 400;
/// Of more layouts than this that are each faster than the last, only some are kept.
const MOST_LAYOUTS: usize = 2000;
/// A component keeps its present ranks unless others make the run faster by more than this.
const WORTH_A_CHANGE: f64 = 1.005;

/// Some components' counts, with the ranks and the time that they take together. The others' counts are 0.
#[derive(Clone)]
pub(super) struct Choice {
    pub counts: Vec<u32>,
    pub ranks: u32,
    pub time: f64,
}

pub(super) struct Search<'a> {
    model: &'a Model,
    /// The counts that each component may have.
    allowed: Vec<BTreeSet<u32>>,
    /// From the fewest ranks up, each faster than the last.
    pub best: Vec<Choice>,
}

impl<'a> Search<'a> {
    /// `most_ranks` is the budget, which is among the counts that are tried however many are passed over.
    pub(super) fn new(model: &'a Model, most_ranks: u32) -> Self {
        let allowed = (0..model.parts.len()).map(|index| allowed(model, index, most_ranks));
        let mut search = Self {
            model,
            allowed: allowed.collect(),
            best: Vec::new(),
        };
        search.best = search.best_of(&model.arrangement);
        search
    }

    fn best_of(&self, arrangement: &Arrangement) -> Vec<Choice> {
        match arrangement {
            Arrangement::One(index) => {
                let mut choices = Vec::new();
                for &ranks in &self.allowed[*index] {
                    let time = self.model.parts[*index].curve.at(ranks).middle;
                    if choices.last().is_none_or(|last: &Choice| time < last.time) {
                        let mut counts = vec![0; self.allowed.len()];
                        counts[*index] = ranks;
                        choices.push(Choice {
                            counts,
                            ranks,
                            time,
                        });
                    }
                }
                choices
            }
            Arrangement::Several(joint, parts) => {
                let each = parts.iter().map(|part| self.best_of(part));
                each.reduce(|a, b| join(*joint, &a, &b)).unwrap_or_default()
            }
        }
    }

    /// A choice's counts, with each component as near to its present ranks as costs no node and next to no time.
    pub(super) fn settled(&self, choice: &Choice) -> Vec<u32> {
        let model = self.model;
        let mut counts = choice.counts.clone();
        let cores = model.cores(&counts);
        // The components are in order of their time, and the shortest are the least worth changing.
        for index in (0..counts.len()).rev() {
            let wanted = self.unchanged_count(index, &counts);
            let by_nearness = self.allowed[index]
                .iter()
                .map(|&ranks| (ranks.abs_diff(wanted), ranks));
            let found = counts[index];
            for (_, ranks) in BTreeSet::from_iter(by_nearness) {
                counts[index] = ranks;
                let is_as_good = || {
                    model.cores(&counts) <= cores
                        && model.busiest(&counts) <= choice.time * WORTH_A_CHANGE
                };
                if ranks == found || is_as_good() {
                    break;
                }
            }
        }
        counts
    }

    /// Its present count, or if that is all the ranks that it shares with others, all of those still.
    fn unchanged_count(&self, index: usize, counts: &[u32]) -> u32 {
        let present = &self.model.present;
        let mut sets = self.model.arrangement.sets().iter();
        match sets.find(|set| set.members().contains(&index)) {
            Some(set @ Arrangement::Several(..)) if set.ranks(present) == present[index] => {
                set.ranks(counts)
            }
            _ => present[index],
        }
    }
}

/// Whole nodes within reach of the counts that were run. A component on less than a node may also be halved or doubled.
fn allowed(model: &Model, index: usize, most_ranks: u32) -> BTreeSet<u32> {
    let (part, present, step) = (&model.parts[index], model.present[index], model.nodes.step);
    let measured = part.points.iter().map(|point| point.0);
    let mut least = measured.clone().fold(present, u32::min).div_ceil(REACH);
    let mut most = measured.fold(present, u32::max).saturating_mul(REACH);
    if part.waits {
        // Nothing shows how much it works, so it gives up ranks only with those that it shares them with.
        let is_alone = model.arrangement.sets().contains(&Arrangement::One(index));
        least = if is_alone {
            present
        } else {
            present.div_ceil(REACH)
        };
        most = present;
    }
    let (first, last) = (least.div_ceil(step), most / step);
    let stride = last.saturating_sub(first) / MOST_COUNTS + 1;
    let nodes = (first..=last).filter(|nodes| nodes.is_multiple_of(stride));
    let mut counts =
        BTreeSet::from_iter(nodes.chain([most_ranks / step]).map(|nodes| nodes * step));
    let within_a_node = [present / 2, present, present.saturating_mul(2)];
    counts.extend(
        within_a_node
            .into_iter()
            .filter(|&ranks| present < step && ranks < step),
    );
    // Rounded up to nodes, the components within another's ranks could keep that one from shrinking as far as it may.
    let mut sets = model.arrangement.sets().iter();
    if sets.any(|set| set.members().contains(&index) && set.ranks(&model.present) > present) {
        counts.insert(least);
    }
    counts.retain(|ranks| (least..=most).contains(ranks));
    if counts.is_empty() {
        counts.insert(present);
    }
    counts
}

/// The best ways of putting a choice for some components together with one for others.
fn join(joint: Joint, left: &[Choice], right: &[Choice]) -> Vec<Choice> {
    let mut by_ranks: BTreeMap<u32, (f64, &Choice, &Choice)> = BTreeMap::new();
    for a in left {
        for b in right {
            let pair = (joint.time(a.time, b.time), a, b);
            let best = by_ranks
                .entry(joint.ranks(a.ranks, b.ranks))
                .or_insert(pair);
            if pair.0 < best.0 {
                *best = pair;
            }
        }
    }
    let mut choices: Vec<Choice> = Vec::new();
    for (ranks, (time, a, b)) in by_ranks {
        if choices.last().is_none_or(|last| time < last.time) {
            let counts = a.counts.iter().zip(&b.counts).map(|(a, b)| a + b).collect();
            choices.push(Choice {
                counts,
                ranks,
                time,
            });
        }
    }
    let stride = choices.len() / MOST_LAYOUTS + 1;
    choices.into_iter().step_by(stride).collect()
}
