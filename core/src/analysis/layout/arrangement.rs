//! Which components share ranks and which lie side by side, apart from how many ranks each has.

use crate::analysis::coupling::{groups, overlap};
use crate::prelude::*;

/// Components are given by their indices, and so are the lists of their ranks and times.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Arrangement {
    One(usize),
    Several(Joint, Vec<Arrangement>),
}

/// How the parts of an arrangement go together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Joint {
    /// One after another, on shared ranks.
    Shared,
    /// At the same time, on ranks of their own.
    Beside,
    /// One after another, though on ranks of their own.
    Alternating,
}

impl Joint {
    pub(super) fn ranks(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Shared => a.max(b),
            Self::Beside | Self::Alternating => a.saturating_add(b),
        }
    }

    pub(super) fn time(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Beside => a.max(b),
            Self::Shared | Self::Alternating => a + b,
        }
    }
}

impl Arrangement {
    /// That of components with these first ranks and counts. Two that share any rank are taken to run in turn.
    pub(super) fn of(boxes: &[(u32, u32)]) -> Self {
        let by_first_rank = BTreeSet::from_iter(boxes.iter().map(|at| at.0).zip(0..));
        let members = Vec::from_iter(by_first_rank.into_iter().map(|(_, member)| member));
        Self::of_members(&members, boxes)
    }

    fn of_members(members: &[usize], boxes: &[(u32, u32)]) -> Self {
        if let [only] = members {
            return Self::One(*only);
        }
        let count = members.len();
        let share = |a: usize, b: usize| overlap(boxes[members[a]], boxes[members[b]]);
        let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let group_of = groups(count, pairs.filter(|&(a, b)| share(a, b)));
        let part = |keep: &dyn Fn(usize) -> bool| {
            let kept = (0..count).filter(|&at| keep(at)).map(|at| members[at]);
            Self::of_members(&Vec::from_iter(kept), boxes)
        };
        let leaders = Vec::from_iter((0..count).filter(|&at| group_of[at] == at));
        if leaders.len() > 1 {
            let parts = leaders
                .iter()
                .map(|&leader| part(&|at| group_of[at] == leader));
            return Self::Several(Joint::Beside, parts.collect());
        }
        // The one that shares with most others runs in turn with all of them.
        let reach = |&a: &usize| {
            (
                (0..count).filter(|&b| share(a, b)).count(),
                boxes[members[a]].1,
            )
        };
        let widest = (0..count).max_by_key(reach).unwrap_or(0);
        let parts = vec![part(&|at| at != widest), Self::One(members[widest])];
        Self::Several(Joint::Shared, parts)
    }

    /// The parts that share no ranks with one another.
    pub(super) fn sets(&self) -> &[Self] {
        match self {
            Self::Several(Joint::Beside | Joint::Alternating, parts) => parts,
            _ => core::slice::from_ref(self),
        }
    }

    /// The same, with its sets taking turns.
    pub(super) fn alternating(&self) -> Self {
        Self::Several(Joint::Alternating, self.sets().to_vec())
    }

    pub(super) fn members(&self) -> Vec<usize> {
        match self {
            Self::One(member) => vec![*member],
            Self::Several(_, parts) => parts.iter().flat_map(Self::members).collect(),
        }
    }

    /// The ranks that it needs.
    pub(super) fn ranks(&self, counts: &[u32]) -> u32 {
        match self {
            Self::One(member) => counts[*member],
            Self::Several(joint, parts) => {
                (parts.iter()).fold(0, |ranks, part| joint.ranks(ranks, part.ranks(counts)))
            }
        }
    }

    /// The time of its busiest ranks.
    pub(super) fn time(&self, times: &[f64]) -> f64 {
        match self {
            Self::One(member) => times[*member],
            Self::Several(joint, parts) => {
                (parts.iter()).fold(0.0, |time, part| joint.time(time, part.time(times)))
            }
        }
    }

    /// Each component's first rank, and the time of those that run before it.
    pub(super) fn places(&self, counts: &[u32], times: &[f64]) -> Vec<(u32, f64)> {
        let mut places = vec![(0, 0.0); counts.len()];
        self.place((0, 0.0), counts, times, &mut places);
        places
    }

    fn place(&self, mut at: (u32, f64), counts: &[u32], times: &[f64], places: &mut [(u32, f64)]) {
        let (joint, parts) = match self {
            Self::One(member) => return places[*member] = at,
            Self::Several(joint, parts) => (*joint, parts),
        };
        for part in parts {
            part.place(at, counts, times, places);
            if joint != Joint::Shared {
                at.0 = at.0.saturating_add(part.ranks(counts));
            }
            if joint != Joint::Beside {
                at.1 += part.time(times);
            }
        }
    }
}
