//! A table's rows for the page: whole columns as typed arrays, which cross between threads without being copied.

use js_sys::{Float64Array, Uint32Array};
use sampler_core::analysis::regions::{self, Row};
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::present::charts::heat_map;
use sampler_core::present::profiles;
use sampler_core::present::text::printable;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::open::{self, Files};
use crate::run::OpenRun;
use crate::{Result, object, to_js};

/// A tree of up to this many regions starts with all of them open.
const SCREENFUL: usize = 40;
/// A larger tree starts with only these open, since each of them brings all its siblings into view.
const FIRST_REACHED: usize = 12;

type Figure = fn(&Row) -> Option<f64>;

const COLUMNS: [(&str, Figure); 10] = [
    ("depth", |row| Some(row.depth.into())),
    ("spent", Row::spent),
    ("share", |row| row.share),
    ("selfShare", |row| row.self_share),
    ("min", |row| Some(row.range()?.0)),
    ("max", |row| Some(row.range()?.1)),
    ("balance", |row| row.balance),
    ("ranks", |row| row.ranks.map(f64::from)),
    ("calls", |row| row.calls.map(|calls| calls as f64)),
    ("merged", |row| row.flat.map(|flat| flat.merged.into())),
];

/// What the page needs to know of a table before it asks for the rows.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    title: String,
    /// With its format and the segments that it is added over.
    full_title: String,
    rows: usize,
    has_means: bool,
    has_spread: bool,
    has_rank_times: bool,
    /// The heading of its rows' time.
    time_heading: &'static str,
    /// That heading in the flat view.
    flat_time_heading: &'static str,
    /// What to beware of in its shares.
    note: Option<&'static str>,
}

impl Outline {
    pub fn of(table: &ProfileSummary) -> Self {
        let rows: Vec<_> = table.regions.iter().collect();
        Self {
            title: table.title(),
            full_title: printable(&profiles::full_title(table)).into_owned(),
            rows: rows.len(),
            has_means: rows.iter().any(|row| row.mean.is_some()),
            has_spread: profiles::has_spread(&table.regions),
            has_rank_times: heat_map::has_rank_times(table),
            time_heading: profiles::time_heading(table, &rows, false),
            flat_time_heading: profiles::time_heading(table, &rows, true),
            note: profiles::shares_note(table, &rows),
        }
    }
}

/// NaN stands for an unknown figure.
fn figures(values: impl Iterator<Item = Option<f64>>) -> JsValue {
    Float64Array::from(
        &values
            .map(|value| value.unwrap_or(f64::NAN))
            .collect::<Vec<_>>()[..],
    )
    .into()
}

fn indices(indices: Vec<usize>) -> Uint32Array {
    Uint32Array::from(
        &indices
            .into_iter()
            .map(|index| index as u32)
            .collect::<Vec<_>>()[..],
    )
}

#[wasm_bindgen]
impl OpenRun {
    /// Every row's figures, and their names with a line end between them.
    pub fn columns(&self, table: usize, flat: bool) -> Result<JsValue> {
        let rows = &self.table(table, flat)?.regions;
        let names = rows
            .iter()
            .map(|row| printable(&row.name))
            .collect::<Vec<_>>()
            .join("\n");
        let parents = regions::parents(rows.iter().map(|row| row.depth));
        let reached = if rows.len() <= SCREENFUL {
            SCREENFUL
        } else {
            FIRST_REACHED
        };
        let others = [
            ("names", names.into()),
            (
                "parent",
                figures(
                    parents
                        .into_iter()
                        .map(|parent| parent.map(|parent| parent as f64)),
                ),
            ),
            (
                "heaviest",
                indices(regions::heaviest(rows, reached, u32::MAX)).into(),
            ),
        ];
        let columns = COLUMNS.map(|(name, figure)| (name, figures(rows.iter().map(figure))));
        object(columns.into_iter().chain(others))
    }

    /// The rows that match `search` and their parents, each followed by its children, with siblings sorted by a
    /// column or by `name`. Unknown figures come last either way.
    pub fn order(
        &self,
        table: usize,
        flat: bool,
        by: &str,
        descending: bool,
        search: &str,
    ) -> Result<Uint32Array> {
        let rows = &self.table(table, flat)?.regions;
        let mut sorted = if search.is_empty() {
            (0..rows.len()).collect()
        } else {
            regions::matching(rows, search)
        };
        let direct = |order: std::cmp::Ordering| if descending { order.reverse() } else { order };
        if let Some((_, figure)) = COLUMNS.iter().find(|(name, _)| *name == by) {
            let keys: Vec<_> = rows.iter().map(figure).collect();
            sort(&mut sorted, &|a, b| match (keys[a], keys[b]) {
                (Some(a), Some(b)) => direct(a.total_cmp(&b)),
                (a, b) => a.is_none().cmp(&b.is_none()),
            });
        } else if by == "name" {
            let keys: Vec<_> = rows.iter().map(|row| row.name.to_lowercase()).collect();
            sort(&mut sorted, &|a, b| direct(keys[a].cmp(&keys[b])));
        }

        let parents = regions::parents(rows.iter().map(|row| row.depth));
        let mut children = vec![Vec::new(); rows.len() + 1];
        sorted
            .iter()
            .rev()
            .for_each(|&index| children[parents[index].unwrap_or(rows.len())].push(index));
        let (mut order, mut pending) = (Vec::new(), children.pop().unwrap_or_default());
        while let Some(index) = pending.pop() {
            order.push(index);
            pending.append(&mut children[index]);
        }
        Ok(indices(order))
    }

    /// One row with every field, as in the summary.
    pub fn row(&self, table: usize, flat: bool, index: usize) -> Result<JsValue> {
        to_js(&self.table(table, flat)?.regions.get(index))
    }

    /// The line that a row was read from, if `file` holds it as plain text.
    pub fn line(
        &self,
        table: usize,
        flat: bool,
        index: usize,
        files: &Files,
        file: usize,
    ) -> Result<Option<String>> {
        let Some(row) = self.table(table, flat)?.regions.get(index) else {
            return Ok(None);
        };
        let text = row.line.and_then(|number| open::line(files, file, number));
        Ok(text.filter(|text| text.contains(&*printable(&row.name))))
    }
}

/// Through `dyn`, so that the page carries one copy of the sort.
fn sort(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> std::cmp::Ordering) {
    indices.sort_by(|&a, &b| compare(a, b));
}
