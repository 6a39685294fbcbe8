//! Finds each region in the tables of several runs: by its path, or by its name where an ancestor was renamed, added
//! or removed.

use crate::analysis::regions::{Row, parents};
use crate::prelude::*;

/// Changed ancestors are followed through this many changes within one another.
const MOST_ROUNDS: usize = 4;

/// One region, and where each table has it.
pub(super) struct Node<'a> {
    pub name: &'a str,
    /// Its parent in the last table that has it, as an index into the nodes. Parents come before their children.
    pub parent: Option<usize>,
    /// Which of its parent's children of that name it is, from 0.
    pub occurrence: u32,
    /// Its index among each table's rows.
    pub rows: Vec<Option<usize>>,
}

/// A node, or none for the top of the tree.
type Place = Option<usize>;

/// Every region of any of the tables.
pub(super) fn align<'a>(tables: &[&'a [Row]]) -> Vec<Node<'a>> {
    let mut tree = Tree::default();
    for (table, rows) in tables.iter().enumerate().rev() {
        let mut search = Search::new(table, rows);
        search.follow_paths(&mut tree);
        for _ in 0..MOST_ROUNDS {
            if !search.follow_names(&mut tree) {
                break;
            }
            search.follow_paths(&mut tree);
        }
        search.add_the_rest(&mut tree, tables.len());
    }
    tree.nodes
}

#[derive(Default)]
struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    /// Each node by its parent, name and occurrence, in any table.
    children: BTreeMap<(Place, &'a str, u32), usize>,
}

/// The search for one table's rows among the nodes.
struct Search<'a> {
    table: usize,
    rows: &'a [Row],
    parents: Vec<Option<usize>>,
    occurrences: Vec<u32>,
    /// The node of each row.
    found: Vec<Option<usize>>,
    /// For a row, or the top, a second place where its children are: where one of them was found by its name.
    second_places: BTreeMap<Option<usize>, Place>,
}

impl<'a> Search<'a> {
    fn new(table: usize, rows: &'a [Row]) -> Self {
        let parents = parents(rows.iter().map(|row| row.depth));
        let mut seen = BTreeMap::new();
        let mut occurrences = Vec::with_capacity(rows.len());
        for (row, &parent) in rows.iter().zip(&parents) {
            let count = seen.entry((parent, row.name.as_str())).or_insert(0);
            occurrences.push(*count);
            *count += 1;
        }
        Self {
            table,
            rows,
            parents,
            occurrences,
            found: vec![None; rows.len()],
            second_places: BTreeMap::new(),
        }
    }

    fn take(&mut self, tree: &mut Tree<'a>, row: usize, node: usize) {
        self.found[row] = Some(node);
        tree.nodes[node].rows[self.table] = Some(row);
    }

    /// The place of a row's parent, if that has been found.
    fn place_above(&self, row: usize) -> Option<Place> {
        match self.parents[row] {
            Some(parent) => self.found[parent].map(Some),
            None => Some(None),
        }
    }

    fn follow_paths(&mut self, tree: &mut Tree<'a>) {
        for (row, region) in self.rows.iter().enumerate() {
            if self.found[row].is_some() {
                continue;
            }
            let second = self.second_places.get(&self.parents[row]).copied();
            let places = self.place_above(row).into_iter().chain(second);
            let keys = places.map(|place| (place, region.name.as_str(), self.occurrences[row]));
            let mut nodes = keys.filter_map(|key| tree.children.get(&key).copied());
            if let Some(node) = nodes.find(|&node| tree.nodes[node].rows[self.table].is_none()) {
                self.take(tree, row, node);
            }
        }
    }

    /// Pairs a row and a node that are left over, if each is the only one of its name below the nearest ancestor that
    /// both have. Says whether there was any.
    fn follow_names(&mut self, tree: &mut Tree<'a>) -> bool {
        let nodes = tree.nodes.iter().enumerate().map(|(index, node)| {
            let shared = node.rows[self.table].map(|_| index);
            (node.name, node.parent, shared)
        });
        let nodes = left_over(nodes);
        if nodes.is_empty() {
            return false;
        }
        let rows = self.rows.iter().enumerate();
        let rows = rows.map(|(row, own)| (own.name.as_str(), self.parents[row], self.found[row]));
        let mut pairs = BTreeMap::new();
        for (key, row) in left_over(rows) {
            pairs.extend(row.zip(nodes.get(&key).copied().flatten()));
        }
        // What lies below a pair is left to its path, which is better evidence than its name.
        let mut is_paired = vec![false; self.rows.len()];
        for row in 0..self.rows.len() {
            is_paired[row] = self.parents[row].is_some_and(|parent| is_paired[parent]);
            if let Some(&node) = pairs.get(&row).filter(|_| !is_paired[row]) {
                is_paired[row] = true;
                self.take(tree, row, node);
                let second = self.second_places.entry(self.parents[row]);
                second.or_insert(tree.nodes[node].parent);
            }
        }
        !pairs.is_empty()
    }

    fn add_the_rest(mut self, tree: &mut Tree<'a>, tables: usize) {
        for (row, region) in self.rows.iter().enumerate() {
            let parent = self.place_above(row).flatten();
            let (name, occurrence) = (region.name.as_str(), self.occurrences[row]);
            let node = self.found[row].unwrap_or(tree.nodes.len());
            if node == tree.nodes.len() {
                tree.nodes.push(Node {
                    name,
                    parent,
                    occurrence,
                    rows: vec![None; tables],
                });
                self.take(tree, row, node);
            }
            let key = (parent, name, occurrence);
            tree.children.entry(key).or_insert(node);
        }
    }
}

/// Takes each item's name, its parent, and its node if both sides have it. Returns the indices of the others by their
/// nearest such ancestor and their name; none where several have the same.
fn left_over<'a>(
    items: impl Iterator<Item = (&'a str, Option<usize>, Option<usize>)>,
) -> BTreeMap<(Place, &'a str), Option<usize>> {
    let mut nearest_shared: Vec<Place> = Vec::new();
    let mut others = BTreeMap::new();
    for (index, (name, parent, shared)) in items.enumerate() {
        let above = parent.and_then(|parent| nearest_shared[parent]);
        nearest_shared.push(shared.or(above));
        if shared.is_none() {
            others
                .entry((above, name))
                .and_modify(|only| *only = None)
                .or_insert(Some(index));
        }
    }
    others
}
