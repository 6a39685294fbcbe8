//! One PET's events, added up to its table and its spans.

use alloc::sync::Arc;

use super::TRACE;
use super::packets::Event;
use crate::formats::read::Fault;
use crate::formats::traces::call_tree::{CallTree, Names};
use crate::formats::traces::{LONGEST_NS, WALL_CLOCK_NS, attach};
use crate::model::spans::{OUTSIDE, Thread};
use crate::model::{Clock, Profile, Spans};
use crate::prelude::*;

/// What ESMF's summary calls a phase that has no name.
const NAMELESS: &str = "UNKNOWN_ESMF_PHASE";
/// A clock that goes back by more than this was set during the run.
const STEP_BACK_NS: u64 = 1_000_000;

/// Why no more events are taken.
pub(super) enum Stop {
    /// What came before is sound.
    Damage(&'static str),
    Refusal(Fault),
}

/// An id stands for one place in this PET's tree.
#[derive(Clone, Copy)]
struct Defined {
    name: u32,
    node: Option<u32>,
    total: Option<Total>,
}

#[derive(Clone, Copy)]
struct Total {
    parent: u16,
    nanoseconds: u64,
    calls: u32,
}

pub(super) struct Pet {
    pub number: u32,
    host: String,
    names: Names,
    tree: CallTree,
    by_id: Vec<Option<Defined>>,
    /// The id and node of each region that it is in, the innermost last.
    open: Vec<(u16, u32)>,
    thread: Thread,
    /// The first stamp, rounded down to a microsecond.
    origin: Option<u64>,
    latest: u64,
    was_clock_set: bool,
}

impl Pet {
    pub(super) fn new(number: u32, host: &[u8]) -> Self {
        Self {
            number,
            host: String::from_utf8_lossy(host).into_owned(),
            names: Names::default(),
            tree: CallTree::default(),
            by_id: Vec::new(),
            open: Vec::new(),
            thread: Thread::default(),
            origin: None,
            latest: 0,
            was_clock_set: false,
        }
    }

    pub(super) fn add(&mut self, stamp: u64, event: Event<'_>) -> Result<(), Stop> {
        let origin = *self.origin.get_or_insert(stamp - stamp % 1000);
        let time = stamp.saturating_sub(origin);
        if time > LONGEST_NS || origin / 1000 > LONGEST_NS {
            return Err(Stop::Damage("a time stamp is impossible"));
        }
        self.was_clock_set |= stamp.saturating_add(STEP_BACK_NS) < origin + self.latest;
        self.latest = self.latest.max(time);
        match event {
            Event::Define { id, name } => self.define(id, name),
            Event::Enter(id) => self.enter(id)?,
            Event::Exit(id) => {
                if self
                    .open
                    .pop_if(|(innermost, _)| *innermost == id)
                    .is_none()
                {
                    return Err(Stop::Damage(
                        "a region ends that is not the innermost; exit regions in the reverse order of entering them",
                    ));
                }
                self.thread.step(time, self.innermost());
            }
            Event::Total {
                id,
                parent,
                nanoseconds,
                calls,
            } => {
                // The nameless root has a total too.
                if let Some(Some(defined)) = self.by_id.get_mut(usize::from(id)) {
                    defined.total = Some(Total {
                        parent,
                        nanoseconds,
                        calls,
                    });
                }
            }
            Event::Other => {}
        }
        Ok(())
    }

    fn innermost(&self) -> u32 {
        self.open.last().map_or(OUTSIDE, |&(_, node)| node)
    }

    fn define(&mut self, id: u16, name: &[u8]) {
        let name = String::from_utf8_lossy(name);
        let name = Some(name.trim()).filter(|name| !name.is_empty());
        let id = usize::from(id);
        if self.by_id.len() <= id {
            self.by_id.resize(id + 1, None);
        }
        self.by_id[id] = Some(Defined {
            name: self.names.number(name.unwrap_or(NAMELESS)),
            node: None,
            total: None,
        });
    }

    fn enter(&mut self, id: u16) -> Result<(), Stop> {
        let parent = self.innermost();
        let Some(Some(defined)) = self.by_id.get_mut(usize::from(id)) else {
            return Err(Stop::Damage("a region begins that has no name"));
        };
        let node = match defined.node {
            Some(node) if self.tree.parent(node) == parent => node,
            _ => (self.tree.child(parent, defined.name)).map_err(Stop::Refusal)?,
        };
        defined.node = Some(node);
        self.open.push((id, node));
        self.tree.add_calls(node, 1);
        self.thread.step(self.latest, node);
        Ok(())
    }

    /// Makes the tree of ESMF's own totals, for a PET that has no spans. A parent's id is below its children's.
    fn add_totals(&mut self) -> Result<(), Fault> {
        for id in 0..self.by_id.len() {
            let Some(Defined {
                name,
                total: Some(total),
                ..
            }) = self.by_id[id]
            else {
                continue;
            };
            let parent = self.by_id.get(usize::from(total.parent)).copied().flatten();
            let parent = parent.and_then(|parent| parent.node).unwrap_or(OUTSIDE);
            let node = self.tree.child(parent, name)?;
            self.tree.add_calls(node, total.calls.into());
            self.tree.add_time(node, total.nanoseconds);
            if let Some(defined) = &mut self.by_id[id] {
                defined.node = Some(node);
            }
        }
        Ok(())
    }

    /// None if it never entered a region. Regions that are still open end at its last stamp.
    pub(super) fn into_table(mut self) -> Result<Option<Profile>, Fault> {
        let has_all_totals = self.by_id.iter().flatten().all(|id| id.total.is_some());
        let mut threads = Vec::new();
        if self.thread.times.is_empty() {
            self.add_totals()?;
        } else {
            if !self.open.is_empty() {
                self.thread.step(self.latest, OUTSIDE);
            }
            threads.push(self.thread);
            self.tree.add_time_of(&threads);
        }
        let (Some(origin), false) = (self.origin, self.tree.is_empty()) else {
            return Ok(None);
        };
        let mut table = self.tree.into_table(TRACE, &self.names, &mut threads);
        let clock = match origin {
            _ if self.was_clock_set => Clock::Unknown,
            WALL_CLOCK_NS.. => Clock::Wall,
            _ => Clock::Monotonic,
        };
        let spans = Spans {
            clock,
            origin_us: origin / 1000,
            length_ns: self.latest,
            host: Some(self.host).filter(|host| !host.is_empty()),
            rank: Some(self.number),
            cut_short: !self.open.is_empty() || !has_all_totals,
            threads: Arc::new(threads),
            ..Spans::default()
        };
        attach(&mut table, spans);
        Ok(Some(table))
    }
}
