//! Regions over time, as lanes under a curve.
//!
//! A lane is drawn column by column, and the regions in a column are stacked by their shares of it. So regions that are
//! too short to draw, or that run side by side, show as thinner bands, and never as one another.

use core::ops::Range;

use serde::Serialize;

use super::mark::SERIES_COLOURS;
use super::{Colour, LegendEntry, Mark, Style};
use crate::analysis::attribution::timeline::{self, NamedLane, Share};
use crate::analysis::regions::parents;
use crate::analysis::summary::file_tables;
use crate::model::{Profile, Region, Run, Spans};
use crate::prelude::*;
use crate::present::text::count;

/// A band's height is a whole number of this part of its lane, so that like columns join up.
const SLICES: f64 = 8.0;
/// A region with children and more than this share of the whole says nothing, and has no lane.
const WRAPPER_SHARE: f64 = 0.95;
/// A name fits in a band that has half of the height, and about this much of the width for each letter.
const LETTER_WIDTH: f64 = 0.011;
const MOST_IN_LEGEND: usize = 9;
/// A region with less of a lane than this can hardly be seen.
const LEAST_AREA_IN_LEGEND: f64 = 0.003;
const MOST_RANKS: usize = 32;
const MOST_COLUMNS: usize = 4096;

/// What to draw lanes of.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LaneView<'a> {
    /// Seconds from the start of the run's first recording.
    pub span: Range<f64>,
    /// How finely to divide that.
    pub columns: usize,
    /// How many levels of the tree have a lane.
    pub levels: u32,
    /// Whether each rank has one too.
    pub has_ranks: bool,
    /// Only the ranks of this node.
    pub host: Option<&'a str>,
}

/// The lanes of one kind of trace.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Lanes {
    /// What they show.
    pub title: String,
    /// A lane for each level of the tree, over all ranks together.
    pub levels: Vec<Lane>,
    /// A lane for each rank, with its innermost regions.
    pub ranks: Vec<Lane>,
    /// The regions' names, which bands give by index.
    pub names: Vec<String>,
    /// The largest of the regions whose bands are all too small to write on.
    pub legend: Vec<LegendEntry>,
    /// How to read them.
    pub note: String,
}

/// One row of bands.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Lane {
    /// What to write beside it.
    pub label: String,
    /// In order of starting.
    pub bands: Vec<Band>,
}

/// A stretch of time for which a region has the same part of a lane.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Band {
    /// Its start and its end.
    pub x: [f64; 2],
    /// Its top and its bottom, from 0 to 1.
    pub y: [f64; 2],
    /// An index into the names.
    pub name: usize,
    /// Its fill.
    pub mark: Mark,
}

/// The lanes of each kind of trace that lines up with the run's recordings, the most informative first.
pub fn of_run(run: &Run, view: &LaneView<'_>) -> Vec<Lanes> {
    let mut kinds: BTreeMap<_, Painter> = BTreeMap::new();
    for table in file_tables(run)
        .into_iter()
        .filter(|table| table.counts && !table.is_in_combined)
    {
        let profile = table.profile;
        if profile.spans.is_empty() {
            continue;
        }
        let traces = timeline::recorded(run, table.placed.segment, profile).into_iter();
        let lanes =
            timeline::lanes(traces.filter(|each| view.host.is_none() || each.host == view.host));
        if !lanes.is_empty() {
            let is_on_gpus = profile.spans.iter().any(Spans::is_on_gpus);
            let priority = profile.format.spec().cause_priority;
            let painter = kinds
                .entry((core::cmp::Reverse(priority), !is_on_gpus))
                .or_default();
            painter.title = match (is_on_gpus, profile.format.counts_samples()) {
                (true, _) => "Regions on the GPU",
                (_, true) => "Functions",
                _ => "Regions",
            };
            painter.add(profile, &lanes, view);
        }
    }
    let length = view.span.end - view.span.start;
    kinds
        .into_values()
        .map(|painter| painter.finish(length))
        .collect()
}

/// Gathers the bands of one kind of trace, segment after segment.
#[derive(Default)]
struct Painter {
    title: &'static str,
    levels: BTreeMap<u32, Vec<Band>>,
    /// By rank and GPU.
    ranks: BTreeMap<(Option<u32>, Option<u32>), Vec<Band>>,
    most_lanes: usize,
    names: BTreeMap<String, usize>,
}

/// Turns one table's shares into bands.
struct Brush<'a> {
    regions: &'a [Region],
    colours: Vec<usize>,
    edges: Vec<f64>,
    names: &'a mut BTreeMap<String, usize>,
}

/// A lane that is being drawn, and the row and the index of each band in its last column.
#[derive(Default)]
struct Stroke {
    bands: Vec<Band>,
    last: Vec<(usize, usize)>,
}

impl Brush<'_> {
    fn paint(
        &mut self,
        stroke: &mut Stroke,
        column: usize,
        shares: impl Iterator<Item = (usize, f64)>,
    ) {
        let before = core::mem::take(&mut stroke.last);
        let x = [self.edges[column], self.edges[column + 1]];
        let (mut sum, mut top) = (0.0, 0.0);
        for (row, share) in shares {
            sum += share;
            let bottom = (libm::round(sum * SLICES) / SLICES).min(1.0);
            let y = [core::mem::replace(&mut top, bottom), bottom];
            if y[0] == y[1] {
                continue;
            }
            let goes_on = |&&(own, band): &&(usize, usize)| own == row && stroke.bands[band].y == y;
            let index = before
                .iter()
                .find(goes_on)
                .map_or(stroke.bands.len(), |&(_, band)| band);
            match stroke.bands.get_mut(index) {
                Some(band) => band.x[1] = x[1],
                None => stroke.bands.push(self.band(row, x, y)),
            }
            stroke.last.push((row, index));
        }
    }

    fn band(&mut self, row: usize, x: [f64; 2], y: [f64; 2]) -> Band {
        let next = self.names.len();
        let name = *self
            .names
            .entry(self.regions[row].name.clone())
            .or_insert(next);
        let mark = Style::Pale.of(Colour::Series(self.colours[row]));
        Band { x, y, name, mark }
    }
}

impl Painter {
    fn add(&mut self, table: &Profile, lanes: &[NamedLane<'_>], view: &LaneView<'_>) {
        let regions = &table.regions[..];
        let parents = parents(regions.iter().map(|region| region.depth));
        let first = first_level(regions);
        let deepest = regions.iter().map(|region| region.depth).max().unwrap_or(0);
        let depths = first..(first + view.levels).min(deepest + 1);
        let columns = view.columns.clamp(1, MOST_COLUMNS);
        let edge = |at: usize| {
            view.span.start + (view.span.end - view.span.start) * at as f64 / columns as f64
        };
        let edges: Vec<_> = (0..=columns).map(edge).collect();
        let mut brush = Brush {
            regions,
            colours: colours(regions, first),
            edges: edges.clone(),
            names: &mut self.names,
        };

        let mut strokes: Vec<_> = depths.clone().map(|_| Stroke::default()).collect();
        timeline::for_each_column(lanes, &parents, &edges, &mut |column, shares| {
            for (depth, stroke) in depths.clone().zip(&mut strokes) {
                let at_depth = shares
                    .iter()
                    .filter(|share| regions[share.row].depth == depth);
                brush.paint(stroke, column, at_depth.map(|share| (share.row, share.all)));
            }
        });
        for (level, stroke) in (0..).zip(strokes) {
            self.levels.entry(level).or_default().extend(stroke.bands);
        }

        self.most_lanes = self.most_lanes.max(lanes.len());
        if !view.has_ranks || lanes.len() < 2 {
            return;
        }
        for lane in lanes.chunks(1).take(MOST_RANKS) {
            let mut stroke = Stroke::default();
            timeline::for_each_column(lane, &parents, &edges, &mut |column, shares| {
                let own = |share: &Share| (share.row, share.own);
                brush.paint(&mut stroke, column, shares.iter().map(own));
            });
            let bands = self.ranks.entry((lane[0].rank, lane[0].gpu)).or_default();
            bands.extend(stroke.bands);
        }
    }

    /// `length` is that of the span in view.
    fn finish(self, length: f64) -> Lanes {
        let mut note =
            String::from("A band is as tall as its region's share of the time at that point.");
        if self.most_lanes > 1 && self.ranks.is_empty() {
            note =
                "A band is as tall as its region's share of all ranks' time at that point.".into();
        } else if self.most_lanes > self.ranks.len().max(1) {
            let (shown, all) = (
                count(self.ranks.len() as u64),
                count(self.most_lanes as u64),
            );
            note += &format!(
                " The first {shown} of {all} ranks have lanes; choose a host to see others."
            );
        }
        let levels = self.levels.into_iter().map(|(level, bands)| Lane {
            label: format!("level {}", level + 1),
            bands,
        });
        let ranks = self.ranks.into_iter().map(|(key, bands)| Lane {
            label: match key {
                (Some(rank), _) => format!("rank {rank}"),
                (None, gpu) => format!("GPU {}", gpu.unwrap_or(0)),
            },
            bands,
        });
        let mut names = Vec::from_iter(self.names);
        names.sort_by_key(|&(_, index)| index);
        let names: Vec<_> = names.into_iter().map(|(name, _)| name).collect();
        let levels: Vec<_> = levels.collect();
        Lanes {
            title: self.title.into(),
            legend: legend(&levels, &names, length),
            levels,
            ranks: ranks.collect(),
            names,
            note,
        }
    }
}

/// Colours recur from level to level, so an entry says which it is of.
fn legend(levels: &[Lane], names: &[String], length: f64) -> Vec<LegendEntry> {
    let mut areas = BTreeMap::new();
    let mut named = BTreeSet::new();
    for (level, lane) in levels.iter().enumerate() {
        for band in &lane.bands {
            let (width, height) = ((band.x[1] - band.x[0]) / length, band.y[1] - band.y[0]);
            areas
                .entry((level, band.name))
                .or_insert((0.0, band.mark))
                .0 += width * height;
            if width >= LETTER_WIDTH * names[band.name].len() as f64 && height >= 0.5 {
                named.insert((level, band.name));
            }
        }
    }
    let mut unnamed: Vec<_> = areas
        .into_iter()
        .filter(|(key, (area, _))| !named.contains(key) && *area >= LEAST_AREA_IN_LEGEND)
        .collect();
    unnamed.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    unnamed.truncate(MOST_IN_LEGEND);
    let mut entries = Vec::new();
    for ((level, name), (_, mark)) in BTreeMap::from_iter(unnamed) {
        let place = if levels.len() > 1 {
            format!(" ({})", levels[level].label)
        } else {
            String::new()
        };
        entries.push(LegendEntry::new(mark, format!("{}{place}", names[name])));
    }
    entries
}

/// The depth below the wrappers at the top of a tree.
fn first_level(regions: &[Region]) -> u32 {
    let seconds = |region: &Region| region.rank_seconds().unwrap_or(0.0);
    let whole: f64 = regions
        .iter()
        .filter(|region| region.depth == 0)
        .map(seconds)
        .sum();
    let wraps = |pair: &&[Region]| {
        pair[1].depth > pair[0].depth && seconds(&pair[0]) > whole * WRAPPER_SHARE
    };
    let wrappers = regions.windows(2).filter(wraps);
    wrappers.map(|pair| pair[1].depth).max().unwrap_or(0)
}

/// Colours are dealt out level by level, so that neighbours differ.
fn colours(regions: &[Region], first_level: u32) -> Vec<usize> {
    let mut by_level: Vec<_> = (0..regions.len()).collect();
    by_level.sort_by_key(|&row| (regions[row].depth < first_level, regions[row].depth));
    let mut colours = vec![0; regions.len()];
    for (turn, row) in by_level.into_iter().enumerate() {
        colours[row] = turn % SERIES_COLOURS;
    }
    colours
}
