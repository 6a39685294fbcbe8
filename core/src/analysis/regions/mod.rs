//! Figures derived from a table's rows: shares, self time, balance, the flat view and sums over segments.

mod flat;
mod paths;
mod pick;
pub(crate) mod suggest;
mod sum;

use core::ops::Deref;

use serde::Serialize;

pub(crate) use self::flat::flatten;
pub use self::paths::Paths;
#[cfg(feature = "schema")]
pub(crate) use self::paths::RowWithPath;
pub(crate) use self::paths::serialize_with_paths;
pub use self::pick::{EVEN_BALANCE, heaviest, matching, most_unbalanced, top};
pub(crate) use self::sum::add_up;

use crate::analysis::attribution::RegionEnergy;
use crate::model::Region;
use crate::prelude::*;

/// A region with what can be worked out about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Row {
    /// What the file gives.
    #[serde(flatten)]
    pub region: Region,
    /// Its part of the whole: of all rank-seconds in a tree, else of the table's total.
    pub share: Option<f64>,
    /// Mean over max: 1 when every rank takes as long. None for one rank, and for a merged row.
    pub balance: Option<f64>,
    /// In a tree, the average rank's time outside the region's children.
    #[serde(rename = "self")]
    pub self_time: Option<f64>,
    /// In a tree, the part of all rank-seconds spent outside the region's children.
    pub self_share: Option<f64>,
    /// Its energy, where a recording covers its time stamps.
    #[serde(flatten)]
    pub energy: Option<Box<RegionEnergy>>,
    /// What a row of the flat view was made from.
    #[serde(flatten)]
    pub flat: Option<Merged>,
    /// It is under another top-level row than its tree's total, and so may overlap that or lie before it.
    #[serde(skip)]
    pub(crate) is_outside_total: bool,
}

/// What a row of the flat view was made from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Merged {
    /// The sum of the rows' means, a name nested inside itself counting once.
    pub total: Option<f64>,
    /// How many rows were joined.
    pub merged: u32,
    /// `total`, or the sum of the rows' `max` where they have no means.
    #[serde(skip)]
    spent: Option<f64>,
}

impl Deref for Row {
    type Target = Region;

    fn deref(&self) -> &Region {
        &self.region
    }
}

impl Row {
    /// The time that a rank spent in it: a flat row's `total`, else the mean, else the slowest rank's.
    pub fn spent(&self) -> Option<f64> {
        self.flat.map_or(self.typical(), |flat| flat.spent)
    }

    /// The quickest and the slowest rank's time, where they bracket [`spent`](Self::spent).
    pub fn range(&self) -> Option<(f64, f64)> {
        self.min
            .zip(self.max)
            .filter(|_| self.flat.is_none_or(|flat| flat.merged == 1))
    }
}

/// For each row of a tree, given as depths in file order, the index of its parent.
pub fn parents(depths: impl IntoIterator<Item = u32>) -> Vec<Option<usize>> {
    let mut ancestors = Vec::new();
    let mut parents = Vec::new();
    for (index, depth) in depths.into_iter().enumerate() {
        ancestors.truncate(depth as usize);
        parents.push(ancestors.last().copied());
        ancestors.push(index);
    }
    parents
}

/// Each region's rank-seconds less its children's. Rounding, and GPTL's timers with several parents, can make
/// children exceed their parent; that gives 0.
pub(crate) fn own_rank_seconds<'a>(regions: impl Iterator<Item = &'a Region>) -> Vec<Option<f64>> {
    let mut own: Vec<Option<f64>> = Vec::with_capacity(regions.size_hint().0);
    let mut ancestors: Vec<usize> = Vec::new();
    for region in regions {
        let seconds = region.rank_seconds();
        ancestors.truncate(region.depth as usize);
        if let Some(&parent) = ancestors.last() {
            own[parent] = own[parent]
                .zip(seconds)
                .map(|(rest, child)| (rest - child).max(0.0));
        }
        ancestors.push(own.len());
        own.push(seconds);
    }
    own
}

fn ratio(part: Option<f64>, whole: Option<f64>) -> Option<f64> {
    Some(part? / whole?).filter(|ratio| ratio.is_finite())
}

/// The rows of a tree. Shares are of rank-seconds, since only those nest when components run side by side.
///
/// The whole is the top-level row named `total`, or without one all the top-level rows.
pub(crate) fn tree_rows(regions: &[Region], total: Option<&str>) -> Vec<Row> {
    let is_of_whole = |region: &Region| total.is_none_or(|total| region.name == total);
    let top_level = regions
        .iter()
        .filter(|region| region.depth == 0 && is_of_whole(region));
    let whole = Some(top_level.filter_map(Region::rank_seconds).sum());
    let mut is_outside_total = false;
    (regions.iter().zip(own_rank_seconds(regions.iter())))
        .map(|(region, own)| {
            if region.depth == 0 {
                is_outside_total = !is_of_whole(region) && whole > Some(0.0);
            }
            Row {
                is_outside_total,
                share: ratio(region.rank_seconds(), whole),
                self_time: ratio(own, region.rank_seconds())
                    .zip(region.typical())
                    .map(|(part, all)| part * all)
                    .or(own),
                self_share: ratio(own, whole),
                ..plain_row(region)
            }
        })
        .collect()
}

/// The rows of a table that is no tree. Shares are of `whole`, the time that the table covers.
pub(crate) fn list_rows(regions: &[Region], whole: Option<f64>) -> Vec<Row> {
    let stated_self = |region: &Region| region.details.as_ref()?.stated_self;
    regions
        .iter()
        .map(|region| Row {
            share: ratio(region.typical(), whole),
            self_time: stated_self(region),
            self_share: ratio(stated_self(region), whole),
            ..plain_row(region)
        })
        .collect()
}

fn plain_row(region: &Region) -> Row {
    // Some formats round the mean and the max differently, which can put the mean a hair above.
    let balance = ratio(region.mean, region.max)
        .filter(|_| region.ranks != Some(1))
        .map(|ratio| ratio.min(1.0));
    Row {
        region: region.clone(),
        share: None,
        balance,
        self_time: None,
        self_share: None,
        energy: None,
        flat: None,
        is_outside_total: false,
    }
}
