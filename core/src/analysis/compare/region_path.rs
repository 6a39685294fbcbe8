//! A region's path. The regions of a table share one tree of names, since all of a deep tree's paths would not fit
//! in memory.

use alloc::sync::Arc;

use serde::{Serialize, Serializer};

use super::alignment::Node;
use crate::prelude::*;

/// The names from the top of a tree down to a region.
#[derive(Clone, Debug, PartialEq)]
pub struct RegionPath {
    tree: NameTree,
    index: usize,
}

impl RegionPath {
    /// The region's own name.
    pub fn name(&self) -> &str {
        &self.tree.0[self.index].name
    }

    /// All the names, outermost first.
    pub fn names(&self) -> Vec<&str> {
        let entries = &self.tree.0;
        let upward = core::iter::successors(Some(self.index), |&index| entries[index].parent);
        let mut names: Vec<_> = upward.map(|index| entries[index].name.as_str()).collect();
        names.reverse();
        names
    }

    /// Its place among its table's paths in the order of their names.
    pub(crate) fn order(&self) -> usize {
        self.tree.order(self.index)
    }
}

impl Serialize for RegionPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.names().serialize(serializer)
    }
}

/// The names of all of a table's regions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NameTree(Arc<[Entry]>);

#[derive(Debug, PartialEq, Eq)]
struct Entry {
    name: String,
    parent: Option<usize>,
    order: usize,
}

impl NameTree {
    pub(super) fn of(nodes: &[Node<'_>]) -> Self {
        let mut children = BTreeSet::new();
        let mut entries = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            children.insert((node.parent, node.name, node.occurrence, index));
            entries.push(Entry {
                name: node.name.to_owned(),
                parent: node.parent,
                order: 0,
            });
        }
        let last_first = |parent: Option<usize>| {
            let next = Some(parent.map_or(0, |parent| parent + 1));
            let own = children.range((parent, "", 0, 0)..(next, "", 0, 0));
            own.rev().map(|&(.., index)| index)
        };
        let mut waiting: Vec<_> = last_first(None).collect();
        let mut order = 0;
        while let Some(index) = waiting.pop() {
            entries[index].order = order;
            order += 1;
            waiting.extend(last_first(Some(index)));
        }
        Self(entries.into())
    }

    pub(crate) fn path(&self, index: usize) -> RegionPath {
        RegionPath {
            tree: self.clone(),
            index,
        }
    }

    /// See [`RegionPath::order`].
    pub(super) fn order(&self, index: usize) -> usize {
        self.0[index].order
    }
}
