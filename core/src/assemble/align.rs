//! Matches the rows of several tables by path, since their order differs from table to table.

use crate::model::Region;
use crate::prelude::*;

/// One path, and where each table has it.
pub(crate) struct Node {
    /// An index into the list of nodes. Parents come before their children.
    pub parent: Option<usize>,
    /// The index of each table that has it, with that of its row there.
    pub rows: Vec<(usize, usize)>,
}

/// FMS truncates names, so they can repeat. These are the nodes of one parent and name, and how many of them the last table to have any has used.
#[derive(Default)]
struct SameName {
    known: Vec<usize>,
    last_table: usize,
    used: usize,
}

/// Every path of any table, in order of first appearance. A table is the depth and name of each of its rows.
pub(crate) fn align<'a>(
    tables: impl IntoIterator<Item = impl IntoIterator<Item = (u32, &'a str)>>,
) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut same_name: BTreeMap<(Option<usize>, &str), SameName> = BTreeMap::new();
    for (table, rows) in tables.into_iter().enumerate() {
        let mut ancestors = Vec::new();
        for (row, (depth, name)) in rows.into_iter().enumerate() {
            ancestors.truncate(depth as usize);
            let parent = ancestors.last().copied();
            let SameName {
                known,
                last_table,
                used,
            } = same_name.entry((parent, name)).or_default();
            if *last_table != table {
                *last_table = table;
                *used = 0;
            }
            if *used == known.len() {
                known.push(nodes.len());
                nodes.push(Node {
                    parent,

                    rows: Vec::new(),
                });
            }
            nodes[known[*used]].rows.push((table, row));
            ancestors.push(known[*used]);
            *used += 1;
        }
    }
    nodes
}

/// Makes one tree of aligned tables, with a region from `join` for each path. Siblings keep their order, or with
/// `largest_first` go by rank-seconds.
pub(crate) fn merge_trees(
    nodes: Vec<Node>,
    largest_first: bool,
    join: impl Fn(&[(usize, usize)]) -> Region,
) -> Vec<Region> {
    let mut regions: Vec<_> = nodes.iter().map(|node| join(&node.rows)).collect();
    let order = order_of_merged(&nodes, &regions, largest_first);
    let take = |index: usize| core::mem::take(&mut regions[index]);
    order.into_iter().map(take).collect()
}

/// The nodes in the order of that tree's rows. `regions` has one for each node.
pub(crate) fn order_of_merged(
    nodes: &[Node],
    regions: &[Region],
    largest_first: bool,
) -> Vec<usize> {
    let mut children = vec![Vec::new(); nodes.len() + 1];
    for (index, node) in nodes.iter().enumerate() {
        children[node.parent.unwrap_or(nodes.len())].push(index);
    }
    if largest_first {
        let weight = |index: usize| regions[index].rank_seconds().unwrap_or(0.0);
        for siblings in &mut children {
            siblings.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        }
    }
    let mut tree = Vec::with_capacity(nodes.len());
    let mut waiting: Vec<_> = children[nodes.len()].iter().rev().copied().collect();
    while let Some(index) = waiting.pop() {
        tree.push(index);
        waiting.extend(children[index].iter().rev());
    }
    tree
}
