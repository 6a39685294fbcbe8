//! Names the bottleneck, given which components take turns on the same ranks.

use super::{Basis, CLOSE, Coupling, MINOR};
use crate::prelude::*;

/// Ranks that wait for more of the run than this are not the bottleneck alone.
const IDLE: f64 = 0.25;

/// Ranks that are fewer than this part of all are not worth pointing at, however long they wait.
const FEW_RANKS: f64 = 0.02;

/// What can be said of the bottleneck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// Nothing shows which components share ranks.
    NoLayout,
    /// No layout fits every count of ranks, or the busiest ranks may be busy with more than the table shows.
    Undecided,
    /// Even the busiest ranks wait for much of the run.
    AllWait { least_waiting: f64 },
    /// It is one component.
    One,
    /// It is several that run in turn on shared ranks.
    InTurn,
    /// It is several whose ranks are about equally busy.
    SideBySide,
}

/// One reason for the verdict. Times are seconds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Finding {
    /// The table gives each component's ranks.
    Layout,
    /// The rank counts show these sets, which run side by side.
    RankSets(Vec<RankSet>),
    /// These components run in turn for `seconds`. If there are other ranks, theirs wait for those.
    Busy {
        components: Vec<String>,
        seconds: f64,
        waiting: Option<f64>,
    },
    /// A connector runs on a number of ranks that the inferred layout cannot give.
    Misfit { connector: String, ranks: u32 },
    /// The table of this title gives the means and the waits.
    SecondTable(String),
    /// The connector with most waiting, and the rank that waits longest in it.
    LongestWait {
        connector: String,
        rank: u32,
        most: f64,
        least: f64,
    },
}

/// Components that share ranks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RankSet {
    pub components: Vec<String>,
    pub ranks: u32,
}

/// The ranks that wait longest for others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Idle {
    pub set: RankSet,
    pub seconds: f64,
}

/// Components that run one after another on the same ranks, and how long those ranks wait.
pub(super) struct Chain {
    /// Indices of components, longest first.
    pub members: Vec<usize>,
    pub waiting: f64,
    /// How many ranks wait at least that long.
    pub ranks: u32,
    /// Its ranks may be busy with more than it shows.
    pub in_doubt: bool,
}

impl Coupling {
    /// Names the bottleneck, given one chain for each set of ranks that runs beside the others.
    pub(super) fn conclude(&mut self, basis: Basis, mut chains: Vec<Chain>) {
        self.basis = Some(basis);
        chains.sort_by(|a, b| a.waiting.total_cmp(&b.waiting));
        let Some(least_waiting) = chains.first().map(|chain| chain.waiting) else {
            return;
        };
        for chain in &chains {
            let major = self.major(chain);
            self.findings.push(Finding::Busy {
                components: self.names(&major),
                seconds: self.seconds_of(&major),
                waiting: (chains.len() > 1).then_some(chain.waiting),
            });
        }
        if chains.len() > 1 {
            self.idlest = self.idlest_of(&chains);
        }
        chains.retain(|chain| chain.waiting <= least_waiting + self.seconds * CLOSE);
        if chains.iter().any(|chain| chain.in_doubt) {
            self.verdict = Verdict::Undecided;
            return;
        }
        if least_waiting > self.seconds * IDLE {
            self.verdict = Verdict::AllWait { least_waiting };
            return;
        }
        let mut members: Vec<_> = chains.iter().flat_map(|chain| self.major(chain)).collect();
        members.sort_unstable();
        members.dedup();
        self.verdict = match (members.len(), chains.len()) {
            (1, _) => Verdict::One,
            (_, 1) => Verdict::InTurn,
            _ => Verdict::SideBySide,
        };
        for &member in &members {
            self.components[member].sets_pace = true;
        }
        self.bottleneck = self.names(&members);
    }

    /// `chains` are sorted by how long they wait.
    fn idlest_of(&self, chains: &[Chain]) -> Option<Idle> {
        let few = f64::from(self.ranks?) * FEW_RANKS;
        let chain = chains.iter().rfind(|chain| f64::from(chain.ranks) >= few)?;
        let set = RankSet {
            components: self.names(&self.major(chain)),
            ranks: chain.ranks,
        };
        let seconds = chain.waiting;
        (seconds > self.seconds * IDLE && !chain.in_doubt).then_some(Idle { set, seconds })
    }

    /// The longest of a chain, and any others that are not minor.
    fn major(&self, chain: &Chain) -> Vec<usize> {
        let mut major = Vec::new();
        for &member in &chain.members {
            if major.is_empty() || self.components[member].seconds >= self.seconds * MINOR {
                major.push(member);
            }
        }
        major
    }

    pub(super) fn names(&self, members: &[usize]) -> Vec<String> {
        members
            .iter()
            .map(|&member| self.components[member].name.clone())
            .collect()
    }

    /// The time of these components together.
    pub(super) fn seconds_of(&self, members: &[usize]) -> f64 {
        members
            .iter()
            .map(|&member| self.components[member].seconds)
            .sum()
    }
}
