//! Where a flame graph's boxes go, for the plots, the page and the exports alike.
//!
//! Widths are rank-seconds, since only those nest when components run side by side.

use serde::Serialize;

use crate::analysis::regions::{Row, parents};
use crate::analysis::summary::ProfileSummary;
use crate::prelude::*;

/// Rank-seconds are kept below this, so that their sums are finite.
const LARGEST: f64 = 1e290;
/// A graph that can be zoomed leaves out boxes narrower than this part of its width.
const ZOOMED_NARROWEST: f64 = 1.0 / 3000.0;
/// It has at most this many levels, because a browser limits a canvas's height.
const ZOOMED_LEVELS: usize = 120;
/// Above the region that fills it, it shows this many ancestors.
const ZOOMED_ANCESTORS: usize = 3;

/// What the widths of a flame graph measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Rank-seconds, or samples.
    Time,
    /// Joules.
    Energy,
}

impl Measure {
    fn of(self, row: &Row) -> Option<f64> {
        match self {
            Self::Time if row.is_outside_total => Some(0.0),
            Self::Time => row.rank_seconds(),
            Self::Energy => Some(row.energy.as_ref().map_or(0.0, |energy| energy.joules)),
        }
    }
}

/// A region's part of a flame graph.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    pub parent: Option<usize>,
    /// Its rank-seconds or its joules, children included.
    pub total: f64,
    /// The part that its children leave.
    pub own: f64,
}

/// Each row's width, such that children fit in their parent.
///
/// Rounding, and GPTL's timers with several parents, can make children exceed their parent. They are then shrunk, so
/// that the run keeps its length. A region with no figure is as wide as its children.
pub(crate) fn widths(rows: &[Row], measure: Measure) -> Vec<Width> {
    let parents = parents(rows.iter().map(|row| row.depth));
    let mut totals = vec![0.0; rows.len()];
    let mut in_children = vec![0.0; rows.len()];
    for (index, row) in rows.iter().enumerate().rev() {
        let stated = measure.of(row).filter(|time| time.is_finite());
        totals[index] = stated.unwrap_or(in_children[index]).clamp(0.0, LARGEST);
        if let Some(parent) = parents[index] {
            in_children[parent] += totals[index];
        }
    }
    let mut widths = Vec::with_capacity(rows.len());
    for (index, parent) in parents.into_iter().enumerate() {
        if let Some(parent) = parent
            && in_children[parent] > totals[parent]
        {
            totals[index] *= totals[parent] / in_children[parent];
        }
        widths.push(Width {
            parent,
            total: totals[index],
            own: (totals[index] - in_children[index]).max(0.0),
        });
    }
    widths
}

/// The place of one box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Frame {
    /// The index of its row. The box that stands for the whole table has none.
    pub row: Option<usize>,
    /// 0 is the top.
    pub level: usize,
    /// Its left edge, from 0 to 1.
    pub left: f64,
    /// Its width, from 0 to 1.
    pub width: f64,
}

impl Frame {
    fn full_width(row: Option<usize>, level: usize) -> Self {
        Self {
            row,
            level,
            left: 0.0,
            width: 1.0,
        }
    }
}

/// The boxes under the row `root`, or of the whole table, level by level. The widest sibling comes first, and boxes
/// narrower than `narrowest` are left out.
pub(super) fn frames(
    rows: &[Row],
    measure: Measure,
    root: Option<usize>,
    narrowest: f64,
) -> Vec<Frame> {
    let widths = widths(rows, measure);
    let top_level = widths.iter().filter(|width| width.parent.is_none());
    let whole = match root {
        Some(root) => widths[root].total,
        None => top_level.map(|width| width.total).sum(),
    };
    let part = |row: usize| widths[row].total / whole;

    let mut children: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (row, width) in widths.iter().enumerate() {
        if whole > 0.0 && part(row) >= narrowest {
            children.entry(width.parent).or_default().push(row);
        }
    }

    let mut frames = Vec::new();
    let mut above = vec![Frame::full_width(root, 0)];
    for level in 0.. {
        let mut placed = Vec::new();
        for parent in &above {
            let mut siblings = children.remove(&parent.row).unwrap_or_default();
            siblings.sort_by(|&a, &b| {
                part(b)
                    .total_cmp(&part(a))
                    .then_with(|| rows[a].name.cmp(&rows[b].name))
            });
            let mut left = parent.left;
            for row in siblings {
                placed.push(Frame {
                    row: Some(row),
                    level,
                    left,
                    width: part(row),
                });
                left += part(row);
            }
        }
        if placed.is_empty() {
            break;
        }
        frames.extend_from_slice(&placed);
        above = placed;
    }
    frames
}

/// A flame graph that one region, or the whole table, fills.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ZoomedFlame {
    /// Full-width boxes for the region's nearest ancestors and for itself, then those under it.
    pub frames: Vec<Frame>,
    /// What the widths mean.
    pub note: String,
}

/// The flame graph that the row `root` fills. Without one, or with one that the table lacks, the whole table does.
pub fn zoomed(table: &ProfileSummary, measure: Measure, root: Option<usize>) -> ZoomedFlame {
    let rows = &table.regions;
    let root = root.filter(|&root| root < rows.len());
    let parents = parents(rows.iter().map(|row| row.depth));
    let mut lineage = vec![root];
    while let Some(&Some(row)) = lineage.last()
        && lineage.len() <= ZOOMED_ANCESTORS
    {
        lineage.push(parents[row]);
    }

    let mut all = Vec::new();
    for (level, &row) in lineage.iter().rev().enumerate() {
        all.push(Frame::full_width(row, level));
    }
    for mut frame in frames(rows, measure, root, ZOOMED_NARROWEST) {
        frame.level += lineage.len();
        if frame.level < ZOOMED_LEVELS {
            all.push(frame);
        }
    }
    ZoomedFlame {
        frames: all,
        note: format!("Widths are shares of {}.", whole_of(table, measure)),
    }
}

/// What a table's widths are shares of.
pub(super) fn whole_of(table: &ProfileSummary, measure: Measure) -> &'static str {
    if measure == Measure::Energy {
        "the energy that regions have"
    } else if table.format.counts_samples() {
        "the samples"
    } else if table.regions.iter().any(|row| row.ranks > Some(1)) {
        "all ranks' time"
    } else {
        "the time"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::regions::tree_rows;
    use crate::model::Region;

    /// Each box's name, level, left edge and width.
    fn places(
        tree: &[(u32, &str, Option<f64>)],
        root: Option<usize>,
    ) -> Vec<(String, usize, f64, f64)> {
        let region = |&(depth, name, seconds)| Region {
            depth,
            ..Region::of_one_rank(name, seconds)
        };
        let rows = tree_rows(&tree.iter().map(region).collect::<Vec<_>>(), None);
        let place = |frame: Frame| {
            (
                rows[frame.row.unwrap()].name.clone(),
                frame.level,
                frame.left,
                frame.width,
            )
        };
        frames(&rows, Measure::Time, root, 0.01)
            .into_iter()
            .map(place)
            .collect()
    }

    #[test]
    fn the_widest_comes_first_and_children_that_overrun_are_shrunk() {
        let tree = [
            (0, "io", Some(20.0)),
            (1, "sliver", Some(0.1)),
            (0, "step", Some(60.0)),
            (1, "halo", Some(40.0)),
            (1, "solve", Some(80.0)),
        ];
        let whole = [
            ("step".into(), 0, 0.0, 0.75),
            ("io".into(), 0, 0.75, 0.25),
            ("solve".into(), 1, 0.0, 0.5),
            ("halo".into(), 1, 0.5, 0.25),
        ];
        assert_eq!(places(&tree, None), whole);
        let zoomed = [
            ("solve".into(), 0, 0.0, 2.0 / 3.0),
            ("halo".into(), 0, 2.0 / 3.0, 1.0 / 3.0),
        ];
        assert_eq!(places(&tree, Some(2)), zoomed);
    }

    #[test]
    fn a_region_without_a_figure_is_as_wide_as_its_children() {
        let tree = [(0, "outer", None), (1, "inner", Some(5.0))];
        let both = [("outer".into(), 0, 0.0, 1.0), ("inner".into(), 1, 0.0, 1.0)];
        assert_eq!(places(&tree, None), both);
        assert_eq!(places(&[(0, "idle", Some(0.0))], None), []);
    }
}
