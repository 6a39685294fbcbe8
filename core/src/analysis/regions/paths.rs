//! Writes each row with its path. Paths are made as they are written, since all of a deep tree's would not fit in memory.

use core::ops::Range;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::{Row, parents};
use crate::prelude::*;

/// A region with what can be worked out about it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct RowWithPath<'a> {
    #[serde(flatten)]
    row: &'a Row,
    /// The names from the top of its tree down to its own.
    path: &'a [&'a str],
}

/// The paths of a table's rows.
pub struct Paths<'a> {
    rows: &'a [Row],
    parents: Vec<Option<usize>>,
}

impl<'a> Paths<'a> {
    /// `rows` are in file order.
    pub fn of(rows: &'a [Row]) -> Self {
        let parents = parents(rows.iter().map(|row| row.depth));
        Self { rows, parents }
    }

    /// The names from the top of the tree down to this row's.
    pub fn path(&self, index: usize) -> Vec<&'a str> {
        let upward = core::iter::successors(Some(index), |&index| self.parents[index]);
        let mut path: Vec<_> = upward.map(|index| self.rows[index].name.as_str()).collect();
        path.reverse();
        path
    }

    /// These rows as the summary's JSON has them.
    pub fn rows(&self, range: Range<usize>) -> impl Serialize {
        Slice { paths: self, range }
    }
}

struct Slice<'a> {
    paths: &'a Paths<'a>,
    range: Range<usize>,
}

impl Serialize for Slice<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = &self.paths.rows[self.range.clone()];
        let mut path = match rows {
            [] => Vec::new(),
            _ => self.paths.path(self.range.start),
        };
        let mut list = serializer.serialize_seq(Some(rows.len()))?;
        for row in rows {
            path.truncate(row.depth as usize);
            path.push(&row.name);
            list.serialize_element(&RowWithPath { row, path: &path })?;
        }
        list.end()
    }
}

pub(crate) fn serialize_with_paths<S: Serializer>(
    rows: &[Row],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Paths::of(rows).rows(0..rows.len()).serialize(serializer)
}
