//! Rows into chunks, and back.

use serde::{Deserialize, Serialize};

use super::{INTEGER_LIMIT, is_default};
use crate::prelude::*;

/// Rows of readings, by column. Each list holds its first number whole and then the differences between numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chunk {
    /// Taken between samples, for a mark or to see a wrap. Such rows count toward totals but are not plotted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: bool,
    /// When each row was read, in microseconds from time 0.
    #[cfg_attr(feature = "schema", schemars(inner(range(min = 0))))]
    pub times: Vec<i64>,
    /// One for each channel, with `null` where there is no reading. It may end early.
    pub columns: Vec<Vec<Option<i64>>>,
}

/// Gathers rows of readings into a [`Chunk`].
#[derive(Clone, Debug, Default)]
pub struct ChunkBuilder {
    chunk: Chunk,
    last_time: i64,
    last_values: Vec<i64>,
}

impl ChunkBuilder {
    /// Adds a row. If it is of the other kind than those before it, they are returned as a chunk.
    ///
    /// A value past [`INTEGER_LIMIT`] starts again from 0, which is read as a counter that restarted.
    #[must_use]
    pub fn push(&mut self, time_us: u64, extra: bool, values: &[Option<u64>]) -> Option<Chunk> {
        let finished = if extra == self.chunk.extra {
            None
        } else {
            self.take()
        };
        let row = self.rows();
        self.chunk.extra = extra;
        self.chunk
            .times
            .push(difference(&mut self.last_time, time_us));
        if self.chunk.columns.len() < values.len() {
            self.chunk.columns.resize(values.len(), Vec::new());
            self.last_values.resize(values.len(), 0);
        }
        for ((column, last), value) in self
            .chunk
            .columns
            .iter_mut()
            .zip(&mut self.last_values)
            .zip(values)
        {
            if let Some(value) = *value {
                column.resize(row, None);
                column.push(Some(difference(last, value)));
            }
        }
        finished
    }

    /// How many rows are waiting.
    pub fn rows(&self) -> usize {
        self.chunk.times.len()
    }

    /// The waiting rows, if there are any.
    pub fn take(&mut self) -> Option<Chunk> {
        Some(core::mem::take(self).chunk).filter(|chunk| !chunk.times.is_empty())
    }
}

fn difference(last: &mut i64, value: u64) -> i64 {
    let value = (value % INTEGER_LIMIT) as i64;
    value - core::mem::replace(last, value)
}

impl Chunk {
    /// Shows `visit` each row's time and values. A number that no sampler could have stored ends it with an error.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(u64, &[Option<u64>]),
    ) -> Result<(), OutOfRange> {
        let add = |sum: &mut u64, step: i64| {
            *sum = sum
                .checked_add_signed(step)
                .filter(|sum| *sum < INTEGER_LIMIT)
                .ok_or(OutOfRange)?;
            Ok(*sum)
        };
        if self
            .columns
            .iter()
            .any(|column| column.len() > self.times.len())
        {
            return Err(OutOfRange);
        }
        let mut time = 0;
        let mut sums = vec![0; self.columns.len()];
        let mut values = vec![None; self.columns.len()];
        for (row, &step) in self.times.iter().enumerate() {
            for ((column, sum), value) in self.columns.iter().zip(&mut sums).zip(&mut values) {
                *value = column
                    .get(row)
                    .copied()
                    .flatten()
                    .map(|step| add(sum, step))
                    .transpose()?;
            }
            if step < 0 {
                return Err(OutOfRange);
            }
            visit(add(&mut time, step)?, &values);
        }
        Ok(())
    }
}

/// A chunk holds a negative or huge number, runs backward in time, or has more readings than times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a chunk's readings are out of range")]
#[non_exhaustive]
pub struct OutOfRange;
