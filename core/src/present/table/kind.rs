//! What a column's values are, and how each is written for people.

use crate::prelude::*;
use crate::present::text;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Users' names, which may be long and are shortened to fit.
    Name,
    /// A few words of Sampler's own.
    Words,
    /// Like `Words`, but needing no heading.
    Remark,
    /// A bar, which repeats a figure beside it and needs no heading.
    Bar,
    /// A number as it is, such as an index.
    Plain,
    /// A count, which may have become a fraction by averaging.
    Count,
    /// A figure to three significant digits.
    Number,
    /// Like `Number`, with its sign.
    Difference,
    /// Seconds, in the unit that suits them.
    Duration,
    /// A fraction of 1.
    Percent,
    /// A fraction of 1, without decimals.
    WholePercent,
    /// A relative change, with its sign.
    Change,
    /// A figure in this unit, with an SI prefix.
    Quantity(&'static str),
}

impl Kind {
    /// Energy.
    pub const JOULES: Self = Self::Quantity("J");
    /// Power.
    pub const WATTS: Self = Self::Quantity("W");

    /// Whether it is set to the left, as text is.
    pub fn is_left_aligned(self) -> bool {
        matches!(self, Self::Name | Self::Words | Self::Remark | Self::Bar)
    }

    /// Whether its heading tells a sighted reader anything.
    pub fn needs_heading(self) -> bool {
        !matches!(self, Self::Remark | Self::Bar)
    }

    /// A figure of this kind as people read it.
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Name | Self::Words | Self::Remark | Self::Bar | Self::Plain => value.to_string(),
            Self::Count => text::amount(value),
            Self::Number => text::number(value),
            Self::Difference => text::signed(value),
            Self::Duration => text::duration(value),
            Self::Percent => text::percent(value),
            Self::WholePercent => text::whole_percent(value),
            Self::Change => text::signed_percent(value),
            Self::Quantity(unit) => text::reading(value, unit),
        }
    }

    /// The kind of the regions' figures in a table of this unit, `s` or `samples`.
    pub fn of_regions(unit: &str) -> Self {
        if unit == "s" {
            Self::Number
        } else {
            Self::Count
        }
    }

    /// Two figures of this kind as a range.
    pub(crate) fn range(self, least: f64, most: f64) -> String {
        format!("{} to {}", self.format(least), self.format(most))
    }
}
