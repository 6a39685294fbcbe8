//! Adds spans up by their paths of names.

use crate::formats::read::{Fault, MAX_DEPTH, MAX_REGIONS};
use crate::model::spans::{OUTSIDE, Thread};
use crate::model::{Format, Profile, Region};
use crate::prelude::*;

/// Each name once, by a number.
#[derive(Default)]
pub(super) struct Names {
    numbers: BTreeMap<String, u32>,
    texts: Vec<String>,
}

impl Names {
    pub(super) fn number(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let number = self.texts.len() as u32;
        self.numbers.insert(name.to_owned(), number);
        self.texts.push(name.to_owned());
        number
    }
}

struct Node {
    name: u32,
    parent: u32,
    depth: u32,
    calls: u64,
    nanoseconds: u64,
}

/// Nodes are known by number, and the parent of those at the top is [`OUTSIDE`].
#[derive(Default)]
pub(super) struct CallTree {
    nodes: Vec<Node>,
    by_parent_and_name: BTreeMap<(u32, u32), u32>,
}

impl CallTree {
    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub(super) fn parent(&self, node: u32) -> u32 {
        self.nodes[node as usize].parent
    }

    /// The child of this name, which is made if need be.
    pub(super) fn child(&mut self, parent: u32, name: u32) -> Result<u32, Fault> {
        if let Some(&node) = self.by_parent_and_name.get(&(parent, name)) {
            return Ok(node);
        }
        let above = self.nodes.get(parent as usize);
        let depth = above.map_or(0, |above| above.depth + 1);
        if depth as usize >= MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        if self.nodes.len() >= MAX_REGIONS {
            return Err(Fault::TooManyRegions);
        }
        let node = self.nodes.len() as u32;
        self.by_parent_and_name.insert((parent, name), node);
        self.nodes.push(Node {
            name,
            parent,
            depth,
            calls: 0,
            nanoseconds: 0,
        });
        Ok(node)
    }

    pub(super) fn add_calls(&mut self, node: u32, calls: u64) {
        let node = &mut self.nodes[node as usize];
        node.calls = node.calls.saturating_add(calls);
    }

    /// Adds time that includes that of the node's children.
    pub(super) fn add_time(&mut self, node: u32, nanoseconds: u64) {
        let node = &mut self.nodes[node as usize];
        node.nanoseconds = node.nanoseconds.saturating_add(nanoseconds);
    }

    /// Gives each node the time that these threads spent in it. No node may have any time yet.
    pub(super) fn add_time_of(&mut self, threads: &[Thread]) {
        for thread in threads {
            for (times, &node) in thread.times.windows(2).zip(&thread.rows) {
                if node != OUTSIDE {
                    self.add_time(node, times[1] - times[0]);
                }
            }
        }
        for node in (0..self.nodes.len()).rev() {
            let Node {
                parent,
                nanoseconds,
                ..
            } = self.nodes[node];
            if parent != OUTSIDE {
                self.add_time(parent, nanoseconds);
            }
        }
    }

    /// The tree as a table, the longest siblings first. The threads' nodes become its rows.
    pub(super) fn into_table(
        self,
        format: Format,
        names: &Names,
        threads: &mut [Thread],
    ) -> Profile {
        let top = self.nodes.len();
        let mut shortest_first: Vec<_> = (0..top).rev().collect();
        shortest_first.sort_by_key(|&node| self.nodes[node].nanoseconds);
        let mut children = vec![Vec::new(); top + 1];
        for node in shortest_first {
            children[top.min(self.nodes[node].parent as usize)].push(node);
        }

        let mut table = Profile::new(format);
        table.regions.reserve_exact(top);
        let mut rows = vec![0; top];
        let mut waiting = core::mem::take(&mut children[top]);
        while let Some(index) = waiting.pop() {
            let node = &self.nodes[index];
            let seconds = node.nanoseconds as f64 / 1e9;
            rows[index] = table.regions.len() as u32;
            table.regions.push(Region {
                depth: node.depth,
                calls: Some(node.calls),
                ..Region::of_one_rank(&names.texts[node.name as usize], Some(seconds))
            });
            waiting.append(&mut children[index]);
        }
        for thread in threads {
            for row in thread.rows.iter_mut().filter(|row| **row != OUTSIDE) {
                *row = rows[*row as usize];
            }
            thread.times.shrink_to_fit();
            thread.rows.shrink_to_fit();
        }
        table
    }
}
