//! How something is drawn. Each front end has its own palette for these roles.

use serde::Serialize;

/// A style and a colour, the same in a chart and in its legend.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mark {
    /// The kind of fill or line.
    pub style: Style,
    /// The colour's role.
    pub colour: Colour,
}

/// A kind of fill or line. Whatever is modelled rather than measured is hatched or dashed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// A full fill.
    Solid,
    /// A fill that is light enough to write on.
    Pale,
    /// A striped fill.
    Hatched,
    /// A line, in a band where its points have ranges.
    Line,
    /// Such a line, dashed.
    Dashed,
    /// A line with a dot at each point, and a whisker where the point has a range.
    Dots,
    /// Such a line, dashed and with hollow dots.
    Rings,
    /// A small dot at each point, and no line.
    Points,
    /// A range with a cap at each end.
    Whisker,
}

impl Style {
    pub(super) const fn of(self, colour: Colour) -> Mark {
        Mark {
            style: self,
            colour,
        }
    }
}

/// What a colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    /// The figure that the chart is about.
    Main,
    /// A lesser part of that figure.
    Secondary,
    /// A baseline, or something outside the total.
    Neutral,
    /// A line or a key that helps to read the rest.
    Guide,
    /// The colour of text: the whole, among its parts.
    Ink,
    /// Something to notice, such as a bottleneck.
    Highlight,
    /// Slower, or failing.
    Bad,
    /// Faster.
    Good,
    /// Not in the baseline.
    New,
    /// One of several things of a kind, by its place among them.
    Series(usize),
    /// A marked window, by its place among them. It differs from the first three of `series`.
    Window(usize),
}

/// How many colours of [`Colour::Series`] a front end has at least.
pub(super) const SERIES_COLOURS: usize = 6;
/// How many colours of [`Colour::Window`] a front end has at least.
pub(super) const WINDOW_COLOURS: usize = 4;

pub(super) const WHISKER: Mark = Style::Whisker.of(Colour::Ink);
