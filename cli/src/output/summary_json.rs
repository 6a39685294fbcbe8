//! A summary as JSON, with the rows of large tables serialised on several threads.
//!
//! On one thread, serialising 200,000 rows takes over a third of the time of `show`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use sampler_core::analysis::regions::{Paths, Row};
use sampler_core::present::Summary;

use super::json::{self, EscapeControls};

/// Few enough that their text stays in the processor's cache, and enough to be worth handing over.
const ROWS_IN_BATCH: usize = 400;
/// Fewer rows than this take a few milliseconds on one thread.
const MANY_ROWS: usize = 10_000;
const MOST_THREADS: usize = 4;
/// A table with no rows. No string can hold this, since its quotes would be escaped.
const NO_ROWS: &str = r#""regions":[]"#;

/// Writes what [`json::write`] would, and leaves the summary's tables without their rows.
pub(super) fn write(out: &mut dyn Write, summary: &mut Summary) -> io::Result<()> {
    let figures = &mut summary.figures;
    let tables: Vec<_> = figures
        .profiles
        .iter_mut()
        .chain(&mut figures.totals)
        .collect();
    if json::is_indented() || tables.iter().all(|table| table.regions.len() < MANY_ROWS) {
        return json::write(out, summary);
    }
    let mut rows_of_tables = Vec::new();
    for table in tables {
        rows_of_tables.push(std::mem::take(&mut table.regions));
    }
    let outline = serde_json::to_string(summary)?;
    let between: Vec<_> = outline.splitn(rows_of_tables.len() + 1, NO_ROWS).collect();
    let mut out = EscapeControls(out);
    out.write_all(between[0].as_bytes())?;
    for (rows, after) in rows_of_tables.iter().zip(&between[1..]) {
        out.write_all(br#""regions":["#)?;
        write_rows(&mut out, rows)?;
        write!(out, "]{after}")?;
    }
    // The process is about to end, and freeing the rows one by one takes a tenth of the time.
    std::mem::forget(rows_of_tables);
    out.write_all(b"\n")
}

/// Writes rows with commas between them. The threads take the batches in turn, and this one goes first.
fn write_rows(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let cores = if rows.len() < MANY_ROWS {
        1
    } else {
        thread::available_parallelism().map_or(1, usize::from)
    };
    let threads = cores.min(MOST_THREADS);
    let paths = Paths::of(rows);
    let batches = || (0..rows.len()).step_by(ROWS_IN_BATCH);
    let serialise = |first: usize| {
        serde_json::to_vec(&paths.rows(first..rows.len().min(first + ROWS_IN_BATCH)))
    };
    thread::scope(|scope| {
        let mut helpers = BTreeMap::new();
        for turn in 1..threads {
            let (sender, receiver) = mpsc::sync_channel(2);
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                for batch in batches().skip(turn).step_by(threads) {
                    sender.send(serialise(batch))?;
                }
                Ok::<(), mpsc::SendError<_>>(())
            });
            // Login nodes limit a user's threads.
            if started.is_ok() {
                helpers.insert(turn, receiver);
            }
        }
        for (index, batch) in batches().enumerate() {
            let array = match helpers.get(&(index % threads)) {
                Some(helper) => helper.recv().map_err(io::Error::other)??,
                None => serialise(batch)?,
            };
            if index > 0 {
                out.write_all(b",")?;
            }
            out.write_all(&array[1..array.len() - 1])?;
        }
        Ok(())
    })
}
