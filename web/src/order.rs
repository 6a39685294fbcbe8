//! The order of a table's rows in the page, after searching and sorting.

use std::cmp::Ordering;

use js_sys::Uint32Array;
use sampler_core::analysis::regions::{self, Row};
use sampler_core::present::region_tree::RegionFigure;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Result;
use crate::rows::indices;
use crate::run::OpenRun;

#[wasm_bindgen]
impl OpenRun {
    /// The rows that match `search` and their parents, each followed by its children. Siblings are sorted by a
    /// column or by name, or keep the file's order. Unknown figures come last either way.
    pub fn order(
        &self,
        table: usize,
        flat: bool,
        #[wasm_bindgen(unchecked_param_type = "RegionFigure | \"name\" | \"file\"")] by: &str,
        descending: bool,
        search: &str,
    ) -> Result<Uint32Array> {
        let rows = &self.table(table, flat)?.regions;
        let mut chosen = if search.is_empty() {
            (0..rows.len()).collect()
        } else {
            regions::matching(rows, search)
        };
        let directed = |order: Ordering| if descending { order.reverse() } else { order };
        if let Some(figure) = RegionFigure::named(by) {
            let keys: Vec<_> = rows.iter().map(|row| figure.of(row)).collect();
            sort(&mut chosen, &|a, b| match (keys[a], keys[b]) {
                (Some(a), Some(b)) => directed(a.total_cmp(&b)),
                (a, b) => a.is_none().cmp(&b.is_none()),
            });
        } else if by == "name" {
            let keys: Vec<_> = rows.iter().map(|row| row.name.to_lowercase()).collect();
            sort(&mut chosen, &|a, b| directed(keys[a].cmp(&keys[b])));
        }
        Ok(indices(depth_first(rows, &chosen)))
    }
}

/// Takes `dyn`, so that the page carries one copy of the sort.
fn sort(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indices.sort_by(|&a, &b| compare(a, b));
}

/// The `sorted` rows with each followed by its descendants. Siblings keep their order.
fn depth_first(rows: &[Row], sorted: &[usize]) -> Vec<usize> {
    let parents = regions::parents(rows.iter().map(|row| row.depth));
    // These are stacks, so the first sibling goes on last.
    let mut children = vec![Vec::new(); rows.len()];
    let mut pending = Vec::new();
    for &row in sorted.iter().rev() {
        match parents[row] {
            Some(parent) => children[parent].push(row),
            None => pending.push(row),
        }
    }
    let mut order = Vec::new();
    while let Some(row) = pending.pop() {
        order.push(row);
        pending.append(&mut children[row]);
    }
    order
}
