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
    /// The rows that match `search`, their parents and their descendants, each followed by its children. Siblings are sorted by a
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
            matching_with_descendants(rows, search)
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

    /// The rows whose own names hold `search`; none if that is empty.
    pub fn matches(&self, table: usize, flat: bool, search: &str) -> Result<Uint32Array> {
        let rows = &self.table(table, flat)?.regions;
        let sought = search.to_lowercase();
        let is_match =
            |&row: &usize| !sought.is_empty() && rows[row].name.to_lowercase().contains(&sought);
        Ok(indices((0..rows.len()).filter(is_match).collect()))
    }
}

/// A match keeps its descendants, so that it can be opened.
fn matching_with_descendants(rows: &[Row], search: &str) -> Vec<usize> {
    let mut wanted = vec![false; rows.len()];
    let mut inside = None;
    let sought = search.to_lowercase();
    for (row, wanted) in rows.iter().zip(&mut wanted) {
        inside = inside.filter(|&depth| row.depth > depth);
        if inside.is_none() && row.name.to_lowercase().contains(&sought) {
            inside = Some(row.depth);
        }
        *wanted = inside.is_some();
    }
    for index in regions::matching(rows, search) {
        wanted[index] = true;
    }
    (0..rows.len()).filter(|&index| wanted[index]).collect()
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
