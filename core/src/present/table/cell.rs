//! One cell: its exact value, and how it is to be shown.

use serde::Serialize;

use super::{Kind, View};
use crate::analysis::compare::RegionPath;
use crate::prelude::*;
use crate::present::text::{count, quantity};

/// What a cell holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing is known.
    #[default]
    Unknown,
    /// Text, taken literally.
    Text(String),
    /// A count or an index.
    Unsigned(u64),
    /// An id or a status.
    Signed(i64),
    /// A figure.
    Number(f64),
    /// Yes or no.
    Flag(bool),
    /// A bar.
    Bar(Bar),
}

/// A bar within a cell. Lengths are fractions of the cell's width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "CellBar")
)]
#[non_exhaustive]
pub struct Bar {
    /// Its length.
    pub fill: f64,
    /// Where a whisker begins and ends.
    pub whisker: Option<[f64; 2]>,
}

/// How much attention a piece of text deserves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "TextTone")
)]
#[serde(rename_all = "lowercase")]
#[expect(
    clippy::exhaustive_enums,
    reason = "each front end must give every tone a style"
)]
pub enum Tone {
    /// Neither more nor less than the rest.
    #[default]
    Plain,
    /// Less.
    Faint,
    /// More.
    Strong,
    /// It is good news.
    Good,
    /// It calls for care.
    Caution,
    /// It is a failure.
    Bad,
}

/// Where a cell leads in the viewer. Tables are counted as in `Figures::tables`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "to", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Link {
    /// One row of a table.
    Region { table: usize, row: usize },
    /// The flame graph of a table.
    FlameGraph { table: usize },
    /// A span of the timeline, in seconds.
    Span { start: f64, end: f64 },
}

/// One cell.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// Its exact value, which CSV has.
    pub value: Value,
    /// How much attention it deserves.
    pub tone: Tone,
    /// How many levels of a tree it is set in by.
    pub indent: u32,
    /// Boxed, since most cells have none.
    extras: Option<Box<Extras>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Extras {
    text: Option<String>,
    aside: Option<String>,
    hint: Option<String>,
    link: Option<Link>,
}

impl Cell {
    /// What people read in a column of this kind; none if it is unknown or a bar.
    pub fn text(&self, kind: Kind) -> Option<String> {
        if let Some(text) = self.extras.as_ref().and_then(|extras| extras.text.clone()) {
            return Some(text);
        }
        match (&self.value, kind) {
            (Value::Unknown | Value::Bar(_), _) => None,
            (Value::Text(text), _) => Some(text.clone()),
            (Value::Unsigned(value), Kind::Count) => Some(count(*value)),
            (Value::Unsigned(value), _) => Some(value.to_string()),
            (Value::Signed(value), _) => Some(value.to_string()),
            (Value::Number(value), _) => Some(kind.format(*value)),
            (Value::Flag(flag), _) => Some(if *flag { "yes" } else { "no" }.into()),
        }
    }

    /// Less important words that follow its text.
    pub fn aside(&self) -> Option<&str> {
        self.extras.as_ref()?.aside.as_deref()
    }

    /// What to say when it is pointed at.
    pub fn hint(&self) -> Option<&str> {
        self.extras.as_ref()?.hint.as_deref()
    }

    /// Where it leads.
    pub fn link(&self) -> Option<Link> {
        self.extras.as_ref()?.link
    }

    pub(super) fn is_blank(&self) -> bool {
        match (
            self.extras.as_ref().and_then(|extras| extras.text.as_ref()),
            &self.value,
        ) {
            (Some(text), _) | (None, Value::Text(text)) => {
                text.is_empty() && self.aside().is_none()
            }
            (None, value) => *value == Value::Unknown,
        }
    }

    /// A bar as long as `value` is of `full`.
    pub(crate) fn bar(value: Option<f64>, full: f64) -> Self {
        Self::bar_with_whisker(value, None, full)
    }

    /// A bar, with a whisker over `range`.
    pub(crate) fn bar_with_whisker(
        value: Option<f64>,
        range: Option<(f64, f64)>,
        full: f64,
    ) -> Self {
        let length = |value: f64| {
            if full > 0.0 {
                (value / full).clamp(0.0, 1.0)
            } else {
                0.0
            }
        };
        let Some(value) = value else {
            return Self::default();
        };
        let whisker = range
            .filter(|(least, most)| least < most)
            .map(|(least, most)| [length(least), length(most)]);
        Value::Bar(Bar {
            fill: length(value),
            whisker,
        })
        .into()
    }

    /// Joules, with a `~` if they are wholly or partly modelled.
    pub(crate) fn of_energy(joules: Option<f64>, is_modelled: bool) -> Self {
        match joules {
            Some(joules) if is_modelled => {
                Self::from(joules).shown_as(format!("~{}", quantity(joules, "J")))
            }
            joules => joules.into(),
        }
    }

    pub(crate) fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub(crate) fn indented(self, indent: u32) -> Self {
        Self { indent, ..self }
    }

    /// Shows this text in place of the value, which CSV keeps.
    pub(crate) fn shown_as(mut self, text: impl Into<String>) -> Self {
        self.extras.get_or_insert_default().text = Some(text.into());
        self
    }

    /// Shows the value as another kind than its column's.
    pub(crate) fn of_kind(self, kind: Kind) -> Self {
        match self.text(kind) {
            Some(text) => self.shown_as(text),
            None => self,
        }
    }

    pub(crate) fn with_aside(mut self, aside: Option<impl Into<String>>) -> Self {
        self.extras.get_or_insert_default().aside = aside.map(Into::into);
        self
    }

    pub(crate) fn with_hint(mut self, hint: String) -> Self {
        self.extras.get_or_insert_default().hint = Some(hint);
        self
    }

    /// Only the page shows hints, and all of a deep tree's paths would not fit in memory.
    pub(crate) fn with_path(self, path: &RegionPath, view: View) -> Self {
        if view == View::Page {
            self.with_hint(path.names().join(" › "))
        } else {
            self
        }
    }

    pub(crate) fn linked_to(mut self, link: Link) -> Self {
        self.extras.get_or_insert_default().link = Some(link);
        self
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl From<usize> for Cell {
    fn from(value: usize) -> Self {
        Self::from(value as u64)
    }
}

macro_rules! cell_from {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                Value::$variant(value.into()).into()
            }
        }
    )*};
}
cell_from!(Text: String, &String, &str);
cell_from!(Unsigned: u64, u32);
cell_from!(Signed: i64, i32);
cell_from!(Number: f64);
cell_from!(Flag: bool);
