//! The kinds of chart that every front end draws.

use serde::Serialize;

use super::lanes::Lanes;
use super::{Axis, Colour, Mark};
use crate::prelude::*;

/// One figure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chart {
    /// What its file is called, without the ending.
    pub name: String,
    /// What it shows.
    pub title: String,
    /// Of which run, table or cluster.
    pub subtitle: String,
    /// What the marks of all its panels mean.
    pub legend: Vec<LegendEntry>,
    /// In reading order.
    pub panels: Vec<Panel>,
    /// Sentences to put under it.
    pub notes: Vec<String>,
}

impl Chart {
    pub(super) fn new(name: &str, title: &str, subtitle: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            subtitle: subtitle.into(),
            legend: Vec::new(),
            panels: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds an entry to the legend.
    pub(super) fn explain(&mut self, mark: Mark, label: impl Into<String>) {
        self.legend.push(LegendEntry::new(mark, label));
    }
}

/// What a mark means.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LegendEntry {
    /// The mark.
    pub mark: Mark,
    /// Its meaning.
    pub label: String,
}

impl LegendEntry {
    pub(super) fn new(mark: Mark, label: impl Into<String>) -> Self {
        let label = label.into();
        Self { mark, label }
    }
}

/// A part of a chart with axes of its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Panel {
    /// Horizontal bars.
    Bars(Bars),
    /// Lines and boxes between two axes.
    Plot(Plot),
    /// A flame graph.
    Flame(Flame),
}

/// Horizontal bars, which leave room for long names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Bars {
    /// What their lengths measure. It ends where the longest does.
    pub axis: Axis,
    /// From the top down.
    pub groups: Vec<BarGroup>,
}

impl Bars {
    pub(super) fn panel(groups: Vec<BarGroup>, quantity: &str, unit: &str) -> Panel {
        let bars = groups.iter().flat_map(|group| &group.bars);
        let longest = bars.map(Bar::end).fold(0.0, f64::max);
        let axis = Axis::linear(quantity, unit, 0.0, longest);
        Panel::Bars(Self { axis, groups })
    }
}

/// A name and its bars.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BarGroup {
    /// What the bars are of.
    pub name: String,
    /// One, or the baseline's and then the candidate's.
    pub bars: Vec<Bar>,
}

impl BarGroup {
    pub(super) fn single(name: impl Into<String>, bar: Bar) -> Self {
        Self {
            name: name.into(),
            bars: vec![bar],
        }
    }
}

/// One bar.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Bar {
    /// Lengths that follow one another from 0. There is none where the figure is unknown.
    pub parts: Vec<BarPart>,
    /// The ends of its whisker.
    pub range: Option<[f64; 2]>,
    /// Written after its end.
    pub text: String,
}

impl Bar {
    pub(super) fn new(length: Option<f64>, mark: Mark, text: impl Into<String>) -> Self {
        Self::stacked(length.map(|length| (length, mark)), text)
    }

    pub(super) fn stacked(
        parts: impl IntoIterator<Item = (f64, Mark)>,
        text: impl Into<String>,
    ) -> Self {
        let parts = parts.into_iter();
        Self {
            parts: parts
                .map(|(length, mark)| BarPart { length, mark })
                .collect(),
            range: None,
            text: text.into(),
        }
    }

    /// With a whisker, if the range is more than a point.
    pub(super) fn with_range(mut self, range: Option<(f64, f64)>) -> Self {
        self.range = range
            .filter(|(least, greatest)| least < greatest)
            .map(Into::into);
        self
    }

    /// Where its parts or its whisker end, whichever is further.
    pub fn end(&self) -> f64 {
        let length: f64 = self.parts.iter().map(|part| part.length).sum();
        length.max(self.range.map_or(0.0, |[_, greatest]| greatest))
    }
}

/// A stretch of a bar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BarPart {
    /// In the axis's values.
    pub length: f64,
    /// Its fill.
    pub mark: Mark,
}

/// Shadings, blocks and lines between two axes, drawn in that order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Plot {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// Stretches of the horizontal axis.
    pub shadings: Vec<Shading>,
    /// Filled rectangles.
    pub blocks: Vec<Block>,
    /// The last is on top.
    pub lines: Vec<Line>,
    /// Regions over time, to go under it.
    pub lanes: Vec<Lanes>,
    /// What marks mean in this panel alone.
    pub legend: Vec<LegendEntry>,
}

impl Plot {
    pub(super) fn new(x: Axis, y: Axis, lines: Vec<Line>) -> Self {
        Self {
            x,
            y,
            shadings: Vec::new(),
            blocks: Vec::new(),
            lines,
            lanes: Vec::new(),
            legend: Vec::new(),
        }
    }
}

/// The times at which one window was open.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shading {
    /// Its colour.
    pub colour: Colour,
    /// Each occurrence's start and end, in order of starting.
    pub spans: Vec<[f64; 2]>,
}

/// A filled rectangle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Block {
    /// Its left and right edges.
    pub x: [f64; 2],
    /// Its bottom and top edges.
    pub y: [f64; 2],
    /// Its fill.
    pub mark: Mark,
    /// What to write in it.
    pub label: Option<BlockLabel>,
}

/// The text of a block.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BlockLabel {
    /// What the block is.
    pub name: String,
    /// Its figures, for where there is room.
    pub detail: String,
}

/// A line through points.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Line {
    /// Its style and colour.
    pub mark: Mark,
    /// From left to right.
    pub points: Vec<Point>,
}

impl Line {
    /// Every value that it reaches, ranges included.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        let values = |point: &Point| point.y.into_iter().chain(point.range.into_iter().flatten());
        self.points.iter().flat_map(values)
    }
}

/// A point of a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Point {
    /// Its place across.
    pub x: f64,
    /// Its value. The line has a gap where there is none.
    pub y: Option<f64>,
    /// The least and the greatest of the values that it stands for.
    pub range: Option<[f64; 2]>,
}

impl Point {
    /// A value that is not finite is a gap.
    pub(super) fn new(x: f64, y: Option<f64>) -> Self {
        let y = y.filter(|y| y.is_finite());
        Self { x, y, range: None }
    }
}

/// A tree drawn from the top down.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Flame {
    /// What the widths are shares of.
    pub axis: Axis,
    /// Level by level, from left to right.
    pub boxes: Vec<FlameBox>,
}

/// A region in a flame graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FlameBox {
    /// The region's name.
    pub name: String,
    /// Its figure, for where there is room.
    pub detail: Option<String>,
    /// Its fill.
    pub mark: Mark,
    /// 0 is the top.
    pub level: usize,
    /// Its left edge, from 0 to 1.
    pub left: f64,
    /// Its width, from 0 to 1.
    pub width: f64,
}
