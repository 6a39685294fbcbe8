//! What a recorded job, and its sampler, used.

use super::TableName;
use crate::analysis::summary::Figures;
use crate::prelude::*;
use crate::present::Fact;
use crate::present::table::{Builder, Cell, Kind, Table};
use crate::present::text::{counted, duration, number, reading};

fn bytes(bytes: u64) -> String {
    reading(bytes as f64, "B")
}

/// The figures of [`table`] in two lines.
pub(super) fn facts(figures: &Figures) -> Vec<Fact> {
    let Some(usage) = &figures.usage else {
        return Vec::new();
    };
    let mut used = Vec::new();
    if let Some(cpu) = usage.cpu_seconds {
        let busy = match figures.run.seconds {
            Some(seconds) if cpu > 0.0 => format!(" ({} cores busy)", number(cpu / seconds)),
            _ => String::new(),
        };
        used.push(format!("{} of CPU{busy}", duration(cpu)));
    }
    if let Some(peak) = usage.peak_memory_bytes {
        let place = if figures.run.hosts.len() > 1 {
            " on one node"
        } else {
            ""
        };
        used.push(format!("at most {} of memory{place}", bytes(peak)));
    }
    if let Some((read, written)) = usage.read_bytes.zip(usage.written_bytes) {
        used.push(format!("{} read, {} written", bytes(read), bytes(written)));
    }
    let mut facts = Vec::new();
    if !used.is_empty() {
        facts.push(Fact::new("Used", used.join(", ")));
    }
    if let Some(own) = usage.sampler_cpu_seconds {
        let samples = counted(usage.samples, "sample");
        facts.push(Fact::new(
            "Sampler",
            format!("{} of CPU for {samples}", duration(own)),
        ));
    }
    facts
}

/// One row for each resource.
pub fn table(figures: &Figures) -> Table {
    let seconds = |seconds: Option<f64>| Cell::from(seconds).of_kind(Kind::Duration);
    let size = |size: Option<u64>| match size {
        Some(size) => Cell::from(size).shown_as(bytes(size)),
        None => Cell::default(),
    };
    let mut rows = Vec::new();
    if let Some(usage) = &figures.usage {
        rows.extend([
            ("CPU time", "cpu_seconds", seconds(usage.cpu_seconds)),
            (
                "Peak memory on one node",
                "peak_memory_bytes",
                size(usage.peak_memory_bytes),
            ),
            ("Read from disk", "read_bytes", size(usage.read_bytes)),
            (
                "Written to disk",
                "written_bytes",
                size(usage.written_bytes),
            ),
            (
                "The sampler's own CPU time",
                "sampler_cpu_seconds",
                seconds(usage.sampler_cpu_seconds),
            ),
        ]);
    }
    let mut table = Builder::new(TableName::Usage.as_str(), "What the job used", &rows);
    table
        .show("Resource", Kind::Words, |&(label, name, _)| {
            Cell::from(name).shown_as(label)
        })
        .saved_as("name");
    table
        .show("Amount", Kind::Plain, |(_, _, amount)| amount.clone())
        .saved_as("amount");
    table.finish()
}
