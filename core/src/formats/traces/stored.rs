//! Puts the spans of a bundle's table together again, section by section.

use alloc::sync::Arc;

use super::LONGEST_NS;
use crate::model::spans::{OUTSIDE, Thread};
use crate::model::{Profile, Spans};
use crate::prelude::*;

/// What is wrong with a section.
pub(in crate::formats) type Problem = &'static str;

pub(in crate::formats) fn add_spans(table: &mut Profile, spans: Spans) -> Result<(), Problem> {
    if !table.spans.is_empty() || !table.format.is_tree() {
        return Err("a table has spans that it cannot have");
    }
    if spans.origin_us.max(spans.length_ns) > LONGEST_NS {
        return Err("a trace's times are out of range");
    }
    table.spans.push(spans);
    Ok(())
}

pub(in crate::formats) fn add_thread(
    table: &mut Profile,
    name: String,
    gpu: Option<u32>,
) -> Result<(), Problem> {
    let spans = table.spans.last_mut();
    let threads = &mut spans.ok_or("a thread comes before any spans")?.threads;
    if threads
        .last()
        .is_some_and(|last| last.gpu.is_some() != gpu.is_some())
    {
        return Err("one table has threads of both the CPU and a GPU");
    }
    Arc::make_mut(threads).push(Thread {
        name,
        gpu,
        ..Thread::default()
    });
    Ok(())
}

pub(in crate::formats) fn add_steps(
    table: &mut Profile,
    after_ns: &[u64],
    rows: &[u32],
) -> Result<(), Problem> {
    const NO_THREAD: Problem = "steps come before any thread";
    let spans = table.spans.last_mut().ok_or(NO_THREAD)?;
    let thread = Arc::make_mut(&mut spans.threads)
        .last_mut()
        .ok_or(NO_THREAD)?;
    if after_ns.len() != rows.len() {
        return Err("steps have unequal numbers of times and rows");
    }
    let mut time = thread.times.last().copied().unwrap_or(0);
    for (&after, &row) in after_ns.iter().zip(rows) {
        time = time.saturating_add(after);
        if time > spans.length_ns || row as usize > table.regions.len() {
            return Err("a step lies outside its trace or its table");
        }
        thread.step(time, row.checked_sub(1).unwrap_or(OUTSIDE));
    }
    Ok(())
}
